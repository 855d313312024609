//! What holds of every match, on seeded random cases.

use analogos::{KnowledgeBase, MatchOptions, Merge};
use fastrand::Rng;
use serde_json::json;

use super::checker::Checker;
use super::{cases, constrained, matched, term};

const VOCABULARY: &str = "(isa s SymmetricBinaryPredicate) (isa c CommutativeRelation)
    (isa and CommutativeRelation) (ubiquitousForAnalogy and) (ubiquitousForAnalogy u)
    (isa F Function-Denotational) (isa G Function-Denotational) (isa H Function-Denotational)";

fn entity(rng: &mut Rng) -> String {
    match rng.usize(..8) {
        0 => format!("({} {})", rng.choice(["F", "G", "H"]).unwrap(), entity(rng)),
        _ => format!("e{}", rng.usize(..6)),
    }
}

pub fn fact(rng: &mut Rng, depth: usize) -> String {
    let (operator, arity) = rng
        .choice([
            ("p", 1),
            ("q", 1),
            ("r", 2),
            ("t", 2),
            ("s", 2),
            ("u", 2),
            ("c", 2),
            ("c", 3),
            ("c", 5),
        ])
        .unwrap();
    match rng.usize(..if depth == 0 { 6 } else { 10 }) {
        0 => format!("(isa {} {})", entity(rng), rng.choice(["p", "Kind"]).unwrap()),
        1..6 => {
            format!("({operator} {})", (0..arity).map(|_| entity(rng) + " ").collect::<String>())
        }
        _ => {
            let (operator, arity) =
                rng.choice([("not", 1), ("r", 2), ("s", 2), ("and", 2), ("and", 3)]).unwrap();
            format!("({operator} {})", (0..arity).map(|_| fact(rng, depth - 1)).collect::<String>())
        }
    }
}

fn facts(rng: &mut Rng) -> Vec<String> {
    (0..rng.usize(1..14)).map(|_| fact(rng, 2)).collect()
}

/// A base, and a target that has some of its facts under other names.
fn pair(rng: &mut Rng) -> (Vec<String>, Vec<String>) {
    let (base, mut target) = (facts(rng), facts(rng));
    target.extend(
        base.iter().filter(|_| rng.bool()).map(|fact| fact.replace("e0", "x").replace('F', "G")),
    );
    (base, target)
}

fn options(seed: u64) -> MatchOptions {
    let mut options = MatchOptions::default();
    options.merge = if seed.is_multiple_of(3) { Merge::Greedy } else { Merge::Search };
    options
}

#[test]
fn every_mapping_is_structurally_consistent() {
    for seed in 0..150 {
        let (base, target) = pair(&mut Rng::with_seed(seed));
        let (base, target) = (base.concat(), target.concat());
        let found = matched(&cases(VOCABULARY, &base, &target), &options(seed)).unwrap();
        let checker = Checker::new(VOCABULARY, &base, &target);
        found.mappings().for_each(|mapping| checker.check(mapping, &format!("seed {seed}")));
    }
}

#[test]
fn the_search_improves_on_the_greedy_merge() {
    let mut gains = 0;
    let constraints =
        ["(requiredCorrespondence e1 e1)", "(identicalFunctions)", "(requiredInMapping e2)"];
    for seed in 0..400 {
        let (base, target) = pair(&mut Rng::with_seed(seed));
        let kb = cases(VOCABULARY, &base.concat(), &target.concat());
        let [greedy, search] = [Merge::Greedy, Merge::Search].map(|merge| {
            let mut options = constrained(constraints.get(seed as usize % 6).copied().as_slice());
            options.merge = merge;
            matched(&kb, &options).unwrap().best().map_or(0.0, |best| best.score())
        });
        assert!(search >= greedy, "seed {seed}: {search} against {greedy}");
        gains += usize::from(search > greedy);
    }
    assert!(gains > 5, "{gains}");
}

