//! Structural evaluation scores, which grow as eight to the depth of nesting.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul};

/// The local score of two expressions, in units of 0.0001.
pub(super) const SAME: f64 = 5.0;
/// The local score of two expressions of unlike functions.
pub(super) const DIFFERENT: f64 = 2.0;
/// The share of its score that an expression passes to each argument.
pub(super) const TRICKLE: f64 = 8.0;
/// What is left of a score for each step of minimal ascension.
pub(super) const ASCENSION: f64 = 0.8;

const UNITS: f64 = 10_000.0;
const STEP_BITS: i32 = 256;
const STEP: f64 = f64::from_bits((1023 + STEP_BITS as u64) << 52);

/// A float with an exponent wide enough for any nesting. Whole numbers below 2^53 are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Score {
    /// The value is `mantissa * STEP^steps`. Only with no steps may the mantissa be below one.
    steps: i32,
    mantissa: f64,
}

impl Score {
    pub const ZERO: Score = Score::units(0.0);

    pub(super) const fn units(mantissa: f64) -> Score {
        Score { steps: 0, mantissa }
    }

    #[inline]
    fn normalized(steps: i32, mantissa: f64) -> Score {
        if mantissa >= STEP {
            Score { steps: steps + 1, mantissa: mantissa / STEP }
        } else if steps == 0 || mantissa >= 1.0 {
            Score { steps, mantissa }
        } else if mantissa == 0.0 {
            Score::ZERO
        } else {
            Score { steps: steps - 1, mantissa: mantissa * STEP }
        }
    }

    /// The mantissa that this score would have with that many steps.
    #[inline]
    fn at(self, steps: i32) -> f64 {
        match self.steps - steps {
            0 => self.mantissa,
            _ if self.mantissa == 0.0 => 0.0,
            more => self.mantissa * STEP.powi(more),
        }
    }

    /// The score as reported, where `SAME` is 0.0005. Past the largest `f64` it stays there.
    pub fn value(self) -> f64 {
        (self.at(0) / UNITS).min(f64::MAX)
    }

    /// `self / whole`, or 1 if `whole` is zero. Rounding never takes it past 1.
    pub fn share_of(self, whole: Score) -> f64 {
        if whole == Score::ZERO { 1.0 } else { (self.at(whole.steps) / whole.mantissa).min(1.0) }
    }

    /// Turns scores up to `self` into integers below 2^56, whose sums do not depend on order.
    /// Ordinary scores keep their exact ratios, and nothing positive becomes zero.
    pub(super) fn quantizer(self) -> impl Fn(Score) -> i64 {
        let factor = 2f64.powi(55 - self.mantissa.max(1.0).log2().ceil() as i32);
        move |score| ((score.at(self.steps) * factor) as i64).max(i64::from(score.mantissa > 0.0))
    }
}

impl Eq for Score {}

impl Ord for Score {
    #[inline]
    fn cmp(&self, other: &Score) -> Ordering {
        self.steps.cmp(&other.steps).then(self.mantissa.total_cmp(&other.mantissa))
    }
}

impl PartialOrd for Score {
    #[inline]
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Score {
    type Output = Score;

    #[inline]
    fn add(self, other: Score) -> Score {
        let steps = self.steps.max(other.steps);
        Score::normalized(steps, self.at(steps) + other.at(steps))
    }
}

impl AddAssign for Score {
    #[inline]
    fn add_assign(&mut self, other: Score) {
        *self = *self + other;
    }
}

impl Mul<f64> for Score {
    type Output = Score;

    #[inline]
    fn mul(self, factor: f64) -> Score {
        Score::normalized(self.steps, self.mantissa * factor)
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Score {
        scores.fold(Score::ZERO, Add::add)
    }
}

/// How many times an item's local score is counted: once for itself, and by trickle-down for
/// every path to something below it. `arguments` are the reaches of its distinct arguments.
#[inline]
pub(super) fn reach(arguments: impl Iterator<Item = Score>) -> Score {
    arguments.sum::<Score>() * TRICKLE + Score::units(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_keep_their_order_and_ratios_beyond_the_range_of_floats() {
        let deep = |depth| (0..depth).fold(Score::units(1.0), |r, _| reach([r].into_iter()));
        assert_eq!(deep(2), Score::units(73.0));
        assert!((1..1200).step_by(7).all(|depth| deep(depth - 1) < deep(depth)));
        assert!((deep(999).share_of(deep(1000)) - 0.125).abs() < 1e-12);
        assert_eq!(deep(1000).value(), f64::MAX);
        assert_eq!(deep(1000).quantizer()(deep(1)), 1);
    }
}
