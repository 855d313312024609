//! Horn clauses while they are being learned.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::fact::{Entity, Fact, Keyed};

pub(crate) type Variable = Entity;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) enum Side {
    AtLeast,
    AtMost,
}

impl Side {
    /// The factor that turns this kind of bound into a lower one.
    pub fn sign(self) -> f64 {
        match self {
            Side::AtLeast => 1.0,
            Side::AtMost => -1.0,
        }
    }
}

/// An inclusive bound on a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Threshold {
    pub side: Side,
    bits: u64,
}

impl Threshold {
    pub fn new(side: Side, limit: f64) -> Threshold {
        Threshold { side, bits: (limit + 0.0).to_bits() }
    }

    pub fn limit(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// NaN, which stands for anything but a number, is never admitted.
    pub fn admits(self, number: f64) -> bool {
        self.side.sign() * number >= self.side.sign() * self.limit()
    }
}

/// Only `Holds` binds variables, or links them to each other. The rest are tests.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) enum Condition {
    Holds(Fact),
    /// The variable is this constant.
    Is(Variable, Keyed),
    /// Two values are the same term. The lower variable comes first, here and in `Different`.
    Same(Variable, Variable),
    Different(Variable, Variable),
    Within(Variable, Threshold),
}

impl Condition {
    pub fn same(a: Variable, b: Variable) -> Condition {
        Condition::Same(a.min(b), a.max(b))
    }

    pub fn different(a: Variable, b: Variable) -> Condition {
        Condition::Different(a.min(b), a.max(b))
    }

    pub fn fact(&self) -> Option<&Fact> {
        if let Condition::Holds(fact) = self { Some(fact) } else { None }
    }

    pub fn variables(&self) -> SmallVec<Variable, 3> {
        match *self {
            Condition::Holds(ref fact) => SmallVec::from(&fact.arguments[..]),
            Condition::Is(a, _) | Condition::Within(a, _) => SmallVec::from([a]),
            Condition::Same(a, b) | Condition::Different(a, b) => SmallVec::from([a, b]),
        }
    }

    fn map(&self, rename: impl Fn(Variable) -> Variable) -> Condition {
        match *self {
            Condition::Holds(ref fact) => Condition::Holds(fact.map(rename)),
            Condition::Is(a, constant) => Condition::Is(rename(a), constant),
            Condition::Same(a, b) => Condition::same(rename(a), rename(b)),
            Condition::Different(a, b) => Condition::different(rename(a), rename(b)),
            Condition::Within(a, threshold) => Condition::Within(rename(a), threshold),
        }
    }

