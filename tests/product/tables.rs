//! Tables as facts.

use analogos::{KnowledgeBase, Query};

use crate::analogos;

/// The facts of `t` with two arguments, or else the error.
fn facts(name: &str, text: &str, options: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    let query = ["query", path.to_str().unwrap(), "-q", "(t ?a ?b)", "--format", "krf"];
    let (status, out, error) = analogos(&[&query, options].concat());
    if status == 0 { out } else { error }
}

#[test]
fn untidy_files_give_the_facts_of_a_clean_one() {
    for (name, text, options) in [
        ("t.csv", "id,size\nAnn,1.5\nBo,2\n", &[][..]),
        ("t.CSV", "\u{feff}id , size\r\n\r\n Ann , 1.5\r\n,\r\n\"Bo\",\"2\"", &[]),
        ("t.csv", "Sizes\n\nid;size;\nAnn;1,5;\nBo;2\n", &[]),
        ("t.csv", "id\tsize\rAnn\t1.5\rBo\t2\r", &[]),
        ("t.tsv", "Ann\t1.5\nBo\t2\n", &["--header", "no"]),
        ("x.csv", "SIZE,x,Id\n1.5,a,Ann\n2,b,Bo", &["--columns", "id,size", "--predicate", "t"]),
        ("t.jsonl", "{\"id\":\"Ann\",\"size\":1.5}\r\n\r\n{\"size\":2,\"ID\":\"Bo\"}", &[]),
        ("t.jsonl", "[\"Ann\",1.5]\n[\"Bo\",2]\n", &["--table-in", "Mt", "--in", "Mt"]),
    ] {
        assert_eq!(facts(name, text, options), "(t Ann 1.5)\n(t Bo 2)\n", "{text:?}");
    }
}

#[test]
fn cells_keep_what_they_say() {
    for (cell, options, term) in [
        ("007", &[][..], "|007|"),
        ("12E3", &[], "|12E3|"),
        ("+4712", &[], "|+4712|"),
        ("1e-7", &[], "1e-7"),
        ("?x", &[], "|?x|"),
        ("", &[], "\"\""),
        ("\"a, [b] \"\"c\"\"\"", &[], "\"a, [b] \\\"c\\\"\""),
        ("\"1,234\"", &["--decimal", "point"], "1234"),
        ("\"1.000,5\"", &["--decimal", "comma"], "1000.5"),
        ("\"2\u{a0}200,25\"", &[], "2200.25"),
        ("007", &["--columns", "1,2:number"], "7"),
        ("(Fn 1)", &["--columns", "a,b:term"], "(Fn 1)"),
    ] {
        assert_eq!(facts("t.csv", &format!("a,b\nx,{cell}\n"), options), format!("(t x {term})\n"));
    }
    let json = facts("t.jsonl", "[\"7\",[123456789012345678901234567890,true]]", &[]);
    assert_eq!(json, "(t |7| (TheList 123456789012345678901234567890 True))\n");
}

#[test]
fn doubtful_files_are_refused_at_their_line() {
    for (name, text, place, cause) in [
        ("t.csv", "a,b\r\nx,1\r\n\r\ny\r\n", ":4:1", "this row 1"),
        ("t.csv", "a,b\nx,1,5\n", ":2:1", "this row 3"),
        ("t.csv", "a,b\nx,\"1,234\"\n", ":2:1", "`decimal`"),
        ("t.csv", "a,b\nx,\"open\ny,z\n", ":2:1", "never closed"),
        ("t.csv", "x,1\ny,2\n", ":1:1", "`header` to no"),
        ("t.tsv", "n17\tn3\nn5\tn80\n", ":1:1", "`header` to no"),
        ("t.tsv", "a b\nx y\n", ":1:1", "spaces in place of tabs"),
        ("t.jsonl", "{\"a\":1}\n{\"b\":2}\n", ":2:1", "no field `b`"),
        ("t.jsonl", "[1,2]\n[1,\n", ":2:1", "not JSON"),
        ("t.jsonl", "[1,2]\r\n\r[3,4] 5\n", ":3:1", "not JSON"),
        ("t.jsonl", "[1,2]\n7\n", ":2:1", "not an object"),
    ] {
        let error = facts(name, text, &[]);
        assert!(error.contains(place) && error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn answers_come_in_again_with_their_lines_and_reloading_replaces() {
    let (first, second, mut csv) = (KnowledgeBase::new(), KnowledgeBase::new(), Vec::new());
    first.tell("(t A -3) (t B \"two, words\") (t C 1/3) (t D |=x|) (t E |007|)").unwrap();
    let answers = first.ask("(t ?a ?b)").unwrap();
    answers.write_csv(&mut csv).unwrap();
    second.load_text("t.csv", "a,b\nOld,1\n").unwrap();
    second.load_text("t.csv", str::from_utf8(&csv).unwrap()).unwrap();
    assert_eq!(second.ask("(t ?a ?b)").unwrap().to_string(), answers.to_string());
    let proof = second.ask(Query::new("(t C ?b)").explain()).unwrap().to_string();
    assert!(proof.contains("t.csv:4"), "{proof}");
    second.load_text("u.jsonl", "{\"a\":1}\r\n\r\n{\"a\":2}\r{\"a\":0,\"\\u0061\":3}").unwrap();
    let proof = second.ask(Query::new("(u 3)").explain()).unwrap().to_string();
    assert!(proof.contains("u.jsonl:4"), "{proof}");
}

#[test]
fn rows_that_may_not_be_data_are_warned_of() {
    let text = "Sizes\nid,size\n,cm\nAnn,1\nBo,2\nTotal,3\n";
    let report = KnowledgeBase::new().load_text("t.csv", text).unwrap();
    assert_eq!(report.diagnostics.iter().map(|found| found.line).collect::<Vec<_>>(), [1, 3, 6]);
}

#[test]
fn a_first_row_that_could_be_data_is_never_dropped_in_silence() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("likes.csv");
    for (text, warnings) in
        [("Ann,Tea\nBob,Jam\n", 1), ("Ann,Tea\n", 1), ("who,what\nBob,Jam\n", 0)]
    {
        std::fs::write(&file, text).unwrap();
        let report = analogos::KnowledgeBase::new().load(&file).unwrap();
        assert_eq!(report.diagnostics.len(), warnings, "{text}");
    }
}

#[test]
fn a_goal_that_quotes_a_cell_in_the_other_way_is_warned_of() {
    let kb = KnowledgeBase::new();
    kb.load_text("city.csv", "name,rank\nNew York,1\nOslo,2\n").unwrap();
    let warnings = |goal| kb.count(goal).unwrap().warnings.join("\n");
    assert!(warnings("(city |New York| ?n)").contains("have `\"New York\"`, not `|New York|`"));
    assert!(warnings("(and (city \"Oslo\" ?n))").contains("have `Oslo`, not `\"Oslo\"`"));
    assert_eq!(warnings("(or (city \"New York\" 2) (city Oslo 1) (city \"Rome\" ?n))"), "");
}
