//! Learning on the public tasks.

#[path = "../../benches/learning/public.rs"]
mod public;
#[allow(dead_code, reason = "only the benchmark reads the time")]
#[path = "../../benches/learning/trial.rs"]
mod trial;

use std::process::Command;

use crate::shared;

#[test]
fn the_command_writes_rules_for_trains2_that_answer_on_the_test_cases() {
    let (task, folder) = (shared("learning/trains2"), tempfile::tempdir().unwrap());
    let rules = folder.path().join("rules.krf");
    let analogos = |command| {
        let mut analogos = Command::new(env!("CARGO_BIN_EXE_analogos"));
        analogos.arg(command).current_dir(&task);
        analogos
    };
    let learn = ["train.krf", "--library", "Trains2Library", "--conclusion", "eastbound", "-o"];
    assert!(analogos("learn").args(learn).arg(&rules).output().unwrap().status.success());
    let asked = analogos("query")
        .arg(&rules)
        .args(["test.krf", "-q", "(eastbound ?t)", "--format", "krf"])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(asked.stderr).unwrap(), "");
    let answers = String::from_utf8(asked.stdout).unwrap();
    let cases = public::Task::read(&task);
    let (_, test) = cases.splits().next().unwrap();
    let right = test.iter().filter(|case| answers.contains(&case.conclusion) == case.is_positive);
    assert!(100 * right.count() >= 95 * test.len(), "{answers}");
}

/// The other tasks take too long without optimization; the benchmark runs them all.
#[test]
fn the_default_method_reaches_its_accuracy() {
    for (name, percent) in [("trains1", 99), ("trains3", 99), ("zendo1", 98)] {
        for (training, test) in public::Task::read(&shared("learning").join(name)).splits() {
            let right = trial::trial(&training, &test).right;
            assert!(100 * right >= percent * test.len(), "{name}: {right} of {}", test.len());
        }
    }
}
