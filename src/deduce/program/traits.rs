//! What can be told of a predicate from its rules, and so how it may be run.

use std::sync::Arc;

use super::abstraction::needs_no_inputs;
use super::catalog::Dependent;
use super::sensitivity::{ArgumentSet, find_exposed_slots, find_sensitive_arguments};
use super::{Callee, Definition, Scope};
use crate::deduce::rule::{Clause, Goal, GoalKind, Pattern, Schedule, Slots};
use crate::deduce::{Flow, Operator, Reads, Session};
use crate::term::{IdMap, IdSet, deep, known};

#[derive(Clone, Copy, Debug)]
pub(in crate::deduce) struct Traits {
    /// Safe, stratified, and over finite predicates: an open call can run bottom-up.
    pub stratified: bool,
    /// Also builds no terms as it recurs. Its answers are then ground and finite, and a call has
    /// the same ones whatever is bound, so it can be moved.
    pub finite: bool,
    /// A call can be an error, so it must not run ahead of its guards.
    pub can_fail: bool,
    /// It may reach `tell` or `untell`, so every derivation counts.
    pub has_effects: bool,
    /// All that it reads is told by the definitions that it reaches.
    pub is_closed: bool,
    /// Bottom-up has the same answers if it gets to an end, which it may not: it would be finite
    /// but for `ist-Information` and recursion that computes values.
    pub may_race: bool,
    /// It reaches a goal whose computed answers depend on what the caller binds.
    pub is_binding_sensitive: bool,
    /// The arguments that reach such a goal. Members of one component differ in this alone.
    pub sensitive_arguments: ArgumentSet,
    /// No clause that it reaches needs a binding from its caller, and its answers are ground.
    pub needs_no_inputs: bool,
}

const STATED: Traits = Traits {
    stratified: true,
    finite: true,
    can_fail: false,
    has_effects: false,
    is_closed: true,
    may_race: true,
    is_binding_sensitive: false,
    sensitive_arguments: ArgumentSet::EMPTY,
    needs_no_inputs: true,
};

impl Traits {
    /// `definition` is the one that has these traits.
    pub fn list_sensitive_arguments(&self, definition: &Definition) -> ArgumentSet {
        if self.is_binding_sensitive {
            self.sensitive_arguments
        } else {
            definition.list_computed_arguments()
        }
    }
}

fn callees<'a>(clauses: impl IntoIterator<Item = &'a Arc<Clause>>) -> Vec<Callee> {
    let mut found = Vec::new();
    for goal in clauses.into_iter().flat_map(|clause| &clause.body) {
        goal.each_goal(&mut |goal| found.extend(Callee::of(goal)));
    }
    found
}

/// The strongly connected components of the definitions that `clauses` reach, callees first, by
/// Tarjan's algorithm. It does not go below those that `is_done`.
pub(in crate::deduce) fn components(
    session: &mut Session<'_>,
    scope: &Scope,
    roots: Vec<Callee>,
    is_done: impl Fn(&Definition) -> bool,
) -> Flow<Vec<Vec<Arc<Definition>>>> {
    const FINISHED: usize = usize::MAX;
    // A definition's number is its place on `stack`.
    let mut numbers: IdMap<Callee, usize> = IdMap::default();
    let (mut stack, mut found) = (Vec::new(), Vec::new());
    // The path: each definition's number, its lowest link and the callees left to visit.
    let mut path = vec![(FINISHED, FINISHED, roots)];
    while let Some((number, low, pending)) = path.last_mut() {
        if let Some(callee) = pending.pop() {
            if let Some(&seen) = numbers.get(&callee) {
                *low = seen.min(*low);
                continue;
            }
            let definition = session.definition(scope, callee)?;
            if is_done(&definition) {
                numbers.insert(callee, FINISHED);
            } else {
                numbers.insert(callee, stack.len());
                path.push((stack.len(), stack.len(), callees(&definition.clauses)));
                stack.push(definition);
            }
            continue;
        }
        let (number, low) = (*number, *low);
        path.pop();
        let Some(caller) = path.last_mut() else { break };
        if low == number {
            let component = stack.split_off(number);
            numbers.extend(component.iter().map(|member| (member.callee, FINISHED)));
            found.push(component);
        } else {
            caller.1 = caller.1.min(low);
        }
    }
    Ok(found)
}

