//! The paper's belief: a product of marginals, each updated by Equation 3.
//!
//! Rates show only in how the cases change, so each candidate for them has a product of its own.

use std::sync::Arc;

use fastrand::Rng;

use super::model::styles;
use super::{Filter, Model, State, Summary, draw, normalize, product, systematic};
use crate::tutor::TutorError;
use crate::tutor::memory::{Lesson, share};
use crate::tutor::prospect::{Prospect, Style};

/// The sets that Equation 7 sums over grow as the pool to this power.
const MOST_NEIGHBOURS: usize = 3;

#[derive(Clone)]
struct Product {
    cases: Vec<f64>,
    retrievals: Vec<f64>,
    adaptations: Vec<f64>,
}

impl Product {
    fn styles(&self) -> impl Iterator<Item = (Style, f64)> + Clone {
        styles(&self.retrievals, &self.adaptations).filter(|&(_, weight)| weight > 0.0)
    }

    fn observe(&mut self, model: &Model, prospect: &Prospect, likelihoods: &[f64]) -> f64 {
        let mut masses = vec![[0.0; 2]; self.cases.len()];
        let mut after = Summary::zero(model);
        for (style, weight) in self.styles() {
            let route = prospect.route(style, model.habit);
            let mass = product::condition(route, &self.cases, likelihoods, (weight, &mut masses));
            after.count(style, 0, weight * mass);
        }
        let evidence = normalize(&mut after.retrievals);
        if !evidence.is_normal() {
            return 0.0;
        }
        normalize(&mut after.adaptations);
        let cases = masses.into_iter().map(|[without, with]| share(with, without)).collect();
        *self = Product { cases, retrievals: after.retrievals, adaptations: after.adaptations };
        evidence
    }
}

pub(super) struct Marginals {
    /// One for each candidate for the rates. Until the first lesson one stands for all.
    products: Vec<Product>,
    weights: Vec<f64>,
}

impl Marginals {
    pub fn new(model: &Model) -> Result<Marginals, TutorError> {
        if model.habit.neighbours > MOST_NEIGHBOURS {
            return Err(TutorError::Argument(format!(
                "marginals take at most {MOST_NEIGHBOURS} neighbours; use the joint posterior"
            )));
        }
        let Model { cases, retrievals, adaptations, .. } = model;
        let (cases, retrievals, adaptations) =
            (cases.clone(), retrievals.clone(), adaptations.clone());
        Ok(Marginals {
            products: vec![Product { cases, retrievals, adaptations }],
            weights: vec![1.0],
        })
    }

    fn weighted(&self) -> impl Iterator<Item = (&Product, f64)> {
        self.products.iter().zip(self.weights.iter().copied())
    }
}

impl Filter for Marginals {
    fn observe(&mut self, model: &Model, prospect: &Arc<Prospect>, likelihoods: &[f64]) -> f64 {
        let observe = |(product, &weight): (&mut Product, &f64)| match weight > 0.0 {
            true => weight * product.observe(model, prospect, likelihoods),
            false => 0.0,
        };
        let mut weights: Vec<_> =
            self.products.iter_mut().zip(&self.weights).map(observe).collect();
        let evidence = normalize(&mut weights);
        if evidence > 0.0 {
            self.weights = weights;
        }
        evidence
    }

    fn show(&mut self, model: &Model, lesson: Lesson) {
        let count = model.rates.len();
        if self.products.len() < count {
            self.products = vec![self.products[0].clone(); count];
            self.weights = vec![1.0 / count as f64; count];
        }
        for (product, rates) in self.products.iter_mut().zip(&model.rates) {
            rates.carry(&mut product.cases, lesson);
        }
    }

    fn summary(&self, model: &Model) -> Summary {
        let mut summary = Summary::zero(model);
        for (rates, (product, weight)) in self.weighted().enumerate() {
            product.styles().for_each(|(style, share)| summary.count(style, rates, weight * share));
            summary.add_cases(product.cases.iter().copied(), weight);
        }
        if self.products.len() == 1 {
            summary.rates.fill(1.0 / model.rates.len() as f64);
        }
        summary
    }

    fn states(&self, _: &Model, count: Option<usize>, random: &mut Rng) -> Vec<State> {
        let count = count.unwrap_or(1);
        let chosen = systematic(self.weights.iter().copied(), count, random);
        let state = |at: usize| {
            let Product { cases, retrievals, adaptations } = &self.products[at];
            let [retrieval, adaptation] =
                [retrievals, adaptations].map(|weights| draw(weights.iter().copied(), random));
            let style = Style { retrieval, adaptation };
            State::drawn(1.0 / count as f64, style, cases.iter().copied(), random)
        };
        chosen.into_iter().map(state).collect()
    }

    fn predict(&self, model: &Model, prospects: &[&Prospect], _: &mut Rng) -> Vec<Vec<f64>> {
        let predict = |prospect: &&Prospect| {
            let mut chances = vec![0.0; prospect.outcomes];
            for (product, weight) in self.weighted() {
                for (style, share) in product.styles() {
                    let route = prospect.route(style, model.habit);
                    product::predict(route, &product.cases, weight * share, &mut chances);
                }
            }
            chances
        };
        prospects.iter().map(predict).collect()
    }
}
