//! The network of match hypotheses.
//!
//! ```text
//! pair(b, t) :- starter(base, key, b), starter(target, key, t).
//! pair(x, y) :- pair(b, t), arguments(b, t, x, y), alignable(x, y).
//! ```
//!
//! The first rule is a datafrog join, and takes changes to either side as a delta. The second is
//! followed depth first, since a pair is judged by its arguments. A pair counts its derivations and
//! goes with the last of them.
//!
//! Each consistent way to align a pair's whole tree is one *hypothesis*, so a pair that fails has
//! none, and one with unordered arguments may have several. A pair with too many is *open*: it has
//! a sample, and gets more once there is a mapping to [guide](Network::realize) the choice.

mod arguments;
mod derive;
mod guided;

use std::ops::{Index, Range};

use datafrog::Relation;
use smallvec::SmallVec;

use super::alignment::Sides;
use super::allowance::Meter;
use super::bindings::{Bindings, Link};
use super::case::{Starters, count_starters};
use super::lists::Lists;
use super::{ItemId, MatchError, Score};
use crate::term::IdMap;

/// This many links count towards the limit as one hypothesis.
const LINKS_PER_HYPOTHESIS: usize = 16;

/// What making a pair costs on a [`Meter`].
const STEPS_PER_PAIR: usize = 16;

/// A hypothesis comes after its arguments.
pub(super) type HypothesisId = u32;

#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub pair: Link,
    pub local: f32,
    pub factor: f32,
    /// See [`reach`](super::score::reach).
    reach: Score,
    /// How many hypotheses of closed pairs have it as an argument.
    parents: u32,
    pub open: bool,
    pub released: bool,
}

impl Hypothesis {
    /// What it adds to the score of any mapping that holds it.
    #[inline]
    pub fn worth(&self) -> Score {
        self.reach * f64::from(self.local)
    }
}

#[derive(Clone, Copy)]
struct Pair {
    first: HypothesisId,
    count: u8,
    open: bool,
    derivations: u32,
}

impl Pair {
    fn hypotheses(self) -> Range<HypothesisId> {
        self.first..self.first + u32::from(self.count)
    }
}

#[derive(Clone)]
pub(super) struct Network {
    pairs: IdMap<Link, Pair>,
    hypotheses: Vec<Hypothesis>,
    /// For each hypothesis, those of its distinct arguments.
    arguments: Lists<HypothesisId>,
    /// For each hypothesis, all that it and those below it commit to.
    links: Lists<Link>,
    /// Empty between calls.
    scratch: Bindings,
    released: usize,
    limit: usize,
}

impl Network {
    pub fn new(limit: usize) -> Network {
        let (pairs, hypotheses, arguments, links, scratch) = Default::default();
        // Ids and list offsets are 32 bits wide.
        let limit = limit.min(u32::MAX as usize / (2 * LINKS_PER_HYPOTHESIS));
        Network { pairs, hypotheses, arguments, links, scratch, released: 0, limit }
    }

    pub fn ids(&self) -> Range<HypothesisId> {
        0..self.hypotheses.len() as u32
    }

    /// How many pairs of items have been considered, failed ones included.
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    /// Whether most of what is held has been released.
    pub fn is_wasteful(&self) -> bool {
        2 * self.released > self.hypotheses.len() + 64
    }

    #[inline]
    pub fn arguments(&self, id: HypothesisId) -> &[HypothesisId] {
        &self.arguments[id]
    }

    #[inline]
    pub fn links(&self, id: HypothesisId) -> &[Link] {
        &self.links[id]
    }

    /// The hypotheses that are an argument of no other, in no order that may show.
    pub fn kernels(&self) -> impl Iterator<Item = HypothesisId> {
        self.ids().filter(|&id| self[id].parents == 0 && !self[id].released)
    }

    /// The pairs that are open, in the order of their items.
    pub fn open_pairs(&self) -> Vec<Link> {
        let open = self.pairs.iter().filter(|(_, pair)| pair.open);
        let mut open: Vec<Link> = open.map(|(&link, _)| link).collect();
        open.sort_unstable();
        open
    }

