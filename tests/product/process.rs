//! The command as a process: closed pipes, Ctrl-C, and caps on its memory and threads.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::analogos_in;

const SIGINT: i32 = 2;

/// Starts `analogos` in `folder` with all three streams piped, after the shell has run `setup`.
fn start(folder: &Path, setup: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}\nexec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_analogos")]);
    command.args(arguments).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split('|').map(str::trim).collect()
}

/// A folder with the shipped knowledge bases in `kb`, and `files`.
fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    analogos::unpack_shipped(folder.path().join("kb")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn every_command_ends_quietly_when_its_reader_has_gone() {
    let folder = folder_with(&[("goals", "(ancestor ?a ?b)"), ("words", "maa\tmaalla\tpää")]);
    for line in [
        "--help",
        "check | kb/family.krf",
        "query | kb/family.krf | -q | (ancestor ?a ?b)",
        "query | kb/family.krf | -q | (ancestor ?a ?b) | --format=json | --explain",
        "query | kb/family.krf | -q | (ancestor ?a ?b) | --format=csv",
        "query | kb/family.krf | -q | (ancestor ?a ?b) | --format=krf",
        "query | kb/family.krf | --queries=goals",
        "load | kb/family.krf | --db=db",
        "tell | (p A) | --db=db",
        "untell | (p A) | --db=db",
        "add-case | (owns ann rex) | --outcome=(pays ann) | --library=L | --case=A | --db=db",
        "predict | --library=L | --case=A | --conclusion=pays | --db=db",
        "learn | --library=L | --conclusion=pays | --db=db",
        "export | --db=db",
        "unpack",
        "match | kb/analogies | --base=WaterFlow | --target=HeatFlow",
        "retrieve | kb/analogies | --probe=Tumor | --library=ClassicAnalogies",
        "solve | kb/physics | --problem=Linear-01",
        "abstractions | kb/physics",
        "complete | maa | maalla | pää",
        "complete | --batch=words",
        "repl | kb/family.krf",
    ] {
        // The shell waits for a line, so the pipes are closed before the command starts.
        let mut child = start(folder.path(), "read _", &[&words(line)[..], &["--trace"]].concat());
        drop((child.stdout.take(), child.stderr.take()));
        child.stdin.take().unwrap().write_all(b"\n(ancestor ?a ?b)\n").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0), "{line}");
    }
}

#[test]
fn ctrl_c_ends_a_command_and_leaves_its_database_as_it_was() {
    let folder = folder_with(&[]);
    analogos_in(folder.path(), &["tell", "(p A)", "--db=db"]);
    let mut lines = vec!["load | - | --db=db", "query | --queries=- | --db=db", "repl | --db=db"];
    lines.extend(cfg!(feature = "mcp").then_some("mcp | --db=db"));
    for line in lines {
        let mut child = start(folder.path(), "", &[&words(line)[..], &["--trace"]].concat());
        // The first line of the trace comes while the database is being opened.
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let (mut input, id) = (child.stdin.take().unwrap(), child.id());
        input.write_all(b"(p B) ; and no end of line").unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap();
        let status = child.wait().unwrap();
        assert!(status.signal() == Some(SIGINT) || status.code() == Some(128 + SIGINT), "{line}");
        assert_eq!(analogos_in(folder.path(), &["query", "-q", "(p ?x)", "--db=db"]).1, "?x\nA\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn each_limit_is_met_by_name_under_a_cap_on_memory() {
    let things: String = (0..1000).map(|n| format!("(k k{n})")).collect();
    let rules =
        "(d z) (<== (d (s ?x)) (d ?x)) (<== (four ?a ?b ?c ?d) (k ?a) (k ?b) (k ?c) (k ?d))";
    let chain = |case| (0..3000).map(move |n| format!("(ist-Information {case} (r {n} x{n}))"));
    let cases: String = chain("A").chain(chain("B")).collect();
    let deep = "(p ".repeat(100_000);
    let folder = folder_with(&[("rules", &(things + rules)), ("cases", &cases), ("deep", &deep)]);
    for (line, status, names) in [
        ("query | deep | -q | (p ?x)", 1, "max-nesting"),
        ("query | rules | -q | (d ?x)", 3, "max-nesting"),
        ("query | rules | -q | (four ?a ?b ?c ?d) | --count", 3, "max-memory"),
        ("match | cases | --base=A | --target=B", 3, "4000000 hypotheses"),
        (&format!("complete | {} | b | c", "a".repeat(65)), 3, "64"),
    ] {
        // Each thread reserves address space of its own.
        let child =
            start(folder.path(), "ulimit -v 700000; export RAYON_NUM_THREADS=2", &words(line));
        let output = child.wait_with_output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && messages.contains(names),
            "{line}: {messages}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_command_works_where_no_thread_can_be_made() {
    let folder = folder_with(&[]);
    analogos_in(folder.path(), &["tell", "(p A)", "--db=db"]);
    let vast_stacks = "ulimit -v 2000000; export RUST_MIN_STACK=4000000000";
    let child = start(folder.path(), vast_stacks, &["query", "-q", "(p ?x)", "--db=db"]);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"?x\nA\n"[..]));
}
