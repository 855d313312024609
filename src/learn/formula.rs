//! A clause as the rule that the knowledge base stores.

use super::clause::{Clause, Condition, Side, Threshold, Variable};
use super::fact::{self, Fact};
use super::represent::Hierarchy;
use super::workspace::Workspace;
use crate::term::{IdSet, Number, TermId, Terms, known};

/// `(<== head condition ...)`, with constants in place and equal values under one variable.
pub(super) fn rule(work: &mut Workspace<'_>, clause: &Clause, variables: &[TermId]) -> TermId {
    let names = substitution(clause, variables);
    let mut elements = vec![known::RULE, clause.head.formula(&mut work.terms, |v| names[v])];
    for condition in clause.ordered() {
        match *condition {
            Condition::Holds(ref fact) => {
                elements.push(fact.formula(&mut work.terms, |v| names[v]))
            }
            Condition::Within(v, threshold) => elements.push(comparison(work, names[v], threshold)),
            _ => {}
        }
    }
    for clique in cliques(clause) {
        elements
            .push(work.apply("different", &clique.iter().map(|&v| names[v]).collect::<Vec<_>>()));
    }
    let mut seen = IdSet::default();
    elements.retain(|&element| seen.insert(element));
    work.terms.compound(&elements)
}

fn substitution(clause: &Clause, variables: &[TermId]) -> Vec<TermId> {
    let mut names = variables[..clause.width()].to_vec();
    for condition in &clause.conditions {
        if let Condition::Same(kept, merged) = *condition {
            let (kept, merged) = (names[kept], names[merged]);
            names.iter_mut().filter(|name| **name == merged).for_each(|name| *name = kept);
        }
    }
    let pinned =
        |name| (0..names.len()).filter(|&v| names[v] == name).find_map(|v| clause.constant(v));
    names.iter().map(|&name| pinned(name).map_or(name, |constant| constant.term)).collect()
}

fn comparison(work: &mut Workspace<'_>, variable: TermId, threshold: Threshold) -> TermId {
    let limit = threshold.limit();
    let number = match limit as i64 as f64 == limit && limit.abs() < 1e15 {
        true => Number::from(limit as i64),
        false => Number::from_f64(limit).expect("learned limits are finite"),
    };
    let predicate = match threshold.side {
        Side::AtLeast => "greaterThanOrEqualTo",
        Side::AtMost => "lessThanOrEqualTo",
    };
    let number = work.terms.number(number);
    work.apply(predicate, &[variable, number])
}

/// Sets of variables that all differ, enough to state every pair that does.
fn cliques(clause: &Clause) -> Vec<Vec<Variable>> {
    let pair =
        |c: &Condition| if let Condition::Different(a, b) = *c { Some((a, b)) } else { None };
    let mut pairs: Vec<_> = clause.conditions.iter().filter_map(pair).collect();
    pairs.sort_unstable();
    let differ = |a: Variable, b: Variable| pairs.binary_search(&(a.min(b), a.max(b))).is_ok();
    let mut cliques: Vec<Vec<Variable>> = Vec::new();
    for &(a, b) in &pairs {
        if !cliques.iter().any(|clique| clique.contains(&a) && clique.contains(&b)) {
            let mut clique = vec![a, b];
            for variable in 0..clause.width() {
                if clique.iter().all(|&member| differ(member, variable)) {
                    clique.push(variable);
                }
            }
            clique.sort_unstable();
            cliques.push(clique);
        }
    }
    cliques
}

/// `(<== (isa ?x C) (C ?x))` for each collection that the clause asks for, and for those of the
/// cases that lie below it, so that a condition accepts either spelling.
pub(super) fn spelling_rules(
    terms: &mut Terms,
    clause: &Clause,
    hierarchy: &Hierarchy,
) -> Vec<TermId> {
    let relations = clause
        .facts()
        .flat_map(|fact: &Fact| hierarchy.below(fact.relation).chain([fact.relation]));
    let collections: Vec<_> =
        relations.filter_map(|relation| fact::collection(terms, relation.term)).collect();
    let thing = terms.variable("?x");
    let rule = |collection| {
        let (head, body) = (
            terms.compound(&[known::ISA, thing, collection]),
            terms.compound(&[collection, thing]),
        );
        terms.compound(&[known::RULE, head, body])
    };
    collections.into_iter().map(rule).collect()
}
