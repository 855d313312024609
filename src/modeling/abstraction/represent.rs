//! The facts of an entity case, as they are matched.
//!
//! SME scores a fact by eight to the power of its depth, so one `valueOf` outweighs all the rest of
//! a case, and a quantity that is given does not match the same one when it is asked for. The
//! default method therefore makes each fact flat: its *shape*, with `_` for each name, becomes one
//! predicate over those names.

use super::AbstractionMethod;
use crate::modeling::{QUERIES, Synonyms, asked, kind, split};
use crate::taxonomy::{Relation, Taxonomy};
use crate::term::{Kind, Term, TermId, Terms, deep, known};

const HOLE: &str = "_";
/// Holds of a quantity that is given or asked for.
const RELEVANT: &str = "relevantQuantity";
/// They make a predicate of a kind of quantity, such as `Speed`.
const SUMMARIES: [&str; 2] = ["RelatesFn", "InvolvesFn"];
/// A fact also counts under this many of the collections or predicates above its own.
const ANCESTORS: usize = 3;

pub(super) struct Background<'a> {
    pub taxonomy: &'a Taxonomy,
    pub terms: &'a Terms,
    pub synonyms: &'a Synonyms,
    /// Whether a compound term is one entity.
    pub is_individual: &'a dyn Fn(TermId) -> bool,
    pub is_constant: &'a dyn Fn(TermId) -> bool,
}

/// The entity as a case names it.
pub(super) fn name(terms: &Terms, entity: TermId) -> Term {
    Term::symbol(
        terms.as_symbol(entity).map_or_else(|| terms.show(entity).to_string(), str::to_owned),
    )
}

pub(super) fn case(
    of: &Background<'_>,
    rows: &[&[TermId]],
    entity: TermId,
    method: AbstractionMethod,
) -> Vec<Term> {
    let mut facts = Vec::new();
    for row in rows {
        match method {
            AbstractionMethod::Paper => facts.push(of.formula(row)),
            AbstractionMethod::Flat => {
                of.variants(row).for_each(|row| of.flatten(&row, &mut facts))
            }
        }
    }
    let entity = name(of.terms, entity);
    let is_about = |fact: &Term| matches!(fact, Term::List(parts) if parts[1..].contains(&entity));
    facts.retain(|fact| method == AbstractionMethod::Paper || is_about(fact));
    facts
}

impl Background<'_> {
    /// The fact with one spelling for types, and with a symbol for each individual and variable.
    fn formula(&self, row: &[TermId]) -> Term {
        match *row {
            [known::ISA, subject, collection] => self.typing(subject, collection),
            [collection, subject] if subject.kind() == Kind::Symbol => {
                self.typing(subject, collection)
            }
            _ => self.synonyms.rewrite(&Term::list(row.iter().map(|&part| self.term(part)))),
        }
    }

    fn typing(&self, subject: TermId, collection: TermId) -> Term {
        Term::list([Term::symbol("isa"), name(self.terms, subject), self.terms.to_term(collection)])
    }

    fn term(&self, term: TermId) -> Term {
        match term.kind() {
            Kind::Compound if !(self.is_individual)(term) => {
                deep(|| Term::list(self.terms.elements(term).iter().map(|&part| self.term(part))))
            }
            Kind::Compound | Kind::Variable => name(self.terms, term),
            _ => self.terms.to_term(term),
        }
    }

    /// The fact, and the nearest that it implies by `genls` or `genlPreds`.
    fn variants(&self, row: &[TermId]) -> impl Iterator<Item = Vec<TermId>> {
        let (at, link) = match row {
            [known::ISA, _, _] => (2, Relation::Genls),
            [_, _] => (0, Relation::Genls),
            _ => (0, Relation::GenlPreds),
        };
        let mut above = self.taxonomy.view_all(self.terms).list_ancestors(link, row[at]);
        above.sort_by(|a, b| a.1.cmp(&b.1).then_with(|| self.terms.compare(a.0, b.0)));
        above
            .into_iter()
            .take(1 + ANCESTORS)
            .map(move |(name, _)| [&row[..at], &[name], &row[at + 1..]].concat())
    }

    fn flatten(&self, row: &[TermId], facts: &mut Vec<Term>) {
        let formula = self.formula(row);
        match split(&formula) {
            ("isa", [_, _]) => facts.push(formula),
            (predicate, [.., sentence]) if QUERIES.contains(&predicate) => {
                asked(sentence).into_iter().for_each(|(quantity, _)| relevant(quantity, facts))
            }
            ("valueOf", [quantity, value]) if !matches!(value, Term::Symbol(_)) => {
                relevant(quantity, facts)
            }
            _ => {
                let is_constant =
                    |name: &str| self.terms.find_symbol(name).is_some_and(self.is_constant);
                let (open, specific) = (flat(&formula, &|_| false), flat(&formula, &is_constant));
                facts.extend((specific != open).then_some(specific));
                facts.push(open);
            }
        }
    }
}

/// The quantities that are at stake say most about how to model an entity, so each also counts by
/// its kind alone: once of all its entities together, and once of each.
fn relevant(quantity: &Term, facts: &mut Vec<Term>) {
    facts.push(flat(&Term::list([Term::symbol(RELEVANT), quantity.clone()]), &|_| false));
    let mut names = Vec::new();
    shape(quantity, &|_| false, &mut names);
    let summary = |function: &str, names: &[Term]| {
        let predicate = Term::list([Term::symbol(function), kind(quantity).clone()]);
        Term::List([&[predicate], names].concat())
    };
    facts.push(summary(SUMMARIES[0], &names));
    facts.extend(names.chunks(1).map(|name| summary(SUMMARIES[1], name)));
}

/// `(shape name ...)`. A name that `stays` is part of the shape.
fn flat(formula: &Term, stays: &dyn Fn(&str) -> bool) -> Term {
    let mut names = Vec::new();
    let shape = shape(formula, stays, &mut names);
    Term::list([shape].into_iter().chain(names))
}

fn shape(term: &Term, stays: &dyn Fn(&str) -> bool, names: &mut Vec<Term>) -> Term {
    match term {
        Term::Symbol(name) if stays(name) => return term.clone(),
        // The unit of a measure makes no difference.
        Term::List(parts) if matches!(parts[..], [_, Term::Number(_)]) => {
            names.push(Term::symbol(term.to_string()))
        }
        Term::List(parts) if !parts.is_empty() => {
            let arguments = parts[1..].iter().map(|part| deep(|| shape(part, stays, names)));
            return Term::list([parts[0].clone()].into_iter().chain(arguments));
        }
        _ => names.push(term.clone()),
    }
    Term::symbol(HOLE)
}

/// The goal that holds where a fact of a case does, unless the fact only summarizes others.
pub(super) fn goal(fact: &Term) -> Option<Term> {
    fn fill(shape: &Term, names: &mut std::slice::Iter<'_, Term>) -> Term {
        match shape {
            Term::Symbol(name) if name == HOLE => names.next().unwrap_or(shape).clone(),
            Term::List(parts) => deep(|| Term::list(parts.iter().map(|part| fill(part, names)))),
            _ => shape.clone(),
        }
    }
    match (split(fact), fact) {
        (("isa", arguments), _) => {
            Some(Term::List([&[Term::symbol("participantType")], arguments].concat()))
        }
        (("", _), Term::List(parts)) if !SUMMARIES.contains(&split(&parts[0]).0) => {
            Some(fill(&parts[0], &mut parts[1..].iter()))
        }
        (("", _), _) => None,
        _ => Some(fact.clone()),
    }
}
