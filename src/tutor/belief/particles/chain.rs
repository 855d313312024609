//! One case through time, as a hidden Markov chain: filtered forward, and sampled backward.

use fastrand::Rng;

use super::history::{History, Time};
use crate::tutor::Rates;
use crate::tutor::belief::Model;

/// The end of a spell in which the case is not forgotten.
pub(super) const KEPT: Time = Time::MAX;

/// The likelihoods of what was seen at some time, if the case was unknown and if it was known.
pub(super) type Clue = (Time, [f64; 2]);

#[derive(Clone, Copy)]
enum Step {
    /// Lessons pass from one time to another, and each may make the case forgotten.
    Fade(Time, Time),
    /// The case is shown, and retained with this chance.
    Lesson(Time, f64),
}

#[derive(Default)]
pub(super) struct Chain {
    case: usize,
    forgetting: f64,
    time: Time,
    /// The chances that it is unknown and known.
    chances: [f64; 2],
    /// Each with the chances before it.
    steps: Vec<(Step, [f64; 2])>,
}

impl Chain {
    /// Runs to the present through `clues`, which are in order. Gives the log of their probability.
    pub fn filter(
        &mut self,
        (model, history): (&Model, &History),
        (case, rates): (usize, &Rates),
        clues: impl IntoIterator<Item = Clue>,
    ) -> f64 {
        let prior = model.cases[case];
        (self.case, self.forgetting, self.time) = (case, rates.forgetting, 0);
        self.chances = [1.0 - prior, prior];
        self.steps.clear();
        let mut lessons = history.shown[case].iter().peekable();
        let (mut log, mut scale) = (0.0, 1.0_f64);
        for (time, likelihoods) in clues.into_iter().chain([(history.now(), [1.0; 2])]) {
            while let Some(&time) = lessons.next_if(|&&shown| shown <= time) {
                self.fade(time);
                self.retain(rates.retention(history.lessons[time as usize - 1].was_right));
            }
            self.fade(time);
            let [unknown, known] = [0, 1].map(|bit| self.chances[bit] * likelihoods[bit]);
            if unknown + known <= 0.0 {
                return f64::NEG_INFINITY;
            }
            self.chances = [unknown / (unknown + known), known / (unknown + known)];
            scale *= unknown + known;
            if scale < 1e-100 {
                (log, scale) = (log + libm::log(scale), 1.0);
            }
        }
        if scale == 1.0 { log } else { log + libm::log(scale) }
    }

    /// The chance of being forgotten within so many lessons.
    fn loss(&self, lessons: Time) -> f64 {
        1.0 - (1.0 - self.forgetting).powi(lessons as i32)
    }

    fn fade(&mut self, until: Time) {
        let [unknown, known] = self.chances;
        if until > self.time && self.forgetting > 0.0 && known > 0.0 {
            self.steps.push((Step::Fade(self.time, until), self.chances));
            let loss = self.loss(until - self.time);
            self.chances = [unknown + known * loss, known * (1.0 - loss)];
        }
        self.time = until;
    }

    fn retain(&mut self, retention: f64) {
        let [unknown, known] = self.chances;
        self.steps.push((Step::Lesson(self.time, retention), self.chances));
        self.chances = [unknown * (1.0 - retention), known + unknown * retention];
    }

    /// Draws the end of each of the case's spells, given what was filtered.
    pub fn sample(&self, history: &History, ends: &mut [Time], random: &mut Rng) {
        let is_known = |random: &mut Rng, [no, yes]: [f64; 2]| random.f64() * (no + yes) < yes;
        let mut known = is_known(random, self.chances);
        let mut end = if known { KEPT } else { 0 };
        for &(step, [no, yes]) in self.steps.iter().rev() {
            match step {
                Step::Fade(..) if known => {}
                Step::Fade(from, until) => {
                    let loss = self.loss(until - from);
                    known = is_known(random, [no, yes * loss]);
                    if known {
                        end = until.min(from + 1 + survival(self.forgetting, loss * random.f64()));
                    }
                }
                Step::Lesson(time, retention) => {
                    ends[history.spell(self.case, time)] = end;
                    known = known && is_known(random, [no * retention, yes]);
                    end = if known { KEPT } else { 0 };
                }
            }
        }
        ends[self.case] = end;
    }
}

/// A quantile of the number of trials that pass before one with this chance succeeds.
pub(super) fn survival(chance: f64, quantile: f64) -> u32 {
    (libm::log1p(-quantile) / libm::log1p(-chance)) as u32
}
