//! Times bound goals, standing queries, NextKB and small microtheories through the library.
//!
//! `goals.py` and `nextkb.py` in `benches/deduction` make the inputs of the first three, and run the
//! peer beside them. Without arguments, this times the last.

mod nextkb;

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use analogos::{Error, KnowledgeBase, Query};
use serde_json::json;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn load(path: &str) -> Result<(KnowledgeBase, String), Error> {
    let (kb, text) =
        (KnowledgeBase::new(), std::fs::read_to_string(path).expect("a readable file"));
    kb.load_text(path, &text)?;
    Ok((kb, text))
}

/// Asks each line of `goals` as text, on one thread. The time includes building the index.
fn bound(path: &str, goals: &str) -> Result<(), Error> {
    let ((kb, _), goals) = (load(path)?, std::fs::read_to_string(goals).expect("a readable file"));
    let (answers, seconds) =
        timed(|| goals.lines().map(|goal| Ok(kb.ask(goal)?.len())).sum::<Result<usize, Error>>());
    println!("{}", json!({"answers": answers?, "seconds": seconds}));
    Ok(())
}

/// Untells random facts and tells them again, timing each until its change has been taken.
fn standing(path: &str, goal: &str) -> Result<(), Error> {
    let (kb, text) = load(path)?;
    let recompute = median((0..5).map(|_| timed(|| black_box(kb.count(goal))).1).collect());
    let watch = kb.watch(goal)?;
    let mut held = 0;
    let mut take = || -> Result<(), Error> {
        if let Some(change) = watch.next_change().transpose()? {
            held = held + change.added.len() - change.removed.len();
        }
        Ok(())
    };
    take()?;
    let facts = text.lines().filter(|line| !line.is_empty() && !line.starts_with("(<=="));
    let mut random = fastrand::Rng::with_seed(1);
    let mut chosen = random.choose_multiple(facts, 500);
    random.shuffle(&mut chosen);
    let mut times = [Vec::new(), Vec::new()];
    for batch in chosen.chunks(10) {
        for (change, times) in
            [KnowledgeBase::untell, KnowledgeBase::tell].into_iter().zip(&mut times)
        {
            for fact in batch {
                let (outcome, seconds) = timed(|| change(&kb, fact).and_then(|_| take()));
                outcome?;
                times.push(seconds);
            }
        }
    }
    assert_eq!(held, kb.count(goal)?.answers, "the standing query went astray");
    let [untell, tell] = times.map(median);
    println!(
        "{}",
        json!({"answers": held, "recompute": recompute, "tell": tell, "untell": untell})
    );
    Ok(())
}

/// The same million facts in one microtheory and in a hundred thousand.
fn microtheories() -> Result<(), Error> {
    const CASES: usize = 100_000;
    println!(
        "| Microtheories | Load, ns a fact | A bound goal in one, µs | An open goal over all, ns a fact |\n|--:|--:|--:|--:|"
    );
    for count in [1, CASES] {
        let mut text = "(<== (linked ?x ?y) (r0 ?x ?y))\n".to_owned();
        for case in 0..CASES {
            if case < count {
                writeln!(text, "(in-microtheory Case{case})").expect("a string takes it");
            }
            (0..10).for_each(|n| {
                writeln!(text, "(r{n} e{case}-{} e{case}-{})", n % 4, n % 3)
                    .expect("a string takes it")
            });
        }
        let mut times = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..5 {
            let kb = KnowledgeBase::new();
            let (loaded, load) = timed(|| kb.load_text("cases", &text));
            loaded?;
            let (all, open) = timed(|| kb.count("(linked ?x ?y)"));
            let ask = |case: usize| {
                kb.ask(
                    Query::new(format!("(linked e{case}-0 ?y)"))
                        .within(format!("Case{}", case % count)),
                )
            };
            let (answers, bound) =
                timed(|| (0..CASES).map(|case| Ok(ask(case)?.len())).sum::<Result<usize, Error>>());
            assert_eq!((answers?, all?.answers), (CASES, CASES));
            let each = [load * 1e8, bound * 1e6, open * 1e9].map(|total| total / CASES as f64);
            times.iter_mut().zip(each).for_each(|(times, time)| times.push(time));
        }
        let [load, bound, open] = times.map(median);
        println!("| {count} | {load:.0} | {bound:.2} | {open:.0} |");
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bound", path, goals] => bound(path, goals),
        ["standing", path, goal] => standing(path, goal),
        ["nextkb", directory] => nextkb::time_goals(directory.as_ref()),
        ["alternation", directory] => nextkb::time_alternation(directory.as_ref()),
        _ => microtheories(),
    }
}
