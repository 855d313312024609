//! One run of a teacher that chooses its problems, beside one that draws them at random.

use super::Run;
use super::paper::beginner;
use crate::tutor::prospect::Prospect;
use crate::tutor::{Aim, Domain, Teacher, TutorError};

pub(super) fn questions(Run { bench, options, random, trace }: Run<'_>) -> Result<(), TutorError> {
    let sample = bench.sample(100, random);
    let (mut learner, settings) = (sample.learner(options, random), options.teacher(random));
    let words = bench.draw(usize::MAX, random);
    for series in ["random", "chosen"] {
        let mut teacher = Teacher::new(sample.clone(), &settings)?;
        let drawn = words.iter().take(50).copied().map(Some);
        for problem in std::iter::once(None).chain(drawn) {
            if let Some(mut problem) = problem {
                if series == "chosen" {
                    problem = teacher.suggest_among(&words)?[0].problem;
                }
                teacher.observe(problem, &sample.ask(&mut learner, problem)?)?;
            }
            let belief = teacher.belief();
            trace.record("error", series, belief.error(&learner));
            trace.record("squared-error", series, belief.squared_error(&learner));
        }
    }
    Ok(())
}

pub(super) fn lessons(Run { bench, options, random, trace }: Run<'_>) -> Result<(), TutorError> {
    let sample = bench.sample(100, random);
    let (pool, (beginner, settings)) = (sample.pool(), beginner(&sample, options, random));
    let test = |(problem, solution): &(usize, _)| {
        let (prospect, answers) = Prospect::of(&sample, problem)?;
        Ok((prospect, answers.get_index_of(solution)))
    };
    let tests = pool.iter().map(test).collect::<Result<Vec<_>, TutorError>>()?;
    for series in ["random", "chosen"] {
        let (mut learner, mut teacher) =
            (beginner.clone(), Teacher::new(sample.clone(), &settings)?);
        for (step, &(drawn, _)) in pool.iter().enumerate().take(31) {
            if step > 0 {
                let problem = if series == "chosen" {
                    teacher.suggest(Aim::Teach)?[0].problem
                } else {
                    drawn
                };
                let observed = teacher.teach(problem, &sample.ask(&mut learner, problem)?)?;
                learner
                    .study(teacher.case_of(&problem).unwrap_or(step), observed.right == Some(true));
            }
            let mut right = 0.0;
            for (prospect, solution) in &tests {
                let chances = learner.chances(&sample, prospect)?;
                right += solution.map_or(0.0, |solution| chances[solution]);
            }
            trace.record("right", series, right / pool.len() as f64);
        }
    }
    Ok(())
}