impl Callee {
    /// All that the clauses call.
    pub fn all_in(clauses: &[Arc<Clause>]) -> Vec<Callee> {
        callees(clauses)
    }
}

impl Session<'_> {
    pub(in crate::deduce) fn traits(
        &mut self,
        scope: &Scope,
        definition: &Definition,
    ) -> Flow<Traits> {
        let get_cached = |definition: &Definition| match definition.clauses.is_empty() {
            true => Some(STATED),
            false => scope.catalog.read().traits.get(&definition.callee).copied(),
        };
        if let Some(traits) = get_cached(definition) {
            return Ok(traits);
        }
        let is_done = |other: &Definition| get_cached(other).is_some();

        // Definitions that are not cached are made anew when asked for, so theirs are kept here.
        let mut known = IdMap::default();
        for component in components(self, scope, vec![definition.callee], is_done)? {
            let members = component.iter().map(|member| member.callee).collect();
            let clauses: Vec<_> =
                component.iter().flat_map(|member| member.clauses.clone()).collect();
            let shared = self.judge(scope, &clauses, &members, &known)?;
            let mut argument_sets = IdMap::default();
            if shared.is_binding_sensitive {
                for callee in callees(&clauses).into_iter().filter(|own| !members.contains(own)) {
                    let definition = self.definition(scope, callee)?;
                    let traits = known
                        .get(&callee)
                        .map_or_else(|| self.traits(scope, &definition), |own| Ok(*own))?;
                    argument_sets.insert(callee, traits.list_sensitive_arguments(&definition));
                }
                argument_sets =
                    find_sensitive_arguments(&component, |callee| argument_sets[&callee]);
            }
            let mut entries = scope.catalog.write();
            for member in component {
                let sensitive_arguments =
                    argument_sets.get(&member.callee).copied().unwrap_or_default();
                let traits = Traits { sensitive_arguments, ..shared };
                known.insert(member.callee, traits);
                if member.callee.is_frozen(&self.terms) {
                    entries.traits.insert(member.callee, traits);
                    entries
                        .add_dependent(Dependent::Traits(member.callee), callees(&member.clauses));
                }
            }
        }
        match known.get(&definition.callee) {
            Some(&traits) => Ok(traits),
            // Another thread has just worked them out.
            None => self.traits_of(scope, definition.callee),
        }
    }

    pub(in crate::deduce) fn traits_of(&mut self, scope: &Scope, callee: Callee) -> Flow<Traits> {
        let definition = self.definition(scope, callee)?;
        self.traits(scope, &definition)
    }

    /// The traits of clauses that nothing calls: a query's, or those within a goal.
    pub(in crate::deduce) fn traits_of_clauses(
        &mut self,
        scope: &Scope,
        clauses: &[Arc<Clause>],
    ) -> Flow<Traits> {
        self.judge(scope, clauses, &IdSet::default(), &IdMap::default())
    }

    /// The traits that the clauses of one component share.
    fn judge(
        &mut self,
        scope: &Scope,
        clauses: &[Arc<Clause>],
        members: &IdSet<Callee>,
        known: &IdMap<Callee, Traits>,
    ) -> Flow<Traits> {
        let (mut below, mut sensitive) = (IdMap::default(), IdMap::default());
        for callee in callees(clauses) {
            let definition = self.definition(scope, callee)?;
            sensitive.extend(definition.has_computed_answers.then(|| (callee, definition.clone())));
            if members.contains(&callee) {
                continue;
            }
            let traits =
                known.get(&callee).map_or_else(|| self.traits(scope, &definition), |t| Ok(*t))?;
            below.insert(callee, (traits, definition.is_empty()));
        }
        let verdict = |is_hopeful| {
            Judge {
                session: self,
                members,
                below: &below,
                sensitive: &sensitive,
                is_hopeful,
                traits: STATED,
            }
            .verdict(clauses)
        };
        let traits = verdict(false);
        let may_race = traits.stratified || !traits.has_effects && verdict(true).stratified;
        let is_sensitive = clauses.iter().any(|clause| depends_on_bindings(clause, &sensitive));
        let traits = Traits {
            may_race,
            is_binding_sensitive: is_sensitive
                || sensitive.keys().any(|callee| members.contains(callee))
                || below.values().any(|own| own.0.is_binding_sensitive),
            needs_no_inputs: traits.is_closed
                && !traits.has_effects
                && below.values().all(|own| own.0.needs_no_inputs)
                && (traits.stratified || clauses.iter().all(|clause| needs_no_inputs(clause))),
            ..traits
        };
        if !is_sensitive {
            return Ok(traits);
        }
        // An open call can still run bottom-up, unless recursion makes bound calls from it.
        let is_recursive = callees(clauses).iter().any(|callee| members.contains(callee));
        Ok(Traits {
            stratified: traits.stratified && !is_recursive,
            finite: false,
            may_race: false,
            ..traits
        })
    }

    /// Whether an expression applies a function that can ask goals.
    pub(super) fn asks(&self, pattern: &Pattern) -> bool {
        let Pattern::List(elements) = pattern else { return false };
        let operator =
            elements[0].as_const().and_then(|name| self.program.registry.operator(name, 0));
        matches!(operator, Some(Operator::Function(function)) if function.can_ask)
            || deep(|| elements.iter().any(|element| self.asks(element)))
    }
}

