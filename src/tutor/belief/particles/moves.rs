//! Markov chain moves that leave the posterior as it is, and make copies of a particle differ.

use fastrand::Rng;

use super::chain::{Chain, Clue};
use super::particle::{Particle, World};
use crate::tutor::belief::draw;

/// A full move takes time in proportion to the answers so far. Past this many it is made ever
/// more rarely, so that its share of each step stays the same.
const FULL_MOVES: usize = 24;
/// The most cases of the latest answer that every move draws anew.
const NEAREST: usize = 32;
/// How many other rates a full move tries.
const RATES_TRIED: usize = 2;

/// An answer in which a case was looked at, and its depths without and with that case.
type Look = (usize, [usize; 2], Clue);

pub(super) struct Mover<'a> {
    pub world: World<'a>,
    pub particle: &'a mut Particle,
    pub random: &'a mut Rng,
}

impl Mover<'_> {
    pub fn shake(mut self) {
        let ((model, history), mut room) = (self.world, <_>::default());
        let Some(latest) = history.seen.last() else { return };
        if self.random.usize(..history.seen.len()) < FULL_MOVES {
            self.restyle();
            self.rerate();
            for case in 0..model.cases.len() {
                if self.particle.looks[case] > 0 {
                    self.redraw(case, &mut room);
                }
            }
        }
        let order = &latest.prospect.rankings[self.particle.style.retrieval].order;
        // Whether a case is looked at does not depend on that case, so choosing by it is sound.
        for (&case, rank) in order.iter().take(NEAREST).zip(0..) {
            if self.particle.depths.last().is_some_and(|&depth| rank < depth) {
                self.redraw(case as usize, &mut room);
            }
        }
    }

    /// Gibbs: draws one case's whole history, given those of the others.
    fn redraw(&mut self, case: usize, (chain, looks): &mut (Chain, Vec<Look>)) {
        let (world @ (model, history), particle) = (self.world, &mut *self.particle);
        let ranks = history.ranks[particle.style.retrieval][case].iter().zip(&particle.depths);
        let answers = ranks.enumerate().filter(|(_, (rank, depth))| rank < depth);
        looks.clear();
        for (answer, _) in answers.take(particle.looks[case] as usize) {
            let seen = &history.seen[answer];
            let route = seen.prospect.route(particle.style, model.habit);
            let [without, with] = [false, true].map(|is_known| {
                let knows = |other| match other == case {
                    true => is_known,
                    false => particle.knows(history, other, seen.time),
                };
                let (retrieved, depth) = route.retrieve(knows);
                (route.expect(&retrieved, &seen.likelihoods), depth)
            });
            looks.push((answer, [without.1, with.1], (seen.time, [without.0, with.0])));
        }
        let clues = looks.iter().map(|look| look.2);
        if chain.filter(world, (case, &model.rates[particle.rates]), clues).is_finite() {
            chain.sample(history, &mut particle.ends, self.random);
        }
        for &(answer, depths, (time, _)) in looks.iter() {
            let depth = depths[usize::from(particle.knows(history, case, time))];
            particle.set_depth(history, answer, depth);
        }
    }

    /// Metropolis: tries a style from the prior, on the same cases.
    fn restyle(&mut self) {
        let (world @ (model, history), particle) = (self.world, &mut *self.particle);
        let at = draw(model.styles().map(|(_, weight)| weight), self.random);
        let other = model.styles().nth(at).map(|(style, _)| style);
        let Some(other) = other.filter(|&other| other != particle.style) else { return };
        let (mut odds, mut depths) = (1.0, Vec::new());
        for seen in &history.seen {
            let (likelihood, depth) = particle.explain(world, other, seen);
            odds *= likelihood / particle.explain(world, particle.style, seen).0;
            if odds == 0.0 {
                return;
            }
            depths.push(depth);
        }
        if self.random.f64() < odds {
            particle.style = other;
            particle.depths.fill(0);
            particle.looks.fill(0);
            depths
                .into_iter()
                .enumerate()
                .for_each(|(at, depth)| particle.set_depth(history, at, depth));
        }
    }

    /// Metropolis: tries other rates, on only what the answers rest on. Then draws all else anew.
    fn rerate(&mut self) {
        let (world @ (model, history), particle) = (self.world, &mut *self.particle);
        let mut clues = Vec::new();
        for (seen, &depth) in history.seen.iter().zip(&particle.depths) {
            for &case in &seen.prospect.rankings[particle.style.retrieval].order[..depth as usize] {
                clues.push((
                    case as usize,
                    seen.time,
                    particle.knows(history, case as usize, seen.time),
                ));
            }
        }
        radsort::sort_by_key(&mut clues, |clue| clue.0 as u32);
        let by_case = || clues.chunk_by(|a, b| a.0 == b.0);
        let mut chain = Chain::default();
        let filter = |chain: &mut Chain, case, rates: usize, clues: &[(usize, u32, bool)]| {
            let clue = |&(_, time, known): &(_, _, bool)| (time, [(!known).into(), known.into()]);
            chain.filter(world, (case, &model.rates[rates]), clues.iter().map(clue))
        };
        if model.rates.len() > 1 {
            let mut log =
                |rates| by_case().map(|c| filter(&mut chain, c[0].0, rates, c)).sum::<f64>();
            let mut current = log(particle.rates);
            for _ in 0..RATES_TRIED {
                let other = self.random.usize(..model.rates.len());
                let tried = log(other);
                if libm::log(self.random.f64()) < tried - current {
                    (particle.rates, current) = (other, tried);
                }
            }
        }
        let mut groups = by_case().peekable();
        for case in 0..model.cases.len() {
            let clues = groups.next_if(|clues| clues[0].0 == case).unwrap_or_default();
            if filter(&mut chain, case, particle.rates, clues).is_finite() {
                chain.sample(history, &mut particle.ends, self.random);
            }
        }
    }
}
