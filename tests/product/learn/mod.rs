//! Learning from cases.

mod command;
mod evaluation;
mod knowledge;
mod methods;
#[path = "../../../benches/learning/planted.rs"]
mod planted;
mod pools;
mod prediction;
mod rules;
#[allow(dead_code, reason = "only the benchmark reads the time")]
#[path = "../../../benches/learning/trial.rs"]
mod trial;

use analogos::{KnowledgeBase, LearnOptions, Learned, Method, Query, Term};

/// Cases `C0`, `C1` and so on of the library `L`. In each, `#` stands for its number.
fn library(cases: &[&str]) -> String {
    library_from(0, cases)
}

fn library_from(first: usize, cases: &[&str]) -> String {
    let case = |(n, facts): (usize, &&str)| {
        let facts = facts.replace('#', &n.to_string());
        format!("(in-microtheory C{n}) (caseLibraryContains L C{n})\n{facts}\n")
    };
    (first..).zip(cases).map(case).collect()
}

fn loaded(text: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load_text("cases", text).unwrap();
    kb
}

fn by(method: Method) -> LearnOptions {
    let mut options = LearnOptions::default();
    options.method = method;
    options
}

/// Learns the predicate `p` from `L`.
fn learn(kb: &KnowledgeBase, options: &LearnOptions) -> Learned {
    kb.learn(&Term::symbol("L"), &[Term::symbol("p")], options).unwrap()
}

fn rules(learned: &Learned) -> Vec<String> {
    learned.rules.iter().map(|rule| rule.rule.to_string()).collect()
}

/// Each answer's values, with spaces between.
fn answers(kb: &KnowledgeBase, query: impl Into<Query>) -> Vec<String> {
    let answers = kb.ask(query.into()).unwrap();
    answers
        .iter()
        .map(|answer| answer.values().map(|v| v.to_string()).collect::<Vec<_>>().join(" "))
        .collect()
}

/// The answers to `goal` in a new case with these facts.
fn in_new_case(kb: &KnowledgeBase, facts: &str, goal: &str) -> Vec<String> {
    let kb = kb.snapshot();
    kb.tell_in("New", facts).unwrap();
    answers(&kb, Query::new(goal).within("New"))
}

fn fires(kb: &KnowledgeBase, facts: &str) -> bool {
    !in_new_case(kb, facts, "(p ?x)").is_empty()
}
