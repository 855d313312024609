//! The experiments' curves, within sampling error of the corrected ones.

use analogos::{Curve, Domain, Experiment, ExperimentOptions, Ties, WordList, WordListOptions};
use serde_json::Value;

use super::{expected, list};

const RUNS: usize = 20;

fn run(experiment: Experiment, (class, words): (&str, usize), ties: Ties) -> Vec<Curve> {
    let (mut reading, mut options) = (WordListOptions::default(), ExperimentOptions::default());
    reading.class = Some(class.to_owned());
    let (list, warnings) =
        WordList::read(crate::shared("inflection/data/finnish/ine.txt"), &reading).unwrap();
    assert_eq!((list.pool().len(), warnings), (words, vec![]));
    (options.runs, options.ties) = (RUNS, ties);
    experiment.run(&list, &options, &|| ()).unwrap()
}

/// Four standard errors of the difference at every step. The slack is for measures near 0 or 1,
/// where a rare run makes all the spread, and for the one test set that all runs share.
#[track_caller]
fn assert_agrees(curve: &Curve, expected: &Value, runs: &Value) {
    let (mean, sd) = (list::<f64>(&expected["mean"]), list::<f64>(&expected["sd"]));
    assert_eq!(curve.mean.len(), mean.len());
    for step in 0..mean.len() {
        let variance =
            curve.sd[step].powi(2) / RUNS as f64 + sd[step].powi(2) / runs.as_f64().unwrap();
        let (found, within) = (curve.mean[step], 4.0 * variance.sqrt() + 0.005);
        let name = (curve.measure, curve.series);
        assert!(
            (found - mean[step]).abs() <= within,
            "{name:?} {step}: {found} is not {}",
            mean[step]
        );
    }
}

#[test]
fn experiments_1_and_2() {
    let expected = expected("experiments");
    for (ties, name) in [(Ties::Ordered, "ordered"), (Ties::Uniform, "uniform")] {
        let (curves, first) =
            (run(Experiment::FixedCases, ("48", 811), ties), &expected["experiment1"][name]);
        for (at, measure) in ["d0", "d1", "d2", "h", "score", "error"].into_iter().enumerate() {
            assert_agrees(&curves[at], &first[measure], &first["runs"]);
        }
        let (curves, second) = (
            run(Experiment::IndiscernibleStates, ("2", 1167), ties),
            &expected["experiment2"][name],
        );
        for (at, state) in ["s1", "s2", "s3"].into_iter().enumerate() {
            assert_agrees(&curves[at], &second[state], &second["runs"]);
        }
        assert_eq!(curves[0].mean, curves[1].mean);
    }
}

#[test]
fn experiment_3() {
    let curves = run(Experiment::GrowingCases, ("48", 811), Ties::Ordered);
    let expected = &expected("experiments")["experiment3"]["ordered"];
    let teachers = ["teacher1_0.2", "teacher2_0.6", "teacher3_0.95", "teacher4_true_model"];
    for (at, teacher) in teachers.map(|name| &expected[name]).into_iter().enumerate() {
        assert_agrees(&curves[3 * at], &teacher["score"], &teacher["runs"]);
        assert_agrees(&curves[3 * at + 1], &teacher["error"], &teacher["runs"]);
    }
    let squared = |teacher: usize| curves[3 * teacher + 2].mean[49];
    assert!((0..3).all(|other| squared(3) < squared(other)));
}
