//! The solver on bare equations, with no theory loaded.

use analogos::{KnowledgeBase, Solution, UnsolvedKind};

use super::trial::gives;
use super::{refusal, result, solve};

/// Solves for `x`. Each line is an equation's two sides.
fn system(sides: &[&str]) -> Solution {
    let equations: String = sides.iter().map(|sides| format!("(mathEquals {sides})\n")).collect();
    solve(&KnowledgeBase::new(), &format!("{equations} (querySentence Q (valueOf x ?x))"))
}

#[test]
fn equations_of_each_kind_are_solved() {
    for (sides, wanted) in [
        (&["x (PlusFn y 1)", "y (TimesFn 2 z)", "z 1/4"][..], "1.5"),
        (&["(PlusFn x y) 10", "(DifferenceFn x y) 4"], "7"),
        (&["x (PlusFn y z)", "(TimesFn 2 (PlusFn y z)) 6"], "3"),
        (&["(TimesFn x y) 12", "(QuotientFn x y) 3"], "6 (other roots give -6)"),
        (
            &["(PlusFn (SquaredFn x) (SquaredFn y)) 25", "(SquaredFn y) (PlusFn (SquaredFn x) 7)"],
            "3 (other roots give -3)",
        ),
        (&["(QuotientFn 1 2) (PlusFn (QuotientFn 1 x) (QuotientFn 1 6))"], "3"),
        (&["(QuotientFn (DifferenceFn (SquaredFn x) 1) (DifferenceFn x 1)) 3"], "2"),
        (&["(PlusFn (ExponentFn x 3) x) 10"], "2"),
        (&["(TimesFn 100 (ExponentFn (PlusFn 1 x) 3)) 133.1"], "0.1"),
        (&["(ExponentFn 2 x) 1024"], "10"),
        (&["(SqrtFn (PlusFn x 7)) 4"], "9"),
        (&["(LogFn x 10) 3"], "1000"),
        (&["x (SineFn (Degree 30))"], "0.5"),
        (&["(CosineFn x) x"], "0.739085"),
        (&["x (PlusFn 5 (TimesFn 0 y))"], "5"),
        (&["x (DifferenceFn (PlusFn 0.1 0.2) 0.3)"], "0"),
    ] {
        assert_eq!(result(&system(sides)), wanted, "{sides:?}");
    }
}

#[test]
fn units_are_converted_and_those_of_answers_inferred() {
    for (sides, wanted) in [
        (&["x (QuotientFn (Kilometer 3) (MinutesDuration 2))"][..], "25 MetersPerSecond"),
        (&["x (TimesFn (Gram 500) ((PerFn Meter (ExponentFn Second 2)) 4))"], "2 Newton"),
        (&["x (RevolutionsPerMinute 60)"], "6.28319 RadiansPerSecond"),
        (&["x (TimesFn (Meter 2) (RadiansPerSecond 3))"], "6 MetersPerSecond"),
        (&["x (DegreeFahrenheit 212)"], "373.15 Kelvin"),
        (&["x (QuotientFn ((Kilo Gram) 6) (Hour 1/3600))"], "6 (PerFn Kilogram SecondsDuration)"),
        (
            &["(TimesFn x y) (SquareMeter 12)", "(PlusFn x y) (Meter 7)"],
            "3 Meter (other roots give 4)",
        ),
    ] {
        assert_eq!(result(&system(sides)), wanted, "{sides:?}");
    }
}

#[test]
fn a_system_with_no_one_answer_says_why() {
    use UnsolvedKind::*;
    for (sides, kind, part) in [
        (&["(PlusFn x y) 1", "(TimesFn 2 (PlusFn x y)) 2"][..], Missing, "\n  y"),
        (&["y 1"], Missing, "no equation"),
        (&["(PlusFn x y) 1", "(PlusFn y x) 2"], Contradictory, "contradictory"),
        (&["(SquaredFn x) -4"], Contradictory, "no real value"),
        (&["(SqrtFn x) -4"], Contradictory, "contradictory"),
        (&["x (QuotientFn 1 y)", "y 0"], Contradictory, "1 / 0"),
        (&["x (PlusFn (Meter 1) (Kilogram 1))"], Dimensions, "Meter against Kilogram"),
        (&["x (ExpFn (Meter 1))"], Dimensions, "Meter against a plain number"),
        (&["(ExpFn x) (PlusFn y x)", "(SineFn y) (TimesFn x y)"], Intractable, "no method"),
    ] {
        let message = refusal(&system(sides), kind);
        assert!(message.contains(part), "{sides:?}: {message}");
    }
}

