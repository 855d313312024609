//! One whole history of a learner, and how it takes in an answer or a lesson.

use fastrand::Rng;

use super::chain::{Chain, KEPT, survival};
use super::history::{History, Seen, Time};
use crate::tutor::belief::{Model, draw};
use crate::tutor::memory::Lesson;
use crate::tutor::prospect::{Prospect, Route, Rule, Style};

/// Where a retrieval is not drawn to fit its answer, this many of the nearest cases are drawn anew.
const REFRESHED: usize = 64;

pub(super) type World<'a> = (&'a Model, &'a History);

#[derive(Clone)]
pub(super) struct Particle {
    pub style: Style,
    pub rates: usize,
    /// For each spell, the first time at which its case is not known.
    pub ends: Vec<Time>,
    /// For each answer, how many ranks the learner looked at.
    pub depths: Vec<u32>,
    /// For each case, in how many answers it was looked at. If none, no answer says anything of it.
    pub looks: Vec<u32>,
}

impl Particle {
    pub fn new(model: &Model, style: Style, rates: usize, random: &mut Rng) -> Particle {
        let ends = model.cases.iter().map(|&prior| if random.f64() < prior { KEPT } else { 0 });
        let looks = vec![0; model.cases.len()];
        Particle { style, rates, ends: ends.collect(), depths: Vec::new(), looks }
    }

    #[inline]
    pub fn knows(&self, history: &History, case: usize, time: Time) -> bool {
        time < self.ends[history.spell(case, time)]
    }

    /// The chance that a case is known now, given what this particle's answers rest on.
    #[inline]
    pub fn chance(&self, history: &History, case: usize) -> f64 {
        match self.looks[case] {
            0 => history.unseen[self.rates][case],
            _ => self.knows(history, case, history.now()).into(),
        }
    }

    /// The likelihood of what was seen, and how many ranks are looked at.
    #[inline]
    pub fn explain(&self, (model, history): World<'_>, style: Style, seen: &Seen) -> (f64, usize) {
        let route = seen.prospect.route(style, model.habit);
        let (retrieved, depth) = route.retrieve(|case| self.knows(history, case, seen.time));
        (route.expect(&retrieved, &seen.likelihoods), depth)
    }

    pub fn set_depth(&mut self, history: &History, answer: usize, depth: usize) {
        let order = &history.seen[answer].prospect.rankings[self.style.retrieval].order;
        let old = std::mem::replace(&mut self.depths[answer], depth as u32) as usize;
        order[old.min(depth)..depth].iter().for_each(|&case| self.looks[case as usize] += 1);
        order[depth.min(old)..old].iter().for_each(|&case| self.looks[case as usize] -= 1);
    }

    /// The probability of the latest answer, which this particle has not taken in yet.
    pub fn expect(
        &mut self,
        world @ (model, history): World<'_>,
        seen: &Seen,
        random: &mut Rng,
    ) -> f64 {
        let route = seen.prospect.route(self.style, model.habit);
        if route.rule == Rule::Nearest {
            return self.nearest(history, route, &seen.likelihoods).sum();
        }
        let mut chain = Chain::default();
        for case in (0..route.ranking.reach.min(REFRESHED)).map(|rank| route.case(rank)) {
            if self.looks[case] == 0 {
                chain.filter(world, (case, &model.rates[self.rates]), []);
                chain.sample(history, &mut self.ends, random);
            }
        }
        self.explain(world, self.style, seen).0
    }

    /// For each rank, and then for none, the probability that its case is the nearest known and
    /// that the answer is seen.
    fn nearest(
        &self,
        history: &History,
        route: Route<'_>,
        likelihoods: &[f64],
    ) -> impl Iterator<Item = f64> + Clone {
        (0..=route.ranking.reach).scan(1.0, move |passed: &mut f64, rank| {
            let (known, answer) = match rank < route.ranking.reach {
                true => (self.chance(history, route.case(rank)), route.answer_of(rank)),
                false => (1.0, Prospect::NO_ANSWER),
            };
            let mass = (*passed > 1e-100).then(|| *passed * known * likelihoods[answer]);
            *passed *= 1.0 - known;
            mass
        })
    }

    /// Takes in the latest answer. With one neighbour, the cases that no earlier answer rests on
    /// are drawn to fit it, which is the best proposal there is.
    pub fn take_in(&mut self, world @ (model, history): World<'_>, seen: &Seen, random: &mut Rng) {
        let route = seen.prospect.route(self.style, model.habit);
        let masses = self.nearest(history, route, &seen.likelihoods);
        let is_drawn = route.rule == Rule::Nearest && masses.clone().any(|mass| mass > 0.0);
        let (nearest, mut chain) = (is_drawn.then(|| draw(masses, random)), Chain::default());
        for rank in 0..nearest.map_or(0, |nearest| route.ranking.reach.min(nearest + 1)) {
            let case = route.case(rank);
            if self.looks[case] == 0 {
                let clue = (seen.time, if Some(rank) == nearest { [0.0, 1.0] } else { [1.0, 0.0] });
                chain.filter(world, (case, &model.rates[self.rates]), [clue]);
                chain.sample(history, &mut self.ends, random);
            }
        }
        self.depths.push(0);
        self.set_depth(history, self.depths.len() - 1, self.explain(world, self.style, seen).1);
    }

    /// Lives through the latest lesson.
    pub fn study(&mut self, (model, history): World<'_>, lesson: Lesson, random: &mut Rng) {
        let (rates, now) = (&model.rates[self.rates], history.now());
        let mut case = 0_usize;
        while rates.forgetting > 0.0 && case < model.cases.len() {
            case += survival(rates.forgetting, random.f64()) as usize;
            if case < model.cases.len() {
                let end = &mut self.ends[history.spell(case, now - 1)];
                *end = now.min(*end);
            }
            case += 1;
        }
        let is_kept = self.ends[history.spell(lesson.case, now - 1)] == KEPT;
        let is_known = is_kept || random.f64() < rates.retention(lesson.was_right);
        self.ends.push(if is_known { KEPT } else { 0 });
    }
}
