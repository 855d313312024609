//! Solving problems whose answers are known.

use analogos::{KnowledgeBase, Query, Solution, SolveOptions, Term};

use super::variations::variation;

pub fn load(folder: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load(format!("{}/kb/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    kb
}

/// Solves these facts as the problem `MyMt`, beside what `kb` holds.
pub fn solve(kb: &KnowledgeBase, facts: &str) -> Solution {
    let kb = kb.snapshot();
    kb.load_text("mine.krf", &format!("(in-microtheory MyMt)\n{facts}")).unwrap();
    kb.solve(&Term::symbol("MyMt"), &SolveOptions::default()).unwrap()
}

pub fn gives(solution: &Solution, wanted: f64) -> bool {
    matches!(&solution.answers[..], [one] if (one.value - wanted).abs() <= 1e-6 * wanted.abs())
}

/// The problems that go wrong when their own worked solution is left out, and how many there are in all.
pub fn left_out(kb: &KnowledgeBase) -> (Vec<Solution>, usize) {
    let mut options = SolveOptions::default();
    options.leave_out = true;
    let wrong = |(problem, _): &(Term, bool)| {
        let goal = Query::new("(solutionAnswer ?quantity (?unit ?value))");
        let stated = kb.ask(goal.within(format!("{problem}-Solution"))).unwrap();
        let part = |name| stated.iter().next().unwrap().get(name);
        let Some(Term::Number(value)) = part("?value") else { panic!("{problem} has no answer") };
        let solution = kb.solve(problem, &options).unwrap();
        assert!(solution.abstractions.iter().all(|decided| decided.confidence < 1.0));
        let is_right =
            gives(&solution, value.to_f64()) && solution.answers[0].unit == part("?unit");
        (!is_right).then_some(solution)
    };
    let problems = kb.problems();
    (problems.iter().filter_map(wrong).collect(), problems.len())
}

/// The generated problems that go wrong, each with what came of it.
pub fn varied(kb: &KnowledgeBase, seeds: std::ops::Range<u64>) -> Vec<(String, Solution)> {
    // Each snapshot then starts from what has been learned.
    kb.abstractions().unwrap();
    let wrong = |seed| {
        let problem = variation(seed);
        let solution = solve(kb, &problem.text);
        (!gives(&solution, problem.answer)).then_some((problem.text, solution))
    };
    seeds.filter_map(wrong).collect()
}

/// A ladder of 1 ohm resistors across 1 V, and the current that it draws.
pub fn ladder(rungs: usize) -> (String, f64) {
    let mut text = "(wiredBetween Cell N0 Ground) (valueOf (SupplyVoltage Cell) (Volt 1))
                    (querySentence Question (valueOf (Current Cell) ?current))"
        .to_owned();
    for n in 1..=rungs {
        text += &format!(
            "(wiredBetween Rail{n} N{} N{n}) (valueOf (Resistance Rail{n}) (Ohm 1))
             (wiredBetween Rung{n} N{n} Ground) (valueOf (Resistance Rung{n}) (Ohm 1))\n",
            n - 1
        );
    }
    (text, 1.0 / (1..rungs).fold(2.0, |rest, _| 1.0 + rest / (1.0 + rest)))
}
