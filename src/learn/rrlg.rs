//! Reasoning with Rules Learned from Generalizations: a schema becomes Horn clauses.

use std::cmp::{Ordering, Reverse};

use super::clause::{Clause, Condition, Side, Threshold, Variable};
use super::example::Example;
use super::fact::{Fact, Keyed};
use super::generalization::Generalization;
use super::pool::Item;
use super::represent::Hierarchy;
use super::subsume::Matcher;
use crate::term::{IdSet, Number, TermId, Terms};

/// The paper's rules: one for each conclusion that the schema's other facts bind.
pub(super) fn literal_rules(terms: &Terms, item: &Item) -> Vec<Clause> {
    let mut rules = clauses(terms, &item.schema, &item.schema.facts.iter().collect::<Vec<_>>());
    rules.retain(|rule| rule.binds_head() && rule.facts().next().is_some());
    rules
}

/// Rules that ask only what enough of their cases have, with every variable linked to the head, and
/// with ranges, equalities and `different`.
pub(super) fn safe_rules(
    terms: &Terms,
    item: &Item,
    hierarchy: &Hierarchy,
    cutoff: f64,
    cases: &[&Example],
) -> Vec<Clause> {
    let (of, mut facts) = (&item.generalization, item.schema.facts.iter().collect::<Vec<_>>());
    // Two `performedBy` and one `doneBy` have `doneBy` in common.
    facts.retain(|&fact| {
        hierarchy.implied(fact).all(|higher| of.facts.get(&higher) <= of.facts.get(fact))
    });
    hierarchy.drop_implied(&mut facts);
    facts.sort_by_key(|&fact| Reverse(of.facts[fact]));
    let constituents: IdSet<_> = of.constituents.iter().collect();
    let own: Vec<&Example> =
        cases.iter().copied().filter(|case| constituents.contains(&case.name)).collect();
    let finish = |rule: Clause| {
        let rule = supported(rule, &own, cutoff)?;
        let rule = rule.with(value_tests(terms, of, &rule));
        let distinctions = rule.distinctions(|variable| item.schema.things[variable].is_value);
        Some(rule.tightened(&distinctions, cases))
    };
    clauses(terms, &item.schema, &facts).into_iter().filter_map(finish).collect()
}

/// Facts that each reach the cutoff may hardly ever hold together. So the least likely, which come
/// last, are dropped until the whole rule reaches it, or until the head could spare no more.
fn supported(rule: Clause, constituents: &[&Example], cutoff: f64) -> Option<Clause> {
    let mut rule = rule.linked()?;
    loop {
        let mut matcher = Matcher::new(&rule);
        let solved = constituents.iter().filter(|case| matcher.solves(case)).count();
        let shorter = (0..rule.facts().count()).rev().find_map(|at| rule.without(at).linked());
        drop(matcher);
        match shorter.filter(|_| (solved as f64 / constituents.len() as f64) < cutoff) {
            Some(shorter) => rule = shorter,
            None => return Some(rule),
        }
    }
}

fn clauses(terms: &Terms, schema: &Example, facts: &[&Fact]) -> Vec<Clause> {
    let clause = |head: &Fact| {
        let mut conditions: Vec<_> =
            facts.iter().map(|&fact| Condition::Holds(fact.clone())).collect();
        for (entity, thing) in schema.things.iter().enumerate() {
            if thing.term != TermId::NONE
                && facts.iter().chain([&head]).any(|f| f.arguments.contains(&entity))
            {
                conditions.push(Condition::Is(entity, Keyed::new(terms, thing.term)));
            }
        }
        Clause { head: head.clone(), conditions }
    };
    schema.conclusions.iter().map(clause).collect()
}

/// A value that varies equals an earlier one if it does in every constituent, and otherwise, if it
/// is always a number, lies in the range that was seen.
fn value_tests(terms: &Terms, generalization: &Generalization, rule: &Clause) -> Vec<Condition> {
    let varies = |&v: &Variable| {
        generalization.entities[v].is_value && rule.binds(v) && rule.constant(v).is_none()
    };
    let values: Vec<Variable> = (0..rule.width()).filter(varies).collect();
    let seen = |v: Variable| {
        generalization.entities[v].bindings.iter().map(|&(case, thing)| (case, thing.term))
    };
    let mut tests = Vec::new();
    for (at, &value) in values.iter().enumerate() {
        if let Some(&earlier) = values[..at].iter().find(|&&earlier| seen(earlier).eq(seen(value)))
        {
            tests.push(Condition::same(earlier, value));
        } else if let Some(numbers) =
            seen(value).map(|(_, term)| terms.as_number(term)).collect::<Option<Vec<_>>>()
        {
            let limits =
                [Side::AtLeast, Side::AtMost].into_iter().filter_map(|side| limit(side, &numbers));
            tests.extend(limits.map(|threshold| Condition::Within(value, threshold)));
        }
    }
    tests
}

/// The tightest float that admits all the numbers, exact ones included.
fn limit(side: Side, numbers: &[Number]) -> Option<Threshold> {
    let outward = |number: &Number| {
        let nearest = number.to_f64();
        match (Number::from_f64(nearest).map(|float| float.compare(number)), side) {
            (Some(Ordering::Greater), Side::AtLeast) => nearest.next_down(),
            (Some(Ordering::Less), Side::AtMost) => nearest.next_up(),
            _ => nearest,
        }
    };
    let lowest = numbers.iter().map(|number| side.sign() * outward(number)).reduce(f64::min)?;
    lowest.is_finite().then(|| Threshold::new(side, side.sign() * lowest))
}
