//! Goals that enclose a formula: negations, aggregates and `ist-Information`.

use std::sync::Arc;

use super::{Builder, Translator};
use crate::deduce::Flow;
use crate::deduce::bottom_up::group::Grouped;
use crate::deduce::bottom_up::lift::{Family, refusal, require};
use crate::deduce::bottom_up::relation::UNIT;
use crate::deduce::bottom_up::rule::{Atom, Called, Condition, RelationId};
use crate::deduce::bottom_up::{Goal as Wanted, evaluate};
use crate::deduce::program::Callee;
use crate::deduce::rule::{Clause, Control, Goal, GoalKind, Pattern, Slots};
use crate::term::TermId;

/// Formulas nested deeper are backchained, which needs no more stack.
const MOST_DEPTH: usize = 4;

impl Translator<'_, '_> {
    /// The goal at `index` as a relation, or failing that as one that is backchained for each row.
    pub(super) fn enclosed(
        &mut self,
        clause: &Clause,
        index: usize,
        (needs, binds): (Slots, Slots),
        rule: &mut Builder,
    ) -> Flow<Condition> {
        let (before, goal) = (&clause.body[..index], &clause.body[index]);
        if let Some(within) = goal.as_within() {
            let (relation, columns) = self.within(clause, before, within)?;
            return Ok(Condition::Holds(Atom { relation, slots: rule.arguments(&columns, true) }));
        }
        let shared = goal.slots.within(&needs);
        // What is local to a negation is projected away first.
        let exists = match (negated_call(goal), &goal.kind) {
            (Some(call), _) if call.slots.is_subset(&needs) => {
                return Ok(Condition::Lacks(self.atom(clause, call, rule)?));
            }
            (Some(call), _) => Some(vec![Arc::new(clause.excerpt(&shared, vec![call.clone()]))]),
            // With a test, backchaining meets a witness sooner than a walk through sorted sets does.
            (_, GoalKind::Sub(sub))
                if matches!(sub.control, Control::Not { waits: false })
                    && !goal.has(|inner| matches!(inner.kind, GoalKind::Builtin(_))) =>
            {
                self.in_place(clause, before, &shared, &sub.clauses)?
            }
            _ => None,
        };
        if let Some(exists) = exists {
            let (at, relation) = (self.strata.len(), self.anonymous(&exists)?);
            for own in self.strata[at].rules.iter_mut().filter(|own| own.body.len() > 1) {
                Arc::make_mut(own).witnesses = goal.slots.without(&needs);
            }
            let slots = rule.arguments(&exists[0].head[1..], true);
            return Ok(Condition::Lacks(Atom { relation, slots }));
        }
        let callee = self.grouped(clause, index, &needs)?.unwrap_or_else(|| {
            let slots = needs.iter().chain(binds.iter()).collect();
            Called::Backchained(Arc::new([Arc::new(clause.excerpt(&slots, vec![goal.clone()]))]))
        });
        Ok(Condition::Call { callee, needs, binds })
    }

    /// The aggregate at `index`, if its goal can be solved for all groups at once.
    fn grouped(&mut self, clause: &Clause, index: usize, needs: &Slots) -> Flow<Option<Called>> {
        let (before, goal) = (&clause.body[..index], &clause.body[index]);
        let GoalKind::Sub(sub) = &goal.kind else { return Ok(None) };
        let Control::Aggregate { aggregate, operands, .. } = &sub.control else { return Ok(None) };
        if self.database.is_maintained || self.may_backchain && self.picks_few(before, needs)? {
            return Ok(None);
        }
        let clauses = if self.can_translate(&sub.clauses)? {
            Some(sub.clauses.to_vec())
        } else if goal.has(|inner| inner.as_within().is_some()) {
            self.in_place(clause, before, &Slots::of(&sub.clauses[0].head), &sub.clauses)?
        } else {
            None
        };
        let Some(clauses) = clauses.filter(|clauses| clauses[0].head.len() > 1) else {
            return Ok(None);
        };
        let (relation, columns) = self.solutions(&clauses)?;
        let slots = columns.iter().filter_map(Pattern::as_slot).collect();
        Ok(Some(Called::Aggregate(Grouped {
            solutions: Atom { relation, slots },
            aggregate: *aggregate,
            operands: operands.clone(),
            memory: Arc::default(),
        })))
    }

    /// The formula `inner` with the goals `before` it, which bind what it needs and keep it to the
    /// rows that matter. Nothing if they recur, or if repeating them could multiply the work.
    fn in_place(
        &mut self,
        clause: &Clause,
        before: &[Goal],
        wanted: &Slots,
        inner: &[Arc<Clause>],
    ) -> Flow<Option<Vec<Arc<Clause>>>> {
        let mut kept = Vec::new();
        for goal in before {
            match &goal.kind {
                GoalKind::Sub(_) if goal.as_within().is_some() || negated_call(goal).is_some() => {}
                GoalKind::Sub(_) if goal.outputs() == Slots::default() => continue,
                GoalKind::Sub(_) => return Ok(None),
                _ if Callee::of(goal).is_some_and(|callee| self.members.contains(&callee)) => {
                    return Ok(None);
                }
                _ => {}
            }
            kept.push(goal.clone());
        }
        let joined = |inner: &Arc<Clause>| {
            Arc::new(clause.excerpt(wanted, [&kept[..], &inner.body].concat()))
        };
        let clauses: Vec<_> = inner.iter().map(joined).collect();
        Ok(self.can_translate(&clauses)?.then_some(clauses))
    }

