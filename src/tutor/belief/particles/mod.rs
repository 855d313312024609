//! The joint posterior by sequential Monte Carlo, with resampling and moves (Gilks and Berzuini).
//!
//! A learner that seldom slips contradicts most particles with each answer. So a particle keeps its
//! whole history, which moves can then redraw, and a surprising answer is let in by degrees.

mod chain;
mod history;
mod moves;
mod particle;

use std::sync::Arc;

use fastrand::Rng;
use history::History;
use moves::Mover;
use particle::{Particle, World};
use rayon::prelude::*;

use super::{Filter, Model, State, Summary, normalize, systematic};
use crate::tutor::TutorError;
use crate::tutor::memory::Lesson;
use crate::tutor::prospect::Prospect;

/// What is added to each likelihood at each degree, as a share of the greatest.
const DEGREES: [f64; 7] = [0.1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-9, 0.0];
/// The effective share of the particles below which they are resampled, and which a degree keeps.
const RESAMPLE_BELOW: f64 = 0.6;
const DEGREE_KEEPS: f64 = 0.2;
/// The most particles times cases.
const MOST: usize = 1 << 27;

pub(super) struct Particles {
    particles: Vec<Particle>,
    weights: Vec<f64>,
    history: History,
    random: Rng,
}

impl Particles {
    pub fn new(model: &Model, count: usize, seed: u64) -> Result<Particles, TutorError> {
        if count.saturating_mul(model.cases.len().max(32)) > MOST {
            return Err(TutorError::Limit(format!(
                "{count} particles of {} cases are past the limit of {MOST} in all; use fewer, or \
                 marginals",
                model.cases.len()
            )));
        }
        let (mut random, styles) = (Rng::with_seed(seed), model.styles().collect::<Vec<_>>());
        let drawn = systematic(styles.iter().map(|style| style.1), count, &mut random);
        let mut rates: Vec<_> = (0..model.rates.len()).collect();
        random.shuffle(&mut rates);
        let particle =
            |(at, &rates): (usize, _)| Particle::new(model, styles[at].0, rates, &mut random);
        let particles = drawn.into_iter().zip(rates.iter().cycle()).map(particle).collect();
        let weights = vec![1.0 / count as f64; count];
        Ok(Particles { particles, weights, history: History::new(model), random })
    }

    /// Each particle has its own stream of chance, so the threads do not matter.
    fn each<T: Send>(
        &mut self,
        model: &Model,
        work: impl Fn(&mut Particle, World<'_>, &mut Rng) -> T + Sync,
    ) -> Vec<T> {
        let streams: Vec<_> = self.particles.iter().map(|_| self.random.fork()).collect();
        let pairs = self.particles.par_iter_mut().zip(streams).with_min_len(32);
        pairs
            .map(|(particle, mut random)| work(particle, (model, &self.history), &mut random))
            .collect()
    }

    fn resample_and_move(&mut self, model: &Model) {
        let count = self.particles.len();
        let drawn = systematic(self.weights.iter().copied(), count, &mut self.random);
        self.particles = drawn.into_iter().map(|at| self.particles[at].clone()).collect();
        self.weights.fill(1.0 / count as f64);
        self.each(model, |particle, world, random| Mover { world, particle, random }.shake());
    }

    fn soften(&mut self, likelihoods: &[f64], by: f64) {
        if let Some(seen) = self.history.seen.last_mut() {
            seen.likelihoods = likelihoods.iter().map(|likelihood| likelihood + by).collect();
        }
    }
}

/// The effective number of particles, as a share of all.
fn effective(weights: &[f64]) -> f64 {
    let (sum, squares) = weights.iter().fold((0.0, 0.0), |sums, w| (sums.0 + w, sums.1 + w * w));
    if squares > 0.0 { sum * sum / squares / weights.len() as f64 } else { 0.0 }
}

impl Filter for Particles {
    fn observe(&mut self, model: &Model, prospect: &Arc<Prospect>, likelihoods: &[f64]) -> f64 {
        self.history.see(prospect, likelihoods.to_vec());
        let (latest, greatest) =
            (self.history.seen.len() - 1, likelihoods.iter().copied().fold(0.0, f64::max));
        let mut found =
            self.each(model, |p, world, random| p.expect(world, &world.1.seen[latest], random));
        // The likelihoods that the weights already hold.
        let mut held = vec![1.0; found.len()];
        let (mut evidence, mut degrees) = (1.0, &DEGREES[..]);
        while !degrees.is_empty() {
            let weights_at = |degree: usize| -> Vec<f64> {
                let ratios = found
                    .iter()
                    .zip(&held)
                    .map(|(new, old)| (new + greatest * degrees[degree]) / old);
                ratios.zip(&self.weights).map(|(ratio, weight)| ratio * weight).collect()
            };
            let is_safe = |&degree: &usize| effective(&weights_at(degree)) >= DEGREE_KEEPS;
            let degree = (0..degrees.len()).rfind(is_safe).unwrap_or(0);
            let (mut weights, softness) = (weights_at(degree), greatest * degrees[degree]);
            evidence *= normalize(&mut weights);
            if !evidence.is_normal() {
                self.each(model, |particle, (_, history), _| {
                    if particle.depths.len() > latest {
                        particle.set_depth(history, latest, 0);
                        particle.depths.pop();
                    }
                });
                self.history.unsee();
                return 0.0;
            }
            self.weights = weights;
            self.soften(likelihoods, softness);
            if degrees.len() == DEGREES.len() {
                self.each(model, |p, world, random| {
                    p.take_in(world, &world.1.seen[latest], random)
                });
            }
            degrees = &degrees[degree + 1..];
            if effective(&self.weights) < RESAMPLE_BELOW || !degrees.is_empty() {
                self.resample_and_move(model);
            }
            if !degrees.is_empty() {
                let explain = |p: &Particle, world: World<'_>| {
                    p.explain(world, p.style, &world.1.seen[latest]).0
                };
                held = self.each(model, |p, world, _| explain(p, world));
                self.soften(likelihoods, 0.0);
                found = self.each(model, |p, world, _| explain(p, world));
            }
        }
        evidence.min(greatest)
    }

    fn show(&mut self, model: &Model, lesson: Lesson) {
        self.history.show(model, lesson);
        self.each(model, |particle, world, random| particle.study(world, lesson, random));
    }

    fn summary(&self, model: &Model) -> Summary {
        let mut summary = Summary::zero(model);
        for (particle, &weight) in self.particles.iter().zip(&self.weights) {
            summary.count(particle.style, particle.rates, weight);
            summary.add_cases(
                (0..model.cases.len()).map(|case| particle.chance(&self.history, case)),
                weight,
            );
        }
        summary
    }

    fn states(&self, model: &Model, count: Option<usize>, random: &mut Rng) -> Vec<State> {
        let count = count.unwrap_or(self.particles.len());
        let drawn = systematic(self.weights.iter().copied(), count, random);
        let state = |particle: &Particle| {
            let known = (0..model.cases.len()).map(|case| particle.chance(&self.history, case));
            State::drawn(1.0 / count as f64, particle.style, known, random)
        };
        drawn.into_iter().map(|at| &self.particles[at]).map(state).collect()
    }
}
