//! The greedy merge of SME (Forbus, Ferguson, Lovett and Gentner).
//!
//! Kernels under one base fact are merged first, and the results are then merged into mappings.

mod marks;
mod rating;

use std::cmp::Reverse;

use marks::Marks;
use rating::Ratings;

use super::allowance::Meter;
use super::kernels::{KernelId, Kernels};
use super::lists::Lists;
use super::network::Network;
use super::selection::Selection;
use super::{Case, MatchError, Score, Settings};

/// The first phase is quadratic. This many of its steps count as one hypothesis of the limit.
const STEPS_PER_HYPOTHESIS: usize = 16;

/// A mapping's kernels, and their score as a [`Selection`] has it.
pub(super) struct Merged {
    pub kernels: Vec<KernelId>,
    pub weight: i64,
}

/// Consistent kernels and their merge score.
#[derive(Clone, Copy)]
struct Candidate {
    score: Score,
    /// Which of [`Merger::sets`] they are.
    set: u32,
}

struct Merger<'a> {
    network: &'a Network,
    kernels: &'a Kernels,
    ratings: Ratings,
    /// Sorted sets of kernels. Each kernel alone comes first, under its own number.
    sets: Lists<KernelId>,
    /// Empty between calls.
    selection: Selection<'a>,
    /// The kernels of earlier results, and of the one at hand; kept for their memory.
    used: Vec<KernelId>,
    merged: Vec<KernelId>,
    steps: usize,
    limit: usize,
    meter: &'a Meter<'a>,
}

pub(super) fn merge(
    network: &Network,
    kernels: &Kernels,
    base: &Case,
    settings: &Settings,
    meter: &Meter<'_>,
) -> Result<Vec<Merged>, MatchError> {
    let (ratings, selection) = (Ratings::new(network, kernels, meter)?, Selection::new(kernels));
    let mut sets = Lists::with_capacity(2 * kernels.tops.len(), 2 * kernels.tops.len());
    kernels.ids().for_each(|kernel| sets.add([kernel]));
    let (used, merged, steps, limit) = (Vec::new(), Vec::new(), 0, settings.max_hypotheses);
    Merger { network, kernels, ratings, sets, selection, used, merged, steps, limit, meter }
        .run(base, settings)
}

impl Merger<'_> {
    fn run(mut self, base: &Case, settings: &Settings) -> Result<Vec<Merged>, MatchError> {
        let mut candidates = self.merge_under_roots(base)?;
        let seeds: Vec<KernelId> = (0..self.kernels.seeds as u32).collect();
        if candidates.is_empty() && !seeds.is_empty() {
            self.selection.refill(seeds.iter().copied());
            return Ok(vec![Merged { kernels: seeds, weight: self.selection.score }]);
        }
        let (mut results, Settings { cutoff, max_mappings, .. }) = (Vec::new(), *settings);
        let best =
            self.greedy(&mut candidates, &seeds, cutoff, max_mappings, |result, weight| {
                results.push((result, weight));
            })?;
        results.retain(|(result, _)| result.score >= best * cutoff);
        results.sort_by_key(|(result, _)| Reverse(result.score));
        let merged = |(result, weight): (Candidate, _)| Merged {
            kernels: self.sets[result.set].to_vec(),
            weight,
        };
        Ok(results.into_iter().map(merged).collect())
    }

    /// The first phase: for each root of the base, merges the kernels whose base item lies in it.
    fn merge_under_roots(&mut self, base: &Case) -> Result<Vec<Candidate>, MatchError> {
        let (network, kernels) = (self.network, self.kernels);
        let base_item = |kernel| network[kernels.tops[kernel as usize]].pair.base.0;
        let others = kernels.ids().skip(kernels.seeds);
        let by_item = Lists::grouped(base.len(), others.map(|kernel| (base_item(kernel), kernel)));
        let mut candidates = Vec::with_capacity(kernels.tops.len());
        let (mut within, mut group, mut seen) = (Vec::new(), Vec::new(), Marks::new(base.len()));
        for &root in base.roots() {
            let mut items = 0;
            within.push(root);
            seen.clear();
            while let Some(item) = within.pop() {
                let alone = |&set: &KernelId| Candidate { score: self.ratings.of(&[set]), set };
                group.extend(by_item[item.0].iter().map(alone));
                items += usize::from(!by_item[item.0].is_empty());
                within.extend(base.arguments(item).iter().filter(|below| seen.insert(below.0)));
                self.meter.spend(1)?;
            }
            self.spend(group.len(), candidates.len())?;
            // Kernels of one base item all clash.
            if items > 1 {
                let most = group.len();
                self.greedy(&mut group, &[], 0.0, most, |result, _| candidates.push(result))?;
            }
            candidates.append(&mut group);
        }
        Ok(candidates)
    }

    /// Each result starts from the best candidate not yet used, and takes in what fits: first the
    /// other unused candidates, then the kernels of earlier results. Gives the best merge score,
    /// and leaves the candidates that were not used.
    fn greedy(
        &mut self,
        candidates: &mut Vec<Candidate>,
        seeds: &[KernelId],
        cutoff: f64,
        most: usize,
        mut keep: impl FnMut(Candidate, i64),
    ) -> Result<Score, MatchError> {
        self.sort(candidates);
        self.used.clear();
        self.used.extend(seeds);
        let (mut best, alone) = (Score::ZERO, self.kernels.tops.len() as u32);
        for _ in 0..most {
            if candidates.is_empty() {
                break;
            }
            self.spend(candidates.len() + self.used.len(), candidates.len())?;
            let Merger { selection, sets, used, merged, .. } = self;
            candidates.retain(|candidate| {
                // Most are lone kernels that do not fit.
                if candidate.set < alone && !selection.fits(candidate.set) {
                    return true;
                }
                let kernels = &sets[candidate.set];
                let fits = kernels.iter().all(|&kernel| selection.fits(kernel));
                if fits {
                    merged.extend(kernels.iter().filter(|&&kernel| selection.offer(kernel)));
                }
                !fits
            });
            let earlier = used.len();
            used.extend(&*merged);
            merged.extend(used[..earlier].iter().filter(|&&kernel| selection.offer(kernel)));
            let weight = selection.score;
            merged.iter().for_each(|&kernel| selection.remove(kernel, drop));
            merged.sort_unstable();
            let result = Candidate { score: self.ratings.of(merged), set: sets.len() as u32 };
            sets.add(merged.drain(..));
            if result.score < best * cutoff {
                break;
            }
            best = best.max(result.score);
            keep(result, weight);
        }
        Ok(best)
    }

    /// Best first and without repeats. Ties go to the set with the earlier kernels.
    fn sort(&self, candidates: &mut Vec<Candidate>) {
        let (sets, alone) = (&self.sets, self.kernels.tops.len() as u32);
        let order = |a: &Candidate, b: &Candidate| {
            b.score.cmp(&a.score).then_with(|| match a.set < alone && b.set < alone {
                true => a.set.cmp(&b.set),
                false => sets[a.set].cmp(&sets[b.set]),
            })
        };
        candidates.sort_unstable_by(order);
        candidates.dedup_by(|a, b| order(a, b).is_eq());
    }

    fn spend(&mut self, steps: usize, candidates: usize) -> Result<(), MatchError> {
        self.steps += steps;
        if self.steps / STEPS_PER_HYPOTHESIS > self.limit {
            return Err(MatchError::TooManyHypotheses(self.limit));
        }
        let own = || self.sets.bytes() + candidates * size_of::<Candidate>();
        self.meter.spend_holding(steps, || self.network.bytes() + own())
    }
}
