//! The `learn` and `evaluate` commands.

use crate::{analogos, snapshot};

const BATTERY: [&str; 6] =
    ["learn", "kb/torts", "--library", "TortCases", "--conclusion", "batteryOnPartyByAction"];
const ASKED: [&str; 4] =
    ["-q", "(batteryOnPartyByAction ?who ?victim ?act)", "--in", "Tarrant_v_Voyle"];

#[test]
fn one_command_learns_battery_and_proves_it_of_an_unsolved_case() {
    let (status, out, err) = analogos(&[&BATTERY[..], &ASKED, &["--explain"]].concat());
    assert_eq!((status, err.as_str()), (0, ""));
    snapshot("learn_battery", &out);
}

#[test]
fn json_holds_the_rules_and_the_answers_and_the_case_asked_about_is_held_out() {
    let goal = ["-q", "(batteryOnPartyByAction ?who ?victim ?act)", "--in", "Kirby_v_Lomax"];
    let by_entity = ["-q", "(batteryOnPartyByAction ?who ?victim punch60)"];
    for asked in [&goal[..], &by_entity] {
        let (status, out, _) = analogos(&[&BATTERY[..], asked, &["--format", "json"]].concat());
        let json: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert_eq!(
            (status, &json["held_out"][0], &json["pools"][0]["negative"]),
            (0, &"Kirby_v_Lomax".into(), &7.into())
        );
        assert!(
            json["complete"] == true
                && json["answers"].is_array()
                && json["rules"][0]["rule"].is_string()
        );
    }
}

#[test]
fn the_output_loads_again_and_never_overwrites_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let (inputs, output) = (folder.path().to_str().unwrap(), folder.path().join("rules.krf"));
    let output = output.to_str().unwrap();
    assert_eq!(analogos(&[&BATTERY[..], &["-o", output]].concat()).0, 0);
    let (status, out, err) =
        analogos(&[&["query", "kb/torts", output, "--count"][..], &ASKED].concat());
    assert_eq!((status, out.as_str(), err.as_str()), (0, "1\n", ""));
    let written = std::fs::read(output).unwrap();
    let (status, _, err) =
        analogos(&[&BATTERY[..], &[inputs, "--method", "sage", "-o", output]].concat());
    assert!(
        status == 1
            && err.contains("which is an input")
            && std::fs::read(output).unwrap() == written
    );
}

#[test]
fn bad_usage_and_bad_input_have_their_exit_statuses() {
    let status = |more: &[&str]| analogos(&[&BATTERY[..], more].concat()).0;
    assert_eq!([&["--method", "magic"][..], &["--explain"]].map(status), [2, 2]);
    assert_eq!(
        [&["--cutoff", "1.5"][..], &["--into", "?x"], &["--max-hypotheses", "3"]].map(status),
        [1, 1, 3]
    );
}

#[test]
fn evaluate_prints_the_papers_tables() {
    let methods = ["--folds", "2", "--method", "auto,casi,sage-conclusion"];
    let (status, out, err) = analogos(&[&["evaluate"][..], &BATTERY[1..], &methods].concat());
    assert!(status == 0 && err.contains("trained 6 of 6"), "{err}");
    snapshot("evaluate_battery", &out);
}
