//! Retrieval over 100,000 cases of about 50 facts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use analogos::{KnowledgeBase, RetrieveOptions, Term};
use fastrand::Rng;

use crate::{median, peak_memory, timed};

const CASES: usize = 100_000;
const PROBES: usize = 200;
const PREDICATES: usize = 2000;

/// Distinct facts over 12 entities. Predicates follow Zipf's law, and every third is an attribute.
fn facts(rng: &mut Rng) -> BTreeSet<(usize, u8, u8)> {
    let fact = |rng: &mut Rng| {
        let predicate = (PREDICATES as f64 + 1.0).powf(rng.f64()) as usize - 1;
        (predicate, rng.u8(..12), if predicate.is_multiple_of(3) { 0 } else { rng.u8(..12) })
    };
    (0..rng.usize(41..=61)).map(|_| fact(rng)).collect()
}

/// Adds a case to the text, and its content vector to `entries` as rows of case, predicate, count.
fn add_case(rng: &mut Rng, number: usize, text: &mut String, entries: &mut Vec<u8>) {
    if number < CASES {
        writeln!(text, "(caseLibraryContains Library C{number})").unwrap();
    }
    writeln!(text, "(in-microtheory C{number})").unwrap();
    let mut counts = BTreeMap::<usize, usize>::new();
    for (predicate, a, b) in facts(rng) {
        *counts.entry(predicate).or_default() += 1;
        match predicate.is_multiple_of(3) {
            true => writeln!(text, "(isa e{number}-{a} Kind{predicate})").unwrap(),
            false => writeln!(text, "(link{predicate} e{number}-{a} e{number}-{b})").unwrap(),
        }
    }
    let fields = counts.into_iter().flat_map(|(predicate, count)| [number, predicate, count]);
    entries.extend(fields.flat_map(|field| (field as u32).to_le_bytes()));
}

fn load(folder: &Path) -> KnowledgeBase {
    let (rng, mut text, mut entries) = (&mut Rng::with_seed(1), String::new(), Vec::new());
    (0..CASES + PROBES).for_each(|number| add_case(rng, number, &mut text, &mut entries));
    std::fs::write(folder.join("mac-vectors.u32"), entries).unwrap();
    let (kb, path) = (KnowledgeBase::new(), folder.join("mac-cases.krf"));
    std::fs::write(&path, text).unwrap();
    let (report, loading) = timed(|| kb.load(&path).unwrap());
    std::fs::remove_file(path).unwrap();
    println!("loading {} forms: {:.2} s", report.files[0].forms, loading / 1e6);
    kb
}

pub fn run() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (kb, library) = (load(folder), Term::symbol("Library"));
    let probes: Vec<_> = (CASES..CASES + PROBES).map(|n| Term::symbol(format!("C{n}"))).collect();
    let mut options = RetrieveOptions::default();
    options.closeness = 0.0;
    let call = |probe, options: &_| timed(|| kb.candidates(probe, &library, options).unwrap());
    println!("first probe, which builds the index: {:.2} s", call(&probes[0], &options).1 / 1e6);

    let (found, times): (Vec<_>, Vec<_>) = probes.iter().map(|probe| call(probe, &options)).unzip();
    let first_stage = median(times);
    println!("first stage, top three: {first_stage:.0} µs");
    let retrieve = |probe| timed(|| kb.retrieve(probe, &library, &options).unwrap()).1;
    println!("both stages: {:.0} µs", median(probes.iter().map(retrieve)));
    let after_change = |(at, probe)| {
        kb.load_text(&format!("change{at}"), &format!("(in-microtheory C{at}) (rare a)")).unwrap();
        call(probe, &options).1
    };
    println!(
        "first stage after telling a fact: {:.0} µs",
        median(probes.iter().enumerate().map(after_change))
    );

    let indexed = call(&probes[0], &options).0;
    options.exhaustive = true;
    let (scanned, scan) = call(&probes[0], &options);
    assert_eq!(indexed, scanned);
    println!("first stage with no index: {:.2} s", scan / 1e6);
    println!("peak memory: {}\n", peak_memory());

    let similarities = found.iter().map(|top| top.iter().map(|one| one.similarity).collect());
    let results = serde_json::json!({
        "cases": CASES,
        "microseconds": first_stage,
        "similarities": similarities.collect::<Vec<Vec<f64>>>(),
    });
    std::fs::write(folder.join("mac-results.json"), results.to_string()).unwrap();
}
