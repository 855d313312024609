//! Where matching is weakest: regular structure with few predicates, and cases near the limit.

use analogos::{Error, KnowledgeBase, Match, MatchOptions, Normalization, Term};
use fastrand::Rng;

use crate::{peak_memory, timed};

/// Facts as a predicate and numbered entities. `s` is symmetric and `c` commutative.
type Facts = Vec<(char, Vec<usize>)>;

fn grid([across, down]: [char; 2]) -> Facts {
    let rows = (0..36).filter(|n| n % 6 < 5).map(|n| (across, vec![n, n + 1]));
    rows.chain((0..30).map(|n| (down, vec![n, n + 6]))).collect()
}

fn random(rng: &mut Rng, predicate: char, arity: usize, entities: usize, facts: usize) -> Facts {
    let mut all: Vec<usize> = (0..entities).collect();
    let fact = |_| {
        rng.shuffle(&mut all);
        (predicate, all[..arity].to_vec())
    };
    (0..facts).map(fact).collect()
}

/// Gives the entities random names, and times the match.
fn run(rng: &mut Rng, base: &Facts, target: &Facts) -> (Result<Match, Error>, f64) {
    let kb = KnowledgeBase::new();
    kb.tell("(isa s SymmetricBinaryPredicate) (isa c CommutativeRelation)").unwrap();
    for (case, facts) in [("B", base), ("T", target)] {
        let names: Vec<_> = (0..4000).map(|_| format!(" e{}", rng.u64(..))).collect();
        let spell = |(predicate, entities): &(char, Vec<usize>)| {
            format!("({predicate}{})", entities.iter().map(|&n| &*names[n]).collect::<String>())
        };
        kb.tell_in(case, &facts.iter().map(spell).collect::<String>()).unwrap();
    }
    timed(|| kb.match_cases(&Term::symbol("B"), &Term::symbol("T"), &MatchOptions::default()))
}

fn chain(length: usize, entities: usize) -> Facts {
    (0..length).map(|n| ('p', vec![n, (n + 1) % entities])).collect()
}

fn renamed_copies(name: &str, make: fn(&mut Rng) -> Facts) {
    for (lost, copies) in [(0, "renamed copies"), (1, "that lack a fact")] {
        let rng = &mut Rng::with_seed(1);
        let share = |_| {
            let facts = make(rng);
            let copy = rng.choose_multiple(facts.iter().cloned(), facts.len() - lost);
            run(rng, &facts, &copy).0.unwrap().best().unwrap().normalized_by(Normalization::Target)
        };
        let shares: Vec<f64> = (0..20).map(share).collect();
        let whole = shares.iter().filter(|&&share| share == 1.0).count();
        let worst = 100.0 * shares.into_iter().fold(1.0, f64::min);
        println!("{name}: {whole} of 20 {copies} mapped whole, at worst {worst:.0}%");
    }
}

fn large(name: &str, make: fn(&mut Rng) -> Facts) {
    let rng = &mut Rng::with_seed(1);
    let (base, target) = (make(rng), make(rng));
    let (result, time) = run(rng, &base, &target);
    println!("{name}: {} in {:.3} s", result.map_or("refused", |_| "matched"), time / 1e6);
}

pub fn run_all() {
    renamed_copies("chain of 40", |_| chain(40, 41));
    renamed_copies("ring of 40", |_| chain(40, 40));
    renamed_copies("random graph of 50 edges", |rng| random(rng, 'p', 2, 20, 50));
    renamed_copies("tree of 40", |rng| (1..40).map(|n| ('p', vec![rng.usize(..n), n])).collect());
    renamed_copies("directed 6 by 6 grid", |_| grid(['p', 'q']));
    renamed_copies("undirected 6 by 6 grid", |_| grid(['s', 's']));
    large("chains of 1,400", |_| chain(1400, 1401));
    large("1,900 random edges", |rng| random(rng, 'p', 2, 200, 1900));
    large("350 commutative facts of 4 arguments", |rng| random(rng, 'c', 4, 300, 350));
    large("chains of 3,000", |_| chain(3000, 3001));
    println!("peak memory: {}\n", peak_memory());
}
