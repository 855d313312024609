//! The content vectors of one library, in a form that follows the store.
//!
//! Most cases are in [`Postings`], which states of the store share. A commit only notes the cases
//! that it touches; a probe reads those afresh and scans them. When they are many the index is
//! dropped, and the next probe builds another.

use std::sync::{Arc, OnceLock};

use super::library::{contains, direct_members};
use super::postings::Postings;
use super::{Allowance, Case, ContentVector, Knowledge, MatchError, Selector};
use crate::store::Changes;
use crate::term::{IdSet, TermId, Terms, known};

/// An index is dropped when it has noted this many cases, and one in so many of the rest.
const FEW: usize = 64;
const ONE_IN: usize = 32;

/// A case's vector once a probe has needed it; `None` if the case is no longer in the library.
type Lazy = Arc<OnceLock<Option<ContentVector>>>;

struct Built {
    /// In content order, as `postings` numbers them.
    cases: Vec<TermId>,
    members: IdSet<TermId>,
    postings: Postings,
}

#[derive(Clone)]
pub(super) struct Index {
    library: TermId,
    built: Arc<Built>,
    /// The cases for which `built` does not speak.
    noted: imbl::OrdMap<TermId, Lazy>,
    /// Those of them that constructors make, which any commit may change.
    constructed: imbl::OrdSet<TermId>,
}

impl Index {
    pub fn new(
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        library: TermId,
    ) -> Result<Index, MatchError> {
        let _span = tracing::info_span!("index").entered();
        let mut cases = direct_members(knowledge.store, library);
        knowledge.terms.sort_distinct(&mut cases);
        let is_constructed = |case: &mut TermId| Case::is_constructed(knowledge.terms, *case);
        let constructed: imbl::OrdSet<TermId> = cases.extract_if(.., is_constructed).collect();
        let noted = constructed.iter().map(|&case| (case, Lazy::default())).collect();
        let vectors = ContentVector::of_all(allowance, knowledge, &cases)?;
        let (members, postings) = (cases.iter().copied().collect(), Postings::new(&vectors));
        let built = Arc::new(Built { cases, members, postings });
        Ok(Index { library, built, noted, constructed })
    }

    /// The index after a commit that leaves the vocabulary alone, if it is worth keeping.
    pub fn next(&self, terms: &Terms, changes: &Changes) -> Option<Index> {
        let mut next = self.clone();
        next.noted.extend(self.constructed.iter().map(|&case| (case, Lazy::default())));
        let mut last = TermId::NONE;
        for statement in changes.touched(|_| true) {
            let case = match (statement.predicate, statement.arguments) {
                (known::CASE_LIBRARY_CONTAINS, &[library, case]) if library == self.library => case,
                _ if statement.origin.microtheory == last => continue,
                _ if self.has(statement.origin.microtheory) => statement.origin.microtheory,
                _ => continue,
            };
            last = case;
            next.noted.insert(case, Lazy::default());
            next.constructed.extend(Case::is_constructed(terms, case).then_some(case));
            if next.noted.len() > FEW + self.built.cases.len() / ONE_IN {
                return None;
            }
        }
        Some(next)
    }

    fn has(&self, case: TermId) -> bool {
        self.built.members.contains(&case) || self.noted.contains_key(&case)
    }

    /// All that `selector` would keep of the cases that are `wanted`, and perhaps more.
    pub fn nearest(
        &self,
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        probe: &ContentVector,
        selector: Selector,
        wanted: impl Fn(TermId) -> bool,
    ) -> Result<Vec<(TermId, f64)>, MatchError> {
        let Built { cases, postings, .. } = &*self.built;
        let is_current = |at: usize| wanted(cases[at]) && !self.noted.contains_key(&cases[at]);
        let indexed = postings.nearest(probe, selector, is_current).into_iter();
        let mut found: Vec<_> = indexed.map(|(at, similarity)| (cases[at], similarity)).collect();
        for (&case, lazy) in self.noted.iter().filter(|entry| wanted(*entry.0)) {
            if lazy.get().is_none() {
                allowance.check(0)?;
            }
            let is_member = || contains(knowledge.store, self.library, case);
            let vector =
                lazy.get_or_init(|| is_member().then(|| ContentVector::named(knowledge, case)));
            found.extend(vector.iter().map(|vector| (case, probe.similarity(vector))));
        }
        Ok(found)
    }
}
