//! Domain theories, learned modeling abstractions, and the solving of problems.
//!
//! The learning is that of Klenk, Friedman and Forbus, "Learning Modeling Abstractions via
//! Generalization". `docs/modeling.md` lists the departures from the paper.
//!
//! A [`theory`] has encapsulated histories and model fragments, whose *participants* have types
//! such as `PointMass`. Which everyday entity plays such a part is its [`abstraction`], learned from
//! worked solutions. The [`solver`] gathers the equations that then hold, and [`algebra`] solves them.

pub(crate) mod abstraction;
mod algebra;
pub(crate) mod solver;
pub(crate) mod theory;

pub(crate) use abstraction::Memory;

use crate::store::{Context, Statement, Store};
use crate::syntax::{DEFAULT_NESTING, Source, read_term};
use crate::term::{Term, TermId, Terms};

/// Both spellings of the fact that holds a problem's question.
const QUERIES: [&str; 2] = ["querySentence", "querySentenceOfQuery"];

/// The predicates of units. The first three define a unit.
const UNIT_FACTS: [&str; 10] = [
    "baseUnit",
    "ratioUnit",
    "unitDefinition",
    "unitOffset",
    "unitPrefix",
    "preferredUnit",
    "quantityUnit",
    "nonNegativeQuantity",
    "absoluteQuantity",
    "differenceQuantity",
];

/// Reads a form that is written in this crate.
pub(crate) fn form(terms: &mut Terms, text: &str) -> TermId {
    read_term(&Source::new("<built in>", text), DEFAULT_NESTING, terms).expect("it is well formed")
}

fn apply(terms: &mut Terms, operator: &str, arguments: &[TermId]) -> TermId {
    let operator = terms.symbol(operator);
    terms.compound(&[&[operator], arguments].concat())
}

/// The statements of a named predicate, in content order.
fn stated<'a>(
    store: &'a Store,
    terms: &Terms,
    context: &Context,
    (predicate, arity): (&str, usize),
) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    if let Some(predicate) = terms.find_symbol(predicate) {
        store.for_each(context, predicate, &vec![TermId::NONE; arity], |fact| found.push(fact));
    }
    found.sort_by(|a, b| {
        let place = || terms.compare(a.origin.microtheory, b.origin.microtheory);
        terms.compare_rows(a.arguments, b.arguments).then_with(place)
    });
    found
}

/// The questions that `context` sees. The last argument of each is its sentence.
fn queries<'a>(store: &'a Store, terms: &Terms, context: &Context) -> Vec<Statement<'a>> {
    let signatures = QUERIES.into_iter().flat_map(|name| [(name, 2), (name, 1)]);
    signatures.flat_map(|signature| stated(store, terms, context, signature)).collect()
}

/// The operator's name and the arguments; neither unless the term has both.
fn split(term: &Term) -> (&str, &[Term]) {
    match term {
        Term::List(elements) => match elements.split_first() {
            Some((Term::Symbol(name), arguments)) => (name, arguments),
            _ => ("", &[]),
        },
        _ => ("", &[]),
    }
}

/// `Speed`, for `(AtFn (Speed car) time)`.
fn kind(mut quantity: &Term) -> &Term {
    while let ("AtFn", [inner, ..]) = split(quantity) {
        quantity = inner;
    }
    match quantity {
        Term::List(parts) => parts.first().unwrap_or(quantity),
        _ => quantity,
    }
}

/// What a sentence asks for: each quantity, with the term that stands for its value.
fn asked(sentence: &Term) -> Vec<(&Term, Option<&Term>)> {
    match split(sentence) {
        ("and", parts) => crate::term::deep(|| parts.iter().flat_map(asked).collect()),
        ("valueOf", [quantity, value]) => vec![(quantity, Some(value))],
        _ => vec![(sentence, None)],
    }
}

/// The preferred name for each that a `(rewriteOf preferred other)` fact gives another for.
#[derive(Default)]
struct Synonyms(std::collections::HashMap<Term, Term>);

impl Synonyms {
    fn read(store: &Store, terms: &Terms, context: &Context) -> Synonyms {
        let facts = stated(store, terms, context, ("rewriteOf", 2)).into_iter();
        let pair = |fact: Statement<'_>| [1, 0].map(|at| terms.to_term(fact.arguments[at])).into();
        Synonyms(facts.map(pair).collect())
    }

    fn rewrite(&self, term: &Term) -> Term {
        match term {
            Term::List(parts) => {
                crate::term::deep(|| Term::list(parts.iter().map(|p| self.rewrite(p))))
            }
            _ => self.0.get(term).unwrap_or(term).clone(),
        }
    }
}
