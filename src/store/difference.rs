//! How two states of one store differ. What they share is not read.

use std::sync::Arc;

use imbl::ordset::DiffItem;

use super::segment::{Place, Segment};
use super::select::Part;
use super::{Signature, Statement, Store};
use crate::term::TermId;

/// Adding and then removing these, counting repeats, leads from one state to the other.
/// A statement that only moved between segments is in both.
#[derive(Default)]
pub(crate) struct Difference<'a> {
    pub added: Vec<Statement<'a>>,
    pub removed: Vec<Statement<'a>>,
}

impl Store {
    /// The change since `older` in the statements of one microtheory.
    pub fn difference_in<'a>(&'a self, older: &'a Store, microtheory: TermId) -> Difference<'a> {
        let wanted = |statement: &Statement<'_>| statement.origin.microtheory == microtheory;
        self.difference(older, |segment| segment.places_in(microtheory), wanted)
    }

    /// Whether the statements of one signature may have changed since `older`.
    pub fn may_differ(&self, older: &Store, signature: Signature) -> bool {
        let wanted = |statement: &Statement<'_>| statement.signature() == signature;
        let found = self.difference(older, |segment| segment.places_with(signature), wanted);
        !(found.added.is_empty() && found.removed.is_empty())
    }

    /// `places` finds in a segment the statements that are `wanted`.
    fn difference<'a, I: Iterator<Item = Place>>(
        &'a self,
        older: &'a Store,
        places: impl Fn(&'a Segment) -> I,
        wanted: impl Fn(&Statement<'_>) -> bool,
    ) -> Difference<'a> {
        let within = |store: &'a Store, part: &Part| {
            store.parts.iter().find(|other| Arc::ptr_eq(&other.segment, &part.segment))
        };
        let mut found = Difference::default();
        for part in &self.parts {
            let Some(before) = within(older, part) else {
                found.added.extend(part.statements(places(&part.segment)));
                continue;
            };
            for change in before.retracted.diff(&part.retracted) {
                let (list, &place) = match change {
                    DiffItem::Add(place) => (&mut found.removed, place),
                    DiffItem::Remove(place) => (&mut found.added, place),
                };
                list.extend(Some(part.segment.statement(place)).filter(&wanted));
            }
        }
        for part in older.parts.iter().filter(|part| within(self, part).is_none()) {
            found.removed.extend(part.statements(places(&part.segment)));
        }
        found
    }
}
