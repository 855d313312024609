//! A domain of random distances and answers, with many ties, and a plain learner for it.

use analogos::{Appraisal, Domain, Retrieval, TeacherOptions, Ties, TutorError};

/// Problem `p` is that of case `p` if there is one, whose solution is its own answer.
#[derive(Clone)]
pub struct Toy(Vec<(usize, Option<u8>)>);

impl Toy {
    pub fn new(cases: usize) -> Toy {
        Toy((0..cases).map(|case| (case, Some(case as u8 % 4))).collect())
    }

    /// The chance of each answer, with `None` last, straight from the definitions.
    pub fn chances(
        &self,
        problem: usize,
        known: &[bool],
        style: (usize, usize),
        options: &TeacherOptions,
    ) -> [f64; 5] {
        let Appraisal { retrievals, answers } = self.compare(&problem).unwrap();
        let answer = |case: usize| answers[style.1][case].map_or(4, usize::from);
        let mut cases: Vec<_> = (0..known.len()).filter(|&case| known[case]).collect();
        match &retrievals[style.0] {
            Retrieval::Nearest(distances) => {
                cases.retain(|&case| distances[case].is_finite());
                cases.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
                let all = cases.clone();
                if options.ties == Ties::Uniform {
                    cases.retain(|&case| distances[case] == distances[all[0]]);
                } else {
                    let voters = &all[..all.len().min(options.neighbours)];
                    let votes = |case| {
                        voters.iter().filter(|&&other| answer(other) == answer(case)).count()
                    };
                    cases = Vec::from_iter(
                        voters.iter().copied().min_by_key(|&case| usize::MAX - votes(case)),
                    );
                }
            }
            Retrieval::TwoStage { similarities, scores } => {
                let best = cases.iter().map(|&case| similarities[case]).fold(0.0, f64::max);
                cases.retain(|&case| similarities[case] > 0.0 && similarities[case] >= 0.9 * best);
                cases.sort_by(|&a, &b| similarities[b].total_cmp(&similarities[a]));
                let called = cases.iter().copied().take(3);
                cases = Vec::from_iter(called.min_by(|&a, &b| scores[b].total_cmp(&scores[a])));
            }
        }
        let mut chances = [0.0, 0.0, 0.0, 0.0, cases.is_empty().into()];
        cases.iter().for_each(|&case| chances[answer(case)] += 1.0 / cases.len() as f64);
        chances
    }

    /// Every state with its prior probability.
    pub fn states(&self, prior: &[f64]) -> Vec<(Vec<bool>, (usize, usize), f64)> {
        let state = |number: usize| {
            let known: Vec<_> =
                (0..prior.len()).map(|case| (number / 6) >> case & 1 == 1).collect();
            let chances =
                known.iter().zip(prior).map(|(&known, p)| if known { *p } else { 1.0 - p });
            let chance = chances.product::<f64>() / 6.0;
            (known, (number % 3, number % 2), chance)
        };
        (0..6 << prior.len()).map(state).collect()
    }
}

impl Domain for Toy {
    type Problem = usize;
    type Answer = u8;

    fn pool(&self) -> &[(usize, Option<u8>)] {
        &self.0
    }

    fn retrievals(&self) -> &[&'static str] {
        &["coarse", "fine", "staged"]
    }

    fn adaptations(&self) -> &[&'static str] {
        &["copy", "garble"]
    }

    fn compare(&self, &problem: &usize) -> Result<Appraisal<u8>, TutorError> {
        let mut random = fastrand::Rng::with_seed(problem as u64);
        let mut draw = |values: &[f64], own: f64| -> Vec<f64> {
            let value =
                |case| if case == problem { own } else { values[random.usize(..values.len())] };
            (0..self.0.len()).map(value).collect()
        };
        let retrievals = vec![
            Retrieval::Nearest(draw(&[1.0, 1.0, 2.0, 3.0, f64::INFINITY], 0.0)),
            Retrieval::Nearest(draw(&Vec::from_iter((1..50).map(f64::from)), 0.0)),
            Retrieval::TwoStage {
                similarities: draw(&[0.0, 0.5, 0.85, 0.92, 0.95, 0.95], 1.0),
                scores: draw(&[1.0, 2.0, 3.0], 4.0),
            },
        ];
        let garbled = draw(&[0.0, 1.0, 2.0, 3.0, 4.0], (problem % 4) as f64);
        let garbled = garbled.into_iter().map(|answer| (answer < 4.0).then_some(answer as u8));
        Ok(Appraisal {
            retrievals,
            answers: vec![self.0.iter().map(|case| case.1).collect(), garbled.collect()],
        })
    }
}

/// Each way in which a learner may use its neighbours.
pub fn habits() -> [TeacherOptions; 4] {
    [(1, Ties::Ordered), (1, Ties::Uniform), (2, Ties::Ordered), (3, Ties::Ordered)].map(|habit| {
        let mut options = TeacherOptions::paper();
        (options.neighbours, options.ties) = habit;
        options.prior = vec![0.5, 0.2, 0.9, 0.4, 0.6, 0.3];
        options
    })
}