    /// A number that stands for all of the condition but its variables.
    fn kind(&self) -> u64 {
        match self {
            Condition::Holds(fact) => fact.relation.key,
            Condition::Is(_, constant) => constant.key,
            Condition::Same(..) => 1,
            Condition::Different(..) => 2,
            Condition::Within(_, threshold) => threshold.bits ^ threshold.side as u64,
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Clause {
    pub head: Fact,
    pub conditions: Vec<Condition>,
}

impl Clause {
    pub fn facts(&self) -> impl Iterator<Item = &Fact> + Clone {
        self.conditions.iter().filter_map(Condition::fact)
    }

    /// One more than the highest variable.
    pub fn width(&self) -> usize {
        let mut width = 0;
        self.for_each_variable(|variable| width = width.max(variable + 1));
        width
    }

    /// Visits each occurrence of a variable, the head's first.
    #[inline]
    pub fn for_each_variable(&self, mut visit: impl FnMut(Variable)) {
        self.head.entities().for_each(&mut visit);
        for condition in &self.conditions {
            match *condition {
                Condition::Holds(ref fact) => fact.entities().for_each(&mut visit),
                Condition::Is(a, _) | Condition::Within(a, _) => visit(a),
                Condition::Same(a, b) | Condition::Different(a, b) => {
                    [a, b].into_iter().for_each(&mut visit)
                }
            }
        }
    }

    pub fn constant(&self, variable: Variable) -> Option<Keyed> {
        self.conditions.iter().find_map(|condition| match *condition {
            Condition::Is(pinned, constant) if pinned == variable => Some(constant),
            _ => None,
        })
    }

    pub fn binds(&self, variable: Variable) -> bool {
        self.facts().any(|fact| fact.arguments.contains(&variable))
    }

    pub fn binds_head(&self) -> bool {
        self.head.entities().all(|v| self.binds(v) || self.constant(v).is_some())
    }

    pub fn with(&self, more: impl IntoIterator<Item = Condition>) -> Clause {
        let conditions = self.conditions.iter().cloned().chain(more).collect();
        Clause { head: self.head.clone(), conditions }
    }

    pub fn without(&self, index: usize) -> Clause {
        let mut rest = self.clone();
        rest.conditions.remove(index);
        rest
    }

    /// The conditions in an order that is good both to run and to read: the head's variables are
    /// bound first, each branch is finished before the next, and each test follows its inputs.
    pub fn ordered(&self) -> Vec<&Condition> {
        // When each variable was bound, from 1. Constants that no fact mentions need no binding.
        let mut bound_at: Vec<usize> = (0..self.width()).map(|v| !self.binds(v) as usize).collect();
        let mut rest: Vec<_> = self.conditions.iter().map(|c| (c, c.variables())).collect();
        let mut ordered = Vec::with_capacity(rest.len());
        while let Some(next) = (0..rest.len()).min_by_key(|&index| {
            let (condition, variables) = &rest[index];
            let unbound = variables.iter().filter(|&&v| bound_at[v] == 0);
            let latest = variables.iter().map(|&v| bound_at[v]).max().unwrap_or(0);
            let for_head = unbound.clone().any(|v| self.head.arguments.contains(v));
            let unbound = unbound.count();
            let waits = unbound > 0 && condition.fact().is_none();
            (waits, unbound > 0, latest == 0, !for_head, Reverse(latest), unbound)
        }) {
            let (condition, variables) = rest.remove(next);
            ordered.push(condition);
            for variable in variables {
                if bound_at[variable] == 0 {
                    bound_at[variable] = ordered.len() + 1;
                }
            }
        }
        ordered
    }

    /// The same clause with its variables renumbered by what is said of them, so that clauses
    /// which differ only in numbering nearly always come out equal.
    pub fn canonical(&self) -> Clause {
        let colours = self.colours();
        let mut used: Vec<Variable> = (0..colours.len()).filter(|&v| colours[v] != 0).collect();
        used.sort_by_key(|&v| (self.head.entities().position(|h| h == v).ok_or(()), colours[v]));
        let rename = |old| used.iter().position(|&v| v == old).expect("it has a colour");
        let mut conditions: Vec<_> = self.conditions.iter().map(|c| c.map(rename)).collect();
        conditions.sort_unstable();
        conditions.dedup();
        Clause { head: self.head.map(rename), conditions }
    }

    /// Colour refinement (Weisfeiler and Lehman). Only unused variables have colour 0.
    fn colours(&self) -> Vec<u64> {
        let mix = |a: u64, b: u64| (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut colours = vec![0; self.width()];
        for (position, variable) in (1..).zip(self.head.entities()) {
            colours[variable] = mix(position, 0) | 1;
        }
        for _ in 0..3 {
            let before = colours.clone();
            for condition in &self.conditions {
                let variables = condition.variables();
                let place = |at: usize| condition.fact().map_or(0, |_| at as u64 + 1);
                let around = variables.iter().enumerate().map(|(at, &v)| mix(place(at), before[v]));
                let whole = mix(condition.kind(), around.fold(0, u64::wrapping_add));
                for (at, &variable) in variables.iter().enumerate() {
                    colours[variable] =
                        colours[variable].wrapping_add(mix(whole, place(at)) << 1) | 1;
                }
            }
        }
        colours
    }
}