/// The callees with [computed answers](Definition::has_computed_answers).
pub(super) type SensitiveCallees = IdMap<Callee, Arc<Definition>>;

/// Whether a goal with computed answers is called with a slot bound or not, depending on the caller.
pub(super) fn depends_on_bindings(clause: &Clause, sensitive: &SensitiveCallees) -> bool {
    let get_sensitive_slots = |goal: &Goal| {
        let definition = Callee::of(goal).and_then(|callee| sensitive.get(&callee));
        definition.map_or_default(|definition| definition.find_sensitive_slots(goal))
    };
    !sensitive.is_empty() && find_exposed_slots(clause, get_sensitive_slots) != Slots::default()
}

struct Judge<'j, 'a> {
    session: &'j Session<'a>,
    members: &'j IdSet<Callee>,
    /// The callees outside the component, and whether each is empty.
    below: &'j IdMap<Callee, (Traits, bool)>,
    sensitive: &'j SensitiveCallees,
    /// Whether to take `ist-Information`, and all that may race, for finite calls.
    is_hopeful: bool,
    traits: Traits,
}

impl Judge<'_, '_> {
    fn verdict(mut self, clauses: &[Arc<Clause>]) -> Traits {
        for clause in clauses {
            clause.body.iter().for_each(|goal| goal.each_goal(&mut |goal| self.goal(goal)));
            self.clause(clause);
        }
        Traits { finite: self.traits.finite && self.traits.stratified, ..self.traits }
    }

