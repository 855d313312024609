//! The paper's Table 3: do the generalizations hold the facts that their conclusion needs?

use serde::Serialize;

use super::Task;
use crate::learn::clause::{Clause, Condition};
use crate::learn::example::{Example, Thing};
use crate::learn::fact::{self, Keyed};
use crate::learn::method::Method;
use crate::learn::record;
use crate::learn::represent::{Hierarchy, Hollow, Numbering};
use crate::learn::subsume::Matcher;
use crate::learn::workspace::{LearnError, Workspace};
use crate::term::{Kind, Term, TermId, Terms, known};

/// The pool that one method makes from all the training cases for one conclusion predicate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The method that made it.
    pub method: Method,
    /// The conclusion predicate.
    pub conclusion: Term,
    /// The positive cases that are in some generalization.
    pub generalized: usize,
    /// Those that are in none.
    pub ungeneralized: usize,
    /// How each generalization measures up to the `necessaryFacts`.
    pub generalizations: Vec<Soundness>,
}

/// How many necessary facts a generalization lacks among those that reach the cutoff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Soundness {
    /// None.
    Correct,
    /// One.
    Partial,
    /// More.
    False,
}

/// `None` unless some `(necessaryFacts conclusion (and fact ...))` is stated for the predicate.
pub(super) fn inspect(
    work: &mut Workspace<'_>,
    task: &Task,
    predicate: TermId,
    hierarchy: &Hierarchy,
) -> Result<Option<Inspection>, LearnError> {
    let mut stated = record::rows(work.store, &work.terms, "necessaryFacts", &[TermId::NONE; 2]);
    stated.retain(|row| fact::predicate(&work.terms, row[0]) == Some(predicate));
    if stated.is_empty() {
        return Ok(None);
    }
    let standards: Vec<Clause> =
        stated.iter().map(|row| standard(&mut work.terms, row[0], row[1])).collect();
    let is_split = task.cases.iter().any(|case| case.1.is_none());
    let keeps = |fold: Option<usize>| !is_split || fold.is_none();
    let model = task.train(work, hierarchy, keeps)?;
    let positives = task.cases.iter().filter(|case| keeps(case.1) && case.0.is_positive()).count();
    Ok(Some(Inspection {
        method: task.recipe.method,
        conclusion: work.terms.to_term(predicate),
        generalized: positives - model.outliers.len(),
        ungeneralized: model.outliers.len(),
        generalizations: model
            .generalizations
            .iter()
            .map(|g| judge(&g.0.schema, &standards, hierarchy))
            .collect(),
    }))
}

fn standard(terms: &mut Terms, conclusion: TermId, facts: TermId) -> Clause {
    let mut numbering = Numbering::default();
    let mut read = |terms: &mut Terms, formula| {
        let hollow = Hollow::new(terms, formula, &|_, _| false);
        numbering.fact(&hollow, |term| Thing::new(terms, term, false), false)
    };
    let head = read(terms, conclusion);
    let mut conditions = Vec::new();
    for formula in terms.arguments_of(known::AND, facts).map_or(vec![facts], <[_]>::to_vec) {
        let formula = fact::respell(terms, formula);
        conditions.push(Condition::Holds(read(terms, formula)));
    }
    let constants = numbering
        .things
        .iter()
        .enumerate()
        .filter(|(_, thing)| thing.term.kind() != Kind::Variable);
    conditions.extend(
        constants.map(|(variable, thing)| Condition::Is(variable, Keyed::new(terms, thing.term))),
    );
    Clause { head, conditions }
}

/// A necessary fact is there if the schema states it or something more specific.
fn judge(schema: &Example, standards: &[Clause], hierarchy: &Hierarchy) -> Soundness {
    let mut things = schema.things.clone();
    for (entity, thing) in
        things.iter_mut().enumerate().filter(|(_, thing)| thing.term == TermId::NONE)
    {
        thing.term = TermId::slot(entity);
    }
    let facts = schema.facts.iter().flat_map(|fact| hierarchy.implied(fact).chain([fact.clone()]));
    let schema = Example::new(schema.name, things, facts.collect(), schema.conclusions.clone());
    let is_met = |standard: &Clause| Matcher::new(standard).solves(&schema);
    let is_nearly_met =
        |standard: &Clause| (0..standard.facts().count()).any(|at| is_met(&standard.without(at)));
    match (standards.iter().any(is_met), standards.iter().any(is_nearly_met)) {
        (true, _) => Soundness::Correct,
        (false, true) => Soundness::Partial,
        (false, false) => Soundness::False,
    }
}
