//! Stored facts back into generalizations.

use super::*;
use crate::analogy::Traits;
use crate::learn::example::Thing;
use crate::learn::fact;
use crate::learn::generalization::{Generalization, GeneralizedEntity};
use crate::learn::lesson::{Lesson, Support};
use crate::learn::represent::{Hollow, Numbering, Representation};
use crate::learn::workspace::Workspace;

/// The generalizations of a pool, with their rules.
pub(in crate::learn) fn lessons(
    work: &mut Workspace<'_>,
    pool: TermId,
    representation: &Representation,
    cutoff: f64,
) -> Vec<Lesson> {
    let names = rows(work.store, &work.terms, GENERALIZATION, &[pool, ANY]);
    let lesson = |row: &[TermId]| {
        let mut generalization = generalization(work, pool, row[1], representation)?;
        generalization.wear(cutoff);
        let rules = rows(work.store, &work.terms, RULE, &[row[1], ANY, ANY, ANY]);
        Some(Lesson {
            generalization,
            rules: rules.iter().map(|row| (row[1], support(row))).collect(),
        })
    };
    names.into_iter().filter_map(lesson).collect()
}

/// The rules of a pool that belong to no generalization.
pub(in crate::learn) fn spellings(work: &Workspace<'_>, pool: TermId) -> Vec<TermId> {
    let all =
        rows(work.store, &work.terms, POOL_RULE, &[pool, ANY, ANY]).into_iter().map(|row| row[1]);
    all.filter(|&rule| rows(work.store, &work.terms, RULE, &[ANY, rule, ANY, ANY]).is_empty())
        .collect()
}

/// Where a learned rule came from.
pub(crate) struct Provenance {
    pub generalization: TermId,
    pub cases: Vec<TermId>,
    pub support: Support,
}

/// Each generalization that gave this rule.
pub(crate) fn provenance(store: &Store, terms: &Terms, rule: TermId) -> Vec<Provenance> {
    let source = |row: &[TermId]| {
        let cases =
            rows(store, terms, CONSTITUENT, &[ANY, row[0], ANY]).iter().map(|row| row[0]).collect();
        Provenance { generalization: row[0], cases, support: support(row) }
    };
    rows(store, terms, RULE, &[ANY, rule, ANY, ANY]).into_iter().map(source).collect()
}

fn support(row: &[TermId]) -> Support {
    Support { positive: count(row[2]), negative: count(row[3]) }
}

/// `None` if it has no constituents, as may be so in a file that someone edited.
fn generalization(
    work: &mut Workspace<'_>,
    pool: TermId,
    name: TermId,
    representation: &Representation,
) -> Option<Generalization> {
    let constituents = rows(work.store, &work.terms, CONSTITUENT, &[ANY, name, pool]);
    let constituents: Vec<_> = constituents.iter().map(|row| row[0]).collect();
    constituents.first()?;
    let conclusion = learned_for(&work.terms, pool).map(|[_, predicate, _]| predicate);
    let mut stored: Vec<_> = stored_facts(work, name).collect();
    // As in an example, a value in a conclusion is the first mention of it among the facts.
    stored.sort_by_key(|&(predicate, ..)| Some(predicate) == conclusion);
    let (mut numbering, mut read) = (Numbering::default(), Generalization::default());
    for (predicate, hollow, probability) in stored {
        let is_fact = Some(predicate) != conclusion;
        let fact = numbering.fact(&hollow, |term| representation.thing(&work.terms, term), is_fact);
        let counts = if is_fact { &mut read.facts } else { &mut read.conclusions };
        counts.insert(fact, (probability * constituents.len() as f64).round() as usize);
    }
    let entity = |&thing| entity(work, representation, &constituents, thing);
    read.entities = numbering.things.iter().map(entity).collect();
    Some(Generalization { constituents, ..read })
}

/// Each fact of a generalization: its predicate, its form and its probability.
fn stored_facts(
    work: &mut Workspace<'_>,
    name: TermId,
) -> impl Iterator<Item = (TermId, Hollow, f64)> {
    let Workspace { store, terms, vocabulary, .. } = work;
    let is_atomic = |terms: &Terms, term| {
        let mut declared = terms.elements(term).first().into_iter().chain([&term]);
        is_generalized(terms, term)
            || declared.any(|&t| vocabulary.traits(terms, t).has(Traits::ATOMIC))
    };
    rows(store, terms, PROBABILITY, &[name, ANY, ANY]).into_iter().filter_map(move |row| {
        let (predicate, probability) = (fact::predicate(terms, row[1])?, terms.as_number(row[2])?);
        Some((
            predicate,
            Hollow::new(terms, row[1], &is_atomic),
            probability.to_f64().clamp(0.0, 1.0),
        ))
    })
}

/// A term that is not generalized was the same in all the `constituents`, which are in content order.
fn entity(
    work: &Workspace<'_>,
    representation: &Representation,
    constituents: &[TermId],
    thing: Thing,
) -> GeneralizedEntity {
    let terms = &work.terms;
    let position = |case| constituents.binary_search_by(|&other| terms.compare(other, case)).ok();
    let binding = |row: &[TermId]| Some((position(row[1])?, representation.thing(terms, row[2])));
    let bindings: Vec<_> = match is_generalized(terms, thing.term) {
        true => rows(work.store, terms, BINDING, &[thing.term, ANY, ANY])
            .into_iter()
            .filter_map(binding)
            .collect(),
        false => (0..constituents.len()).map(|case| (case, thing)).collect(),
    };
    GeneralizedEntity { is_value: bindings.iter().all(|binding| binding.1.is_value), bindings }
}
