//! Making a pair's hypotheses from those of its arguments, and letting them go.

use smallvec::SmallVec;

use super::arguments::{for_argument_pairs, tables};
use super::{Hypothesis, HypothesisId, Network, Pair};
use crate::analogy::alignment::{Alignment, Order, Sides};
use crate::analogy::bindings::Link;
use crate::analogy::choices::choose;
use crate::analogy::lists::{Lists, distinct};
use crate::analogy::score::reach;
use crate::analogy::{MatchError, Role, Traits};
use crate::term::deep;

/// The most hypotheses listed for one pair: all the orders of four arguments.
const VARIANTS: usize = 24;

/// The argument pairs of one pair, for each base argument and each of its orders.
type Below = SmallVec<(Link, Option<Pair>), 4>;

impl Network {
    /// Counts one more derivation of a pair, and makes it if it is new. `None` if not alignable.
    #[inline]
    pub(super) fn derive(
        &mut self,
        sides: &mut Sides<'_>,
        link: Link,
    ) -> Result<Option<Pair>, MatchError> {
        let alignment = sides.align(link.base, link.target);
        alignment.map(|alignment| self.derive_aligned(sides, link, alignment)).transpose()
    }

    #[inline]
    pub(super) fn derive_aligned(
        &mut self,
        sides: &mut Sides<'_>,
        link: Link,
        alignment: Alignment,
    ) -> Result<Pair, MatchError> {
        if let Some(pair) = self.pairs.get_mut(&link) {
            pair.derivations += 1;
            return Ok(*pair);
        }
        let (first, open) = if sides.base[link.base].role == Role::Expression {
            deep(|| self.expand(sides, link, alignment))?
        } else {
            self.links.add([link]);
            (self.register(link, alignment, &[], false), false)
        };
        let pair = Pair { first, count: (self.ids().end - first) as u8, open, derivations: 1 };
        self.pairs.insert(link, pair);
        self.check_room(0, sides.meter).map(|()| pair)
    }

    /// Pairs the arguments, and then makes the pair's own hypotheses. Gives the id of the first,
    /// and whether the pair is open.
    fn expand(
        &mut self,
        sides: &mut Sides<'_>,
        link: Link,
        alignment: Alignment,
    ) -> Result<(HypothesisId, bool), MatchError> {
        let width = sides.base.arguments(link.base).len();
        if alignment.order == Order::Commutative && width.saturating_mul(width) > self.limit {
            return Err(MatchError::TooManyHypotheses(self.limit));
        }
        let mut below = Below::new();
        for_argument_pairs(sides, link, alignment.order, |sides, pair| {
            below.push((pair, self.derive(sides, pair)?));
            Ok(())
        })?;
        sides.meter.spend_holding(below.len(), || self.bytes())?;
        let first = self.ids().end;
        let mut open = below.iter().any(|(_, pair)| pair.is_some_and(|pair| pair.open));
        let is_plain = |(_, pair): &(Link, Option<Pair>)| pair.is_none_or(|pair| pair.count <= 1);
        if alignment.order == Order::Positional && below.iter().all(is_plain) {
            let only = |(_, pair): &(Link, Option<Pair>)| (*pair)?.hypotheses().next();
            if let Some(picks) = below.iter().map(only).collect::<Option<SmallVec<_, 4>>>() {
                self.build(sides, link, alignment, &picks, open);
            }
            return Ok((first, open));
        }
        let options = |at: usize| below[at].1.map_or(0..0, Pair::hypotheses);
        let (mut variants, mut most) = (SmallVec::<Lists<HypothesisId>, 2>::new(), VARIANTS);
        for rows in tables(sides, link, alignment.order, options) {
            let found = choose(&rows, |id| &self.links[id], &mut self.scratch, most);
            (most, open) = (most - found.picks.len(), open || found.cut_short);
            variants.push(found.picks);
        }
        for picks in variants.iter().flat_map(Lists::iter) {
            self.build(sides, link, alignment, picks, open);
        }
        Ok((first, open))
    }

    /// Makes the hypothesis with these arguments, if it is consistent.
    pub(super) fn build(
        &mut self,
        sides: &Sides<'_>,
        link: Link,
        alignment: Alignment,
        picks: &[HypothesisId],
        open: bool,
    ) -> Option<HypothesisId> {
        let (base, target) = (&sides.base[link.base], &sides.target[link.target]);
        let can_change =
            base.name != target.name || base.traits.has(Traits::FUNCTION) || sides.ascension > 0;
        let has_one_counterpart = alignment.order == Order::Positional
            || base.name == target.name && base.traits.has(Traits::SYMMETRIC);
        let functors = Link { base: base.functor, target: target.functor };
        let consistent = picks.iter().all(|&id| self.scratch.bind(&self.links[id]))
            && (!can_change || self.scratch.bind(&[functors]))
            && (has_one_counterpart || self.scratch.bind(&[link]));
        if consistent {
            self.links.add(self.scratch.links().iter().copied());
        }
        self.scratch.undo(0);
        consistent.then(|| self.register(link, alignment, picks, open))
    }

    /// Completes the hypothesis whose links have just been added.
    #[inline]
    fn register(
        &mut self,
        pair: Link,
        Alignment { local, factor, .. }: Alignment,
        picks: &[HypothesisId],
        open: bool,
    ) -> HypothesisId {
        let id = self.ids().end;
        self.arguments.add(distinct(picks));
        let reach = reach(self.arguments[id].iter().map(|&below| self[below].reach)) * factor;
        for &below in &self.arguments[id] {
            self.hypotheses[below as usize].parents += u32::from(!open);
        }
        let (local, factor, parents, released) = (local as f32, factor as f32, 0, false);
        self.hypotheses.push(Hypothesis { pair, local, factor, reach, parents, open, released });
        id
    }

    pub(super) fn release(&mut self, sides: &mut Sides<'_>, link: Link) {
        let Some(pair) = self.pairs.get_mut(&link) else { return };
        pair.derivations -= 1;
        if pair.derivations > 0 {
            return;
        }
        let pair = *pair;
        self.pairs.remove(&link);
        self.released += pair.hypotheses().len();
        for id in pair.hypotheses() {
            self.hypotheses[id as usize].released = true;
            for &below in &self.arguments[id] {
                self.hypotheses[below as usize].parents -= u32::from(!pair.open);
            }
        }
        let order = sides.align(link.base, link.target).map_or(Order::Positional, |a| a.order);
        let _ = for_argument_pairs(sides, link, order, |sides, below| {
            deep(|| self.release(sides, below));
            Ok(())
        });
    }
}
