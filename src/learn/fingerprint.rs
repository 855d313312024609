//! Telling whether the cases of a library are still those that a pool was learned from.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::library::{self, Source};
use super::workspace::{LearnError, Workspace};
use crate::analogy::is_membership;
use crate::store::{Changes, Statement, is_global};
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, known};

/// The cases of a library in one state of the store.
pub(crate) struct Fingerprint {
    source: Source,
    pub(super) cases: IdSet<TermId>,
    /// Of the cases and their facts. It goes by content, so it is the same after any loading of
    /// the same knowledge.
    pub(super) digest: String,
}

impl Fingerprint {
    pub fn take(work: &mut Workspace<'_>, source: &Source) -> Result<Fingerprint, LearnError> {
        let _span = tracing::info_span!("fingerprint").entered();
        let (mut digest, mut known) = (Xxh3Default::new(), IdMap::default());
        let cases = library::members(work, source.library)?;
        for &case in &cases {
            let parts = source.parts_of(&mut work.terms, case);
            let mut hash =
                |id| *known.entry(id).or_insert_with(|| xxh3_64(work.text(id).as_bytes()));
            let statements = parts.iter().flat_map(|&part| work.store.statements_in(part));
            let facts = statements.filter(|fact| !is_global(fact.predicate)).map(|fact| {
                let elements = [case, fact.predicate].into_iter();
                elements.chain(fact.arguments.iter().copied()).fold(0, |before: u64, id| {
                    xxh3_64([before, hash(id)].map(u64::to_le_bytes).as_flattened())
                })
            });
            let mut facts: Vec<u64> = facts.collect();
            facts.sort_unstable();
            facts.dedup();
            facts.iter().for_each(|fact| digest.update(&fact.to_le_bytes()));
        }
        let (cases, digest) = (cases.into_iter().collect(), format!("{:016x}", digest.digest()));
        Ok(Fingerprint { source: source.clone(), cases, digest })
    }

    pub(super) fn parts(&self) -> &[TermId] {
        &self.source.parts
    }

    /// Whether stating or retracting this could give another.
    fn may_depend_on(&self, terms: &Terms, statement: Statement<'_>) -> bool {
        let place = statement.origin.microtheory;
        self.cases.contains(&place)
            || !self.parts().is_empty() && place.kind() == Kind::Compound
            || is_membership(terms, statement.predicate)
            || statement.predicate == known::ISA
                && statement.arguments.last() == Some(&self.source.library)
    }
}

/// The fingerprints that have been taken, each kept until a commit may have changed it.
#[derive(Default)]
pub(crate) struct Fingerprints(Mutex<Vec<Arc<Fingerprint>>>);

impl Fingerprints {
    pub(super) fn known(&self, source: &Source) -> Option<Arc<Fingerprint>> {
        self.all().iter().find(|known| known.source == *source).cloned()
    }

    /// Takes one and keeps it. The terms of `source` must be the store's, which later states share.
    pub(super) fn take(
        &self,
        work: &mut Workspace<'_>,
        source: &Source,
    ) -> Result<Arc<Fingerprint>, LearnError> {
        let taken = Arc::new(Fingerprint::take(work, source)?);
        self.all().push(taken.clone());
        Ok(taken)
    }

    /// Those that still hold after a commit.
    pub fn next(&self, terms: &Terms, changes: &Changes) -> Fingerprints {
        let mut kept = self.all().clone();
        kept.retain(|one| !changes.touched(|_| true).any(|s| one.may_depend_on(terms, s)));
        Fingerprints(Mutex::new(kept))
    }

    fn all(&self) -> MutexGuard<'_, Vec<Arc<Fingerprint>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
