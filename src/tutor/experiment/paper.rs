//! One run of each of the paper's experiments.

use fastrand::Rng;

use super::sample::{Sample, learner};
use super::{ExperimentOptions, Run};
use crate::tutor::belief::{draw, normalize};
use crate::tutor::prospect::Prospect;
use crate::tutor::{Domain, Learner, Rates, Teacher, TeacherOptions, TutorError, WordList};

/// How the learner of Experiment 3 retains.
const RATES: Rates = Rates { retention_if_right: 0.5, retention_if_wrong: 0.8, forgetting: 0.0 };

pub(super) fn fixed_cases(
    Run { bench, options, random, trace }: Run<'_>,
) -> Result<(), TutorError> {
    let sample = bench.sample(100, random);
    let mut learner = sample.learner(options, random);
    let mut teacher = Teacher::new(sample.clone(), &options.teacher(random))?;
    let problems = bench.draw(50, random).into_iter().map(Some);
    for problem in std::iter::once(None).chain(problems) {
        if let Some(problem) = problem {
            teacher.observe(problem, &sample.ask(&mut learner, problem)?)?;
        }
        let belief = teacher.belief();
        belief.retrievals.iter().for_each(|&(name, chance)| trace.record("distance", name, chance));
        trace.record("harmony", "teacher", belief.adaptations[1].1);
        trace.record("score", "teacher", teacher.score(&learner, &bench.tests)?);
        trace.record("error", "teacher", belief.error(&learner));
    }
    Ok(())
}

pub(super) fn indiscernible_states(
    Run { bench, options, random, trace }: Run<'_>,
) -> Result<(), TutorError> {
    const NAMES: [&str; 3] = ["s1: kaura, harmony", "s2: käyrä, harmony", "s3: both, no harmony"];
    let pool = WordList::new([("kaura", "kaurassa"), ("käyrä", "käyrässä")])?;
    let states =
        [([true, false], 1), ([false, true], 1), ([true, true], 0)].map(|(cases, harmony)| {
            let mut state = learner(cases.to_vec(), options, random);
            state.adaptation = harmony;
            state
        });
    let mut belief = [1.0 / 3.0; 3];
    let problems = bench.draw(20, random).into_iter().map(Some);
    for problem in std::iter::once(None).chain(problems) {
        if let Some(problem) = problem {
            let (prospect, _) = Prospect::of(&pool, &bench.case(problem).0)?;
            let answer = draw(states[0].chances(&pool, &prospect)?.into_iter(), random);
            for (weight, state) in belief.iter_mut().zip(&states) {
                *weight *= state.chances(&pool, &prospect)?[answer];
            }
            normalize(&mut belief);
        }
        NAMES
            .into_iter()
            .zip(belief)
            .for_each(|(name, chance)| trace.record("state", name, chance));
    }
    Ok(())
}

/// A learner that knows only the first case and retains as in Experiment 3, and the settings of a
/// teacher that knows so.
pub(super) fn beginner(
    sample: &Sample<'_>,
    options: &ExperimentOptions,
    random: &mut Rng,
) -> (Learner, TeacherOptions) {
    let cases: Vec<_> = (0..sample.pool().len()).map(|case| case == 0).collect();
    let prior = cases.iter().map(|&known| known.into()).collect();
    let mut learner = learner(cases, options, random);
    learner.rates = RATES;
    let retention = Some((RATES.retention_if_right, RATES.retention_if_wrong));
    (learner, TeacherOptions { prior, retention, ..options.teacher(random) })
}

pub(super) fn growing_cases(
    Run { bench, options, random, trace }: Run<'_>,
) -> Result<(), TutorError> {
    let sample = bench.sample(50, random);
    let (mut learner, informed) = beginner(&sample, options, random);
    let assumptions = [
        ("teacher 1: 0.2", Some((0.2, 0.2))),
        ("teacher 2: 0.6", Some((0.6, 0.6))),
        ("teacher 3: 0.95", Some((0.95, 0.95))),
        ("teacher 4: the true rule", informed.retention),
    ];
    let mut teachers = Vec::new();
    for (name, retention) in assumptions {
        let options = TeacherOptions { retention, ..informed.clone() };
        teachers.push((name, Teacher::new(sample.clone(), &options)?));
    }
    for (case, &(problem, _)) in sample.pool().iter().enumerate() {
        if case > 0 {
            let (answer, mut right) = (sample.ask(&mut learner, problem)?, None);
            for (_, teacher) in &mut teachers {
                right = teacher.teach(problem, &answer)?.right;
            }
            learner.study(case, right == Some(true));
        }
        for (name, teacher) in &mut teachers {
            let belief = teacher.belief();
            trace.record("score", name, teacher.score(&learner, &bench.tests)?);
            trace.record("error", name, belief.error(&learner));
            trace.record("squared-error", name, belief.squared_error(&learner));
        }
    }
    Ok(())
}
