//! What a teacher reports.

use serde::{Serialize, Serializer};

use super::{Learner, Rates};

/// What a teacher believes of its learner.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Belief {
    /// The probability that each case of the pool is known.
    pub cases: Vec<f64>,
    /// The probability of each way to retrieve, by name.
    #[serde(serialize_with = "as_map")]
    pub retrievals: Vec<(&'static str, f64)>,
    /// The probability of each way to adapt, by name.
    #[serde(serialize_with = "as_map")]
    pub adaptations: Vec<(&'static str, f64)>,
    /// The expected rates of retention and forgetting.
    pub rates: Rates,
}

fn as_map<S: Serializer>(pairs: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl Belief {
    /// The case-base error: the mean distance of [`cases`](Belief::cases) from the truth.
    pub fn error(&self, learner: &Learner) -> f64 {
        self.misses(learner).sum::<f64>() / self.cases.len() as f64
    }

    /// The mean of its squares, which does not reward overconfidence as the error does.
    pub fn squared_error(&self, learner: &Learner) -> f64 {
        self.misses(learner).map(|miss| miss * miss).sum::<f64>() / self.cases.len() as f64
    }

    fn misses(&self, learner: &Learner) -> impl Iterator<Item = f64> {
        self.cases
            .iter()
            .zip(&learner.cases)
            .map(|(chance, &known)| (chance - f64::from(known)).abs())
    }
}

/// What a teacher made of one answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Observed {
    /// The probability that the teacher gave it beforehand.
    pub evidence: f64,
    /// False if no case leads to it, or the belief rules it out. The belief then stays as it was.
    pub explained: bool,
    /// The probability that it was a slip.
    pub slip: f64,
    /// Whether it was the solution, if the problem is in the pool.
    pub right: Option<bool>,
}

/// What the next problem is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To learn most about the learner.
    Assess,
    /// To make the learner answer most problems of the pool rightly, once it is shown the solution.
    Teach,
}

/// A problem to ask next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion<P> {
    /// The problem.
    pub problem: P,
    /// To assess: the bits that its answer is expected to tell. To teach: the expected rise in
    /// the share of right answers if it is retained.
    pub value: f64,
}
