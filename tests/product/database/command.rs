//! `--db` on the command line.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use super::scratch;
use crate::analogos;

#[test]
fn commands_keep_what_they_are_told_and_reading_changes_nothing() {
    let (folder, path) = scratch();
    let run =
        |arguments: &[&str]| analogos(&[arguments, &["--db", path.to_str().unwrap()]].concat());
    for reading in [&["query", "-q", "(p ?x)"][..], &["export"], &["untell", "(p a)"]] {
        let (status, _, message) = run(reading);
        assert!(status == 1 && message.contains("no such database") && !path.exists(), "{message}");
    }
    assert_eq!(run(&["load", "kb/family.krf"]).0, 0);
    assert_eq!(run(&["tell", "(p a) (<== (mark) (tell (p c)))", "--in", "Mt"]).0, 0);
    let (bytes, extra) = (fs::read(&path).unwrap(), folder.path().join("extra.krf"));
    fs::write(&extra, "(p b)").unwrap();
    assert_eq!(run(&["query", extra.to_str().unwrap(), "-q", "(p ?x)", "--count"]).1, "2\n");
    assert_eq!(run(&["query", "-q", "(mark)"]).0, 0);
    assert_eq!(run(&["query", "-q", "(p ?x)", "--count"]).1, "1\n");
    assert_eq!(run(&["tell", "(p d) (p"]).0, 1);
    assert_eq!(run(&["untell", "--all", "--in", "Mt"]).1.matches("removed").count(), 2);
    assert_ne!(fs::read(&path).unwrap(), bytes);
    let bytes = fs::read(&path).unwrap();
    assert_eq!(run(&["export"]).1, analogos(&["export", "kb/family.krf"]).1);
    assert!(fs::read(&path).unwrap() == bytes);
    assert_eq!(run(&["untell", "--source", "./kb/family.krf"]).0, 0);
    assert_eq!(run(&["export"]).1, "");
    assert_eq!(analogos(&["tell", "(p a)"]).0, 2);
}

#[test]
fn a_table_loaded_again_replaces_only_the_facts_of_the_same_predicate() {
    let (folder, path) = scratch();
    let (table, db) = (folder.path().join("people.csv"), path.to_str().unwrap());
    for (age, predicate) in [(41, "age"), (41, "city"), (42, "age")] {
        fs::write(&table, format!("name,age,city\nAnn,{age},Oslo\n")).unwrap();
        let (file, columns) = (table.to_str().unwrap(), format!("name,{predicate}"));
        analogos(&["load", file, "--db", db, "--predicate", predicate, "--columns", &columns]);
    }
    let wanted = "(in-microtheory BaseKB)\n(age Ann 42)\n(city Ann Oslo)\n";
    assert_eq!(analogos(&["export", "--db", db]).1, wanted);
}

#[test]
fn writers_side_by_side_take_turns_and_standard_input_adds_up() {
    let (_folder, path) = scratch();
    let start = |n| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_analogos"));
        command.args(["load", "-", "--db"]).arg(&path).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        write!(child.stdin.take().unwrap(), "(p {n})").unwrap();
        child
    };
    let writers: Vec<_> = (0..4).map(start).collect();
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    assert_eq!(
        analogos(&["query", "-q", "(p ?x)", "--count", "--db", path.to_str().unwrap()]).1,
        "4\n"
    );
}

#[test]
fn unpacking_gives_the_shipped_files_and_overwrites_none() {
    let folder = tempfile::tempdir().unwrap();
    let (place, file) = (folder.path().to_str().unwrap(), folder.path().join("family.krf"));
    assert_eq!((analogos(&["unpack", place]).0, analogos(&["unpack", place]).0), (0, 0));
    assert_eq!(analogos(&["export", &format!("{place}/torts")]), analogos(&["export", "kb/torts"]));
    fs::write(&file, "(mine)").unwrap();
    assert_eq!(
        (analogos(&["unpack", place]).0, fs::read_to_string(&file).unwrap().as_str()),
        (1, "(mine)")
    );
}
