//! What a prediction rests on.

use analogos::{Basis, Freshness, KnowledgeBase, LearnOptions, Prediction, Term};

use super::{learn, library, loaded};

/// To SME these all look the same. Only a sudden change to a store fails.
const CHANGES: [&str; 6] = [
    "(changes d# s#) (isa s# Store) (pace d# Sudden) (p d#)",
    "(changes d# s#) (isa s# Store) (pace d# Sudden) (p d#)",
    "(changes d# s#) (isa s# Store) (pace d# Gradual) (not (p d#))",
    "(changes d# s#) (isa s# Store) (pace d# Gradual) (not (p d#))",
    "(changes d# s#) (isa s# Proxy) (pace d# Sudden) (not (p d#))",
    "(changes d# s#) (isa s# Proxy) (pace d# Gradual) (not (p d#))",
];

fn predict(kb: &KnowledgeBase, facts: &str) -> Prediction {
    kb.update(&analogos::Update::new().clear("New").within("New").tell(facts)).unwrap();
    kb.predict(&Term::symbol("L"), &Term::symbol("New"), &Term::symbol("p")).unwrap()
}

fn verdict(kb: &KnowledgeBase, facts: &str) -> (Basis, String) {
    let prediction = predict(kb, facts);
    (prediction.basis, prediction.outcomes.iter().map(Term::to_string).collect())
}

#[test]
fn a_precedent_agrees_in_its_values() {
    let kb = loaded(&library(&CHANGES));
    for (pace, outcome) in [("Sudden", "(p x)"), ("Gradual", "(not (p x))")] {
        let facts = format!("(changes x y) (isa y Store) (pace x {pace})");
        assert_eq!(verdict(&kb, &facts), (Basis::Precedent, outcome.to_owned()));
    }
    assert_eq!(verdict(&kb, "(sings x)"), (Basis::Nothing, String::new()));
}

#[test]
fn no_precedent_overrides_rules_that_say_no() {
    let kb = loaded(&library(&CHANGES));
    learn(&kb, &LearnOptions::default());
    let unhurried = "(changes x y) (isa y Store)";
    let prediction = predict(&kb, unhurried);
    assert_eq!((prediction.basis, &prediction.outcomes[..]), (Basis::NoRule, &[][..]));
    assert_eq!(prediction.precedent.unwrap().outcomes[0].to_string(), "(p d0)");

    kb.tell_in("C0", "(isa d0 Urgent)").unwrap();
    let prediction = predict(&kb, unhurried);
    assert_eq!((prediction.basis, prediction.rules), (Basis::NoRule, Freshness::Stale));
}

#[test]
fn rules_that_met_no_negative_case_leave_the_rest_to_precedent() {
    let flu = "(coughs a#) (aches a#) (p a# Flu)";
    let kb = loaded(&library(&[flu, flu, "(sneezes a#) (p a# Cold)"]));
    learn(&kb, &LearnOptions::default());
    assert_eq!(verdict(&kb, "(coughs x) (aches x)"), (Basis::Rule, "(p x Flu)".to_owned()));
    assert_eq!(verdict(&kb, "(sneezes x)"), (Basis::Precedent, "(p x Cold)".to_owned()));
}

#[test]
fn an_outcome_is_carried_over_only_if_its_entities_have_counterparts() {
    let kb = loaded(&library(&["(likes a# (HueFn 3)) (owns a# b#) (p a# (HueFn 3)) (p b# Sold)"]));
    assert_eq!(verdict(&kb, "(likes x (HueFn 7))").1, "(p x (HueFn 7))");
}

#[test]
fn silence_is_an_outcome_whatever_other_libraries_deny() {
    let cases = library(&["(barks a#) (p a#)", "(purrs a#)"]);
    let kb = loaded(&format!("{cases} (in-microtheory Elsewhere) (not (p z))"));
    assert_eq!(verdict(&kb, "(purrs x)"), (Basis::Precedent, String::new()));
}

#[test]
fn every_kind_of_change_to_a_library_makes_its_rules_stale() {
    let part = |n| format!("(in-microtheory (FactsFn C{n})) (barks a{n}) (p a{n})");
    let listed = "(caseLibraryContains L C0) (caseLibraryContains L C1)";
    for (members, change) in [
        (listed, "(ist-Information (FactsFn C0) (old a0))"),
        (listed, "(ist-Information (NotesFn C0) (old a0))"),
        (listed, "(subCaseLibrary More L)"),
        ("(isa C0 L) (isa C1 L)", "(isa C2 L)"),
    ] {
        let parts: String = (0..3).map(part).collect();
        let kb = loaded(&format!("{members} (caseLibraryContains More C2) {parts}"));
        let mut options = LearnOptions::default();
        options.case_parts = ["(FactsFn ?c)", "(NotesFn ?c)"].map(|t| t.parse().unwrap()).into();
        learn(&kb, &options);
        assert_eq!(predict(&kb, "(barks x)").rules, Freshness::Current, "{change}");
        kb.tell(change).unwrap();
        assert_eq!(predict(&kb, "(barks x)").rules, Freshness::Stale, "{change}");
        kb.untell(change).unwrap();
        assert_eq!(predict(&kb, "(barks x)").rules, Freshness::Current, "{change}");
    }
}
