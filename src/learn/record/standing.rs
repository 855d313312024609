//! What a prediction needs to know of the pools that `learn` made.

use super::*;
use crate::learn::library::listed;
use crate::learn::{Fingerprints, Source, Workspace};
use crate::term::IdSet;

pub(crate) struct Standing {
    /// The microtheory of its rules.
    pub destination: TermId,
    /// Whether the library's cases are still as they were when it was learned.
    pub is_current: bool,
    /// Whether it has rules and had negative cases, so that it means something when none applies.
    pub discriminates: bool,
}

impl Standing {
    /// Of each pool that was learned for a library and a conclusion predicate.
    pub fn of_pools(
        work: &mut Workspace<'_>,
        fingerprints: &Fingerprints,
        purpose: [TermId; 2],
    ) -> Vec<Standing> {
        let pools = rows(work.store, &work.terms, CUTOFF, &[ANY, ANY]).into_iter();
        let judge = |pool| {
            let [library, _, destination] =
                learned_for(&work.terms, pool).filter(|own| own[..2] == purpose)?;
            let counts = rows(work.store, &work.terms, CASE_COUNTS, &[pool, ANY, ANY]);
            let has_rules = !rows(work.store, &work.terms, POOL_RULE, &[pool, ANY, ANY]).is_empty();
            let discriminates = has_rules && counts.iter().any(|row| count(row[2]) > 0);
            let is_current = is_current(work, fingerprints, (pool, library), &counts);
            Some(Standing { destination, is_current, discriminates })
        };
        pools.map(|row| row[0]).filter_map(judge).collect()
    }
}

fn is_current(
    work: &mut Workspace<'_>,
    fingerprints: &Fingerprints,
    (pool, library): (TermId, TermId),
    counts: &[&[TermId]],
) -> bool {
    rows(work.store, &work.terms, LEARNED_FROM, &[pool, ANY, ANY]).iter().any(|noted| {
        let parts = work.terms.elements(noted[1]).iter().skip(1).copied().collect();
        let source = Source { library, conclusions: Vec::new(), parts };
        // The usual change is one more case, which shows without reading any.
        let is_resized = |row: &&[TermId]| {
            listed(work, library).into_iter().collect::<IdSet<_>>().len() != count(row[1])
        };
        let now = match fingerprints.known(&source) {
            None if !counts.is_empty() && counts.iter().all(is_resized) => None,
            None => fingerprints.take(work, &source).ok(),
            known => known,
        };
        now.is_some_and(|now| work.terms.string(&now.digest) == noted[2])
    })
}
