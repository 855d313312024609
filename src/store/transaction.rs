//! Changing a store. Nothing is seen by readers until the commit, and dropping undoes it all.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Context;
use super::segment::{Place, Segment};
use super::select::Part;
use super::{Loaded, Origin, Signature, SourceId, Statement, Store};
use crate::syntax::{Diagnostic, Source};
use crate::term::{TermId, Terms, mergeable_suffix};

/// The statements that a transaction made or retracted.
///
/// One may be in both, or have other sources: ask the new store whether a touched fact holds.
#[derive(Default)]
pub(crate) struct Changes(Vec<Arc<Segment>>);

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A point in a transaction, for [`since`](Changes::since).
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    pub fn since(&self, mark: usize) -> Changes {
        Changes(self.0[mark..].to_vec())
    }

    /// The signatures of the touched statements, some perhaps repeated.
    pub fn signatures(&self) -> impl Iterator<Item = Signature> {
        self.0.iter().flat_map(|segment| &segment.tables).map(|table| table.signature)
    }

    /// The touched statements whose signature is `wanted`, at no cost for the others.
    pub fn touched<'a>(
        &'a self,
        wanted: impl Fn(Signature) -> bool + 'a,
    ) -> impl Iterator<Item = Statement<'a>> {
        let tables = self.0.iter().flat_map(|segment| &segment.tables);
        let chosen = tables.filter(move |table| wanted(table.signature));
        chosen.flat_map(|table| (0..table.len()).map(|row| table.statement(row)))
    }
}

/// A formula and its microtheory.
pub(crate) type Located = (Vec<TermId>, TermId);

pub(crate) struct Transaction {
    /// The store's terms, and those made for this transaction.
    pub terms: Terms,
    store: Store,
    /// Stated, but not yet part of `store`.
    pending: Segment,
    retracted: Segment,
    changes: Changes,
}

impl Transaction {
    pub fn new(store: &Store, terms: &Terms) -> Transaction {
        let (pending, retracted, changes) = Default::default();
        Transaction { terms: terms.fork(), store: store.clone(), pending, retracted, changes }
    }

    /// The source with this name, which is not a file.
    pub fn source(&mut self, name: &str) -> SourceId {
        self.store.sources.intern(name, name)
    }

    pub fn source_of(&mut self, text: &Source) -> SourceId {
        self.store.sources.intern(&text.name, text.identity.as_ref().unwrap_or(&text.name))
    }

    pub fn sources(&mut self) -> &mut super::Sources {
        &mut self.store.sources
    }

    /// Adds a statement, even if it is there already. `formula` starts with its predicate.
    #[inline]
    pub fn state(&mut self, formula: &[TermId], origin: Origin) {
        if let Some((&predicate, arguments)) = formula.split_first() {
            self.pending.push(Statement { predicate, arguments, origin: &origin });
        }
    }

    /// The formulas that loading a source would state, each with its line, in the order of those.
    pub fn read(
        &mut self,
        source: &Source,
        microtheory: TermId,
        nesting: usize,
    ) -> Result<(Loaded, Vec<(Located, u32)>), Diagnostic> {
        let earlier = std::mem::take(&mut self.pending);
        let loaded = self.load(source, microtheory, nesting, |_, _| {});
        let read = std::mem::replace(&mut self.pending, earlier);
        let statements = read.places().map(|place| read.statement(place));
        let mut formulas: Vec<_> = statements.map(|s| (s.located(), s.origin.line)).collect();
        formulas.sort_by_key(|&(_, line)| line);
        Ok((loaded?, formulas))
    }

    /// Retracts a formula from a microtheory, whatever its sources. Says whether it was there.
    pub fn retract(&mut self, formula: &[TermId], microtheory: TermId) -> bool {
        let Some((&predicate, arguments)) = formula.split_first() else { return false };
        let context = Context::local(microtheory);
        self.retract_places(|part| {
            let mut places = Vec::new();
            let _ = part.matching::<()>(&context, predicate, arguments, |place, _| {
                places.push(place);
                ControlFlow::Continue(())
            });
            places
        })
    }

    /// Retracts what is `replaced` of all that a source stated before. What others also state stays.
    pub fn retract_source(&mut self, text: &Source, replaced: impl Fn(Statement<'_>) -> bool) {
        let known = text.identity.iter().flat_map(|own| self.store.sources.with_identity(own));
        for source in known.copied().collect::<Vec<_>>() {
            self.retract_places(|Part { segment, .. }| {
                segment.places_from(source).filter(|&at| replaced(segment.statement(at))).collect()
            });
        }
    }

    pub fn retract_from(&mut self, source: SourceId) {
        self.retract_places(|part| part.segment.places_from(source).collect());
    }

    pub fn retract_microtheory(&mut self, microtheory: TermId) {
        self.retract_places(|part| part.segment.places_in(microtheory).collect());
    }

    fn retract_places(&mut self, find: impl Fn(&Part) -> Vec<Place>) -> bool {
        self.flush();
        let before = self.retracted.len;
        for part in &mut self.store.parts {
            for place in find(part) {
                if part.retracted.insert(place).is_none() {
                    self.retracted.push(part.segment.statement(place));
                }
            }
        }
        self.store.retractions += (self.retracted.len - before) as u64;
        self.retracted.len > before
    }

    /// The store as it would be if committed now. The terms so far are frozen, to match it.
    pub fn view(&mut self) -> (&Store, &mut Terms) {
        self.flush();
        self.terms.freeze();
        (&self.store, &mut self.terms)
    }

    /// As [`view`](Transaction::view), with the changes that lead to it.
    pub fn so_far(&mut self) -> (&Store, &Terms, &Changes) {
        self.view();
        if self.retracted.len > 0 {
            self.changes.0.push(Arc::new(std::mem::take(&mut self.retracted)));
        }
        (&self.store, &self.terms, &self.changes)
    }

    pub fn commit(mut self) -> (Store, Terms, Changes) {
        self.so_far();
        // A part that is mostly retracted is rewritten; the retractions have paid for it.
        for part in &mut self.store.parts {
            if part.retracted.len() > part.len() {
                *part = merge(std::slice::from_ref(part));
            }
        }
        self.store.parts.retain(|part| part.len() > 0);
        (self.store, self.terms, self.changes)
    }

    fn flush(&mut self) {
        if self.pending.len == 0 {
            return;
        }
        let segment = Arc::new(std::mem::take(&mut self.pending));
        self.changes.0.push(segment.clone());
        let parts = &mut self.store.parts;
        parts.push(Part { segment, retracted: imbl::OrdSet::new() });
        if let Some(first) = mergeable_suffix(parts.iter().map(|part| part.segment.len)) {
            let merged = merge(&parts[first..]);
            parts.splice(first.., [merged]);
        }
    }
}

fn merge(parts: &[Part]) -> Part {
    let mut segment = Segment::default();
    for part in parts {
        part.statements(part.segment.places()).for_each(|statement| segment.push(statement));
    }
    Part { segment: Arc::new(segment), retracted: imbl::OrdSet::new() }
}
