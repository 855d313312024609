//! Units with an offset: which values are points on the scale, and which are differences.

use analogos::{KnowledgeBase, Solution, UnsolvedKind};

use super::{refusal, result, solve};

#[test]
fn a_difference_takes_no_offset() {
    let rise = "(DifferenceFn (Temp B) (Temp A))";
    let named = format!("(mathEquals Rise {rise})");
    let warm = "(valueOf (Temp B) (DegreeCelsius 50))";
    for (facts, asked, wanted) in [
        (warm.to_owned(), rise, "30"),
        (warm.to_owned(), "(AbsoluteValueFn (DifferenceFn (Temp A) (Temp B)))", "30"),
        (warm.to_owned(), "(DifferenceFn (Temp B) (Kelvin 5))", "45"),
        (format!("{warm} {named}"), "Rise", "30"),
        (format!("{warm} {named}"), "(DifferenceFn (Temp B) Rise)", "20"),
        (format!("(valueOf {rise} (DegreeCelsius 30))"), "(Temp B)", "50"),
        (format!("(mathEquals (DegreeFahrenheit 54) {rise})"), "(Temp B)", "50"),
        (format!("{named} (valueOf Rise (DegreeCelsius 30))"), "(Temp B)", "50"),
        ("(mathEquals (Temp B) (DifferenceFn (Temp A) (Kelvin 5)))".to_owned(), "(Temp B)", "15"),
    ] {
        let text = format!(
            "(valueOf (Temp A) (DegreeFahrenheit 68)) {facts}
             (querySentence Q (valueOf {asked} (DegreeCelsius ?x)))"
        );
        let found = result(&solve(&KnowledgeBase::new(), &text));
        assert_eq!(found, format!("{wanted} DegreeCelsius"), "{text}");
    }
}

/// `C`, `F` and `K` stand for the units, and `=` for `mathEquals`.
fn heat(facts: &str, asked: &str) -> Solution {
    let text = format!("{facts} (querySentence Q (valueOf {asked}))")
        .replace("(C ", "(DegreeCelsius ")
        .replace("(F ", "(DegreeFahrenheit ")
        .replace("(K ", "(Kelvin ")
        .replace("(= ", "(mathEquals ");
    solve(&KnowledgeBase::new(), &text)
}

const GAIN: &str = "(valueOf c ((PerFn Joule DegreeCelsius) 2))";

#[test]
fn a_sum_has_one_point_and_the_rest_are_increments() {
    let warmed = "(= (Temp B) (PlusFn (Temp A) Rise))";
    for (facts, asked, wanted) in [
        ("(= x (PlusFn (C 20) (C 10)))", "x (C ?x)", "30 DegreeCelsius"),
        ("(= x (PlusFn (C 20) (C 10)))", "x ?x", "303.15 Kelvin"),
        ("(= x (PlusFn (C 20) (K 10)))", "x (C ?x)", "30 DegreeCelsius"),
        ("(valueOf a (F 68)) (= x (PlusFn a (F 18) (F 9)))", "x (C ?x)", "35 DegreeCelsius"),
        ("(valueOf a (C 20)) (valueOf b (C 10))", "(PlusFn b a) (F ?x)", "86 DegreeFahrenheit"),
        (
            "(valueOf (Temp A) (K 300)) (= (Temp B) (PlusFn (C 10) (Temp A)))",
            "(Temp B) ?x",
            "310 Kelvin",
        ),
        (
            "(valueOf (Temp A) (C 20)) (= (Temp B) (MinusFn (Temp A) (F 9)))",
            "(Temp B) ?x",
            "288.15 Kelvin",
        ),
        (
            &format!("{warmed} (valueOf (Temp A) (C 20)) (valueOf Rise (F 18))"),
            "(Temp B) (C ?x)",
            "30 DegreeCelsius",
        ),
        (
            &format!("{warmed} (valueOf (Temp A) (C 20)) (valueOf (Temp B) (C 30))"),
            "Rise (F ?x)",
            "18 DegreeFahrenheit",
        ),
        (
            "(valueOf a (C 20)) (valueOf b (C 5)) (= x (PlusFn a (TimesFn 3 b)))",
            "x ?x",
            "308.15 Kelvin",
        ),
        (
            "(valueOf a (C 20)) (valueOf b (F 86))",
            "(QuotientFn (PlusFn a b) 2) (C ?x)",
            "25 DegreeCelsius",
        ),
        ("(valueOf a (C 20)) (valueOf b (C 5)) (= x (MinusFn a b))", "x ?x", "15 DegreeCelsius"),
        (
            "(= x (PlusFn (C 20) (TimesFn ((PerFn DegreeCelsius Hour) 2) (Hour 3))))",
            "x (C ?x)",
            "26 DegreeCelsius",
        ),
        ("(valueOf x (F 32))", "x (C ?x)", "0 DegreeCelsius"),
        ("(valueOf x (K 300))", "x (C ?x)", "26.85 DegreeCelsius"),
    ] {
        assert_eq!(result(&heat(facts, asked)), wanted, "{facts}");
    }
}

