//! Definitions to relations, strata and join rules.

mod enclosed;

use std::sync::Arc;

use super::Goal as Wanted;
use super::database::{Database, Input};
use super::relation::UNIT;
use super::rule::{Atom, Called, Condition, RelationId, Rule, Stratum};
use super::small::Small;
use crate::deduce::frame::Row;
use crate::deduce::program::{Callee, Definition, FactSource, Scope, components};
use crate::deduce::rule::{Clause, Goal, GoalKind, Pattern, Schedule, Scheduled, Slots, only_goal};
use crate::deduce::{Flow, Session};
use crate::term::{IdMap, IdSet, TermId};

/// A goal with fewer facts than this, or than one in so many of the store's, narrows a body enough
/// for backchaining to do less work.
const FEW_FACTS: (usize, usize) = (32, 256);

pub(super) struct Translator<'t, 'a> {
    session: &'t mut Session<'a>,
    scope: &'t Arc<Scope>,
    database: &'t mut Database,
    derived: IdMap<Callee, RelationId>,
    /// By predicate and constant arguments.
    stated: IdMap<(FactSource, Row), RelationId>,
    /// The component being translated.
    members: IdSet<Callee>,
    /// Its place in `strata`.
    component: usize,
    /// Readers first.
    strata: Vec<Stratum>,
    /// Those of other microtheories, in the order of evaluation.
    lifted: Vec<Stratum>,
    /// How many formulas enclose the goal being translated.
    depth: usize,
    /// Whether to follow constants, rather than compute all and select.
    may_backchain: bool,
}

impl<'t, 'a> Translator<'t, 'a> {
    pub fn new(
        session: &'t mut Session<'a>,
        scope: &'t Arc<Scope>,
        database: &'t mut Database,
        may_backchain: bool,
    ) -> Self {
        let (derived, stated, members, component, strata, lifted, depth) = Default::default();
        Translator {
            session,
            scope,
            database,
            derived,
            stated,
            members,
            component,
            strata,
            lifted,
            depth,
            may_backchain,
        }
    }

    /// The strata in the order of evaluation, and the relation that answers.
    pub fn translate(mut self, wanted: Wanted<'_>) -> Flow<(Vec<Stratum>, RelationId)> {
        let (root, callees) = match wanted {
            Wanted::Predicate(callee) => (self.derived(callee), vec![callee]),
            Wanted::Clauses(clauses) => {
                let root = match self.only_derived(clauses)? {
                    Some((callee, arguments)) if *arguments == clauses[0].head[1..] => {
                        self.derived(callee)
                    }
                    _ => self.anonymous(clauses)?,
                };
                (root, Callee::all_in(clauses))
            }
        };
        Ok((self.finish(callees)?, root))
    }

    /// Translates what is wanted of all that `callees` reach.
    fn finish(mut self, callees: Vec<Callee>) -> Flow<Vec<Stratum>> {
        for component in components(self.session, self.scope, callees, |_| false)?.iter().rev() {
            if component.iter().any(|member| self.derived.contains_key(&member.callee)) {
                self.component(component)?;
            }
        }
        Ok(self.lifted.into_iter().chain(self.strata.into_iter().rev()).collect())
    }

