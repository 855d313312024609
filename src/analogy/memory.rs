//! What analogy derives from one state of the store, made when first needed.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::index::Index;
use super::{Allowance, Knowledge, MatchError, Vocabulary};
use crate::store::{Changes, Store};
use crate::taxonomy::Taxonomy;
use crate::term::{IdMap, TermId, Terms};

#[derive(Default)]
pub(crate) struct Memory {
    vocabulary: OnceLock<Arc<Vocabulary>>,
    /// By library.
    indexes: Mutex<IdMap<TermId, Index>>,
}

impl Memory {
    pub fn vocabulary(
        &self,
        store: &Store,
        taxonomy: &Taxonomy,
        terms: &Terms,
    ) -> &Arc<Vocabulary> {
        self.vocabulary.get_or_init(|| Arc::new(Vocabulary::read(store, taxonomy, terms)))
    }

    /// The index of a library that the store names.
    pub(super) fn index(
        &self,
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        library: TermId,
    ) -> Result<Index, MatchError> {
        if let Some(known) = self.indexes().get(&library) {
            return Ok(known.clone());
        }
        // Built outside the lock: it runs on rayon, whose threads may come here for other work.
        let built = Index::new(allowance, knowledge, library)?;
        Ok(self.indexes().entry(library).or_insert(built).clone())
    }

    /// What still holds of it in the state after a commit.
    pub fn next(
        &self,
        store: &Store,
        taxonomy: &Taxonomy,
        terms: &Terms,
        changes: &Changes,
    ) -> Memory {
        let Some(vocabulary) = self.vocabulary.get() else { return Memory::default() };
        let mut vocabulary = vocabulary.clone();
        let mut indexes = self.indexes().clone();
        if vocabulary.is_touched_by(taxonomy, terms, changes) {
            if indexes.is_empty() {
                return Memory::default();
            }
            let before =
                std::mem::replace(&mut vocabulary, Vocabulary::read(store, taxonomy, terms).into());
            if !vocabulary.counts_as(&before) {
                indexes.clear();
            }
        }
        let next = |(library, index): (_, Index)| Some((library, index.next(terms, changes)?));
        let indexes = Mutex::new(indexes.into_iter().filter_map(next).collect());
        Memory { vocabulary: vocabulary.into(), indexes }
    }

    fn indexes(&self) -> MutexGuard<'_, IdMap<TermId, Index>> {
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
