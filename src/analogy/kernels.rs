//! The kernels of a match as a packing problem.

use std::cmp::Reverse;

use super::allowance::Meter;
use super::bindings::Link;
use super::lists::Lists;
use super::network::{HypothesisId, Network};
use super::score::TRICKLE;
use super::{Case, MatchError};
use crate::term::IdMap;

/// A position in [`Kernels`].
pub(super) type KernelId = u32;
pub(super) type LinkId = u32;

/// In a table of ids, none.
pub(super) const FREE: u32 = u32::MAX;

/// Roughly the most that merging holds, for each kernel and for each link of each.
const BYTES_PER_KERNEL: usize = 128;
const BYTES_PER_LINK: usize = 32;

/// Kernels and their links, numbered in an order that depends only on the cases' content.
pub(super) struct Kernels {
    /// The seeds, which every other kernel is consistent with; then the rest, worthiest first.
    pub tops: Vec<HypothesisId>,
    pub seeds: usize,
    pub links: Lists<LinkId>,
    /// The two items of each link, as *nodes*: the base's items and then the target's.
    pub ends: Vec<[u32; 2]>,
    pub nodes: usize,
    /// The worth of all of each kernel's hypotheses.
    pub weights: Vec<i64>,
    /// Each kernel's hypotheses that another kernel also has.
    pub shared: Lists<HypothesisId>,
    /// For every hypothesis in some kernel, its worth.
    pub worths: Vec<i64>,
    /// The share of each kernel's links that join items of the same name.
    pub familiarity: Vec<f32>,
    /// For each kernel, how many align the same two items, itself included.
    pub variants: Vec<u32>,
    /// No selection scores more: it is the lesser of the two self-scores.
    pub ceiling: i64,
}

impl Kernels {
    pub fn new(
        network: &Network,
        (base, target): (&Case, &Case),
        seeds: &[HypothesisId],
        others: impl Iterator<Item = HypothesisId>,
        meter: &Meter<'_>,
    ) -> Result<Kernels, MatchError> {
        let quantize = base.self_score().quantizer();
        let worths: Vec<i64> = network.ids().map(|id| quantize(network[id].worth())).collect();
        // A shared name earns nothing, but it settles a tie.
        let renamed = |id| {
            let differs = |link: &&Link| base[link.base].name != target[link.target].name;
            network.links(id).iter().filter(differs).count() as u32
        };
        let rank = |id| (Reverse(worths[id as usize]), renamed(id), network[id].pair, id);
        let mut ranked = Vec::with_capacity(worths.len());
        ranked.extend(others.map(rank));
        let total: usize = ranked.iter().map(|rank| network.links(rank.3).len()).sum();
        let bytes = BYTES_PER_KERNEL * ranked.len() + BYTES_PER_LINK * total;
        meter.spend_holding(ranked.len() + total, || network.bytes() + bytes)?;
        ranked.sort_unstable();
        let tops: Vec<_> = seeds.iter().copied().chain(ranked.iter().map(|rank| rank.3)).collect();
        let (links, ends) = number_links(network, &tops, base.len() as u32, meter)?;
        let (weights, shared) = weigh(network, &tops, &worths, meter)?;
        let same = |&(_, renamed, _, id): &(_, u32, _, _)| {
            1.0 - renamed as f32 / network.links(id).len().max(1) as f32
        };
        let familiarity = seeds.iter().map(|_| 0.0).chain(ranked.iter().map(same)).collect();
        let ceiling = quantize(base.self_score().min(target.self_score()));
        meter.spend(total)?;
        let variants = count_variants(network, &tops);
        let (seeds, nodes) = (seeds.len(), base.len() + target.len());
        Ok(Kernels {
            tops,
            seeds,
            links,
            ends,
            nodes,
            weights,
            shared,
            worths,
            familiarity,
            variants,
            ceiling,
        })
    }

    pub fn ids(&self) -> std::ops::Range<KernelId> {
        0..self.tops.len() as u32
    }

    /// Whether none outweighs another by as much as one level of nesting gives.
    pub fn are_flat(&self) -> bool {
        let weights = self.weights.iter().filter(|&&weight| weight > 0);
        let ends = weights.clone().min().zip(weights.max());
        ends.is_none_or(|(&least, &most)| (most as f64) < TRICKLE * least as f64)
    }
}

fn count_variants(network: &Network, tops: &[HypothesisId]) -> Vec<u32> {
    let mut counts = IdMap::with_capacity_and_hasher(tops.len(), Default::default());
    tops.iter().for_each(|&top| *counts.entry(network[top].pair).or_default() += 1);
    tops.iter().map(|&top| counts[&network[top].pair]).collect()
}

fn number_links(
    network: &Network,
    tops: &[HypothesisId],
    base_items: u32,
    meter: &Meter<'_>,
) -> Result<(Lists<LinkId>, Vec<[u32; 2]>), MatchError> {
    let total = tops.iter().map(|&top| network.links(top).len()).sum();
    let mut numbers = IdMap::with_capacity_and_hasher(total, Default::default());
    let mut links = Lists::with_capacity(tops.len(), total);
    let mut ends = Vec::with_capacity(total);
    for &top in tops {
        meter.spend(network.links(top).len())?;
        links.add(network.links(top).iter().map(|link| {
            *numbers.entry(*link).or_insert_with(|| {
                ends.push([link.base.0, base_items + link.target.0]);
                ends.len() as LinkId - 1
            })
        }));
    }
    Ok((links, ends))
}

fn weigh(
    network: &Network,
    tops: &[HypothesisId],
    worths: &[i64],
    meter: &Meter<'_>,
) -> Result<(Vec<i64>, Lists<HypothesisId>), MatchError> {
    // For each hypothesis, the last kernel seen to have it, and whether that was not the first.
    let mut owners = vec![(FREE, false); worths.len()];
    let mut members = Lists::with_capacity(tops.len(), 2 * tops.len());
    for (kernel, &top) in (0..).zip(tops) {
        network.descend(top, &mut |id| {
            let (last, _) = owners[id as usize];
            let is_new = last != kernel && worths[id as usize] > 0;
            if is_new {
                owners[id as usize] = (kernel, last != FREE);
                members.push(id);
            }
            is_new
        });
        members.close();
        meter.spend_holding(members[kernel].len(), || network.bytes() + 2 * members.bytes())?;
    }
    let mut shared = Lists::with_capacity(tops.len(), tops.len());
    members
        .iter()
        .for_each(|all| shared.add(all.iter().copied().filter(|&m| owners[m as usize].1)));
    let weight = |all: &[HypothesisId]| all.iter().map(|&id| worths[id as usize]).sum();
    Ok((members.iter().map(weight).collect(), shared))
}
