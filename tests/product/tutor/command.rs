//! `complete` and `tutor` on the command line.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{analogos, analogos_in, snapshot};

const WORDS: &str = "word,form\naine,aineessa\nhyve,hyveessä\nsade,sateessa\nkoe,kokeessa\n";
const LOG: &str = "word,answer\nlude,ludeessa\nkoe,koeessa\nhyve,hyvessä\nsade,sateessa\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn run(folder: &TempDir, command: &str) -> (i32, String, String) {
    analogos_in(folder.path(), &Vec::from_iter(command.split(' ')))
}

fn report(words: &str, log: &str, more: &str) -> (i32, String, String) {
    let folder = folder(&[("words.csv", words), ("log.csv", log)]);
    run(&folder, format!("tutor report log.csv --words words.csv {more}").trim_end())
}

#[test]
fn complete_gives_solutions_or_an_error() {
    let (status, output, _) = analogos(&["complete", "maa", "maalla", "pää", "--format", "json"]);
    let found: Value = serde_json::from_str(&output).unwrap();
    let fields = ["solutions", "bits", "d0", "d1", "d2"].map(|name| found[name].clone());
    assert_eq!((status, json!(fields)), (0, json!([["päällä"], 101, 28, 77, 39])));
    let (status, output, messages) = analogos(&["complete", "", "b", "c", "--format", "json"]);
    assert_eq!((status, output.trim()), (1, r#"{"error":"the first word is empty"}"#));
    assert_eq!(messages, "error: the first word is empty\n");
    assert_eq!(analogos(&["complete", "abc", "abd", "x", "--max-letters", "2"]).0, 3);
    assert_eq!(analogos(&["complete", "a", "b"]).0, 2);
}

#[test]
fn a_batch_has_one_line_for_each_equation() {
    let lines =
        "\u{feff}a b\tb a\tcc dd\r\n\r\ngo\twent\twalk\n\t\t\nonly\ttwo\nab\tabab\tc\tignored";
    let (status, output, messages) =
        run(&folder(&[("all.tsv", lines)]), "complete --batch all.tsv");
    let solutions = |line| serde_json::from_str::<Value>(line).unwrap()["solutions"].clone();
    let found = Vec::from_iter(output.lines().map(solutions));
    assert_eq!((status, json!(found)), (1, json!([["dd cc"], null, null, null, ["cab", "abc"]])));
    assert_eq!(
        Vec::from_iter(messages.lines().map(|line| &line[..9])),
        ["all.tsv:3", "all.tsv:4", "all.tsv:5"]
    );
}

#[test]
fn a_report_says_what_is_known_and_what_to_ask() {
    let (status, output, messages) = report(WORDS, LOG, "");
    assert_eq!((status, messages.as_str()), (0, ""));
    snapshot("tutor_report", &output);
    let found: Value = serde_json::from_str(&report(WORDS, LOG, "--format json").1).unwrap();
    let steps = found["steps"].as_array().unwrap();
    assert_eq!(
        json!(Vec::from_iter(steps.iter().map(|step| &step["explained"]))),
        json!([true, true, false, true])
    );
    assert_eq!(steps[3]["belief"], found["belief"]);
    assert!(found["cases"][3]["known"].as_f64().unwrap() < 0.05);
}

#[test]
fn files_as_people_save_them_give_the_same_report() {
    let clean = report(WORDS, LOG, "").1;
    let saved = |text: &str| {
        let text = text.replace("word,", "Word,").replace(',', ";").replace('ä', "a\u{308}");
        format!("\u{feff}Lesson one;\r\n{}", text.replace('\n', "\r\n;\r\n"))
    };
    assert_eq!(report(&saved(WORDS), &saved(LOG), "").1, clean);
    let words = "id,Inessive,Nominative\n1,aineessa,aine\n2,hyveessä,hyve\n3,—,ale\n4,sateessa,sade\n5,kokeessa,koe\n6,kokeessa,koe\n";
    let log = LOG
        .lines()
        .zip(["learner", "Ann", "Ann", "Ann", "Ann"])
        .map(|(row, name)| format!("{name},{row}\n"));
    assert_eq!(
        report(words, &(log.collect::<String>() + "Bob,aine,x\n"), "--learner Ann").1,
        clean
    );
    let bare = |text: &'static str| text.split_once('\n').unwrap().1;
    assert_eq!(report(bare(WORDS), bare(LOG), "--header no").1, clean);
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let long = format!("{WORDS}{},x\n", "a".repeat(70));
    let refusals = [
        (WORDS, "lude,luteessa\n", ""),
        (WORDS, "word,answer,shown\nlude,luteessa,perhaps\n", ""),
        (WORDS, "word,right\naine,yes\nlude,no\n", ""),
        (WORDS, "student,word,answer\nAnn,a,b\nBob,a,c\n", ""),
        (WORDS, LOG, "--slip 2"),
        ("word,form\n", LOG, ""),
        ("id,sana,muoto\n1,aine,aineessa\n2,koe,kokeessa\n", LOG, ""),
        ("word,form,class\naine,aineessa,48\n", LOG, "--class 2"),
        (&long, LOG, ""),
    ];
    let refusal = |(words, log, more)| {
        let (status, output, messages) = report(words, log, more);
        assert_eq!((status, output.as_str()), (1, ""), "{messages}");
        messages
    };
    snapshot("tutor_refusals", &refusals.map(refusal).join("\n"));
}

#[test]
fn a_quiz_keeps_a_log_that_resumes_and_stays_text() {
    let folder = folder(&[("words.csv", WORDS), ("other.csv", LOG)]);
    let quiz = |log: &str, typed: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_analogos"));
        command.args(["tutor", "quiz", "--words", "words.csv", "--aim", "teach", "--log", log]);
        command
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
        let output = child.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    assert!(quiz("log.csv", "=1+1\n\n").1.contains("   It is "));
    let (status, output) = quiz("log.csv", "a, \"b\"\n");
    assert!(status == Some(0) && output.contains("Answers: 3 (0 right, 3 wrong"), "{output}");
    assert!(fs::read_to_string(folder.path().join("log.csv")).unwrap().contains(",'=1+1,yes\n"));
    assert!(output.ends_with(&run(&folder, "tutor report log.csv --words words.csv").1));
    assert_eq!(quiz("other.csv", "x\n").0, Some(1));
    assert_eq!(fs::read_to_string(folder.path().join("other.csv")).unwrap(), LOG);
}

#[test]
fn experiments_write_their_curves_and_plots() {
    let folder = folder(&[("words.csv", WORDS)]);
    let plots = [
        ("1", "distance harmony score error", 6 * 5),
        ("2", "state", 3 * 5),
        ("3", "score error", 12 * 4),
    ];
    for (number, measures, rows) in plots {
        let command =
            format!("tutor experiment {number} --words words.csv --class all --runs 3 -o out");
        assert_eq!(run(&folder, &command).0, 0);
        let read = |end: &str| {
            fs::read_to_string(folder.path().join(format!("out/experiment{number}{end}"))).unwrap()
        };
        assert_eq!(read(".csv").lines().count(), 1 + rows);
        assert!(
            measures
                .split(' ')
                .all(|measure| read(&format!("-{measure}.svg")).contains("<polygon"))
        );
    }
    let (status, _, messages) = run(&folder, "tutor experiment 1 --words words.csv");
    assert!(status == 1 && messages.contains("`--class all`"), "{messages}");
}
