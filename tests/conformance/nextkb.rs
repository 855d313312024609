//! NextKB, unmodified, against the independent oracle `fire/goals.py`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use analogos::{Answer, KnowledgeBase, Query, Reason, Term};
use serde::Deserialize;
use serde_json::Value;

use crate::shared;

const SEEDS: [u32; 3] = [1, 2, 3];

#[derive(Deserialize)]
struct Record {
    goal: String,
    /// Sorted names, or a truth value.
    answers: Value,
}

struct Fixture {
    /// The unpacked KRF files.
    directory: PathBuf,
    /// The goals of each seed.
    records: Vec<Vec<Record>>,
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let get_directory =
        |seed| PathBuf::from(format!("{}/nextkb-{seed}", env!("CARGO_TARGET_TMPDIR")));
    let generators = SEEDS.map(|seed| {
        let mut command = Command::new("python3");
        command.arg(shared("fire/goals.py")).arg(get_directory(seed));
        command.args(["--seed", &seed.to_string()]).spawn().unwrap()
    });
    let read_records = |(seed, mut generator): (_, std::process::Child)| {
        assert!(generator.wait().unwrap().success());
        let text = std::fs::read_to_string(get_directory(seed).join("expected.jsonl")).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let records = SEEDS.into_iter().zip(generators).map(read_records).collect();
    Fixture { directory: get_directory(SEEDS[0]).join("nextkb"), records }
});

fn load_nextkb() -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load(&FIXTURE.directory).unwrap();
    kb
}

/// The oracle lists plain names only. A goal that just holds has the empty name.
fn get_plain_name(answer: Answer<'_>) -> Option<String> {
    let is_plain = |name: &String| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    match answer.values().next() {
        Some(Term::Symbol(name)) => Some(name).filter(is_plain),
        Some(_) => None,
        None => Some(String::new()),
    }
}

fn list_expected(record: &Record) -> BTreeSet<String> {
    match record.answers.as_bool() {
        Some(holds) => holds.then(String::new).into_iter().collect(),
        None => serde_json::from_value(record.answers.clone()).unwrap(),
    }
}

#[test]
fn every_goal_has_the_expected_answers() {
    let kb = load_nextkb();
    assert!(FIXTURE.records.iter().all(|records| records.len() > 2000));
    for record in FIXTURE.records.iter().flatten() {
        let answers = kb.ask(&record.goal).unwrap();
        assert!(answers.is_complete(), "{}: {:?}", record.goal, answers.undefined_goals());
        let found: BTreeSet<_> = answers.iter().filter_map(get_plain_name).collect();
        assert_eq!(found, list_expected(record), "{}", record.goal);
    }
}

#[test]
fn flat_files_keep_every_answer_and_justify_each_extra_one() {
    let kb = load_nextkb();
    kb.load(shared("fire/flat-files")).unwrap();
    for record in &FIXTURE.records[0] {
        let answers = kb.ask(&record.goal).unwrap();
        let found: BTreeSet<_> = answers.iter().filter_map(get_plain_name).collect();
        let expected = list_expected(record);
        assert_eq!(expected.difference(&found).next(), None, "{}", record.goal);
        for extra in found.difference(&expected) {
            let goal = record.goal.replace("?x", extra);
            let explained = kb.ask(Query::new(&goal).explain()).unwrap();
            let proof = explained.get(0).and_then(Answer::proof).expect(&goal);
            let uses_flat_files = proof.steps.iter().any(|step| match &step.reason {
                Reason::Fact(place) | Reason::Rule { place, .. } => {
                    place.path.contains("flat-files")
                }
                _ => false,
            });
            assert!(uses_flat_files, "{proof}");
        }
    }
}

#[test]
fn the_readme_command_proves_the_battery() {
    let output = Command::new(env!("CARGO_BIN_EXE_analogos"))
        .args(["learn", "kb/torts", "--library", "TortCases"])
        .arg(&FIXTURE.directory)
        .args(["--conclusion", "batteryOnPartyByAction", "--in", "Tarrant_v_Voyle", "--explain"])
        .args(["-q", "(batteryOnPartyByAction ?who ?victim ?act)"])
        .output()
        .unwrap();
    let proof =
        "(batteryOnPartyByAction defendant69 plaintiff69 push69)  [rule in BaseKB, <learned>]";
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(proof));
}

/// The oracle avoids relations and collections as instances, because Cyc's axioms apply to them.
#[test]
fn goals_about_the_vocabulary_terminate() {
    let kb = load_nextkb();
    for (goal, expected) in [
        ("(isa Dog ?x)", "BiologicalSpecies"),
        ("(isa doneBy ?x)", "BinaryPredicate"),
        ("(isa MotherFn ?x)", "UnaryFunction"),
        ("(isa (FruitFn AppleTree) ?x)", "Collection"),
        ("(isa 3 ?x)", "PositiveInteger"),
        ("(isa ?x BinaryPredicate)", "doneBy"),
        ("(arity doneBy ?x)", "2"),
        ("(arg1Isa doneBy ?x)", "Event"),
        ("(lookupOnly (?x Plato ?_))", "isa"),
    ] {
        let answers = kb.ask(Query::new(goal).timeout(Duration::from_secs(120))).unwrap();
        assert!(answers.is_complete(), "{goal}");
        assert!(
            answers.iter().any(|answer| answer.get("?x").unwrap().to_string() == expected),
            "{goal}"
        );
    }
}

#[test]
fn every_function_that_fire_declares_is_built_in_or_undefined() {
    let kb = KnowledgeBase::new();
    kb.load(shared("fire/flat-files/evaluate-axioms.krf")).unwrap();
    let functions = kb.ask("(lispProcedureImplementing ?function ?_)").unwrap();
    let is_undefined = |name: &String| {
        let answers = kb.ask(format!("(evaluate ?x ({name} a))"));
        answers.is_ok_and(|answers| !answers.undefined_goals().is_empty())
    };
    let names = functions.iter().map(|answer| answer.get("?function").unwrap().to_string());
    assert!(functions.len() > 90);
    assert_eq!(Vec::from_iter(names.filter(is_undefined)), ["NextUniqueIDFn", "SensePlusFn"]);
}
