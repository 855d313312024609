//! The teacher's choice of the next problem.

use analogos::{Aim, Experiment, ExperimentOptions, Posterior, Teacher, WordList};

use super::assert_close;
use super::toy::{Toy, habits};

fn entropy(chances: [f64; 5]) -> f64 {
    chances.iter().filter(|&&chance| chance > 0.0).map(|chance| -chance * chance.log2()).sum()
}

#[test]
fn suggestions_are_worth_their_information_or_their_gain() {
    let toy = Toy::new(6);
    for mut options in habits() {
        (options.posterior, options.particles) = (Posterior::Exact, 10_000);
        let (states, mut teacher) =
            (toy.states(&options.prior), Teacher::new(toy.clone(), &options).unwrap());
        let best = teacher.suggest(Aim::Assess).unwrap();
        assert!(best.len() == 6 && best.is_sorted_by(|a, b| a.value >= b.value));
        for suggestion in best {
            let (mut mixed, mut noise) = ([0.0; 5], 0.0);
            for (known, style, prior) in &states {
                let chances = toy.chances(suggestion.problem, known, *style, &options);
                mixed.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += prior * chance);
                noise += prior * entropy(chances);
            }
            assert_close(&[suggestion.value], &[entropy(mixed) - noise], 1e-9);
        }
        for suggestion in teacher.suggest(Aim::Teach).unwrap().into_iter().take(2) {
            let mut gain = 0.0;
            for (known, style, prior) in &states {
                let right = |known: &[bool]| {
                    (0..6).map(|p| toy.chances(p, known, *style, &options)[p % 4]).sum::<f64>()
                };
                let mut more = known.clone();
                more[suggestion.problem] = true;
                gain += prior * (right(&more) - right(known)) / 6.0;
            }
            assert_close(&[suggestion.value], &[gain], 1e-9);
        }
    }
}

#[test]
fn chosen_problems_beat_random_ones() {
    let shipped = WordList::shipped(Some("48")).unwrap();
    let some = analogos::Domain::pool(&shipped).iter().step_by(3);
    let words =
        WordList::new(some.map(|(word, form)| (word.clone(), form.clone().unwrap()))).unwrap();
    let mut options = ExperimentOptions::default();
    options.runs = 3;
    let at = |experiment: Experiment, measure, step: usize| {
        let curves = experiment.run(&words, &options, &|| ()).unwrap();
        Vec::from_iter(
            curves.iter().filter(|curve| curve.measure == measure).map(|curve| curve.mean[step]),
        )
    };
    let (error, right) =
        (at(Experiment::ChosenQuestions, "error", 10), at(Experiment::ChosenLessons, "right", 15));
    assert!(error[1] < error[0] && right[1] > right[0], "{error:?} {right:?}");
}
