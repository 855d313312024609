//! The joint posterior of Equations 1 and 2, with a probability for every state.

use std::sync::Arc;

use fastrand::Rng;

use super::{Filter, Model, State, Summary, normalize, systematic};
use crate::tutor::TutorError;
use crate::tutor::memory::Lesson;
use crate::tutor::prospect::{Prospect, Style};

/// The most cases and states that are taken unasked, and at all.
const QUICK: (usize, usize) = (12, 1 << 20);
const MOST: (usize, usize) = (16, 1 << 24);

pub(super) struct Exact {
    styles: Vec<Style>,
    /// How many case bases there are. Each is numbered by the bits of its cases.
    subsets: usize,
    /// By candidate for the rates, then style, then case base. Until the first lesson one
    /// candidate stands for all.
    weights: Vec<f64>,
}

fn fits(model: &Model, (cases, states): (usize, usize)) -> bool {
    let count = model.cases.len();
    count <= cases && (model.styles().count() * model.rates.len()) << count <= states
}

impl Exact {
    pub fn is_quick(model: &Model) -> bool {
        fits(model, QUICK)
    }

    pub fn new(model: &Model) -> Result<Exact, TutorError> {
        if !fits(model, MOST) {
            return Err(TutorError::Limit(format!(
                "the exact posterior is limited to {} cases and {} states, and there are {} cases; \
                 use particles",
                MOST.0,
                MOST.1,
                model.cases.len()
            )));
        }
        let mut prior = vec![1.0];
        for known in &model.cases {
            let (without, with) =
                (prior.iter().map(|p| p * (1.0 - known)), prior.iter().map(|p| p * known));
            prior = without.chain(with).collect();
        }
        let weights = model.styles().flat_map(|(_, weight)| prior.iter().map(move |p| p * weight));
        let styles = model.styles().map(|(style, _)| style).collect();
        Ok(Exact { styles, subsets: prior.len(), weights: weights.collect() })
    }

    /// How many states share their rates.
    fn width(&self) -> usize {
        self.styles.len() * self.subsets
    }

    /// The weights by style and case base.
    fn without_rates(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.width()];
        for weights in self.weights.chunks(self.width()) {
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        }
        sums
    }
}

impl Filter for Exact {
    fn observe(&mut self, model: &Model, prospect: &Arc<Prospect>, likelihoods: &[f64]) -> f64 {
        let likelihood = |state: usize| {
            let route = prospect.route(self.styles[state / self.subsets], model.habit);
            route.expect(&route.retrieve(|case| state >> case & 1 == 1).0, likelihoods)
        };
        let each: Vec<_> = (0..self.width()).map(likelihood).collect();
        let evidence: f64 = self.without_rates().iter().zip(&each).map(|(a, b)| a * b).sum();
        if !evidence.is_normal() {
            return 0.0;
        }
        self.weights.iter_mut().zip(each.iter().cycle()).for_each(|(weight, each)| *weight *= each);
        normalize(&mut self.weights);
        evidence
    }

    fn show(&mut self, model: &Model, lesson: Lesson) {
        let width = self.width();
        if self.weights.len() < width * model.rates.len() {
            self.weights = self.weights.repeat(model.rates.len());
            normalize(&mut self.weights);
        }
        for (weights, rates) in self.weights.chunks_mut(width).zip(&model.rates) {
            for case in (0..model.cases.len()).filter(|_| rates.forgetting > 0.0) {
                pairs(weights, case, |without, with| shift(with, without, rates.forgetting));
            }
            let retention = rates.retention(lesson.was_right);
            pairs(weights, lesson.case, |without, with| shift(without, with, retention));
        }
    }

    fn summary(&self, model: &Model) -> Summary {
        let (mut summary, styles) = (Summary::zero(model), self.styles.len());
        for (at, weights) in self.weights.chunks(self.subsets).enumerate() {
            summary.count(self.styles[at % styles], at / styles, weights.iter().sum());
        }
        if self.weights.len() == self.width() {
            summary.rates.fill(1.0 / model.rates.len() as f64);
        }
        for (state, weight) in self.without_rates().into_iter().enumerate() {
            summary.add_cases((0..).map(|case| (state >> case & 1) as f64), weight);
        }
        summary
    }

    fn states(&self, model: &Model, count: Option<usize>, random: &mut Rng) -> Vec<State> {
        let state = |(state, weight): (usize, f64)| State {
            weight,
            style: self.styles[state / self.subsets],
            known: (0..model.cases.len()).filter(|case| state >> case & 1 == 1).collect(),
        };
        let weights = self.without_rates();
        let possible = weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0);
        match count.filter(|&count| possible.clone().count() > count) {
            Some(count) => {
                let drawn = systematic(weights.iter().copied(), count, random).into_iter();
                drawn.map(|at| state((at, 1.0 / count as f64))).collect()
            }
            None => possible.map(state).collect(),
        }
    }
}

/// Visits each pair of states that differ only in one case: without it, and with it.
fn pairs(weights: &mut [f64], case: usize, each: impl Fn(&mut f64, &mut f64)) {
    for block in weights.chunks_mut(2 << case) {
        let (without, with) = block.split_at_mut(1 << case);
        without.iter_mut().zip(with).for_each(|(without, with)| each(without, with));
    }
}

fn shift(from: &mut f64, to: &mut f64, share: f64) {
    *to += *from * share;
    *from *= 1.0 - share;
}