    /// The predicate and its arguments, if `clauses` only call one that has rules.
    fn only_derived<'c>(
        &mut self,
        clauses: &'c [Arc<Clause>],
    ) -> Flow<Option<(Callee, &'c [Pattern])>> {
        let Some(goal) = only_goal(clauses).filter(|goal| matches!(goal.kind, GoalKind::Call(_)))
        else {
            return Ok(None);
        };
        let definition = self.definition_of(goal)?;
        let is_listed =
            !definition.is_lookup() && !self.needs_bound_call(goal, &Slots::default())?;
        Ok(is_listed.then(|| (definition.callee, goal.arguments())))
    }

    fn derived(&mut self, callee: Callee) -> RelationId {
        if !self.derived.contains_key(&callee) {
            let id = self.database.add(callee.signature.arity, None);
            self.derived.insert(callee, id);
        }
        self.derived[&callee]
    }

    /// The facts with these constants, over their other columns.
    fn stated(&mut self, source: FactSource, pattern: Row) -> RelationId {
        self.database.has_private_terms |=
            pattern.iter().any(|&id| !self.session.terms.is_frozen(id));
        *self.stated.entry((source, pattern)).or_insert_with_key(|(_, pattern)| {
            let columns = pattern.iter().filter(|&&id| id == TermId::NONE).count();
            self.database.add(columns, Some(Input::Stated(source, pattern.clone())))
        })
    }

    /// A relation of its own for clauses that read only lower strata.
    fn anonymous(&mut self, clauses: &[Arc<Clause>]) -> Flow<RelationId> {
        let (id, at) = (self.database.add(clauses[0].head.len() - 1, None), self.strata.len());
        self.strata.push(Stratum { members: vec![id], rules: Vec::new() });
        self.depth += 1;
        for clause in clauses {
            let rule = self.rule(id, clause)?;
            self.strata[at].rules.push(rule);
        }
        self.depth -= 1;
        Ok(id)
    }

    fn component(&mut self, component: &[Arc<Definition>]) -> Flow {
        self.members = component.iter().map(|member| member.callee).collect();
        let at = self.strata.len();
        self.component = at;
        self.strata.push(Stratum::default());
        for definition in component {
            let (id, signature) = (self.derived(definition.callee), definition.callee.signature);
            self.strata[at].members.push(id);
            if definition.facts != FactSource::None {
                let mut pattern: Row = smallvec::from_elem(TermId::NONE, signature.arity + 1);
                pattern[0] = signature.predicate;
                let copy = match definition.callee.collection {
                    TermId::NONE => {
                        Rule::copy(self.stated(definition.facts, pattern), id, signature.arity)
                    }
                    collection => {
                        pattern[2] = collection;
                        Rule::copy_instances(self.stated(definition.facts, pattern), id, collection)
                    }
                };
                self.strata[at].rules.push(copy);
            }
            for clause in definition.open_clauses() {
                let rule = self.rule(id, clause)?;
                self.strata[at].rules.push(rule);
            }
        }
        Ok(())
    }

    fn rule(&mut self, head: RelationId, clause: &Arc<Clause>) -> Flow<Arc<Rule>> {
        let mut rule = Builder { body: Vec::new(), slots: vec![TermId::NONE; clause.slots] };
        if self.is_narrow(clause)? {
            let slots = Slots::of(&clause.head);
            let atom = self.backchained(clause, &slots, clause.body.clone(), &mut rule);
            rule.body.push(Condition::Holds(atom));
        } else {
            let mut bound = Slots::default();
            for placed in Schedule::new(clause, &bound, |_| true).known {
                let (goal, binds) = (&clause.body[placed.goal], placed.binds.clone());
                if self.needs_bound_call(goal, &bound)? {
                    let (needs, binds) = (goal.slots.within(&bound), binds.without(&bound));
                    let slots = needs.iter().chain(binds.iter()).collect();
                    let callee = Called::Backchained(Arc::new([Arc::new(
                        clause.excerpt(&slots, vec![goal.clone()]),
                    )]));
                    rule.body.push(Condition::Call { callee, needs, binds });
                } else {
                    self.goal(clause, placed, &mut rule)?;
                }
                bound.add(&binds);
            }
        }
        let slots = rule.arguments(&clause.head[1..], false);
        self.database.has_private_terms |=
            rule.slots.iter().any(|&id| !self.session.terms.is_frozen(id));
        let head = Atom { relation: head, slots };
        Ok(Arc::new(Rule {
            clause: Some(clause.clone()),
            head,
            body: rule.body,
            slots: rule.slots,
            witnesses: Slots::default(),
        }))
    }

    /// Whether `goal` is or holds a call that has computed answers for an argument bound here.
    /// No relation lists those, so it is backchained for each row.
    fn needs_bound_call(&mut self, goal: &Goal, bound: &Slots) -> Flow<bool> {
        let mut calls = Vec::new();
        goal.each_goal(&mut |inner| calls.push(inner));
        for call in calls {
            let Some(definition) = self.session.find_definition(self.scope, call)? else {
                continue;
            };
            let is_bound = |argument: &Pattern| match argument {
                Pattern::Const(_) => !definition.is_lookup(),
                _ => Slots::of([argument]).meets(bound),
            };
            if definition.list_computed_arguments().select(call.arguments()).any(is_bound) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the clause is not recursive and starts from a few facts, as a query for one thing
    /// does. Backchaining then touches only what they lead to.
    fn is_narrow(&mut self, clause: &Clause) -> Flow<bool> {
        let is_recursive =
            |goal| Callee::of(goal).is_some_and(|callee| self.members.contains(&callee));
        if !self.may_backchain || clause.body.iter().any(is_recursive) {
            return Ok(false);
        }
        let calls: Vec<_> =
            clause.body.iter().filter(|goal| matches!(goal.kind, GoalKind::Call(_))).collect();
        let few = FEW_FACTS.0.max(self.session.store.len() / FEW_FACTS.1);
        for (at, goal) in calls.iter().enumerate() {
            let selects =
                goal.atom.len() == 2 || goal.arguments().iter().any(|a| a.as_const().is_some());
            let joins = || {
                calls.iter().enumerate().any(|(other, g)| other != at && g.slots.meets(&goal.slots))
            };
            if selects
                && joins()
                && let definition = self.definition_of(goal)?
                && definition.is_lookup()
                && self.session.count_facts(self.scope, &definition, goal, few) < few
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn definition_of(&mut self, goal: &Goal) -> Flow<Arc<Definition>> {
        self.session.definition(
            self.scope,
            Callee::of(goal).expect("stratified calls have fixed operators"),
        )
    }

    /// An atom over `slots`, on a relation that backchaining fills from `body`.
    fn backchained(
        &mut self,
        clause: &Clause,
        slots: &Slots,
        body: Vec<Goal>,
        rule: &mut Builder,
    ) -> Atom {
        let clauses: Arc<[_]> = Arc::new([Arc::new(clause.excerpt(slots, body))]);
        let arguments = rule.arguments(&clauses[0].head[1..], true);
        Atom {
            relation: self.database.add(slots.iter().count(), Some(Input::Backchained(clauses))),
            slots: arguments,
        }
    }

    fn goal(
        &mut self,
        clause: &Clause,
        Scheduled { goal: index, needs, binds }: Scheduled,
        rule: &mut Builder,
    ) -> Flow {
        let goal = &clause.body[index];
        let condition = match &goal.kind {
            GoalKind::Call(_) => Condition::Holds(self.atom(clause, goal, rule)?),
            GoalKind::Unify { .. } => {
                let shared = rule.slot(TermId::NONE);
                rule.body.extend(
                    goal.arguments().iter().map(|side| Condition::Equal(shared, side.clone())),
                );
                return Ok(());
            }
            GoalKind::Builtin(_)
                if goal.atom[0] == Pattern::Const(crate::term::known::DIFFERENT) =>
            {
                let slots = rule.arguments(goal.arguments(), false);
                for (at, &a) in slots.iter().enumerate() {
                    rule.body.extend(slots[..at].iter().map(|&b| Condition::Differ(a, b)));
                }
                return Ok(());
            }
            GoalKind::Builtin(_) => {
                let small = Small::of(goal, &self.session.program.registry);
                Condition::Call { callee: Called::Builtin(index, small), needs, binds }
            }
            _ => self.enclosed(clause, index, (needs, binds), rule)?,
        };
        rule.body.push(condition);
        Ok(())
    }

    /// A call as a relation over its variables, since no index reaches those inside its terms.
    fn unnested(
        &mut self,
        clause: &Clause,
        goal: &Goal,
        recurs: bool,
        rule: &mut Builder,
    ) -> Flow<Atom> {
        let alone = [Arc::new(clause.excerpt(&goal.slots, vec![goal.clone()]))];
        let relation = self.anonymous(&alone)?;
        if let Some(Stratum { members, rules }) = self.strata.pop_if(|_| recurs) {
            self.strata[self.component].members.extend(members);
            self.strata[self.component].rules.extend(rules);
        }
        Ok(Atom { relation, slots: rule.arguments(&alone[0].head[1..], true) })
    }

    fn atom(&mut self, clause: &Clause, goal: &Goal, rule: &mut Builder) -> Flow<Atom> {
        let definition = self.definition_of(goal)?;
        let selecting = definition.callee.strip_collection(goal.arguments());
        let has_constant = selecting.iter().any(|argument| argument.as_const().is_some());
        let recurs = self.members.contains(&definition.callee);
        if has_constant && self.may_backchain && !recurs && !definition.is_lookup() {
            return Ok(self.backchained(clause, &goal.slots, vec![goal.clone()], rule));
        }
        if clause.body.len() > 1 && goal.arguments().iter().any(Pattern::is_list) {
            return self.unnested(clause, goal, recurs, rule);
        }
        let variable: Vec<_> =
            goal.atom.iter().filter(|a| a.as_const().is_none()).cloned().collect();
        if definition.is_lookup() {
            let pattern: Row =
                goal.atom.iter().map(|a| a.as_const().unwrap_or(TermId::NONE)).collect();
            return Ok(Atom {
                relation: self.stated(definition.facts, pattern),
                slots: rule.arguments(&variable, true),
            });
        }
        Ok(Atom {
            relation: self.derived(definition.callee),
            slots: rule.arguments(goal.arguments(), true),
        })
    }
}

struct Builder {
    body: Vec<Condition>,
    slots: Vec<TermId>,
}

impl Builder {
    fn slot(&mut self, value: TermId) -> usize {
        self.slots.push(value);
        self.slots.len() - 1
    }

    /// A slot for each argument. What is not just a slot, or with `distinct` repeats one, gets a
    /// new slot and a condition that ties it to its pattern.
    fn arguments(&mut self, patterns: &[Pattern], distinct: bool) -> Vec<usize> {
        let mut slots = Vec::new();
        for pattern in patterns {
            slots.push(match *pattern {
                Pattern::Const(id) => self.slot(id),
                Pattern::Slot(slot) if !distinct || !slots.contains(&slot) => slot,
                _ => {
                    let slot = self.slot(TermId::NONE);
                    self.body.push(Condition::Equal(slot, pattern.clone()));
                    slot
                }
            });
        }
        if slots.is_empty() {
            slots.push(self.slot(TermId::from_raw(UNIT)));
        }
        slots
    }
}
