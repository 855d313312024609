//! The built-in predicates that search and unify formulas. Variables stored in a formula by name
//! take part in unification, but their bindings stay local to the call.

use super::standard::test;
use super::{Call, Positions, Predicate, Reads};
use crate::deduce::frame::{Frame, canonicalize, map_slots};
use crate::deduce::{FaultKind, Flow, Halt};
use crate::term::{TermId, Terms};

pub(super) fn list_predicates() -> Vec<(&'static str, Predicate)> {
    let mut between = Predicate::new(Some(3), Positions::of(&[0, 2]), enumerate_integers);
    between.evaluated = Positions::of(&[0, 2]);
    let mut has_predicate = Predicate::new(Some(2), Positions::of(&[0]), |call, arguments| {
        for predicate in list_nested_operators(&call.session.terms, arguments[0]) {
            call.answer(&[arguments[0], predicate]);
        }
        Ok(())
    });
    has_predicate.can_fail = false;
    vec![
        (
            "subexpressionMatching",
            Predicate::new(Some(3), Positions::of(&[1]), match_subexpressions),
        ),
        (
            "instantiationOf",
            Predicate::new(Some(3), Positions::NONE, instantiate).reading(Reads::Bindings),
        ),
        ("someArgumentHasPredicate", has_predicate),
        (
            "noArgumentHasPredicate",
            test(Some(2), |terms, pair| !list_nested_operators(terms, pair[0]).contains(&pair[1])),
        ),
        ("containsExpression", test(Some(2), |terms, pair| terms.contains(pair[1], pair[0]))),
        // Cyc's comment gives the term first, and FIRE's own files give the formula first. A proper
        // part never contains its whole, so one test serves both.
        (
            "termFormulas",
            test(Some(2), |terms, pair| {
                terms.contains(pair[0], pair[1]) || terms.contains(pair[1], pair[0])
            }),
        ),
        ("equalSymbols", test(Some(2), |_, pair| pair[0] == pair[1])),
        ("differentSymbols", test(None, super::standard::are_different)),
        ("integerBetween", between),
    ]
}

/// The operators of the compound terms at any depth within the arguments of `formula`.
fn list_nested_operators(terms: &Terms, formula: TermId) -> Vec<TermId> {
    let parts =
        terms.elements(formula).iter().skip(1).flat_map(|&argument| terms.subterms(argument));
    let mut operators = parts.filter_map(|part| terms.elements(part).first().copied()).collect();
    terms.sort_distinct(&mut operators);
    operators
}

/// Terms with all of their variables, named or not, as the slots of one frame.
struct Unifier<const N: usize> {
    terms: [TermId; N],
    frame: Frame,
    /// What each slot of the frame stands for: a slot of the caller, or a named variable.
    variables: Vec<TermId>,
}

impl<const N: usize> Unifier<N> {
    fn new(terms: &mut Terms, mut row: [TermId; N]) -> Unifier<N> {
        let mut variables: Vec<_> =
            canonicalize(terms, &mut row).into_iter().map(TermId::slot).collect();
        let slot_count = variables.len();
        let whole = terms.compound(&row);
        variables.extend(terms.list_variables(whole));
        let slots: Vec<_> = (slot_count..variables.len()).map(TermId::slot).collect();
        let row = row.map(|term| terms.substitute(term, &variables[slot_count..], &slots));
        Unifier { terms: row, frame: Frame::new(variables.len()), variables }
    }

    /// `term` under the current bindings, with unbound variables as the caller knows them.
    fn export(&self, terms: &mut Terms, term: TermId) -> TermId {
        let resolved = self.frame.resolve(terms, term);
        map_slots(terms, resolved, &mut |_, slot| self.variables[slot])
    }
}

/// `(subexpressionMatching pattern expression ?part)`
fn match_subexpressions(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let mut unifier = Unifier::new(call.terms(), [arguments[0]]);
    let parts: Vec<_> = call.terms().subterms(arguments[1]).collect();
    call.session.spend(parts.len())?;
    let slot_count =
        unifier.variables.iter().take_while(|variable| variable.as_slot().is_some()).count();
    for part in parts {
        let (terms, mark) = (call.terms(), unifier.frame.mark());
        if unifier.frame.unify_terms(terms, unifier.terms[0], part) {
            let values: Vec<_> =
                (0..slot_count).map(|slot| unifier.export(terms, TermId::slot(slot))).collect();
            let pattern = terms.substitute(arguments[0], &unifier.variables[..slot_count], &values);
            call.answer(&[pattern, arguments[1], part]);
        }
        unifier.frame.undo(mark);
    }
    Ok(())
}

/// `(instantiationOf pattern pattern ?instance)` binds only its last argument.
fn instantiate(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let terms = call.terms();
    let mut unifier = Unifier::new(terms, [arguments[0], arguments[1]]);
    if unifier.frame.unify_terms(terms, unifier.terms[0], unifier.terms[1]) {
        let instance = unifier.export(terms, unifier.terms[0]);
        call.answer(&[arguments[0], arguments[1], instance]);
    }
    Ok(())
}

/// `(integerBetween low ?n high)`, both ends included.
fn enumerate_integers(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let terms = &call.session.terms;
    let [low, high] = [arguments[0], arguments[2]].map(|bound| {
        terms.as_number(bound).ok_or_else(|| {
            Halt::domain_error(format!(
                "a bound of `integerBetween` must be a number, not {}",
                terms.show(bound)
            ))
        })
    });
    let (low, high) = (low?, high?);
    if !terms.has_slots(arguments[1]) {
        let integer = terms
            .as_number(arguments[1])
            .filter(|own| own.is_exact() && own.to_ratio().denominator().is_one());
        return call.answer_if(
            integer.is_some_and(|own| low.compare(&own).is_le() && own.compare(&high).is_le()),
            arguments,
        );
    }
    let (Ok(first), Ok(last)) =
        (i64::try_from(low.to_ratio().ceil()), i64::try_from(high.to_ratio().floor()))
    else {
        return Err(Halt::fault(
            FaultKind::Limit,
            "`integerBetween` enumerates only between bounds that fit in 64 bits",
        ));
    };
    // Solutions are listed before any is used, and each then takes a row of a table.
    const BYTES_PER_SOLUTION: usize = 64;
    let count = usize::try_from(last.saturating_sub(first)).unwrap_or(0);
    call.session
        .budget
        .check(call.session.bytes().saturating_add(count.saturating_mul(BYTES_PER_SOLUTION)))?;
    for value in first..=last {
        let value = call.terms().integer(value);
        call.answer(&[arguments[0], value, arguments[2]]);
        call.session.spend(1)?;
    }
    Ok(())
}
