//! Ways to build and improve a selection by looking at the kernels around its links.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MatchError;
use super::allowance::Meter;
use super::kernels::{FREE, KernelId, Kernels, LinkId};
use super::lists::Lists;
use super::selection::Selection;

/// A kernel is not forced in against a link with more than this many times its weight.
const HOPELESS: i64 = 3;
/// The same for one of several variants, since what it evicts may come back as another variant.
const HOPELESS_VARIANT: i64 = 12;

pub(super) struct Climber<'a> {
    kernels: &'a Kernels,
    meter: &'a Meter<'a>,
    pub selection: Selection<'a>,
    by_link: Lists<KernelId>,
    by_node: Lists<LinkId>,
    /// For each link, the weight of the candidates that want it. Zero between calls.
    demand: Vec<f32>,
    /// Kernels and links looked at, roughly.
    work: usize,
    // What the move at hand has done and may do; kept for their memory.
    evicted: Vec<KernelId>,
    freed: Vec<u32>,
    candidates: Vec<(Reverse<u32>, KernelId)>,
}

impl<'a> Climber<'a> {
    pub fn new(
        kernels: &'a Kernels,
        selection: Selection<'a>,
        meter: &'a Meter<'a>,
    ) -> Climber<'a> {
        let links = kernels.links.iter().zip(0..);
        let uses = links.flat_map(|(links, kernel)| links.iter().map(move |&link| (link, kernel)));
        let ends =
            kernels.ends.iter().zip(0..).flat_map(|(ends, link)| ends.map(|end| (end, link)));
        Climber {
            kernels,
            meter,
            selection,
            by_link: Lists::grouped(kernels.ends.len(), uses),
            by_node: Lists::grouped(kernels.nodes, ends),
            demand: vec![0.0; kernels.ends.len()],
            work: 0,
            evicted: Vec::with_capacity(16),
            freed: Vec::with_capacity(16),
            candidates: Vec::with_capacity(32),
        }
    }

    /// Starts again, and fills the selection by spreading from each kernel of `order` that fits:
    /// the next kernel is the one whose new links the kernels next to the selection want most. This
    /// keeps a regular structure, such as a chain or a grid, in one piece.
    pub fn spread(&mut self, order: &[KernelId]) -> Result<(), MatchError> {
        self.selection.refill([]);
        let mut ranks = vec![0; order.len()];
        (0u32..).zip(order).for_each(|(rank, &kernel)| ranks[kernel as usize] = rank);
        let (mut starts, mut frontier) = (0..order.len() as u32, BinaryHeap::new());
        while let Some(rank) =
            frontier.pop().map(|(_, Reverse(rank))| rank).or_else(|| starts.next())
        {
            self.meter.spend(1)?;
            if !self.selection.offer(order[rank as usize]) {
                continue;
            }
            self.candidates.clear();
            self.gather_around(order[rank as usize]);
            self.meter.spend(self.candidates.len())?;
            self.add_demand();
            let rated = |&(_, k): &(_, KernelId)| (self.appeal(k), Reverse(ranks[k as usize]));
            frontier.extend(self.candidates.iter().map(rated));
        }
        self.demand.fill(0.0);
        Ok(())
    }

    /// Forces in each kernel of `order` in turn, until none gains or the work is spent.
    pub fn climb(&mut self, order: &[KernelId], work: usize) -> Result<(), MatchError> {
        let (limit, mut since_gain) = (self.work + work, 0);
        for &kernel in order.iter().cycle() {
            since_gain += 1;
            if since_gain > order.len() || self.work > limit {
                break;
            }
            let before = self.work;
            self.work += 4;
            if !self.selection.has(kernel) && !self.is_hopeless(kernel) && self.force(kernel) {
                since_gain = 0;
            }
            self.meter.spend(self.work - before)?;
        }
        Ok(())
    }

    /// The links in force that clash with this one.
    #[inline]
    fn rivals(&self, link: LinkId) -> impl Iterator<Item = LinkId> + use<> {
        let holders = self.kernels.ends[link as usize].map(|end| self.selection.holder(end));
        holders.into_iter().filter(move |&holder| holder != FREE && holder != link)
    }

    #[inline]
    fn is_hopeless(&self, kernel: KernelId) -> bool {
        let is_variant = self.kernels.variants[kernel as usize] > 1;
        let times = if is_variant { HOPELESS_VARIANT } else { HOPELESS };
        let most = times * self.kernels.weights[kernel as usize];
        let too_strong = |rival| self.selection.support(rival) > most;
        self.kernels.links[kernel].iter().any(|&link| self.rivals(link).any(too_strong))
    }

    /// Puts the kernel in the place of those it clashes with, and fills the room that they leave.
    /// The move is undone if it loses. Says whether it gained.
    fn force(&mut self, kernel: KernelId) -> bool {
        let before = self.selection.score;
        self.evict_for(kernel);
        self.selection.add(kernel);
        self.candidates.clear();
        self.gather_around(kernel);
        self.gather_at_freed_nodes();
        self.rank_candidates();
        self.candidates.retain(|&(_, other)| self.selection.offer(other));
        if self.selection.score < before {
            self.candidates.iter().for_each(|&(_, other)| self.selection.remove(other, drop));
            self.selection.remove(kernel, drop);
            self.evicted.iter().for_each(|&other| self.selection.add(other));
        }
        self.selection.score > before
    }

    fn evict_for(&mut self, kernel: KernelId) {
        self.evicted.clear();
        self.freed.clear();
        for &link in &self.kernels.links[kernel] {
            for rival in self.rivals(link) {
                for &other in &self.by_link[rival] {
                    self.work += 1;
                    if self.selection.has(other) {
                        self.selection.remove(other, |node| self.freed.push(node));
                        self.evicted.push(other);
                    }
                }
            }
        }
        self.work += 8 * self.evicted.len();
    }

    /// Makes candidates of the kernels that fit and share a link that `kernel` has just brought.
    fn gather_around(&mut self, kernel: KernelId) {
        for &link in &self.kernels.links[kernel] {
            if self.selection.uses(link) == 1 {
                self.gather_on(link);
            }
        }
    }

    fn gather_at_freed_nodes(&mut self) {
        while let Some(node) = self.freed.pop() {
            if self.selection.holder(node) != FREE {
                continue;
            }
            for at in 0..self.by_node[node].len() {
                let link = self.by_node[node][at];
                self.work += 1;
                if self.selection.admits(link) {
                    self.gather_on(link);
                }
            }
        }
    }

    #[inline]
    fn gather_on(&mut self, link: LinkId) {
        self.work += self.by_link[link].len();
        for &kernel in &self.by_link[link] {
            if !self.selection.has(kernel) && self.selection.fits(kernel) {
                self.candidates.push((Reverse(0), kernel));
            }
        }
    }

    fn add_demand(&mut self) {
        for &(_, kernel) in &self.candidates {
            let weight = self.kernels.weights[kernel as usize] as f32;
            self.kernels.links[kernel]
                .iter()
                .for_each(|&link| self.demand[link as usize] += weight);
        }
    }

    fn rank_candidates(&mut self) {
        self.candidates.sort_unstable();
        self.candidates.dedup();
        self.work += 3 * self.candidates.len();
        self.add_demand();
        let (kernels, mut candidates) = (self.kernels, std::mem::take(&mut self.candidates));
        candidates.iter_mut().for_each(|(key, kernel)| *key = Reverse(self.appeal(*kernel)));
        for &(_, kernel) in &candidates {
            kernels.links[kernel].iter().for_each(|&link| self.demand[link as usize] = 0.0);
        }
        candidates.sort_unstable();
        self.candidates = candidates;
    }

    /// The least demand for a link that the kernel would bring, as bits that order as it does.
    #[inline]
    fn appeal(&self, kernel: KernelId) -> u32 {
        let new = self.kernels.links[kernel].iter().filter(|&&link| self.selection.uses(link) == 0);
        new.map(|&link| self.demand[link as usize].to_bits()).min().unwrap_or(u32::MAX)
    }
}
