//! MAC/FAC (Forbus, Gentner and Law): many are called by content, and few are chosen by structure.

use std::borrow::Borrow;
use std::cmp::Ordering;

use rayon::prelude::*;

use super::{
    Allowance, Case, ContentVector, Filter, Knowledge, MatchError, Matched, Settings,
    structure_map_within,
};

/// What a stage keeps: the best and those close to it, up to some number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selector {
    pub most: usize,
    /// The share of the best score that the others must reach.
    pub cutoff: f64,
}

impl Default for Selector {
    fn default() -> Selector {
        Selector { most: 3, cutoff: 0.9 }
    }
}

impl Selector {
    /// Best first, with ties in the order of `tie`. What scores zero is never kept.
    pub fn select<K>(
        self,
        mut scored: Vec<(K, f64)>,
        tie: impl Fn(&K, &K) -> Ordering,
    ) -> Vec<(K, f64)> {
        let best = scored.iter().fold(0.0, |best: f64, entry| best.max(entry.1));
        scored.retain(|entry| entry.1 > 0.0 && entry.1 >= best * self.cutoff);
        scored.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| tie(&a.0, &b.0)));
        scored.truncate(self.most);
        scored
    }

    /// What a later entry must score for it to join these, which have been selected.
    pub(super) fn bar<K>(self, kept: &[(K, f64)]) -> f64 {
        match (kept.first(), kept.last()) {
            (_, Some(last)) if kept.len() == self.most => last.1,
            (Some(best), _) => best.1 * self.cutoff,
            _ => 0.0,
        }
    }
}

/// The first stage, by a scan: positions in `library` with their similarities, best first.
/// Ties go to the earlier.
pub(crate) fn mac<'a>(
    probe: &ContentVector,
    library: impl IntoIterator<Item = &'a ContentVector>,
    selector: Selector,
) -> Vec<(usize, f64)> {
    let scored = library.into_iter().map(|vector| probe.similarity(vector)).enumerate();
    selector.select(scored.collect(), usize::cmp)
}

/// The second stage's parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fac {
    pub settings: Settings,
    pub selector: Selector,
    /// Whether cases are ranked by their normalized scores, and not their raw ones.
    pub normalized: bool,
}

impl Fac {
    /// Matches each candidate, as the base, to the probe, in parallel. Gives positions in
    /// `candidates` with their matches, best first; ties go to the earlier. A candidate that cannot
    /// meet its `filters` is passed over.
    pub fn choose(
        &self,
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        probe: &Case,
        candidates: &[impl Borrow<Case> + Sync],
        filters: impl Fn(usize) -> Vec<Filter> + Sync,
    ) -> Result<Vec<(usize, Matched)>, MatchError> {
        let _span = tracing::info_span!("fac").entered();
        let case = |at: usize| candidates[at].borrow();
        let run = |at| {
            structure_map_within(
                allowance,
                knowledge,
                (case(at), probe),
                &self.settings,
                &filters(at),
            )
        };
        let work = (0..candidates.len()).into_par_iter().map(run);
        let results: Vec<_> =
            if candidates.len() > 1 { allowance.attend(|| work.collect()) } else { work.collect() };
        let mut matches = Vec::new();
        for (at, result) in results.into_iter().enumerate() {
            match result {
                Ok(matched) if !matched.mappings.is_empty() => matches.push((at, matched)),
                Ok(_) | Err(MatchError::Unalignable(..) | MatchError::Contradiction(..)) => {}
                Err(error) => return Err(error),
            }
        }
        let rate = |(at, matched): &(usize, Matched)| match self.normalized {
            true => matched.mappings[0].normalized(case(*at), probe),
            false => matched.mappings[0].score.share_of(probe.self_score()),
        };
        let scored = matches.into_iter().map(|found| {
            let score = rate(&found);
            (found, score)
        });
        let chosen = self.selector.select(scored.collect(), |a, b| a.0.cmp(&b.0));
        Ok(chosen.into_iter().map(|entry| entry.0).collect())
    }
}
