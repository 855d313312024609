//! The small inputs of `cases.jsonl`, through the command line.

use std::collections::BTreeMap;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::shared;

#[derive(Deserialize)]
struct Case {
    name: String,
    topic: String,
    files: BTreeMap<String, String>,
    options: Vec<String>,
    goal: String,
    answers: Option<Value>,
    complete: Option<bool>,
}

#[test]
fn fire_cases_have_the_expected_answers() {
    let text = std::fs::read_to_string(shared("cases.jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.topic == "fire").collect();
    assert!(!cases.is_empty());
    for Case { name, files, options, goal, answers, complete, .. } in cases {
        let directory = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(file, text)| std::fs::write(directory.path().join(file), text).unwrap());
        let output = Command::new(env!("CARGO_BIN_EXE_analogos"))
            .current_dir(&directory)
            .args(["query", "--format", "json", "-q", &goal])
            .args(files.keys().chain(&options))
            .output()
            .unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).expect(&name);
        assert_eq!(
            (Some(&result["answers"]), result["complete"].as_bool()),
            (answers.as_ref(), complete),
            "{name}"
        );
        assert_eq!(
            output.status.code(),
            Some(if complete == Some(true) { 0 } else { 3 }),
            "{name}"
        );
    }
}