#[test]
fn a_factor_is_what_its_kind_or_another_equation_makes_it() {
    let mixed = "(valueOf (Temp A) (C 10)) (valueOf (Temp B) (C 40))
                 (= (PlusFn (TimesFn c (Temp A)) (TimesFn 2 c (Temp B))) (TimesFn 3 c (Temp M)))";
    for (facts, asked, wanted) in [
        ("(valueOf (Temperature A) (C 20))", "(TimesFn c (Temperature A)) ?x", "586.3 Joule"),
        ("(valueOf (TemperatureRise A) (C 20))", "(TimesFn c (TemperatureRise A)) ?x", "40 Joule"),
        ("(differenceQuantity d) (valueOf d (F 18))", "(TimesFn c d) ?x", "20 Joule"),
        ("(differenceQuantity d) (= (TimesFn c d) (Joule 20))", "d (C ?x)", "10 DegreeCelsius"),
        (
            "(absoluteQuantity a) (valueOf a (C 20))",
            "(TimesFn c (PlusFn a (C 10))) ?x",
            "606.3 Joule",
        ),
        ("(absoluteQuantity a) (valueOf a (C 27))", "(TimesFn 2 a) (C ?x)", "327.15 DegreeCelsius"),
        ("(valueOf a (C 20)) (valueOf b (F 86))", "(TimesFn c (MinusFn b a)) ?x", "20 Joule"),
        ("(valueOf d (C 5)) (= (Temp B) (PlusFn (Temp A) d))", "(TimesFn c d) ?x", "10 Joule"),
        (mixed, "(Temp M) (C ?x)", "30 DegreeCelsius"),
    ] {
        assert_eq!(result(&heat(&format!("{GAIN} {facts}"), asked)), wanted, "{facts}");
    }
}

#[test]
fn what_could_be_either_is_refused_by_name() {
    let many: String =
        (0..40).map(|n| format!("(valueOf t{n} (C {n})) (= d{n} (MinusFn t{n} t))")).collect();
    for (facts, asked, part) in [
        ("(valueOf d (C 20))", "(TimesFn c d) ?x", "`(differenceQuantity Kind)` of d."),
        ("(= (TimesFn c d) (Joule 20))", "d (C ?x)", "= -263.15 DegreeCelsius"),
        ("(valueOf a (C 27)) (= x (TimesFn 2 a))", "x (C ?x)", "x = 54 DegreeCelsius"),
        ("(valueOf a (K 300)) (valueOf b (C 10)) (= x (PlusFn a b))", "x ?x", "x = 310 Kelvin"),
        ("(= x (PlusFn (K 300) (C 10)))", "x ?x", "x = 310 Kelvin"),
        ("(= x (PlusFn (F 68) (C 10)))", "x (C ?x)", "x = 30 DegreeCelsius"),
        ("(= x (TimesFn c (C 10)))", "x ?x", "a unit without an offset"),
        (&many, "d1 ?x", "and nothing says which"),
    ] {
        let message = refusal(&heat(&format!("{GAIN} {facts}"), asked), UnsolvedKind::Ambiguous);
        assert!(message.contains(part), "{facts}: {message}");
    }
    let points = "(valueOf (Temperature A) (C 20)) (valueOf (Temperature B) (C 10))
                  (= x (PlusFn (Temperature A) (Temperature B)))";
    assert!(refusal(&heat(points, "x ?x"), UnsolvedKind::Dimensions).contains("two points"));
}
