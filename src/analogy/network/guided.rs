//! Choosing the arguments of open pairs to suit a mapping.

use std::cmp::Reverse;

use super::arguments::{for_argument_pairs, tables};
use super::{HypothesisId, Network};
use crate::analogy::MatchError;
use crate::analogy::alignment::Sides;
use crate::analogy::bindings::{Bindings, Link};
use crate::analogy::choices::choose;
use crate::analogy::lists::Lists;
use crate::term::{IdMap, deep};

impl Network {
    /// Makes a hypothesis for an open pair that agrees with `guide` as far as it can. `made` has
    /// those made before under this guide.
    pub fn realize(
        &mut self,
        sides: &mut Sides<'_>,
        link: Link,
        guide: &Bindings,
        made: &mut IdMap<Link, Option<HypothesisId>>,
    ) -> Result<Option<HypothesisId>, MatchError> {
        if !self.pairs.get(&link).is_some_and(|pair| pair.open) {
            return Ok(None);
        } else if let Some(&id) = made.get(&link) {
            return Ok(id);
        }
        self.check_room(1, sides.meter)?;
        let alignment = sides.align(link.base, link.target).or(sides.force(link.base, link.target));
        let Some(alignment) = alignment else { return Ok(None) };
        let mut below = Vec::new();
        for_argument_pairs(sides, link, alignment.order, |sides, pair| {
            let guided = deep(|| self.realize(sides, pair, guide, made))?;
            below.push((guided, self.pairs.get(&pair).map_or(0..0, |pair| pair.hypotheses())));
            Ok(())
        })?;
        sides.meter.spend(below.len())?;
        let options = |at: usize| below[at].0.into_iter().chain(below[at].1.clone());
        let mut best: Option<(i64, Vec<HypothesisId>)> = None;
        for rows in tables(sides, link, alignment.order, options) {
            let rows = self.most_agreeable_first(&rows, guide);
            let found = choose(&rows, |id| &self.links[id], &mut self.scratch, 1);
            let rated = |picks: &[_]| {
                (picks.iter().map(|&id| self.agreement(id, guide)).sum(), picks.to_vec())
            };
            let all = best.into_iter().chain(found.picks.iter().map(rated));
            best = all.min_by_key(|rated| Reverse(rated.0));
        }
        let id = best.and_then(|(_, picks)| {
            let is_same =
                |&id: &HypothesisId| picks.iter().all(|pick| self.arguments(id).contains(pick));
            let sampled = self.pairs[&link].hypotheses().find(is_same);
            sampled.or_else(|| self.build(sides, link, alignment, &picks, true))
        });
        made.insert(link, id);
        Ok(id)
    }

    /// The links that `guide` has, less twice those that it rules out.
    pub fn agreement(&self, id: HypothesisId, guide: &Bindings) -> i64 {
        let rate = |&link| i64::from(guide.holds(link)) - 2 * i64::from(!guide.admits(link));
        self.links(id).iter().map(rate).sum()
    }

    pub fn most_agreeable_first(
        &self,
        rows: &Lists<HypothesisId>,
        guide: &Bindings,
    ) -> Lists<HypothesisId> {
        let mut rows: Vec<Vec<_>> = rows.iter().map(<[_]>::to_vec).collect();
        let rank = |&id: &HypothesisId| Reverse(self.agreement(id, guide));
        rows.iter_mut().for_each(|row| row.sort_by_cached_key(rank));
        rows.sort_by_cached_key(|row| (row.first().map(rank), row.len()));
        let mut sorted = Lists::default();
        rows.into_iter().for_each(|row| sorted.add(row));
        sorted
    }
}