#[test]
fn a_constraint_holds_of_what_is_fixed_although_other_unknowns_are_free() {
    let drops = "(mathEquals a (DifferenceFn p q)) (mathEquals b (DifferenceFn q r))
                 (mathEquals 2 (DifferenceFn p r)) (valueOf a 3) (nonNegativeQuantity b)
                 (querySentence Q (valueOf a ?a))";
    let message = refusal(&solve(&KnowledgeBase::new(), drops), UnsolvedKind::Contradictory);
    assert!(message.contains("b = -1, which cannot be negative"), "{message}");
}

#[test]
fn one_long_equation_may_fix_what_many_short_ones_leave_open() {
    let mut sides: Vec<_> = (1..50).map(|n| format!("y{n} (PlusFn x {n})")).collect();
    sides.push(format!("(PlusFn {}) 1323", (1..50).map(|n| format!("y{n} ")).collect::<String>()));
    assert_eq!(result(&system(&Vec::from_iter(sides.iter().map(String::as_str)))), "2");
}

#[test]
fn units_and_constraints_are_facts() {
    let run = |facts: &str| solve(&KnowledgeBase::new(), facts);
    let race = "(valueOf d (Furlong 8)) (querySentence Q (valueOf d (Kilometer ?d)))";
    assert!(refusal(&run(race), UnsolvedKind::Unreadable).contains("unknown unit `Furlong`"));
    assert_eq!(
        result(&run(&format!("{race} (unitDefinition Furlong (Yard 220))"))),
        "1.60934 Kilometer"
    );
    let circular =
        format!("{race} (unitDefinition Furlong (Rod 40)) (unitDefinition Rod (Furlong 1/40))");
    assert!(refusal(&run(&circular), UnsolvedKind::Unreadable).contains("defined by itself"));
    refusal(
        &run("(valueOf d (Second 8)) (querySentence Q (valueOf d (Meter ?d)))"),
        UnsolvedKind::Dimensions,
    );
    let own = "(baseUnit Sheep) (valueOf a (Sheep 3)) (mathEquals (SquaredFn b) (SquaredFn a))
               (equationFor Loss (lessThan b 0))
               (querySentence Q (and (valueOf b ?b) (valueOf (TimesFn 2 a) ?twice)))";
    assert_eq!(result(&run(own)), "-3 Sheep; 6 Sheep");
}

#[test]
fn seeded_linear_systems_are_solved_exactly_when_they_have_enough_equations() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let values: Vec<f64> = (0..rng.usize(2..12)).map(|_| 1.0 + rng.f64() * 99.0).collect();
        let name = |at| if at == 0 { "x".to_owned() } else { format!("y{at}") };
        let mut equation = || {
            let factors: Vec<f64> = values.iter().map(|_| rng.f64() * 2.0 - 1.0).collect();
            let terms =
                factors.iter().enumerate().map(|(at, k)| format!("(TimesFn {k} {})", name(at)));
            let sum: f64 = factors.iter().zip(&values).map(|(k, value)| k * value).sum();
            format!("(PlusFn {}) {sum}", terms.collect::<String>())
        };
        let all: Vec<String> = (0..=values.len()).map(|_| equation()).collect();
        let all: Vec<&str> = all.iter().map(String::as_str).collect();
        assert!(gives(&system(&all), values[0]) && gives(&system(&all[1..]), values[0]), "{seed}");
        refusal(&system(&all[2..]), UnsolvedKind::Missing);
    }
}

#[test]
fn the_deepest_expression_fits_a_small_stack() {
    let nested = "(PlusFn 1 ".repeat(990) + "x" + &")".repeat(990);
    assert_eq!(result(&system(&[&format!("{nested} 1000")])), "10");
}
