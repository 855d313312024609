//! SME's merge scores, which trickle down through the whole network and only steer the merge.

use std::cmp::Reverse;

use super::marks::Marks;
use crate::analogy::allowance::Meter;
use crate::analogy::kernels::{KernelId, Kernels};
use crate::analogy::lists::Lists;
use crate::analogy::network::{HypothesisId, Network};
use crate::analogy::score::TRICKLE;
use crate::analogy::{MatchError, Score};

pub(super) struct Ratings {
    scores: Vec<Score>,
    /// For each kernel, its hypotheses and the sum of their scores.
    parts: Lists<HypothesisId>,
    totals: Vec<Score>,
    seen: Marks,
}

impl Ratings {
    pub fn new(
        network: &Network,
        kernels: &Kernels,
        meter: &Meter<'_>,
    ) -> Result<Ratings, MatchError> {
        let scores = trickle_down(network, kernels.nodes, meter)?;
        let (mut seen, count) = (Marks::new(scores.len()), kernels.tops.len());
        let mut parts = Lists::with_capacity(count, count + kernels.links.elements().len());
        let mut totals = Vec::with_capacity(count);
        for &top in &kernels.tops {
            seen.clear();
            let (start, mut total) = (parts.elements().len(), Score::ZERO);
            parts.push(top);
            // The list is its own queue.
            let mut next = start;
            while let Some(&id) = parts.elements().get(next) {
                total += scores[id as usize];
                for &below in network.arguments(id) {
                    if seen.insert(below) {
                        parts.push(below);
                    }
                }
                next += 1;
            }
            parts.close();
            totals.push(total);
            meter.spend_holding(next - start, || network.bytes() + 2 * parts.bytes())?;
        }
        Ok(Ratings { scores, parts, totals, seen })
    }

    /// The sum over the hypotheses of these kernels, each counted once.
    #[inline]
    pub fn of(&mut self, kernels: &[KernelId]) -> Score {
        if let &[only] = kernels {
            return self.totals[only as usize];
        }
        self.seen.clear();
        let all = kernels.iter().flat_map(|&kernel| &self.parts[kernel]);
        all.filter(|&&id| self.seen.insert(id)).map(|&id| self.scores[id as usize]).sum()
    }
}

/// Each hypothesis's local score, and a share of those of its best parents that do not clash.
fn trickle_down(
    network: &Network,
    items: usize,
    meter: &Meter<'_>,
) -> Result<Vec<Score>, MatchError> {
    let live = network.ids().filter(|&id| !network[id].released);
    let edges = live.flat_map(|id| network.arguments(id).iter().map(move |&below| (below, id)));
    let parents = Lists::grouped(network.ids().len(), edges);
    let mut scores = vec![Score::ZERO; network.ids().len()];
    let (mut bases, mut targets, mut above) = (Marks::new(items), Marks::new(items), Vec::new());
    for id in network.ids().rev() {
        let mut score = Score::units(f64::from(network[id].local));
        match &parents[id] {
            [] => {}
            &[only] => score += scores[only as usize] * TRICKLE,
            several => {
                meter.spend(several.len())?;
                above.extend(
                    several.iter().map(|&p| (Reverse(scores[p as usize]), network[p].pair)),
                );
                above.sort_unstable();
                for (Reverse(share), pair) in above.drain(..) {
                    if !bases.has(pair.base.0) && targets.insert(pair.target.0) {
                        bases.insert(pair.base.0);
                        score += share * TRICKLE;
                    }
                }
                bases.clear();
                targets.clear();
            }
        }
        scores[id as usize] = score * f64::from(network[id].factor);
    }
    Ok(scores)
}
