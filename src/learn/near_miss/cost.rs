//! The two parts of a description: the rules, and the labels that they leave to be told.

use crate::learn::clause::{Clause, Condition};

/// What a wrong answer costs beyond its entropy.
const ERROR_BITS: f64 = 2.0;

/// The length of a clause, in conditions. `different` is cheap, since most pairs get it in the end.
/// A threshold is dear, since its limit is chosen to fit.
pub(super) fn size(clause: &Clause) -> f64 {
    let weight = |condition: &Condition| match condition {
        Condition::Different(..) => 0.25,
        Condition::Within(..) => 2.0,
        _ => 1.0,
    };
    clause.conditions.iter().map(weight).sum()
}

/// How many trials of each kind something covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tally {
    pub right: f64,
    pub wrong: f64,
    /// The part of `wrong` that is negative cases.
    pub negatives: f64,
}

impl Tally {
    pub fn plus(self, other: Tally) -> Tally {
        let (right, wrong) = (self.right + other.right, self.wrong + other.wrong);
        Tally { right, wrong, negatives: self.negatives + other.negatives }
    }

    /// Those of these trials that are not `covered`. One that is not covered cannot stray.
    pub fn left_by(self, covered: Tally) -> Tally {
        let negatives = self.negatives - covered.negatives;
        Tally { right: self.right - covered.right, wrong: negatives, negatives }
    }

    /// The bits that tell the labels of these trials to one who knows which are `covered`.
    /// Covering the wrong side saves nothing.
    pub fn entropy(self, covered: Tally) -> f64 {
        let left = self.left_by(covered);
        match covered.right * left.wrong >= left.right * covered.wrong {
            true => covered.bits() + left.bits(),
            false => covered.plus(left).bits(),
        }
    }

    /// The entropy, and a surcharge for each error, since a rule set is used to decide.
    pub fn exceptions(self, covered: Tally) -> f64 {
        self.entropy(covered) + ERROR_BITS * (covered.wrong + self.right - covered.right)
    }

    fn bits(self) -> f64 {
        let counts = [self.right, self.wrong].into_iter().filter(|&count| count > 0.0);
        counts.map(|count| count * ((self.right + self.wrong) / count).log2()).sum()
    }
}
