//! Matching on one thread, beside the times recorded for SME v4 on the same pairs.

use std::fs::read_to_string;
use std::path::PathBuf;

use analogos::{KnowledgeBase, MatchOptions, Term};

use crate::{median, timed};

const FAMILIES: [&str; 3] = ["causal", "events", "commutative"];
/// Expressions a side, the speed-up aimed at, and SME v4's median microseconds for each family.
const REFERENCE: [(usize, f64, [f64; 3]); 4] = [
    (20, 10.0, [510.0, 750.0, 470.0]),
    (50, 20.0, [3_200.0, 5_000.0, 2_900.0]),
    (200, 50.0, [79_000.0, 122_000.0, 84_000.0]),
    (1000, 100.0, [6_900_000.0, 3_400_000.0, 3_900_000.0]),
];

struct Pair {
    kb: KnowledgeBase,
    base: Term,
    target: Term,
    target_text: String,
}

fn pairs(family: &str, size: usize) -> Vec<Pair> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/sme/generated");
    let pair = |number| {
        let [base, target] =
            ["base", "target"].map(|side| format!("{family}-{size:04}-{number:02}-{side}"));
        let paths = [&base, &target, &format!("{family}-vocabulary")]
            .map(|name| folder.join(format!("{name}.krf")));
        let target_text = read_to_string(&paths[1]).ok()?;
        let kb = KnowledgeBase::new();
        kb.transaction(|edit| edit.load(&paths, &Default::default())).unwrap();
        Some(Pair { kb, base: Term::symbol(base), target: Term::symbol(target), target_text })
    };
    let all: Vec<Pair> = (0..).map_while(pair).collect();
    assert!(!all.is_empty(), "{} has no pairs", folder.display());
    all
}

/// The whole call with every mapping's inferences as terms, and then the same without reading the
/// two cases from the store, which SME v4 does while loading.
fn time_match(Pair { kb, base, target, .. }: &Pair) -> (f64, f64) {
    let (found, call) = timed(|| kb.match_cases(base, target, &MatchOptions::default()).unwrap());
    let ((), inferences) =
        timed(|| found.mappings().for_each(|mapping| drop(mapping.inferences())));
    let (matching, ((), freeing)) = (found.elapsed().as_secs_f64() * 1e6, timed(|| drop(found)));
    (call + inferences + freeing, matching + inferences)
}

pub fn fresh() {
    println!("| Expressions | Family | SME v4 | Match | Speed-up | Whole call | Speed-up | Aim |");
    println!("|--:|---|--:|--:|--:|--:|--:|--:|");
    for (size, aim, references) in REFERENCE {
        for (family, reference) in FAMILIES.into_iter().zip(references) {
            let pairs = pairs(family, size);
            // Each round goes through all the pairs, so that none is matched twice in a row.
            let rounds: Vec<Vec<_>> =
                (0..15).map(|_| pairs.iter().map(time_match).collect()).collect();
            let over_pairs = |part: fn((f64, f64)) -> f64| {
                median(
                    (0..pairs.len()).map(|at| median(rounds.iter().map(|round| part(round[at])))),
                )
            };
            let (whole, matching) = (over_pairs(|times| times.0), over_pairs(|times| times.1));
            println!(
                "| {size} | {family} | {reference} µs | {matching:.0} µs | {:.0} | {whole:.0} µs | {:.0} | {aim} |",
                reference / matching,
                reference / whole
            );
        }
    }
    println!();
}

/// Withholds 100 facts of each target, and tells them one at a time.
pub fn incremental() {
    println!("| Family | Rebuild | Update, median | Speed-up | Update, mean | Speed-up |");
    println!("|---|--:|--:|--:|--:|--:|");
    for family in FAMILIES {
        let (mut rebuilds, mut updates) = (Vec::new(), Vec::new());
        for Pair { kb, base, target_text, .. } in pairs(family, 1000) {
            let facts: Vec<&str> = target_text.lines().skip(1).collect();
            let tell = |name: &str, fact: &str| {
                kb.load_text(name, &format!("(in-microtheory T) {fact}")).unwrap()
            };
            tell("most", &facts[100..].concat());
            let follow =
                || kb.follow_match(&base, &Term::symbol("T"), &MatchOptions::default()).unwrap();
            let mut live = follow();
            for (at, fact) in facts[..100].iter().enumerate() {
                tell(&at.to_string(), fact);
                let (hypotheses, update) = timed(|| live.update().unwrap());
                let (mut rebuilt, rebuild) = timed(follow);
                assert_eq!(hypotheses, rebuilt.update().unwrap());
                updates.push(update);
                rebuilds.push(rebuild);
            }
        }
        let mean = updates.iter().sum::<f64>() / updates.len() as f64;
        let (rebuild, update) = (median(rebuilds), median(updates));
        println!(
            "| {family} | {rebuild:.0} µs | {update:.1} µs | {:.0} | {mean:.1} µs | {:.0} |",
            rebuild / update,
            rebuild / mean
        );
    }
    println!();
}
