//! The teacher's belief about the state of a learner, held in three ways.

mod exact;
mod marginals;
mod model;
mod particles;
mod product;
mod uniform;

use std::sync::Arc;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
pub(super) use model::Model;

use super::memory::Lesson;
use super::prospect::{Habit, Prospect, Style};
use super::{Posterior, TeacherOptions, TutorError};

/// What every way to hold a belief can do.
pub(super) trait Filter: Send + Sync {
    /// Conditions on an observation, given its likelihood under each answer. Gives its probability
    /// beforehand; if that is 0, the belief stays as it was.
    fn observe(&mut self, model: &Model, prospect: &Arc<Prospect>, likelihoods: &[f64]) -> f64;

    fn show(&mut self, model: &Model, lesson: Lesson);

    fn summary(&self, model: &Model) -> Summary;

    /// States that stand for the belief: about `count`, or all that it holds.
    fn states(&self, model: &Model, count: Option<usize>, random: &mut Rng) -> Vec<State>;

    /// The probability of each answer to each problem, slips aside.
    fn predict(&self, model: &Model, prospects: &[&Prospect], random: &mut Rng) -> Vec<Vec<f64>> {
        let states = self.states(model, None, random);
        let predict = |prospect: &&Prospect| {
            let mut chances = vec![0.0; prospect.outcomes];
            for state in &states {
                let add = |answer, chance| chances[answer] += state.weight * chance;
                state.answers(prospect, model.habit, add);
            }
            chances
        };
        prospects.iter().map(predict).collect()
    }
}

/// The filter that `options` ask for, and which kind it is.
pub(super) fn filter(
    model: &Model,
    options: &TeacherOptions,
) -> Result<(Box<dyn Filter>, Posterior), TutorError> {
    let kind = match options.posterior {
        Posterior::Joint if exact::Exact::is_quick(model) => Posterior::Exact,
        Posterior::Joint => Posterior::Particles,
        chosen => chosen,
    };
    let filter: Box<dyn Filter> = match kind {
        Posterior::Exact => Box::new(exact::Exact::new(model)?),
        Posterior::Marginals => Box::new(marginals::Marginals::new(model)?),
        _ => Box::new(particles::Particles::new(model, options.particles, options.seed)?),
    };
    Ok((filter, kind))
}

/// The marginal probabilities.
pub(super) struct Summary {
    pub cases: Vec<f64>,
    pub retrievals: Vec<f64>,
    pub adaptations: Vec<f64>,
    pub rates: Vec<f64>,
}

impl Summary {
    fn zero(model: &Model) -> Summary {
        Summary {
            cases: vec![0.0; model.cases.len()],
            retrievals: vec![0.0; model.retrievals.len()],
            adaptations: vec![0.0; model.adaptations.len()],
            rates: vec![0.0; model.rates.len()],
        }
    }

    fn count(&mut self, style: Style, rates: usize, weight: f64) {
        self.retrievals[style.retrieval] += weight;
        self.adaptations[style.adaptation] += weight;
        self.rates[rates] += weight;
    }

    fn add_cases(&mut self, known: impl Iterator<Item = f64>, weight: f64) {
        self.cases.iter_mut().zip(known).for_each(|(sum, known)| *sum += weight * known);
    }
}

/// One way that the learner may be now.
pub(super) struct State {
    pub weight: f64,
    pub style: Style,
    pub known: FixedBitSet,
}

impl State {
    fn drawn(
        weight: f64,
        style: Style,
        known: impl Iterator<Item = f64>,
        random: &mut Rng,
    ) -> State {
        let known = known.enumerate().filter(|&(_, chance)| random.f64() < chance);
        State { weight, style, known: known.map(|(case, _)| case).collect() }
    }

    #[inline]
    pub fn answers(&self, prospect: &Prospect, habit: Habit, each: impl FnMut(usize, f64)) {
        let route = prospect.route(self.style, habit);
        route.answers(&route.retrieve(|case| self.known.contains(case)).0, each);
    }
}

/// A position, drawn in proportion to the weights.
pub(super) fn draw(weights: impl Iterator<Item = f64> + Clone, random: &mut Rng) -> usize {
    systematic(weights, 1, random)[0]
}

/// `count` positions in proportion to the weights, evenly spaced so that chance adds little.
fn systematic(
    weights: impl Iterator<Item = f64> + Clone,
    count: usize,
    random: &mut Rng,
) -> Vec<usize> {
    let (step, offset) = (weights.clone().sum::<f64>() / count as f64, random.f64());
    let (mut drawn, mut sum, mut last) = (Vec::with_capacity(count), 0.0, 0);
    for (at, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (sum, last) = (sum + weight, at);
        while drawn.len() < count && (drawn.len() as f64 + offset) * step < sum {
            drawn.push(at);
        }
    }
    drawn.resize(count, last);
    drawn
}

/// Scales the weights to a sum of 1, and gives the sum that they had.
pub(super) fn normalize(weights: &mut [f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    weights.iter_mut().filter(|_| sum > 0.0).for_each(|weight| *weight /= sum);
    sum
}