#[test]
fn the_search_keeps_a_mapping_that_only_the_greedy_merge_finds() {
    let kb = cases(
        VOCABULARY,
        "(c b1 b2 b5) (q (and (c b4 b0 b1) (p b4)) (and (p b7) (p b5))) (not (c b3 b1 b2))
         (r b2 b7) (q (not (r b5 b7)) (and (r b5 b0) (s b7 b5)))",
        "(r t5 t1) (c t3 t5 t7) (r t7 t3) (q (q (s t2 t6) (c t1 t5 t4)) (c t5 t6 t4)) (s t0 t2)",
    );
    for (merge, mappings) in [(Merge::Greedy, 3), (Merge::Search, 3), (Merge::Search, 1)] {
        let mut options = MatchOptions::default();
        (options.merge, options.mappings) = (merge, mappings);
        assert_eq!(matched(&kb, &options).unwrap().best().unwrap().score(), 0.046);
    }
}

#[test]
fn the_order_of_facts_changes_nothing() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (mut base, mut target) = pair(rng);
        let mut run = |first: &str| {
            rng.shuffle(&mut base);
            rng.shuffle(&mut target);
            let kb = cases(&format!("{first} {VOCABULARY}"), &base.concat(), &target.concat());
            json!(matched(&kb, &options(seed)).unwrap())
        };
        assert_eq!(
            run(""),
            run("(interned e5 e4 x e3 e2 e1 e0 H G F u t s r q p c)"),
            "seed {seed}"
        );
    }
}

#[test]
fn a_case_maps_wholly_onto_a_renamed_copy() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let base: String = facts(rng).iter().map(|fact| format!("(holds {fact})")).collect();
        let target = (0..6).fold(base.clone(), |text, n| {
            text.replace(&format!("e{n}"), &format!("x{}", n * 5 % 7))
        });
        let found = matched(&cases(VOCABULARY, &base, &target), &MatchOptions::default()).unwrap();
        assert_eq!(found.best().unwrap().normalized(), 1.0, "seed {seed}: {base}");
    }
}

#[test]
fn a_live_match_equals_a_fresh_one_after_every_change() {
    let declarations =
        ["", "(isa r SymmetricBinaryPredicate)", "(genlPreds r t)", "(notForAnalogy q)"];
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let kb = cases(VOCABULARY, "(r e0 e1)", "(r e1 e2) (p e3)");
        let mut options = options(seed);
        options.ascension = usize::from(seed % 4 == 1);
        if seed % 4 == 2 {
            options.constraints = constrained(&["(requiredCorrespondence e0 e3)"]).constraints;
        }
        let mut live = kb.follow_match(&term("B"), &term("T"), &options).unwrap();
        let pool: Vec<_> = (0..25).map(|_| fact(rng, 2)).collect();
        for step in 0..40 {
            // Loading a name again retracts what it stated, and two names may state one fact.
            let text = match rng.usize(..12) {
                0 => rng.choice(declarations).unwrap().to_owned(),
                1..3 => String::new(),
                _ => {
                    let facts = rng.choose_multiple(pool.iter().map(String::as_str), 2).concat();
                    format!("(in-microtheory {}) {facts}", rng.choice(["B", "T"]).unwrap())
                }
            };
            kb.load_text(&format!("source{}", rng.usize(..12)), &text).unwrap();
            if rng.usize(..4) > 0 {
                let fresh = matched(&kb, &options).unwrap();
                assert_eq!(
                    json!(live.current().unwrap()),
                    json!(fresh),
                    "seed {seed}, step {step}"
                );
            }
        }
    }
}

#[test]
fn a_live_match_outlasts_an_empty_case_and_a_refusal() {
    let mut limits = analogos::Limits::default();
    limits.hypotheses = 10;
    let kb = KnowledgeBase::with_limits(limits);
    kb.load_text("base", "(in-microtheory B) (p a)").unwrap();
    let tell =
        |facts: &str| kb.load_text("target", &format!("(in-microtheory T) {facts}")).unwrap();
    tell("(p x)");
    let mut live = kb.follow_match(&term("B"), &term("T"), &MatchOptions::default()).unwrap();
    tell("");
    assert!(live.current().unwrap_err().to_string().starts_with("unknown case `T`"));
    tell("(p 1) (p 2) (p 3) (p 4) (p 5) (p 6)");
    assert!(matches!(live.update(), Err(analogos::Error::Limit(_))));
    for n in 0..20 {
        tell(&format!("(p x{n}) (p y{n})"));
        assert_eq!(live.update().unwrap(), 4);
    }
}
