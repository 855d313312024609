//! What the theory of circuits makes of parts that its worked solutions do not show.

use std::sync::LazyLock;

use analogos::{KnowledgeBase, Solution, UnsolvedKind};

use super::{refusal, result, solve, trial};

static CIRCUITS: LazyLock<KnowledgeBase> = LazyLock::new(|| trial::load("circuits"));

const SUPPLY: &str = "(wiredBetween B P N) (valueOf (SupplyVoltage B) (Volt 12))";

/// A problem with a 4 ohm lamp `L` from `P` to `N`.
fn current(part: &str, facts: &[&str]) -> Solution {
    let facts = facts.join(" ");
    let text = format!(
        "(isa L Lamp) (wiredBetween L P N) (valueOf (Resistance L) (Ohm 4)) {facts}
         (querySentence Q (valueOf (Current {part}) ?current))"
    );
    solve(&CIRCUITS, &text)
}

#[test]
fn a_source_may_have_a_resistance_or_be_given_by_its_terminals() {
    for kind in ["Resistance", "InternalResistance"] {
        let own = format!("(valueOf ({kind} B) (Ohm 2))");
        assert_eq!(result(&current("L", &[SUPPLY, &own])), "2 Ampere");
    }
    let battery = "(Battery B) (wiredBetween B P N) (valueOf (Voltage B) (Volt 12))";
    assert_eq!(result(&current("B", &[battery])), "3 Ampere");
    let pump = "(isa B CurrentSource) (wiredBetween B P N) (valueOf (Current B) (Ampere 3))";
    assert_eq!(result(&current("L", &[pump])), "3 Ampere");
}

#[test]
fn a_part_that_is_off_draws_nothing() {
    let heater = "(isa H Heater) (wiredBetween H P N) (valueOf (Resistance H) (Ohm 4))";
    for (state, wanted) in [
        ("(switchedOn H)", "6 Ampere"),
        ("(switchedOff H)", "3 Ampere"),
        ("(not (switchedOn H))", "3 Ampere"),
    ] {
        assert_eq!(result(&current("B", &[SUPPLY, heater, state])), wanted);
    }
}

#[test]
fn a_network_with_no_source_is_fed_from_outside() {
    refusal(&current("L", &[]), UnsolvedKind::Missing);
    let other = "(valueOf (Resistance K) (Ohm 8)) (valueOf (Current K) (Ampere 1))";
    assert_eq!(result(&current("L", &["(wiredBetween K P N)", other])), "2 Ampere");
    assert_eq!(result(&current("L", &["(wiredBetween K N M)", other])), "1 Ampere");
    assert_eq!(result(&current("L", &["(valueOf (Voltage L) (Volt 12))"])), "3 Ampere");
}

#[test]
fn a_part_of_no_known_kind_leaves_the_current_open() {
    let gadget = "(wiredBetween G P N) (abstractionForObject G BlackBox)";
    refusal(&current("B", &[SUPPLY, gadget]), UnsolvedKind::Missing);
}

/// The conductance between the first junction and the last, by taking out each other as a star.
fn conductance(junctions: usize, parts: &[(usize, usize, f64)]) -> f64 {
    let mut links = vec![vec![0.0; junctions]; junctions];
    for &(a, b, ohms) in parts {
        links[a][b] += 1.0 / ohms;
        links[b][a] += 1.0 / ohms;
    }
    for star in 1..junctions - 1 {
        let arms: Vec<_> =
            (star + 1..junctions).chain([0]).map(|at| (at, links[star][at])).collect();
        let sum: f64 = arms.iter().map(|arm| arm.1).sum();
        for (a, b) in arms.iter().flat_map(|a| arms.iter().map(move |b| (a, b))) {
            links[a.0][b.0] += a.1 * b.1 / sum;
        }
    }
    links[0][junctions - 1]
}

#[test]
fn rounding_is_no_contradiction_in_networks_of_very_unlike_resistors() {
    for seed in 0..6 {
        let (mut rng, last) = (fastrand::Rng::with_seed(seed), 6 + 4 * seed as usize);
        let mut parts = Vec::new();
        for at in 0..last {
            let other = if seed % 2 == 0 { last } else { rng.usize(at + 1..=last) };
            let ohms = [1.0, 10.0, 470.0, 1e4, 1e6];
            parts.extend([at + 1, other].map(|to| (at, to, ohms[rng.usize(..ohms.len())])));
        }
        let part = |(n, (a, b, ohms))| {
            format!("(wiredBetween R{n} J{a} J{b}) (valueOf (Resistance R{n}) (Ohm {ohms}))")
        };
        let text = format!(
            "(wiredBetween Cell J0 J{last}) (valueOf (SupplyVoltage Cell) (Volt 1)) {}
             (querySentence Q (valueOf (Current Cell) ?current))",
            parts.iter().copied().enumerate().map(part).collect::<String>()
        );
        let solution = solve(&CIRCUITS, &text);
        assert!(trial::gives(&solution, conductance(last + 1, &parts)), "{seed}: {solution}");
    }
}
