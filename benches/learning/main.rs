//! Accuracy and time of learning: `cargo bench --bench learning -- [planted] [public] [methods]`.
//!
//! The public tasks are read from the folder in `LEARNING_DATA`, or else `../shared/learning`.

mod planted;
mod public;
mod trial;

use std::path::PathBuf;

use analogos::{EvaluateOptions, KnowledgeBase, Split, Term};
use indexmap::IndexMap;
use public::Task;
use trial::{Case, trial};

const TASKS: [&str; 7] =
    ["trains1", "trains2", "trains3", "trains4", "zendo1", "zendo2", "mutagenesis"];
const SEEDS: u64 = 5;

fn main() {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 3] = [("planted", planted), ("public", public), ("methods", methods)];
    for (name, run) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            run();
            println!();
        }
    }
}

fn task(name: &str) -> Task {
    let folder =
        std::env::var_os("LEARNING_DATA").map_or("../shared/learning".into(), PathBuf::from);
    Task::read(&folder.join(name))
}

fn percent(right: usize, of: usize) -> String {
    format!("{:.1}%", 100.0 * right as f64 / of as f64)
}

/// A rule is recovered if the learned one has as many clauses and agrees on 1,000 fresh scenes.
fn planted() {
    println!(
        "| Planted rule | Labels flipped | Recovered | Accuracy on fresh scenes |\n|---|--:|--:|--:|"
    );
    for (rule, flipped) in planted::RULES.iter().flat_map(|rule| [(rule, 0.0), (rule, 0.05)]) {
        let (mut recovered, mut right, test) = (0, 0, rule.cases(0, 1000, 0.0));
        for seed in 1..=SEEDS {
            let training = rule.cases(seed, 200, flipped);
            let found = trial(&Vec::from_iter(&training), &Vec::from_iter(&test));
            recovered +=
                usize::from(found.right == test.len() && found.learned.rules.len() == rule.clauses);
            right += found.right;
        }
        let accuracy = percent(right, test.len() * SEEDS as usize);
        println!("| {} | {}% | {recovered} of {SEEDS} | {accuracy} |", rule.name, 100.0 * flipped);
    }
}

/// The default method. With folds, the rules and seconds are those of the largest and slowest.
fn public() {
    println!(
        "| Task | Right | Accuracy | Rules | Seconds to load and learn |\n|---|--:|--:|--:|--:|"
    );
    for name in TASKS {
        let (mut right, mut of, mut rules, mut seconds) = (0, 0, 0, 0f64);
        for (training, test) in task(name).splits() {
            let found = trial(&training, &test);
            (right, of) = (right + found.right, of + test.len());
            rules = rules.max(found.learned.rules.len());
            seconds = seconds.max(found.elapsed.as_secs_f64());
        }
        println!("| {name} | {right} of {of} | {} | {rules} | {seconds:.2} |", percent(right, of));
    }
}

/// Every method and reasoner, by `evaluate`.
fn methods() {
    let mut table = IndexMap::<String, [(usize, usize); TASKS.len()]>::new();
    for (column, name) in TASKS.into_iter().enumerate() {
        for (training, test) in task(name).splits() {
            let (kb, mut options) = (KnowledgeBase::new(), EvaluateOptions::default());
            let text = |cases: &[&Case], library| {
                cases.iter().map(|case| case.solved(library)).collect::<String>()
            };
            kb.load_text(name, &(text(&training, "Training") + &text(&test, "Test"))).unwrap();
            options.split = Split::Test(Term::symbol("Test"));
            let evaluation =
                kb.evaluate(&Term::symbol("Training"), &[test[0].predicate()], &options, |_, _| ());
            for score in evaluation.unwrap().scores {
                let cell = &mut table
                    .entry(format!("{} | {}", score.method, score.reasoner))
                    .or_default()[column];
                *cell = (cell.0 + score.overall.right, cell.1 + score.overall.of);
            }
        }
    }
    println!(
        "| Method | Reasoner | {} |\n|---|---|{}",
        TASKS.join(" | "),
        "--:|".repeat(TASKS.len())
    );
    for (names, cells) in table {
        println!("| {names} | {} |", cells.map(|(right, of)| percent(right, of)).join(" | "));
    }
}
