//! The built-in predicates of FIRE.

use std::cmp::Ordering;

use super::{Call, Positions, Predicate, Reads};
use crate::deduce::Flow;
use crate::deduce::frame::{Frame, Row, canonicalize};
use crate::deduce::function::{members, set_of, text};
use crate::term::{IdSet, Kind, TermId, Terms, View, deep, known};

pub(in crate::deduce) fn standard() -> Vec<(&'static str, Predicate)> {
    let second = Positions::of(&[1]);
    let evaluating = |evaluated, predicate| Predicate { evaluated, ..predicate };
    let collection = |inputs, body: fn(&mut Call<'_, '_>, &[TermId]) -> Flow| Predicate {
        is_native: Some(|terms, at, value| at == 0 || members(terms, value).is_some()),
        ..evaluating(inputs, Predicate::new(Some(2), inputs, body))
    };
    let subset = Predicate {
        is_native: Some(|terms, _, value| members(terms, value).is_some()),
        ..collection(Positions::ALL, subset_of)
    };
    vec![
        ("true", test(Some(0), |_, _| true)),
        ("false", test(Some(0), |_, _| false)),
        ("different", test(None, are_different)),
        ("equals", test(None, |_, all| all.windows(2).all(|pair| pair[0] == pair[1]))),
        ("equalp", test(None, |terms, all| all.windows(2).all(|p| equalp(terms, p[0], p[1])))),
        ("alphalessp", test(Some(2), |terms, pair| text(terms, pair[0]) < text(terms, pair[1]))),
        ("lessThan", comparison(Ordering::is_lt)),
        ("lessThanOrEqualTo", comparison(Ordering::is_le)),
        ("greaterThan", comparison(Ordering::is_gt)),
        ("greaterThanOrEqualTo", comparison(Ordering::is_ge)),
        ("evaluate", evaluating(second, Predicate::new(Some(2), second, evaluate))),
        ("elementOf", collection(second, element_of)),
        ("memberOfList", collection(second, element_of)),
        ("subsetOf", subset),
        ("groundExpression", binding_test(|terms, term| !terms.has_slots(term))),
        ("variableExpression", binding_test(|_, term| term.kind() == Kind::Slot)),
        ("atomicTerm", binding_test(|_, term| !matches!(term.kind(), Kind::Slot | Kind::Compound))),
        ("formulaArgument", part_of(3, 0, argument)),
        ("natArgument", part_of(3, 0, argument)),
        ("natFunction", part_of(2, 0, |call, a| operator(call, a[0], |operator| [a[0], operator]))),
        (
            "operatorFormulas",
            part_of(2, 1, |call, a| operator(call, a[1], |operator| [operator, a[1]])),
        ),
        ("containsPattern", Predicate::new(Some(2), second, contains_pattern)),
    ]
}

pub(super) fn are_different(_: &Terms, all: &[TermId]) -> bool {
    (1..all.len()).all(|index| !all[..index].contains(&all[index]))
}

pub(super) fn test(arity: Option<usize>, holds: fn(&Terms, &[TermId]) -> bool) -> Predicate {
    let body = move |call: &mut Call<'_, '_>, arguments: &[TermId]| {
        call.answer_if(holds(&call.session.terms, arguments), arguments)
    };
    Predicate { can_fail: false, ..Predicate::new(arity, Positions::ALL, body) }
}

fn binding_test(holds: fn(&Terms, TermId) -> bool) -> Predicate {
    Predicate::new(Some(1), Positions::NONE, move |call, arguments| {
        call.answer_if(holds(&call.session.terms, arguments[0]), arguments)
    })
    .reading(Reads::Bindings)
}

fn comparison(holds: fn(Ordering) -> bool) -> Predicate {
    let compare = Predicate::new(Some(2), Positions::ALL, move |call, arguments| {
        let [a, b] = [0, 1].map(|at| call.terms().as_number(arguments[at]));
        call.answer_if(a.zip(b).is_some_and(|(a, b)| holds(a.compare(&b))), arguments)
    });
    Predicate {
        evaluated: Positions::ALL,
        is_native: Some(|_, _, value| value.is_number()),
        compares: Some(holds),
        ..compare
    }
}

/// A predicate that takes apart the compound term at `whole`.
fn part_of(
    arity: usize,
    whole: usize,
    body: fn(&mut Call<'_, '_>, &[TermId]) -> Flow,
) -> Predicate {
    Predicate { can_fail: false, ..Predicate::new(Some(arity), Positions::of(&[whole]), body) }
}

/// A set given to compare with may list its members in any order.
fn evaluate(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let (wanted, value) = (arguments[0], arguments[1]);
    let listed = call.terms().arguments_of(known::THE_SET, wanted).map(<[_]>::to_vec);
    let same_set = listed.is_some_and(|listed| set_of(call.terms(), listed) == value);
    call.answer(&[if same_set { wanted } else { value }, value]);
    Ok(())
}

fn element_of(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let (element, collection) = (arguments[0], arguments[1]);
    let terms = &call.session.terms;
    let all = members(terms, collection).unwrap_or_default();
    if !terms.has_slots(element) {
        return call.answer_if(all.contains(&element), arguments);
    }
    Row::from(all).into_iter().for_each(|member| call.answer(&[member, collection]));
    Ok(())
}

fn subset_of(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let [part, whole] =
        [0, 1].map(|at| members(&call.session.terms, arguments[at]).unwrap_or_default());
    let whole: IdSet<_> = whole.iter().collect();
    call.answer_if(part.iter().all(|member| whole.contains(member)), arguments)
}

/// Argument 0 is the operator.
fn argument(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    for (position, element) in (0..).zip(Row::from(call.terms().elements(arguments[0]))) {
        let position = call.terms().integer(position);
        call.answer(&[arguments[0], position, element]);
    }
    Ok(())
}

fn operator(call: &mut Call<'_, '_>, term: TermId, row: impl Fn(TermId) -> [TermId; 2]) -> Flow {
    if let Some(&operator) = call.terms().elements(term).first() {
        call.answer(&row(operator));
    }
    Ok(())
}

/// Answers with each distinct part of the expression that the pattern matches.
fn contains_pattern(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let mut pattern = [arguments[0]];
    let mut frame = Frame::new(canonicalize(call.terms(), &mut pattern).len());
    for part in call.terms().subterms(arguments[1]).collect::<Vec<_>>() {
        let mark = frame.mark();
        if frame.unify_terms(call.terms(), pattern[0], part) {
            call.answer(&[part, arguments[1]]);
        }
        frame.undo(mark);
    }
    Ok(())
}

/// As Lisp's `equalp`: numbers by value, and strings without regard to case.
fn equalp(terms: &Terms, a: TermId, b: TermId) -> bool {
    match (terms.view(a), terms.view(b)) {
        _ if a == b => true,
        (View::Number(x), View::Number(y)) => x.compare(&y).is_eq(),
        (View::String(x), View::String(y)) => x.to_lowercase() == y.to_lowercase(),
        (View::Compound(x), View::Compound(y)) => {
            x.len() == y.len() && deep(|| x.iter().zip(y).all(|(&x, &y)| equalp(terms, x, y)))
        }
        _ => false,
    }
}