    /// Visits `top` and what lies below it, going down wherever `enter` says so.
    #[inline]
    pub fn descend(&self, top: HypothesisId, enter: &mut impl FnMut(HypothesisId) -> bool) {
        let mut stack: SmallVec<HypothesisId, 16> = SmallVec::from([top]);
        while let Some(id) = stack.pop() {
            if enter(id) {
                stack.extend(self.arguments(id).iter().copied());
            }
        }
    }

    /// Pairs each of these base expressions with each of these target expressions like it.
    pub fn extend(
        &mut self,
        sides: &mut Sides<'_>,
        base: &Starters,
        target: &Starters,
    ) -> Result<(), MatchError> {
        let _span = tracing::info_span!("hypotheses").entered();
        let count = join_size(base, target);
        self.check_room(count, sides.meter)?;
        if self.hypotheses.is_empty() {
            let expected = count + count.min(sides.base.len() * sides.target.len() / 4);
            self.pairs.reserve(expected);
            self.hypotheses.reserve(expected);
            self.arguments = Lists::with_capacity(expected, 2 * count);
            self.links = Lists::with_capacity(expected, 3 * expected);
        }
        self.scratch.grow(sides.base.len(), sides.target.len());
        join(base, target).iter().try_for_each(|&link| self.derive(sides, link).map(drop))
    }

    /// Undoes [`extend`](Network::extend).
    pub fn retract(&mut self, sides: &mut Sides<'_>, base: &Starters, target: &Starters) {
        join(base, target).iter().for_each(|&link| self.release(sides, link));
    }

    /// Makes a pair that a filter requires, even if its predicates differ.
    pub fn require(&mut self, sides: &mut Sides<'_>, link: Link) -> Result<(), MatchError> {
        match sides.align(link.base, link.target).or(sides.force(link.base, link.target)) {
            Some(alignment) => self.derive_aligned(sides, link, alignment).map(drop),
            None => Ok(()),
        }
    }

    /// Gives the items other ids. The network then serves for merging only.
    pub fn renumber(&mut self, base: &[ItemId], target: &[ItemId]) {
        let renumbered = |link: Link| Link {
            base: base[link.base.index()],
            target: target[link.target.index()],
        };
        self.pairs = self.pairs.iter().map(|(&link, &pair)| (renumbered(link), pair)).collect();
        self.hypotheses.iter_mut().for_each(|h| h.pair = renumbered(h.pair));
        self.links.elements_mut().iter_mut().for_each(|link| *link = renumbered(*link));
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        let lists = self.arguments.bytes() + self.links.bytes();
        self.pairs.capacity() * size_of::<(Link, Pair)>() + size_of_val(&*self.hypotheses) + lists
    }

    /// Whether the limit and the allowance leave room for `more` pairs.
    #[inline]
    fn check_room(&self, more: usize, meter: &Meter<'_>) -> Result<(), MatchError> {
        let held = self.pairs.len().max(self.hypotheses.len());
        let links = self.links.elements().len() / LINKS_PER_HYPOTHESIS;
        match held.saturating_add(more).max(links) <= self.limit {
            true => meter.spend_holding(STEPS_PER_PAIR * more.max(1), || {
                self.bytes() + more * size_of::<(Link, Pair, Hypothesis)>()
            }),
            false => Err(MatchError::TooManyHypotheses(self.limit)),
        }
    }
}

impl Index<HypothesisId> for Network {
    type Output = Hypothesis;

    #[inline]
    fn index(&self, id: HypothesisId) -> &Hypothesis {
        &self.hypotheses[id as usize]
    }
}

fn join(base: &Starters, target: &Starters) -> Relation<Link> {
    Relation::from_join(base, target, |_, &base, &target| Link { base, target })
}

/// How many pairs [`join`] would make, so that too many are refused before they are made.
fn join_size(base: &Starters, target: &Starters) -> usize {
    let (few, many) = if base.len() <= target.len() { (base, target) } else { (target, base) };
    few.chunk_by(|a, b| a.0 == b.0).map(|run| run.len() * count_starters(many, run[0].0)).sum()
}
