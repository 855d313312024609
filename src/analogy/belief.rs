//! Rating kernels by max-product belief propagation.
//!
//! Links are the variables. A kernel pays its weight if all its links are on, and an item allows
//! only one of its links to be on. Messages between them let a link gather the support of the
//! kernels around it, net of what its rivals would earn. This finds the alignment of flat cases,
//! where all kernels weigh alike and so their weights alone say nothing.

use super::kernels::{KernelId, Kernels};
use crate::term::{TermId, hash_ids};

/// The share of the way that a message moves to its new value.
const DAMPING: f32 = 0.5;
/// Weights are moved by a few times this share, or equal alignments would cancel each other.
const NUDGE: f32 = 0.03;

pub(super) struct Beliefs<'a> {
    kernels: &'a Kernels,
    weights: Vec<f32>,
    /// What each kernel offers each of its links, laid out as `kernels.links` is.
    offers: Vec<f32>,
    /// What each link pays at its two ends: the value of its best rival there.
    prices: Vec<[f32; 2]>,
    /// For each link, its offers less its prices.
    margins: Vec<f32>,
    /// For each node, the two highest bids of its links.
    bids: Vec<[f32; 2]>,
}

impl<'a> Beliefs<'a> {
    pub fn new(kernels: &'a Kernels) -> Beliefs<'a> {
        let nudged = |kernel: KernelId| {
            let noise = hash_ids([TermId::from_raw(kernel)]) as f32 / u64::MAX as f32;
            let nudge = NUDGE * (noise + 2.0 * kernels.familiarity[kernel as usize]);
            // Only one variant can be chosen, but each would offer its weight to the links they share.
            let share = (1.0 + nudge) / kernels.variants[kernel as usize] as f32;
            kernels.weights[kernel as usize] as f32 * share
        };
        Beliefs {
            kernels,
            weights: kernels.ids().map(nudged).collect(),
            offers: vec![0.0; kernels.links.elements().len()],
            prices: vec![[0.0; 2]; kernels.ends.len()],
            margins: vec![0.0; kernels.ends.len()],
            bids: vec![[0.0; 2]; kernels.nodes],
        }
    }

    pub fn propagate(&mut self) {
        self.update_offers();
        self.update_prices(0);
        self.update_prices(1);
    }

    fn update_offers(&mut self) {
        let mut rest = &mut self.offers[..];
        for (links, &weight) in self.kernels.links.iter().zip(&self.weights) {
            let offers;
            (offers, rest) = rest.split_at_mut(links.len());
            let gain = weight - shortfall(&self.margins, links, offers);
            for (&link, offer) in links.iter().zip(offers) {
                let margin = &mut self.margins[link as usize];
                let change = DAMPING * (positive(gain + positive(*offer - *margin)) - *offer);
                *offer += change;
                *margin += change;
            }
        }
    }

    fn update_prices(&mut self, side: usize) {
        self.bids.fill([0.0; 2]);
        for ((ends, prices), margin) in
            self.kernels.ends.iter().zip(&self.prices).zip(&self.margins)
        {
            let (bid, [first, second]) =
                (margin + prices[side], &mut self.bids[ends[side] as usize]);
            let lower = if bid < *first { bid } else { *first };
            *first = if bid > *first { bid } else { *first };
            *second = if lower > *second { lower } else { *second };
        }
        for ((ends, prices), margin) in
            self.kernels.ends.iter().zip(&mut self.prices).zip(&mut self.margins)
        {
            let [first, second] = self.bids[ends[side] as usize];
            let rival = if *margin + prices[side] == first { second } else { first };
            let change = DAMPING * (rival - prices[side]);
            prices[side] += change;
            *margin -= change;
        }
    }

    /// The kernels, most believed first.
    pub fn ranking(&self) -> Vec<KernelId> {
        let mut rest = &self.offers[..];
        let mut ranked: Vec<u64> = Vec::with_capacity(self.weights.len());
        for ((links, &weight), kernel) in self.kernels.links.iter().zip(&self.weights).zip(0..) {
            let offers;
            (offers, rest) = rest.split_at(links.len());
            let gain = weight - shortfall(&self.margins, links, offers);
            // Floats order as their bits do, once the negative ones are flipped.
            let bits = gain.to_bits();
            let descending = if gain.is_sign_negative() { bits } else { !bits ^ 1 << 31 };
            ranked.push(u64::from(descending) << 32 | kernel);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|entry| entry as KernelId).collect()
    }
}

/// What it would cost to turn these links on, were it not for these offers to them.
#[inline]
fn shortfall(margins: &[f32], links: &[u32], offers: &[f32]) -> f32 {
    links.iter().zip(offers).map(|(&link, offer)| positive(offer - margins[link as usize])).sum()
}

#[inline]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