    /// Only an evaluation that races may start on what need not end.
    fn can_translate(&mut self, clauses: &[Arc<Clause>]) -> Flow<bool> {
        if self.depth > MOST_DEPTH {
            return Ok(false);
        }
        let traits = self.session.traits_of_clauses(self.scope, clauses)?;
        Ok(traits.finite || traits.may_race && !self.may_backchain && !self.database.is_maintained)
    }

    /// Whether the goals `before` give `slots` so few values that backchaining on each is better.
    fn picks_few(&mut self, before: &[Goal], slots: &Slots) -> Flow<bool> {
        let many = self.session.store.len() / 16;
        let is_source =
            |goal: &&Goal| matches!(goal.kind, GoalKind::Call(_)) && goal.slots.meets(slots);
        for call in before.iter().filter(is_source) {
            let definition = self.definition_of(call)?;
            let is_few = definition.is_lookup()
                && self.session.count_facts(self.scope, &definition, call, many) < many;
            if is_few || call.arguments().iter().any(|argument| argument.as_const().is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A relation with the solutions of `inner` in each microtheory that the goals `before` it can
    /// name, and what stands in its columns.
    fn within(
        &mut self,
        clause: &Clause,
        before: &[Goal],
        (microtheory, inner): (&Pattern, &[Arc<Clause>]),
    ) -> Flow<(RelationId, Vec<Pattern>)> {
        let members = self.values(clause, before, microtheory)?;
        let family = Family::new(self.session, self.scope.key, members)?;
        let traits = self.session.traits_of_clauses(&family.scope, inner)?;
        require(traits.may_race && traits.is_closed)?;
        let mut translator = Translator::new(self.session, &family.scope, self.database, false);
        let (relation, columns) = translator.solutions(inner)?;
        let mut strata = translator.finish(Callee::all_in(inner))?;
        let varies = family.lift(self.session, self.database, &mut strata)?.contains(&relation);
        self.lifted.append(&mut strata);
        // A relation without columns keeps a constant one.
        let unit = (columns.is_empty() && varies).then_some(Pattern::Const(TermId::from_raw(UNIT)));
        let first = varies.then(|| microtheory.clone());
        Ok((relation, first.into_iter().chain(columns.iter().cloned()).chain(unit).collect()))
    }

    /// At least the values that `pattern` has after the goals `before` it.
    fn values(&mut self, clause: &Clause, before: &[Goal], pattern: &Pattern) -> Flow<Vec<u32>> {
        if let Some(constant) = pattern.as_const() {
            return Ok(vec![constant.raw()]);
        }
        let mut calls = Vec::new();
        for goal in before.iter().filter(|goal| matches!(goal.kind, GoalKind::Call(_))) {
            let definition = self.definition_of(goal)?;
            // A test with computed answers could list too few, if the goal that binds its argument is left out.
            let mut earlier = before.iter().take_while(|other| !std::ptr::eq(*other, goal));
            let is_test =
                earlier.any(|other| other.slots.meets(&definition.find_sensitive_slots(goal)));
            calls.extend(
                (!is_test && self.session.traits(self.scope, &definition)?.finite)
                    .then(|| goal.clone()),
            );
        }
        require(pattern.is_within(&Slots::of(calls.iter().flat_map(|goal| &goal.atom))))?;
        let mut source = clause.excerpt(&Slots::default(), calls);
        source.head = [source.head[0].clone(), pattern.clone()].into();
        let found = evaluate(self.session, self.scope, Wanted::Clauses(&[Arc::new(source)]), None);
        let ((relation, ended), mut values) = (found.ok_or_else(refusal)?, Vec::new());
        ended?;
        relation.for_each(|tuple| values.extend(tuple));
        Ok(values)
    }

    /// A relation with the solutions of `clauses`, and what stands in its columns.
    fn solutions<'c>(&mut self, clauses: &'c [Arc<Clause>]) -> Flow<(RelationId, &'c [Pattern])> {
        Ok(match self.only_derived(clauses)? {
            Some((callee, arguments)) if are_distinct_slots(arguments) => {
                (self.derived(callee), arguments)
            }
            _ => (self.anonymous(clauses)?, &clauses[0].head[1..]),
        })
    }
}

fn negated_call(goal: &Goal) -> Option<&Goal> {
    let GoalKind::Sub(sub) = &goal.kind else { return None };
    let is_negation = matches!(sub.control, Control::Not { .. });
    sub.only_goal().filter(|inner| is_negation && matches!(inner.kind, GoalKind::Call(_)))
}

fn are_distinct_slots(patterns: &[Pattern]) -> bool {
    !patterns.iter().any(Pattern::is_list) && Slots::of(patterns).iter().count() == patterns.len()
}
