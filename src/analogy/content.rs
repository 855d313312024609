//! Content vectors: how often each predicate occurs in a case.

use rayon::prelude::*;

use super::constructors::rows_named;
use super::items::Items;
use super::{Allowance, ItemId, Knowledge, MatchError, Role};
use crate::term::TermId;

/// Counts of distinct expressions by predicate, sorted by its id.
///
/// Products are summed as integers, so a similarity does not depend on the order of the ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ContentVector {
    pub(super) counts: Vec<(TermId, u32)>,
    /// The square of the vector's length.
    pub(super) square: u64,
}

impl ContentVector {
    /// The vector of the case that a name stands for, which is quicker to make than the case.
    pub(super) fn named(knowledge: Knowledge<'_>, name: TermId) -> ContentVector {
        let rows = rows_named(knowledge, name);
        let mut items = Items::for_facts(rows.len());
        rows.iter().for_each(|row| _ = items.add_fact(knowledge.terms, knowledge.vocabulary, row));
        ContentVector::of(&items)
    }

    pub(super) fn of_all(
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        names: &[TermId],
    ) -> Result<Vec<ContentVector>, MatchError> {
        let named = |&name| allowance.check(0).map(|()| ContentVector::named(knowledge, name));
        names.par_iter().map(named).collect()
    }

    pub fn of(items: &Items) -> ContentVector {
        let mut by_functor = vec![0u32; items.len()];
        items.with_role(Role::Expression).for_each(|id| by_functor[items[id].functor.index()] += 1);
        let counted = |id: ItemId| (items[id].name, by_functor[id.index()]);
        let mut counts: Vec<_> = items.with_role(Role::Predicate).map(counted).collect();
        counts.sort_unstable();
        let square = counts.iter().map(|&(_, count)| u64::from(count).pow(2)).sum();
        ContentVector { counts, square }
    }

    /// The dot product of the two vectors at unit length.
    pub fn similarity(&self, other: &ContentVector) -> f64 {
        let mut rest = other.counts.iter().peekable();
        let product = |&(predicate, count): &(TermId, u32)| {
            while rest.next_if(|entry| entry.0 < predicate).is_some() {}
            let same = rest.next_if(|entry| entry.0 == predicate);
            same.map_or(0, |entry| u64::from(entry.1) * u64::from(count))
        };
        cosine(self.counts.iter().map(product).sum(), self.square, other.square)
    }
}

/// Rounded once before the root, so that equal cosines come out equal.
#[inline]
pub(super) fn cosine(dot: u64, square: u64, other_square: u64) -> f64 {
    let dot = dot as f64;
    if dot == 0.0 { 0.0 } else { (dot * dot / (square as f64 * other_square as f64)).sqrt() }
}
