//! The teacher's assumptions, checked against its domain.

use super::normalize;
use crate::tutor::options::check_chance;
use crate::tutor::prospect::{Habit, Style};
use crate::tutor::{Domain, Rates, TeacherOptions, TutorError};

/// The priors, and how the learner behaves.
pub(in crate::tutor) struct Model {
    pub cases: Vec<f64>,
    pub retrievals: Vec<f64>,
    pub adaptations: Vec<f64>,
    /// All equally likely.
    pub rates: Vec<Rates>,
    pub habit: Habit,
    pub slip: f64,
}

impl Model {
    pub fn new(domain: &impl Domain, options: &TeacherOptions) -> Result<Model, TutorError> {
        let cases = match (domain.pool().len(), &options.prior[..]) {
            (0, _) => return Err(TutorError::Argument("there is no case to teach".to_owned())),
            (count, &[all]) => vec![all; count],
            (count, each) if each.len() == count => each.to_vec(),
            (count, each) => {
                let message = format!("there are {count} cases, but {} priors", each.len());
                return Err(TutorError::Argument(message));
            }
        };
        cases.iter().try_for_each(|&prior| check_chance("a prior", prior).map(drop))?;
        Ok(Model {
            cases,
            retrievals: weights(&options.retrieval_prior, domain.retrievals(), "retrieve")?,
            adaptations: weights(&options.adaptation_prior, domain.adaptations(), "adapt")?,
            rates: Rates::candidates(options.retention, options.forgetting)?,
            habit: Habit::new(options.neighbours, options.ties)?,
            slip: check_chance("the chance of a slip", options.slip)?,
        })
    }

    /// Every style with its prior.
    pub(super) fn styles(&self) -> impl Iterator<Item = (Style, f64)> + Clone {
        styles(&self.retrievals, &self.adaptations)
    }
}

/// Every style with its probability, if retrieval and adaptation are independent.
pub(super) fn styles<'a>(
    retrievals: &'a [f64],
    adaptations: &'a [f64],
) -> impl Iterator<Item = (Style, f64)> + Clone + 'a {
    retrievals.iter().enumerate().flat_map(move |(retrieval, first)| {
        let with = move |(adaptation, second)| (Style { retrieval, adaptation }, first * second);
        adaptations.iter().enumerate().map(with)
    })
}

fn weights(given: &[f64], names: &[&str], verb: &str) -> Result<Vec<f64>, TutorError> {
    let mut weights = if given.is_empty() { vec![1.0; names.len()] } else { given.to_vec() };
    let is_sound = weights.len() == names.len() && weights.iter().all(|&weight| weight >= 0.0);
    match is_sound && normalize(&mut weights).is_normal() {
        true => Ok(weights),
        false => Err(TutorError::Argument(format!(
            "give each way to {verb} ({}) a weight of 0 or more, and some more than 0",
            names.join(", ")
        ))),
    }
}
