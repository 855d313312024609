//! The REPL with piped input.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use analogos::Balance;

use crate::{analogos, snapshot};

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_analogos"));
    command.arg("repl").args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn script(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut child = start(arguments);
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let (output, text) = (child.wait_with_output().unwrap(), |b| String::from_utf8(b).unwrap());
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

const SESSION: &str = "; A comment (
(ancestor Bob
   ?who)
:why
:why-not (heir Bob Cy)
#| Another
comment |#
:in Zoo
:tell (says Rex \"a ) and
a line\") ; (
(in-microtheory BaseKB)
(says ?who ?what)
:in
(says ?who ?what)
untell (disowned Bob ?anyone)
(heir Bob Cy)
(tell (parent Cy Di))
:names p
:lines 2
(ancestor ?x ?y)
:quit
(never asked)
";

#[test]
fn a_session_gives_the_same_however_its_file_was_saved() {
    let clean @ (status, out, messages) = &script(&["kb/family.krf"], SESSION);
    snapshot("repl_session", &format!("{out}\n-- status {status}\n{messages}"));
    let utf16 = format!("\u{feff}{SESSION}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [SESSION.replace('\n', "\r\n"), SESSION.replace('\n', "\r"), format!("\u{feff}{SESSION}")];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(&script(&["kb/family.krf"], saved), clean);
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_and_the_rest_still_runs() {
    let input = ":wy (p)\n:why\n(p a,\n b)\n(p a))\n:match A\n:load no/such.krf\n:load -\n:tell\n\
                 :in 42\n:picture a.svg\n:time maybe\n:tell (p a)\n(p ?x";
    let (status, out, messages) = script(&[], input);
    assert_eq!((status, out.as_str()), (1, "added: (p a) in BaseKB\n"));
    snapshot("repl_mistakes", &messages);
    assert_eq!(analogos(&["repl", "-"]).0, 2);
}

#[test]
fn json_has_one_line_for_each_result_or_error() {
    let (_, out, messages) = script(&["--format", "json"], ":tell (p a)\n:time (p ?x)\n(p\n");
    let lines: Vec<serde_json::Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines[0]["added"][0]["formula"], "(p a)");
    assert_eq!(lines[1], serde_json::json!({"answers": [{"?x": "a"}], "complete": true}));
    assert!(lines[2]["error"].is_string() && lines.len() == 3);
    assert_eq!(messages.matches("time: ").count(), 1);
}

#[test]
fn reload_follows_the_files_and_keeps_what_was_told() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my (kb");
    std::fs::create_dir(&folder).unwrap();
    let save = |name, text| std::fs::write(folder.join(name), text).unwrap();
    save("a.krf", "(p old)");
    save("b.krf", "(p gone)");
    let mut child = start(&["--format", "json"]);
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut after = |entry: &str| {
        writeln!(input, "{entry}\n(p ?x)").unwrap();
        let line = output.by_ref().flatten().find(|line| line.starts_with("{\"answers")).unwrap();
        line.split('"').skip(5).step_by(4).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(after(&format!(":load '{}'\n:tell (p told)", folder.display())), "gone old told");
    save("a.krf", "(p new");
    assert_eq!(after(":reload"), "gone old told");
    save("a.krf", "(p new)");
    save("c.krf", "(p more)");
    std::fs::remove_file(folder.join("b.krf")).unwrap();
    assert_eq!(after(":reload"), "more new told");
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_database_keeps_what_is_told_and_learned_but_not_what_a_query_does() {
    let folder = tempfile::tempdir().unwrap();
    let [db, picture] =
        ["kb.db", "rules.svg"].map(|name| folder.path().join(name).display().to_string());
    let input =
        format!(":tell (p a)\n:learn TortCases batteryOnPartyByAction\n:picture {picture}\n");
    assert_eq!(script(&["kb/torts", "--db", &db], input).0, 0);
    assert!(std::fs::read_to_string(picture).unwrap().contains("Rule, covering 14"));
    let learn = ["learn", "--library", "TortCases", "--conclusion", "assaultOnPartyByAction"];
    for command in [&learn[..], &["query"]] {
        assert_eq!(analogos(&[command, &["--db", &db, "-q", "(tell (p b))"]].concat()).0, 0);
    }
    let (status, _, message) = analogos(&[&learn[..], &["--db", &db, "-o", &db]].concat());
    assert!(status == 1 && message.contains("would overwrite"), "{message}");
    assert_eq!(script(&["--db", &db, "--read-only"], ":tell (p c)").1, "added: (p c) in BaseKB\n");
    let input = "(p ?x)\n:predict TortCases Tarrant_v_Voyle batteryOnPartyByAction\n:names assault";
    let (_, out, _) = script(&["--db", &db], input);
    assert!(
        out.starts_with(
            "?x\na\n(batteryOnPartyByAction defendant69 plaintiff69 push69)\n  by this rule"
        ),
        "{out}"
    );
    assert!(!out.contains("rules: 0"), "{out}");
}

#[test]
fn balance_follows_the_reader_line_by_line() {
    let forms = [
        "(a\n(b)\n)\n",
        "\"a\n(\n\\\"\n\"\n",
        "(|a\n)\n|\n)\n",
        "#| (\n#|\n|#\n|#\n",
        "(a ; )\n, é\\\n)\n",
    ];
    for form in forms {
        let mut balance = Balance::default();
        for (end, _) in form.match_indices('\n') {
            assert_eq!(balance.is_open(&form[..=end]), end + 1 < form.len(), "{:?}", &form[..=end]);
        }
    }
    assert!(!Balance::default().is_open("(a)) (b\n"));
}

#[test]
fn describe_takes_a_predicate_and_an_offset() {
    let input = ":tell (genls Dog Pet) (isa Rex Dog) (isa Pip Dog)\n:describe Dog isa 1";
    let (status, output, _) = script(&[], input);
    assert!(status == 0 && output.contains("generalizations: Pet\n"), "{output}");
    assert!(output.ends_with("\n\n(isa Rex Dog)  [BaseKB]\n"), "{output}");
}
