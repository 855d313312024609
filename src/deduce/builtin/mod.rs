//! Built-in predicates: what they declare, and how they are called.

mod call;
mod formulas;
mod justifications;
mod standard;

use std::cmp::Ordering;

pub(crate) use call::Call;
pub(super) use call::{Readiness, solutions};
pub(crate) use justifications::{find_justifications, list_orphaned_justifications};

use super::Flow;
use crate::term::{TermId, Terms};

pub(super) fn list_predicates() -> impl Iterator<Item = (&'static str, Predicate)> {
    let library = formulas::list_predicates().into_iter().chain(justifications::list_predicates());
    standard::standard()
        .into_iter()
        .chain(library.map(|(name, predicate)| (name, predicate.replaceable())))
}

/// The work of a built-in predicate: it gives each solution to [`Call::answer`], in an order that
/// follows content. The inputs among the arguments are ground; the others may be or hold slots.
type Builtin = dyn Fn(&mut Call<'_, '_>, &[TermId]) -> Flow + Send + Sync;

/// A set of argument positions, from 0. Positions past 63 go with 63.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Positions(u64);

impl Positions {
    pub const NONE: Positions = Positions(0);
    pub const ALL: Positions = Positions(u64::MAX);

    pub fn of(positions: &[usize]) -> Positions {
        Positions(positions.iter().fold(0, |set, at| set | 1 << at.min(&63)))
    }

    #[inline]
    pub fn has(self, position: usize) -> bool {
        self.0 >> position.min(63) & 1 == 1
    }
}

/// What the answers of a built-in depend on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Reads {
    /// Its arguments alone, so it is monotone: no change to the store takes an answer away.
    Arguments,
    /// Whether its arguments are bound. Calls that reach it are never reordered.
    Bindings,
    /// The store, and not monotonically. Calls that reach it are never reordered, and a standing
    /// query that reaches it is run again after every commit.
    Store,
}

/// A built-in predicate, and what the planners need to know of it.
pub(crate) struct Predicate {
    /// The number of arguments, if it is fixed.
    pub arity: Option<usize>,
    /// The goal waits until all the arguments in one of these are ground.
    pub modes: Vec<Positions>,
    pub reads: Reads,
    /// The inputs that are evaluated as expressions first.
    pub evaluated: Positions,
    /// Whether a ground argument is of the type that the built-in works on. If one is not, the
    /// facts and rules stated for the predicate answer instead.
    pub is_native: Option<fn(&Terms, usize, TermId) -> bool>,
    /// Whether a call can be an error, so that it must not run ahead of the goals that guard it.
    pub can_fail: bool,
    /// If it compares two numbers, the orders for which it holds.
    pub compares: Option<fn(Ordering) -> bool>,
    /// Whether its solutions can [`tell`](Call::tell).
    pub writes: bool,
    /// Whether a definition of the same name by the host program or the knowledge base replaces it.
    pub is_replaceable: bool,
    builtin: Box<Builtin>,
}

impl Predicate {
    /// A predicate of its arguments alone, with one mode, that may give errors.
    pub fn new(
        arity: Option<usize>,
        inputs: Positions,
        builtin: impl Fn(&mut Call<'_, '_>, &[TermId]) -> Flow + Send + Sync + 'static,
    ) -> Predicate {
        Predicate {
            arity,
            modes: vec![inputs],
            reads: Reads::Arguments,
            evaluated: Positions::NONE,
            is_native: None,
            can_fail: true,
            compares: None,
            writes: false,
            is_replaceable: false,
            builtin: Box::new(builtin),
        }
    }

    pub fn replaceable(self) -> Predicate {
        Predicate { is_replaceable: true, ..self }
    }

    /// Whether facts and rules stated for it can answer in its place.
    pub fn defers_to_stated(&self) -> bool {
        self.is_native.is_some() || self.is_replaceable
    }

    pub fn reading(self, reads: Reads) -> Predicate {
        Predicate { reads, ..self }
    }

    #[inline]
    pub fn evaluates(&self, position: usize) -> bool {
        self.evaluated.has(position)
    }

    /// The first mode whose inputs are all ground.
    #[inline]
    pub fn mode(&self, arity: usize, is_ground: impl Fn(usize) -> bool) -> Option<Positions> {
        self.modes.iter().copied().find(|mode| (0..arity).all(|at| !mode.has(at) || is_ground(at)))
    }
}
