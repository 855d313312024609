//! How a case base changes: the transition model.

use serde::Serialize;

use super::TutorError;
use super::options::check_chance;

/// The values among which rates are inferred, each as likely as the others at the start.
const RETENTIONS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
const FORGETTINGS: [f64; 5] = [0.0, 0.003, 0.01, 0.03, 0.1];

/// The rates at which a learner gains and loses cases.
///
/// Whenever a case is shown, each known case may first be forgotten, and that one then retained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rates {
    /// The chance of retaining a case that is shown after a right answer.
    pub retention_if_right: f64,
    /// The same after a wrong answer.
    pub retention_if_wrong: f64,
    /// The chance of forgetting each case.
    pub forgetting: f64,
}

/// A case shown with its solution.
#[derive(Clone, Copy)]
pub(super) struct Lesson {
    pub case: usize,
    pub was_right: bool,
}

impl Rates {
    /// All the rates that agree with those that are given.
    pub(super) fn candidates(
        retention: Option<(f64, f64)>,
        forgetting: Option<f64>,
    ) -> Result<Vec<Rates>, TutorError> {
        let retentions: Vec<_> = match retention {
            Some((right, wrong)) => {
                vec![(check_chance("retention", right)?, check_chance("retention", wrong)?)]
            }
            None => RETENTIONS.iter().flat_map(|&a| RETENTIONS.map(|b| (a, b))).collect(),
        };
        let forgettings = match forgetting {
            Some(rate) => vec![check_chance("forgetting", rate)?],
            None => FORGETTINGS.to_vec(),
        };
        let with = |&forgetting| {
            retentions.iter().map(move |&(retention_if_right, retention_if_wrong)| Rates {
                retention_if_right,
                retention_if_wrong,
                forgetting,
            })
        };
        Ok(forgettings.iter().flat_map(with).collect())
    }

    pub(super) fn mean(all: &[Rates], weights: &[f64]) -> Rates {
        let mean = |rate: fn(&Rates) -> f64| match all.iter().all(|r| rate(r) == rate(&all[0])) {
            true => rate(&all[0]),
            false => all.iter().zip(weights).map(|(rates, weight)| rate(rates) * weight).sum(),
        };
        Rates {
            retention_if_right: mean(|rates| rates.retention_if_right),
            retention_if_wrong: mean(|rates| rates.retention_if_wrong),
            forgetting: mean(|rates| rates.forgetting),
        }
    }

    pub(super) fn retention(&self, was_right: bool) -> f64 {
        if was_right { self.retention_if_right } else { self.retention_if_wrong }
    }

    /// Carries the probability that each case is known through a lesson (Equation 2).
    pub(super) fn carry(&self, known: &mut [f64], lesson: Lesson) {
        known.iter_mut().for_each(|known| *known *= 1.0 - self.forgetting);
        let (shown, retention) = (known[lesson.case], self.retention(lesson.was_right));
        known[lesson.case] =
            share(shown + (1.0 - shown) * retention, (1.0 - shown) * (1.0 - retention));
    }
}

/// `yes / (yes + no)`. A probability of 0 or 1 can never change again, so none is rounded to that.
pub(super) fn share(yes: f64, no: f64) -> f64 {
    let share = yes / (yes + no);
    if yes > 0.0 && no > 0.0 { share.clamp(1e-200, 1.0 - f64::EPSILON) } else { share }
}
