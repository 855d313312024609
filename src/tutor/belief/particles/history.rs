//! All that has been seen and shown. Time is the number of lessons so far.

use std::sync::Arc;

use crate::tutor::belief::Model;
use crate::tutor::memory::Lesson;
use crate::tutor::prospect::Prospect;

pub(super) type Time = u32;

pub(super) struct Seen {
    pub prospect: Arc<Prospect>,
    pub likelihoods: Vec<f64>,
    pub time: Time,
}

pub(super) struct History {
    pub seen: Vec<Seen>,
    /// Lesson `t - 1` leads to time `t`.
    pub lessons: Vec<Lesson>,
    /// For each case, the times that its lessons lead to.
    pub shown: Vec<Vec<Time>>,
    /// By way to retrieve and case, its rank in each problem that was seen.
    pub ranks: Vec<Vec<Vec<u32>>>,
    /// By candidate for the rates and case, the chance that it is known now if no answer shows.
    pub unseen: Vec<Vec<f64>>,
}

impl History {
    pub fn new(model: &Model) -> History {
        let cases = model.cases.len();
        History {
            seen: Vec::new(),
            lessons: Vec::new(),
            shown: vec![Vec::new(); cases],
            ranks: vec![vec![Vec::new(); cases]; model.retrievals.len()],
            unseen: vec![model.cases.clone(); model.rates.len()],
        }
    }

    pub fn now(&self) -> Time {
        self.lessons.len() as Time
    }

    pub fn see(&mut self, prospect: &Arc<Prospect>, likelihoods: Vec<f64>) {
        for (ranks, ranking) in self.ranks.iter_mut().zip(&prospect.rankings) {
            (ranking.order.iter().zip(0..))
                .for_each(|(&case, rank)| ranks[case as usize].push(rank));
        }
        self.seen.push(Seen { prospect: prospect.clone(), likelihoods, time: self.now() });
    }

    pub fn unsee(&mut self) {
        self.seen.pop();
        self.ranks.iter_mut().flatten().for_each(|ranks| _ = ranks.pop());
    }

    pub fn show(&mut self, model: &Model, lesson: Lesson) {
        self.lessons.push(lesson);
        let now = self.now();
        self.shown[lesson.case].push(now);
        self.unseen
            .iter_mut()
            .zip(&model.rates)
            .for_each(|(known, rates)| rates.carry(known, lesson));
    }

    /// The number of the *spell* that a case is in: each case starts one, and so does each lesson.
    #[inline]
    pub fn spell(&self, case: usize, time: Time) -> usize {
        let shown = &self.shown[case];
        match shown.partition_point(|&start| start <= time) {
            0 => case,
            lessons => self.shown.len() + shown[lessons - 1] as usize - 1,
        }
    }
}