    /// Takes in what one goal brings, wherever it stands.
    fn goal(&mut self, goal: &Goal) {
        if let Some((traits, _)) = Callee::of(goal).and_then(|callee| self.below.get(&callee)) {
            self.traits.can_fail |= traits.can_fail;
            self.traits.has_effects |= traits.has_effects;
            self.traits.is_closed &= traits.is_closed || self.is_hopeful && traits.may_race;
        }
        let (can_fail, is_closed) = match &goal.kind {
            GoalKind::Call(_) => (Callee::of(goal).is_none(), Callee::of(goal).is_some()),
            GoalKind::Builtin(predicate) => {
                let asks = goal.arguments().iter().any(|argument| self.session.asks(argument));
                (predicate.can_fail, predicate.reads != Reads::Store && !asks)
            }
            GoalKind::Unify { .. } | GoalKind::Context => (false, true),
            GoalKind::Sub(_) if self.is_hopeful && goal.as_within().is_some() => (true, true),
            GoalKind::Sub(sub) => (sub.control.can_fail(), !sub.control.changes_scope()),
            GoalKind::Effect { .. } | GoalKind::Undefined(_) => (true, true),
            GoalKind::Dynamic(_) => (true, false),
        };
        self.traits.can_fail |= can_fail;
        self.traits.is_closed &= is_closed;
        self.traits.has_effects |=
            goal.is_effect() || !is_closed && self.session.program.rules.has_effects();
    }

    fn clause(&mut self, clause: &Clause) {
        let is_recursive =
            |goal: &Goal| Callee::of(goal).is_some_and(|c| self.members.contains(&c));
        let bound = self.binds(clause, &Slots::default(), true);
        self.traits.stratified &= self.traits.is_closed
            && clause.head[0].as_const().is_some()
            && bound.is_some_and(|bound| Slots::of(&clause.head).is_subset(&bound));
        if clause.body.iter().any(is_recursive) {
            // Values that no relation supplied could feed the recursion for ever.
            let calls = clause.body.iter().filter(|goal| matches!(goal.kind, GoalKind::Call(_)));
            let supplied = Slots::of(calls.flat_map(|goal| &goal.atom));
            let is_negation = |atom: &[Pattern]| atom[0].as_const() == Some(known::NOT);
            // The atom in `(not atom)` is no new value, unless some goal binds a variable to one.
            let arguments = match &clause.head[..] {
                [_, Pattern::List(atom)] if is_negation(&clause.head) => &atom[..],
                head => &head[1..],
            };
            let binds_atom = |goal: &Goal| {
                is_recursive(goal)
                    && is_negation(&goal.atom)
                    && goal.arguments().iter().any(|a| a.as_slot().is_some())
            };
            self.traits.finite &= arguments.iter().all(|a| !a.is_list() && a.is_within(&supplied))
                && !clause.body.iter().any(binds_atom);
        }
    }

    /// The slots that the body binds, if all of it can be scheduled. Under a negation or an
    /// aggregate, it may not call the component itself.
    fn binds(&self, clause: &Clause, bound: &Slots, may_recur: bool) -> Option<Slots> {
        let schedule = Schedule::new(clause, bound, |goal| {
            let below = Callee::of(goal).map(|callee| self.below.get(&callee));
            match (&goal.kind, below) {
                (GoalKind::Builtin(predicate), Some(Some(&(_, is_empty)))) => {
                    predicate.reads == Reads::Arguments
                        && (is_empty || !predicate.defers_to_stated())
                }
                (GoalKind::Call(_), Some(Some((traits, _)))) => {
                    traits.finite || self.is_hopeful && traits.may_race
                }
                (GoalKind::Call(_), Some(None)) => {
                    may_recur
                        && Callee::of(goal)
                            .is_some_and(|callee| !self.sensitive.contains_key(&callee))
                }
                _ => self.is_hopeful && goal.as_within().is_some(),
            }
        });
        let inner_is_safe = schedule.known.iter().all(|placed| {
            let GoalKind::Sub(sub) = &clause.body[placed.goal].kind else { return true };
            let operands = Slots::of(sub.control.operands());
            sub.clauses.iter().all(|inner| {
                deep(|| self.binds(inner, &placed.needs, false))
                    .is_some_and(|b| operands.is_subset(&b))
            })
        });
        (schedule.rest.is_empty() && inner_is_safe).then_some(schedule.bound)
    }
}
