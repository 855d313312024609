//! Real KRF and KIF files: their form counts, their mistakes, and queries with known answers.

use std::collections::HashMap;

use analogos::{Error, KnowledgeBase, LoadOptions, Query, Term};

use crate::shared;

/// The rows of a tab-separated table, by its header.
fn table(path: &str) -> Vec<HashMap<String, String>> {
    let mut format = csv::ReaderBuilder::new();
    let mut reader = format.delimiter(b'\t').quoting(false).from_path(shared(path)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn well_formed_files_load_with_their_counts() {
    let files: Vec<_> =
        table("krf/counts.tsv").into_iter().filter(|row| row["status"] == "ok").collect();
    assert_eq!(files.len(), 87);
    for row in files {
        let report = KnowledgeBase::new().load(shared(&format!("krf/corpus/{}", row["file"])));
        let report = report.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(report.files[0].forms.to_string(), row["lists"], "{}", row["file"]);
    }
}

#[test]
fn malformed_files_are_blamed_on_the_line_of_the_cause() {
    let causes = [
        ("Data/Predicate.krf", 31, "string is never closed"),
        ("b2ece6d/krf/ontology.krf", 86, "string is never closed"),
        ("47baefa/main.krf", 36, "curly quote"),
        ("b2a548d/Collections-Predicates/studentID.krf", 5, "curly quote"),
        ("69b44d1/General.krf", 13, "form is never closed"),
        ("a8869de/board.krf", 66, "form is never closed"),
        ("f9ddc1a/Collections-Predicates/main.krf", 43, "closes nothing"),
        ("80335db/knowledge/Video_Game_Case_Library.krf", 282, "starts a comment"),
        ("4178e01/knowledge/instance_triples.krf", 39, "comma"),
    ];
    let kb = KnowledgeBase::new();
    let Err(Error::Unreadable(errors)) = kb.load(shared("krf/corpus")) else {
        panic!("the corpus loaded")
    };
    assert_eq!(errors.len(), causes.len());
    for (file, line, cause) in causes {
        let error = errors.iter().find(|error| error.path.ends_with(file)).expect(file);
        assert!(error.line == line && error.message.contains(cause), "{error}");
        assert!(error.column > 0 && error.hint.is_some() && error.source_line.is_some(), "{error}");
    }
    assert!(kb.ask("(isa ?x ?y)").unwrap().is_empty(), "the failed load left facts behind");
}

#[test]
fn queries_on_real_files_have_their_answers() {
    let rows = table("krf/queries.tsv");
    assert_eq!(rows.len(), 34);
    for row in rows {
        let kb = KnowledgeBase::new();
        let files: Vec<_> =
            row["files"].split(' ').map(|file| shared(&format!("krf/{file}"))).collect();
        kb.transaction(|transaction| transaction.load(&files, &LoadOptions::default())).unwrap();
        let query = Query::new(&row["query"]).within(&row["microtheory"]);
        for query in [query.clone(), query.explain()] {
            let answers = kb.ask(query).unwrap_or_else(|error| panic!("{}: {error}", row["query"]));
            let shown = answers.iter().map(|answer| match row["variables"].as_str() {
                "" => "true".to_owned(),
                names => names
                    .split(' ')
                    .map(|name| answer.get(name).unwrap().to_string())
                    .collect::<Vec<_>>()
                    .join(" "),
            });
            assert_eq!(shown.collect::<Vec<_>>().join(" | "), row["answers"], "{}", row["query"]);
        }
    }
}

#[test]
fn traps_that_other_engines_fell_into() {
    let traps = std::fs::read_to_string(shared("datalog/traps.jsonl")).unwrap();
    assert_eq!(traps.lines().count(), 28);
    for trap in traps.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let text = |field: &str| trap[field].as_str().unwrap();
        let kb = KnowledgeBase::new();
        kb.load_text("trap", text("kb")).unwrap();
        let query = Query::new(text("query")).within(text("microtheory"));
        // A limit makes it backchain, and so does a proof.
        for query in [query.clone(), query.clone().limit(100), query.explain()] {
            let answers = serde_json::to_value(kb.ask(query).unwrap()).unwrap();
            let [found, wanted] = [&answers, &trap].map(|side| side["answers"].as_array().unwrap());
            assert!(
                found.len() == wanted.len() && wanted.iter().all(|one| found.contains(one)),
                "{}: {found:?}",
                text("name")
            );
            assert_eq!(answers["complete"], true);
        }
    }
}

#[test]
fn sumo_answers_taxonomy_queries_through_bridging_rules() {
    let kb = KnowledgeBase::new();
    kb.load(shared("krf/corpus/ontologyportal-sumo")).unwrap();
    kb.tell(
        "(<== (genls ?a ?b) (subclass ?a ?b))
         (<== (isa ?x ?c) (instance ?x ?c))
         (<== (genlPreds ?p ?q) (subrelation ?p ?q))
         (instance Rex Canine) (mother Ann Bea)",
    )
    .unwrap();
    let values = |goal: &str| -> Vec<Term> {
        kb.ask(goal).unwrap().iter().flat_map(|a| a.values()).collect()
    };
    let above = values("(genls Human ?c)");
    for name in ["Primate", "Mammal", "Animal", "Organism", "Object", "Entity"] {
        assert!(above.contains(&Term::symbol(name)), "{name} is not in {above:?}");
    }
    assert!(!above.contains(&Term::symbol("Plant")));
    assert!(values("(genls ?c Mammal)").contains(&Term::symbol("Human")));
    assert!(values("(isa Rex ?c)").contains(&Term::symbol("Vertebrate")));
    assert!(kb.ask("(isa Rex Plant)").unwrap().is_empty());
    assert_eq!(values("(parent Ann ?who)"), [Term::symbol("Bea")]);
    let explained = kb.ask(Query::new("(instance Rex ?c)").explain()).unwrap();
    assert!(explained.is_complete() && explained.len() > 10);
}
