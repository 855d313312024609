//! Rules as joins over relations, with nothing but slots as arguments.

use std::sync::Arc;

use super::group::Grouped;
use super::relation::UNIT;
use super::small::Small;
use crate::deduce::rule::{Clause, Pattern, Slots};
use crate::term::TermId;

pub(super) type RelationId = usize;

/// Apart from constants, no slot comes twice in an atom of the body.
#[derive(Clone)]
pub(super) struct Atom {
    pub relation: RelationId,
    pub slots: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Condition {
    Holds(Atom),
    /// As `Holds`, but it never supplies values: some other atom does that better.
    Filters(Atom),
    Lacks(Atom),
    Differ(usize, usize),
    /// Takes the slot's value apart, or builds it.
    Equal(usize, Pattern),
    /// A goal that is run for each row, with the slots that it needs and binds.
    Call {
        callee: Called,
        needs: Slots,
        binds: Slots,
    },
}

#[derive(Clone)]
pub(super) enum Called {
    /// The built-in at this index of the clause's body, and its quick form if it has one.
    Builtin(usize, Option<Small>),
    /// Their head has the goal's slots.
    Backchained(Arc<[Arc<Clause>]>),
    Aggregate(Grouped),
}

impl Condition {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Condition::Holds(atom) | Condition::Filters(atom) | Condition::Lacks(atom) => {
                Some(atom)
            }
            Condition::Call { callee: Called::Aggregate(grouped), .. } => Some(&grouped.solutions),
            _ => None,
        }
    }

    pub fn atom_mut(&mut self) -> Option<&mut Atom> {
        match self {
            Condition::Holds(atom) | Condition::Filters(atom) | Condition::Lacks(atom) => {
                Some(atom)
            }
            Condition::Call { callee: Called::Aggregate(grouped), .. } => {
                Some(&mut grouped.solutions)
            }
            _ => None,
        }
    }

    pub fn positive(&self) -> Option<&Atom> {
        match self {
            Condition::Holds(atom) => Some(atom),
            _ => None,
        }
    }

    pub fn slots(&self) -> Slots {
        match self {
            Condition::Holds(atom) | Condition::Filters(atom) | Condition::Lacks(atom) => {
                atom.slots.iter().copied().collect()
            }
            Condition::Differ(a, b) => Slots::from_iter([*a, *b]),
            Condition::Equal(slot, pattern) => Slots::of([&Pattern::Slot(*slot), pattern]),
            Condition::Call { needs, binds, .. } => needs.iter().chain(binds.iter()).collect(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Rule {
    /// What it was made from, unless it only copies facts.
    pub clause: Option<Arc<Clause>>,
    pub head: Atom,
    /// In the order that gives the body its meaning. Built-ins and backchained goals stay behind
    /// all that comes before them.
    pub body: Vec<Condition>,
    /// The value that each slot starts with: a constant, or [`TermId::NONE`].
    pub slots: Vec<TermId>,
    /// The slots of which one solution is enough, because they are local to a negation.
    pub witnesses: Slots,
}

/// Relations that are computed together, after all that they read.
#[derive(Default)]
pub(super) struct Stratum {
    pub members: Vec<RelationId>,
    pub rules: Vec<Arc<Rule>>,
}

impl Rule {
    /// The rule that puts every tuple of one relation into another.
    pub fn copy(from: RelationId, into: RelationId, columns: usize) -> Arc<Rule> {
        let slots = match columns {
            0 => vec![TermId::from_raw(UNIT)],
            _ => vec![TermId::NONE; columns],
        };
        let atom = |relation| Atom { relation, slots: (0..slots.len()).collect() };
        let (head, body) = (atom(into), vec![Condition::Holds(atom(from))]);
        Arc::new(Rule { clause: None, head, body, slots, witnesses: Slots::default() })
    }

    /// The rule that puts each term of `from` into `into`, paired with `collection`.
    pub fn copy_instances(from: RelationId, into: RelationId, collection: TermId) -> Arc<Rule> {
        let head = Atom { relation: into, slots: vec![0, 1] };
        let body = vec![Condition::Holds(Atom { relation: from, slots: vec![0] })];
        Arc::new(Rule {
            clause: None,
            head,
            body,
            slots: vec![TermId::NONE, collection],
            witnesses: Slots::default(),
        })
    }

    /// The same rule with no slot twice in its head, so that the head can serve in a body.
    pub fn with_distinct_head(&self) -> Rule {
        let mut rule = self.clone();
        for (column, &slot) in self.head.slots.iter().enumerate() {
            if self.head.slots[..column].contains(&slot) {
                rule.head.slots[column] = rule.slots.len();
                rule.body.push(Condition::Equal(rule.slots.len(), Pattern::Slot(slot)));
                rule.slots.push(TermId::NONE);
            }
        }
        rule
    }

    /// Whether a call has to wait for this slot.
    pub fn feeds_call(&self, slot: usize) -> bool {
        let needs =
            |c: &Condition| matches!(c, Condition::Call { needs, .. } if needs.contains(slot));
        self.body.iter().any(needs)
    }

    /// The slots that a call binds before any atom does.
    pub fn computed(&self) -> Slots {
        let (mut seen, mut computed) = (Slots::default(), Slots::default());
        for condition in &self.body {
            if let Condition::Call { needs, binds, .. } = condition {
                computed.add(&binds.without(needs).without(&seen));
            }
            seen.add(&condition.slots());
        }
        computed
    }

    pub fn positives(&self) -> impl Iterator<Item = (usize, &Atom)> {
        self.body.iter().enumerate().filter_map(|(at, condition)| Some((at, condition.positive()?)))
    }
}
