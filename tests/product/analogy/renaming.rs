//! Regular structure against a renamed copy of itself, where all kernels look alike.

use analogos::{Match, Normalization};
use fastrand::Rng;

use super::checker::Checker;
use super::{cases, constrained, entities, matched};

const VOCABULARY: &str = "(isa s SymmetricBinaryPredicate) (isa c CommutativeRelation)";

/// Facts as a predicate and numbered entities.
type Facts = Vec<(char, Vec<usize>)>;

fn grid(predicate: char, side: usize, wraps: bool) -> Facts {
    let cell = |row: usize, column: usize| row % side * side + column % side;
    let steps = (0..side).flat_map(|a| (0..side - usize::from(!wraps)).map(move |b| (a, b)));
    let edges =
        steps.flat_map(|(a, b)| [[cell(a, b), cell(a, b + 1)], [cell(b, a), cell(b + 1, a)]]);
    edges.map(|edge| (predicate, edge.to_vec())).collect()
}

/// Each fact joins `arity` neighbours in a ring.
fn rings(predicate: char, arity: usize, sizes: &[usize]) -> Facts {
    let ring = |(at, &size): (usize, &usize)| {
        (0..size).map(move |n| (predicate, (n..n + arity).map(|n| 20 * at + n % size).collect()))
    };
    sizes.iter().enumerate().flat_map(ring).collect()
}

/// The facts under random names, and the name of entity 0.
fn spelled(rng: &mut Rng, facts: &Facts) -> (String, String) {
    let names: Vec<_> = (0..140).map(|_| format!(" e{}", rng.u64(..))).collect();
    let spell = |(predicate, entities): &(char, Vec<usize>)| {
        let mut entities = entities.clone();
        if *predicate == 'c' {
            rng.shuffle(&mut entities);
        }
        format!("({predicate}{})", entities.iter().map(|&n| &*names[n]).collect::<String>())
    };
    (facts.iter().map(spell).collect(), names[0].clone())
}

fn copied(seed: u64, facts: &Facts, pins_first: bool) -> Match {
    let rng = &mut Rng::with_seed(seed);
    let ((base, b), (target, t)) = (spelled(rng, facts), spelled(rng, facts));
    let pin = format!("(requiredCorrespondence{b}{t})");
    let options = constrained(pins_first.then_some(&*pin).as_slice());
    let found = matched(&cases(VOCABULARY, &base, &target), &options).unwrap();
    Checker::new(VOCABULARY, &base, &target).check(found.best().unwrap(), &format!("seed {seed}"));
    found
}

#[test]
fn regular_structure_maps_whole() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        for (name, facts) in [
            ("grid", grid('s', 6, false)),
            ("commutative grid", grid('c', 5, false)),
            ("torus", grid('s', 5, true)),
            ("directed torus", grid('p', 5, true)),
            ("rings", rings('s', 2, &[3, 3, 4, 5, 6, 7, 12])),
            ("wide unordered facts", rings('c', 6, &[13])),
            ("tree", (1..50).map(|n| ('s', vec![rng.usize(..n), n])).collect()),
        ] {
            let found = copied(seed, &facts, seed % 3 == 2);
            assert_eq!(found.best().unwrap().normalized(), 1.0, "{name}, seed {seed}");
        }
    }
}

#[test]
fn a_copy_that_lacks_some_facts_maps_whole_either_way() {
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        for facts in [grid('s', 6, false), grid('c', 5, false), rings('p', 2, &[19])] {
            let fewer = rng.choose_multiple(facts.iter().cloned(), facts.len() - 2);
            let (whole, part) = (spelled(rng, &facts).0, spelled(rng, &fewer).0);
            for (base, target, smaller) in
                [(&whole, &part, Normalization::Target), (&part, &whole, Normalization::Base)]
            {
                let found = matched(&cases(VOCABULARY, base, target), &constrained(&[])).unwrap();
                let (best, name) = (found.best().unwrap(), format!("seed {seed}"));
                Checker::new(VOCABULARY, base, target).check(best, &name);
                assert_eq!(best.normalized_by(smaller), 1.0, "{name}");
            }
        }
    }
}

#[test]
fn cases_that_only_look_alike_do_not_map_whole() {
    let rng = &mut Rng::with_seed(1);
    let [one, two] = [&[6][..], &[3, 3]].map(|sizes| spelled(rng, &rings('s', 2, sizes)).0);
    let found = matched(&cases(VOCABULARY, &one, &two), &constrained(&[])).unwrap();
    assert_eq!(found.best().unwrap().expressions().len(), 4);
}

#[test]
fn a_case_maps_onto_itself_name_for_name() {
    let facts = spelled(&mut Rng::with_seed(1), &grid('s', 6, true)).0;
    let pairs = entities(&matched(&cases(VOCABULARY, &facts, &facts), &constrained(&[])).unwrap());
    let is_same = |pair: &&str| pair.split_once('=').is_some_and(|(base, target)| base == target);
    assert_eq!(pairs.split(' ').filter(is_same).count(), 36, "{pairs}");
}
