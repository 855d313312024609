//! What a teacher assumes of its learner, and how it computes.

use serde::Serialize;

use super::TutorError;

/// Which of several known cases at one distance is retrieved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ties {
    /// The first in the pool.
    #[default]
    Ordered,
    /// Any, with equal chances, drawn afresh for each problem.
    Uniform,
}

/// How a teacher holds its belief.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Posterior {
    /// [`Exact`](Posterior::Exact) for a small pool, and otherwise [`Particles`](Posterior::Particles).
    #[default]
    Joint,
    /// The probability of every state of the learner. The pool may have at most 16 cases.
    Exact,
    /// A seeded sample of the states.
    Particles,
    /// The paper's: a probability for each case on its own. It is the quickest, but drops what
    /// one case says of another. It takes at most three neighbours.
    Marginals,
}

/// The settings of a [`Teacher`](crate::Teacher). The defaults suit a real learner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TeacherOptions {
    /// How the belief is held.
    pub posterior: Posterior,
    /// The probability that each case is known at the start, or one for all. The default is 0.5.
    pub prior: Vec<f64>,
    /// The prior weight of each way to retrieve. Empty, the default, means equal weights.
    pub retrieval_prior: Vec<f64>,
    /// The same for each way to adapt.
    pub adaptation_prior: Vec<f64>,
    /// How the learner breaks ties.
    pub ties: Ties,
    /// How many of the nearest known cases vote on the answer. The nearest breaks a tied vote.
    /// The default is 1.
    pub neighbours: usize,
    /// The chance that the learner gives a random answer. The default is 0.05.
    pub slip: f64,
    /// The chances that it keeps a case that it is shown, after a right and after a wrong answer.
    /// By default they are inferred.
    pub retention: Option<(f64, f64)>,
    /// The chance that it forgets each case whenever one is shown. By default it is inferred.
    pub forgetting: Option<f64>,
    /// How many particles to keep, and states to draw when choosing a problem. The default is 1,000.
    pub particles: usize,
    /// The seed of all that is random.
    pub seed: u64,
}

impl Default for TeacherOptions {
    fn default() -> TeacherOptions {
        TeacherOptions {
            posterior: Posterior::Joint,
            prior: vec![0.5],
            retrieval_prior: Vec::new(),
            adaptation_prior: Vec::new(),
            ties: Ties::Ordered,
            neighbours: 1,
            slip: 0.05,
            retention: None,
            forgetting: None,
            particles: 1000,
            seed: 0,
        }
    }
}

impl TeacherOptions {
    /// The model of Murena and Al-Ghossein: marginals, no slips, no forgetting, and retention of
    /// 0.5 after a right answer and 0.8 after a wrong one.
    pub fn paper() -> TeacherOptions {
        TeacherOptions {
            posterior: Posterior::Marginals,
            slip: 0.0,
            retention: Some((0.5, 0.8)),
            forgetting: Some(0.0),
            ..TeacherOptions::default()
        }
    }
}

pub(super) fn check_chance(what: &str, value: f64) -> Result<f64, TutorError> {
    match (0.0..=1.0).contains(&value) {
        true => Ok(value),
        false => Err(TutorError::Argument(format!("{what} must be from 0 to 1, but is {value}"))),
    }
}
