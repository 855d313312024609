//! Matching and retrieval.

mod budgets;
mod checker;
mod command;
mod matching;
mod properties;
mod queries;
mod renaming;
mod retrieval;
mod sme_files;

use analogos::{Error, KnowledgeBase, Match, MatchOptions, Term};

fn term(text: &str) -> Term {
    text.parse().unwrap()
}

/// A knowledge base with these declarations, and the cases `B` and `T`.
fn cases(vocabulary: &str, base: &str, target: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    let text = format!("{vocabulary} (in-microtheory B) {base} (in-microtheory T) {target}");
    kb.load_text("cases", &text).unwrap();
    kb
}

fn matched(kb: &KnowledgeBase, options: &MatchOptions) -> Result<Match, Error> {
    kb.match_cases(&term("B"), &term("T"), options)
}

fn constrained(constraints: &[&str]) -> MatchOptions {
    let mut options = MatchOptions::default();
    options.constraints = constraints.iter().map(|text| text.parse().unwrap()).collect();
    options
}

/// The best mapping's entities, as `a=x b=y`.
fn entities(found: &Match) -> String {
    let pairs = found.best().map(|best| best.entities()).unwrap_or_default();
    pairs.iter().map(|(base, target)| format!("{base}={target}")).collect::<Vec<_>>().join(" ")
}

/// The best mapping's inferences.
fn inferred(found: &Match) -> Vec<String> {
    found.best().unwrap().inferences().iter().map(|inference| inference.fact.to_string()).collect()
}
