//! The commands, and the manual's examples.

use serde_json::{Value, json};

use crate::analogos;

#[test]
fn solve_writes_its_answer_as_json() {
    let arguments = ["solve", "kb/physics", "--problem", "Linear-01", "--format", "json"];
    let (status, out, err) = analogos(&arguments);
    assert_eq!((status, err.as_str()), (0, ""));
    let out: Value = serde_json::from_str(&out).unwrap();
    let quantity = "(DistanceTravelled Ball-2-10 Interval-2-10)";
    assert_eq!(out["answers"], json!([{"quantity": quantity, "value": 45.0, "unit": "Meter"}]));
    assert_eq!(
        out["abstractions"][0],
        json!({"entity": "Ball-2-10", "abstraction": "PointMass", "confidence": 1.0})
    );
    assert_eq!(out["ignored"], json!(["Interval-2-10", "Top-2-10", "Tower-2-10"]));
    assert_eq!(out["steps"].as_array().unwrap().last().unwrap()["value"], 45.0);
}

#[test]
fn a_problem_without_an_answer_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.krf");
    std::fs::write(
        &path,
        "(in-microtheory Sum) (mathEquals x (PlusFn y 1)) (querySentence Q (valueOf x ?x))",
    )
    .unwrap();
    let solve = |more: &[&str]| analogos(&[&["solve", path.to_str().unwrap()], more].concat());
    let (status, out, err) = solve(&["--format", "json"]);
    let out: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, &out["answers"], &out["unsolved"]["quantities"]),
        (1, &json!([]), &json!(["y"]))
    );
    assert!(err.starts_with("error: too little information"), "{err}");
    let (status, _, err) = solve(&["--problem", "sum"]);
    assert!(status == 1 && err.contains("did you mean `Sum`?"), "{err}");
}

#[test]
fn the_experiment_draws_its_plot_for_any_libraries() {
    let folder = tempfile::tempdir().unwrap();
    let (cases, plot) = (folder.path().join("cases.krf"), folder.path().join("confidence.svg"));
    let members = (1..=3).map(|n| format!("(caseLibraryContains Few Circuit-0{n})"));
    std::fs::write(&cases, members.collect::<String>()).unwrap();
    let (cases, svg) = (cases.to_str().unwrap(), plot.to_str().unwrap());
    let (status, out, _) = analogos(&[
        "evaluate-abstractions",
        "kb/circuits",
        cases,
        "--library",
        "Few",
        "--plot",
        svg,
    ]);
    assert!(status == 0 && out.starts_with("3 problems in 1 group"), "{out}");
    assert!(std::fs::read_to_string(plot).unwrap().contains("correct (flat method)"));
    assert_eq!(analogos(&["evaluate-abstractions", "kb/circuits", "--plot", cases]).0, 2);
}

#[test]
fn the_printed_generalizations_load_again() {
    let (status, out, _) = analogos(&["abstractions", "kb/circuits"]);
    let kb = analogos::KnowledgeBase::new();
    assert_eq!((status, kb.load_text("rules", &out).unwrap().diagnostics), (0, Vec::new()));
    kb.tell("(wiredBetween Cell A B) (valueOf (SupplyVoltage Cell) (Volt 9))").unwrap();
    let proposed = super::answers(&kb, "BaseKB", "(candidateAbstraction ?x ?type)");
    assert_eq!(proposed, ["?x = Cell, ?type = VoltageSource"]);
}
