//! The arguments whose being bound or not can change a call's answers.
//!
//! A bound function term, number or string has computed types that an open `isa` does not list.
//! A rule that passes a head variable to such a goal inherits that sensitivity.

use std::sync::Arc;

use super::{Callee, Definition};
use crate::deduce::rule::{Clause, Goal, Pattern, Slots};
use crate::term::IdMap;

/// A set of argument indexes. Those from 63 on share the top bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::deduce) struct ArgumentSet(u64);

impl ArgumentSet {
    pub const EMPTY: ArgumentSet = ArgumentSet(0);

    fn insert(&mut self, index: usize) {
        self.0 |= 1 << index.min(63);
    }

    pub fn select(self, arguments: &[Pattern]) -> impl Iterator<Item = &Pattern> {
        let indexed = arguments.iter().enumerate();
        indexed.filter(move |(index, _)| self.0 >> index.min(&63) & 1 == 1).map(|own| own.1)
    }
}

/// The slots of `clause` that reach a sensitive argument bound or unbound, depending on the caller.
pub(super) fn find_exposed_slots(
    clause: &Clause,
    get_sensitive_slots: impl Fn(&Goal) -> Slots,
) -> Slots {
    let (mut bound, mut found) = (Slots::default(), Slots::default());
    let (head, mut delayed) = (Slots::of(&clause.head), Slots::default());
    for goal in &clause.body {
        let mut slots = Slots::default();
        goal.each_goal(&mut |inner| slots.add(&get_sensitive_slots(inner)));
        let unbound = slots.without(&bound);
        found.add(&unbound.within(&head));
        if unbound.meets(&delayed) {
            found.add(&unbound);
            found.add(&delayed);
        }
        if goal.is_ready(&bound) {
            bound.add(&goal.outputs());
        } else {
            // With more bound by the caller, this goal runs here rather than later.
            delayed.add(&goal.slots);
        }
    }
    found
}

/// The sensitive arguments of each member of a strongly connected component, as a least fixpoint.
/// `get_below` gives those of the other callees.
pub(super) fn find_sensitive_arguments(
    component: &[Arc<Definition>],
    get_below: impl Fn(Callee) -> ArgumentSet,
) -> IdMap<Callee, ArgumentSet> {
    let mut sets: IdMap<_, _> =
        component.iter().map(|own| (own.callee, own.list_computed_arguments())).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for member in component.iter().rev() {
            let get_sensitive_slots = |goal: &Goal| {
                let set = Callee::of(goal)
                    .map(|callee| sets.get(&callee).copied().unwrap_or_else(|| get_below(callee)));
                Slots::of(set.unwrap_or_default().select(goal.arguments()))
            };
            let mut set = sets[&member.callee];
            for clause in &member.clauses {
                let exposed = find_exposed_slots(clause, get_sensitive_slots);
                let arguments = clause.head[1..].iter().enumerate();
                arguments
                    .filter(|own| Slots::of([own.1]).meets(&exposed))
                    .for_each(|own| set.insert(own.0));
            }
            has_changed |=
                sets.insert(member.callee, set) != Some(set) && !member.clauses.is_empty();
        }
    }
    sets
}

impl Definition {
    /// The arguments that can have computed links of their own.
    pub(in crate::deduce) fn list_computed_arguments(&self) -> ArgumentSet {
        let is_symmetric =
            self.callee.signature == crate::taxonomy::Relation::DisjointWith.signature();
        ArgumentSet(if !self.has_computed_answers {
            0
        } else if is_symmetric {
            0b11
        } else {
            0b1
        })
    }

    pub(in crate::deduce) fn find_sensitive_slots(&self, goal: &Goal) -> Slots {
        Slots::of(self.list_computed_arguments().select(goal.arguments()))
    }
}
