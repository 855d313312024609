//! Finding facts by terms inside their arguments, as in `(not (at Ann ?where))`.
//!
//! The store indexes whole arguments only. A query that keeps looking inside them indexes the
//! places that it binds, for as long as it runs.

use std::rc::Rc;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::Session;
use super::frame::Row;
use super::program::{Scope, ScopeKey};
use crate::store::Statement;
use crate::term::{Kind, TermId, Terms, deep};

/// A shape of call is indexed when its scans have read all the facts this many times over.
const SCANS_FIRST: usize = 4;

/// By scope, predicate, and the call's arguments with their ground parts blanked.
pub(super) type NestedIndexes<'a> = HashMap<(ScopeKey, Row), Lookups<'a>, RandomState>;

pub(super) enum Lookups<'a> {
    Scanned(usize),
    Indexed(HashMap<Row, Rc<[Statement<'a>]>, RandomState>),
}

const GROUND: TermId = TermId::slot(0);
const OPEN: TermId = TermId::slot(1);

/// The outline of a term: what is ground, what is open, and the lists that hold both.
fn outline(terms: &mut Terms, term: TermId) -> TermId {
    match term.kind() {
        _ if !terms.has_slots(term) => GROUND,
        Kind::Compound => {
            let mut elements = Row::from(terms.elements(term));
            deep(|| elements.iter_mut().for_each(|element| *element = outline(terms, *element)));
            terms.compound(&elements)
        }
        _ => OPEN,
    }
}

/// Collects the parts of `row` at the ground places of `outlines`, unless it has another shape.
fn key(terms: &Terms, outlines: &[TermId], row: &[TermId], found: &mut Row) -> bool {
    outlines.len() == row.len()
        && outlines.iter().zip(row).all(|(&outline, &term)| match outline {
            GROUND => {
                found.push(term);
                true
            }
            OPEN => true,
            _ => deep(|| key(terms, terms.elements(outline), terms.elements(term), found)),
        })
}

impl<'a> Session<'a> {
    /// The facts that agree with all the ground parts of `call`, if it has a partly bound
    /// argument and calls of its shape have been frequent.
    #[inline]
    pub(super) fn facts_within(
        &mut self,
        scope: &Scope,
        call: &[TermId],
    ) -> Option<Rc<[Statement<'a>]>> {
        let is_partial =
            |&term: &TermId| term.kind() == Kind::Compound && self.terms.has_slots(term);
        if call.iter().any(is_partial) { self.indexed_facts(scope, call) } else { None }
    }

    fn indexed_facts(&mut self, scope: &Scope, call: &[TermId]) -> Option<Rc<[Statement<'a>]>> {
        let mut shape: Row = call.iter().map(|&term| outline(&mut self.terms, term)).collect();
        shape[0] = call[0];
        let (terms, outlines) = (&self.terms, &shape[1..]);
        let lookups =
            self.nested_indexes.entry((scope.key, shape.clone())).or_insert(Lookups::Scanned(0));
        if let Lookups::Scanned(scanned) = lookups {
            let pattern: Row = outlines
                .iter()
                .zip(&call[1..])
                .map(|(&o, &t)| if o == GROUND { t } else { TermId::NONE })
                .collect();
            self.store.for_each(&scope.context, call[0], &pattern, |_| *scanned += 1);
            let signature = crate::store::Signature { predicate: call[0], arity: outlines.len() };
            if *scanned <= SCANS_FIRST * self.store.estimate(signature) {
                return None;
            }
            let mut index: HashMap<Row, Vec<Statement<'a>>, RandomState> = HashMap::default();
            self.store.for_each(
                &scope.context,
                call[0],
                &vec![TermId::NONE; outlines.len()],
                |statement| {
                    let mut found = Row::new();
                    if key(terms, outlines, statement.arguments, &mut found) {
                        index.entry(found).or_default().push(statement);
                    }
                },
            );
            *lookups = Lookups::Indexed(
                index.into_iter().map(|(key, facts)| (key, facts.into())).collect(),
            );
        }
        let Lookups::Indexed(index) = lookups else { return None };
        let mut wanted = Row::new();
        key(terms, outlines, &call[1..], &mut wanted);
        Some(index.get(&wanted).cloned().unwrap_or_default())
    }
}
