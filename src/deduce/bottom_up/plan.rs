//! A rule as nested loops and tests: what the planner makes, and a join runs.

use smallvec::SmallVec;

use super::rule::RelationId;
use super::small::Small;
use crate::deduce::rule::{Clause, Pattern};
use crate::term::{TermId, Terms};

/// Holds a set while a plan runs. Number 0 has the seed's.
pub(super) type Register = usize;
pub(super) type Few = SmallVec<usize, 4>;

/// The members of all of `within` that are in none of `without` and in no slot of `except`.
#[derive(Default)]
pub(super) struct Choice {
    pub within: SmallVec<Register, 4>,
    pub without: SmallVec<Register, 4>,
    pub except: Few,
}

pub(super) enum Step {
    /// Goes on only if the set is not empty, or if it is not `required`.
    Lookup {
        relation: RelationId,
        index: usize,
        key: Few,
        into: Register,
        required: bool,
    },
    Contains {
        set: Register,
        slot: usize,
        wanted: bool,
    },
    Same {
        a: usize,
        b: usize,
        wanted: bool,
    },
    /// A loop. With `once`, the head is bound already, so one success is enough.
    Each {
        slot: usize,
        choice: Choice,
        once: bool,
    },
    /// Takes a slot's value apart, binding `fresh`.
    Match {
        slot: usize,
        pattern: Pattern,
        fresh: Few,
    },
    Build {
        slot: usize,
        pattern: Pattern,
    },
    /// The built-in or backchained goal at this index of the rule's body.
    Call {
        condition: usize,
        fresh: Few,
        /// The solutions of an aggregate, if they are a set.
        set: Option<Register>,
    },
    Small {
        small: Small,
        fresh: Option<usize>,
    },
    /// Binds a slot to the size of a set.
    Count {
        set: Register,
        slot: usize,
    },
    Emit {
        key: Few,
        value: usize,
    },
    EmitSet {
        key: Few,
        choice: Choice,
    },
}

/// Where a plan's outermost rows come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seed {
    /// The rule has no atom, and runs once.
    Nothing,
    Delta(RelationId),
    /// All tuples, as they are kept.
    All(RelationId),
    Index(RelationId, usize),
}

pub(super) struct Plan {
    pub seed: Seed,
    /// The slots that take the key of each seed row.
    pub seed_key: Few,
    pub steps: Vec<Step>,
    pub slots: Vec<TermId>,
    pub registers: usize,
    /// Whether it makes terms or calls goals, which only one thread at a time can do.
    pub needs_session: bool,
    /// Whether it can derive values that no relation holds.
    pub computes: bool,
}

impl Plan {
    /// The order of its variables, for the profile.
    pub fn describe(&self, terms: &Terms, clause: &Clause) -> String {
        let name = |slot| clause.show_slot(terms, slot);
        let scanned: Vec<_> = self.seed_key.iter().map(|&slot| name(slot)).collect();
        let what = if matches!(self.seed, Seed::Delta(_)) { "new tuples" } else { "tuples" };
        let mut text = format!("bottom-up: scan {what} by [{}]", scanned.join(" "));
        for step in &self.steps {
            match step {
                Step::Each { slot, choice, .. } => {
                    text += &format!(", each {} of {} set(s)", name(*slot), choice.within.len())
                }
                Step::Call { .. } | Step::Small { .. } => text += ", call",
                Step::Count { .. } => text += ", count",
                Step::EmitSet { .. } => text += ", emit whole sets",
                Step::Emit { .. } => text += ", emit tuples",
                _ => {}
            }
        }
        text
    }
}
