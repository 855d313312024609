//! The steps of one match: hypotheses, seeds, kernels, mappings.

mod seeds;

use std::cmp::Reverse;

use super::alignment::Sides;
use super::allowance::{Allowance, Meter};
use super::bindings::{Bindings, Link};
use super::filter::banned;
use super::kernels::{KernelId, Kernels};
use super::network::{HypothesisId, Network};
use super::search::Search;
use super::{
    Case, Filter, Knowledge, Mapping, MatchError, Merge, Role, Settings, embedding, greedy,
    renaming,
};
use crate::term::IdMap;

/// What a match found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Matched {
    /// Best first. There are none if the cases have nothing in common.
    pub mappings: Vec<Mapping>,
    /// The pairs of entities or expressions that were considered.
    pub hypotheses: usize,
    pub kernels: usize,
}

/// Matches two cases, however long that takes.
pub(crate) fn structure_map_within(
    allowance: &Allowance,
    knowledge: Knowledge<'_>,
    (base, target): (&Case, &Case),
    settings: &Settings,
    filters: &[Filter],
) -> Result<Matched, MatchError> {
    let (mut network, meter) = (Network::new(settings.max_hypotheses), Meter::new(allowance));
    let mut sides = Sides::new(knowledge, base, target, settings.ascension, &meter);
    network.extend(&mut sides, &base.starters, &target.starters)?;
    merge(network, sides, (base, target), settings, filters)
}

/// The mappings of a complete network.
pub(super) fn merge<'a>(
    network: Network,
    sides: Sides<'a>,
    cases: (&'a Case, &'a Case),
    settings: &'a Settings,
    filters: &'a [Filter],
) -> Result<Matched, MatchError> {
    let _span = tracing::info_span!("merge").entered();
    let (hypotheses, kernels) = (network.pair_count(), network.kernels().count());
    let mut run = Run { network, sides, cases, settings, filters, banned: Vec::new() };
    run.make_required()?;
    run.realize_open_pairs()?;
    let mut mappings = Vec::new();
    for seed in run.seeds()?.iter() {
        mappings.extend(run.mappings(seed)?);
    }
    Ok(Matched { mappings: best_distinct(mappings, settings), hypotheses, kernels })
}

struct Run<'a> {
    network: Network,
    sides: Sides<'a>,
    cases: (&'a Case, &'a Case),
    settings: &'a Settings,
    filters: &'a [Filter],
    banned: Vec<bool>,
}

impl Run<'_> {
    fn required(&self) -> impl Iterator<Item = Link> + use<'_> {
        self.filters.iter().filter_map(|filter| match *filter {
            Filter::Required(base, target) => Some(Link { base, target }),
            _ => None,
        })
    }

    fn make_required(&mut self) -> Result<(), MatchError> {
        for link in self.required().collect::<Vec<_>>() {
            self.network.require(&mut self.sides, link)?;
        }
        self.apply_filters();
        Ok(())
    }

    fn apply_filters(&mut self) {
        self.banned = banned(&self.network, self.cases.0, self.cases.1, self.filters);
    }

    fn no_bindings(&self) -> Bindings {
        Bindings::new(self.cases.0.len(), self.cases.1.len())
    }

    fn renaming(&self) -> Result<Option<Bindings>, MatchError> {
        renaming::find(self.cases, self.required(), self.network.pair_count(), self.sides.meter)
    }

    /// The links of a renaming, or else of the best set of kernels from closed pairs, leaving the
    /// seeds aside.
    fn guide(&self) -> Result<Bindings, MatchError> {
        let is_plain = self.filters.iter().all(|filter| matches!(filter, Filter::Required(..)));
        if is_plain && let Some(renaming) = self.renaming()? {
            return Ok(renaming);
        }
        let closed = self.allowed_kernels().filter(|&id| !self.network[id].open);
        let kernels = Kernels::new(&self.network, self.cases, &[], closed, self.sides.meter)?;
        let mut guide = self.no_bindings();
        for link in self.required() {
            guide.bind(&[link]);
        }
        for &kernel in Search::run(&kernels, self.sides.meter)?.best() {
            let top = kernels.tops[kernel as usize];
            if self.network[top].local > 0.0 {
                guide.bind(self.network.links(top));
            }
        }
        Ok(guide)
    }

    /// Gives each open pair a hypothesis that suits the rest of the match, and those made so far.
    fn realize_open_pairs(&mut self) -> Result<(), MatchError> {
        let open = self.network.open_pairs();
        if open.is_empty() {
            return Ok(());
        }
        let (mut guide, mut made) = (self.guide()?, IdMap::default());
        for link in open {
            if let Some(id) = self.network.realize(&mut self.sides, link, &guide, &mut made)? {
                guide.bind(self.network.links(id));
            }
        }
        self.apply_filters();
        Ok(())
    }

    /// An entity that a filter names is mapped only as part of something.
    fn allowed_kernels(&self) -> impl Iterator<Item = HypothesisId> {
        let is_named_entity = |item| {
            let names =
                |filter: &Filter| matches!(*filter, Filter::Excluded(base, _) if base == item);
            self.filters.iter().any(names) && self.cases.0[item].role == Role::Entity
        };
        let allowed = move |&id: &u32| {
            !self.banned[id as usize] && !is_named_entity(self.network[id].pair.base)
        };
        self.network.kernels().filter(allowed)
    }

    fn mappings(&self, seed: &[HypothesisId]) -> Result<Vec<Mapping>, MatchError> {
        let (network, meter) = (&self.network, self.sides.meter);
        let mut seeded = self.no_bindings();
        for &id in seed {
            seeded.bind(network.links(id));
        }
        let suits_seed = |id: &HypothesisId| {
            seed.is_empty()
                || !seed.contains(id) && network.links(*id).iter().all(|&link| seeded.admits(link))
        };
        let kernels = Kernels::new(
            network,
            self.cases,
            seed,
            self.allowed_kernels().filter(suits_seed),
            meter,
        )?;
        let merged = match self.settings.merge {
            Merge::Search => self.search(&kernels)?,
            Merge::Greedy => {
                let merged = greedy::merge(network, &kernels, self.cases.0, self.settings, meter)?;
                merged.into_iter().map(|mapping| mapping.kernels).collect()
            }
        };
        let tops =
            |members: Vec<u32>| members.into_iter().map(|kernel| kernels.tops[kernel as usize]);
        Ok(merged
            .into_iter()
            .map(|members| Mapping::new(network, self.cases, tops(members)))
            .collect())
    }

    /// The default merge. It is offered what the greedy merge gives, so it never scores less.
    fn search(&self, kernels: &Kernels) -> Result<Vec<Vec<KernelId>>, MatchError> {
        let (network, meter) = (&self.network, self.sides.meter);
        let mut search = Search::run(kernels, meter)?;
        if search.may_improve()
            && let Some(renaming) = self.renaming()?
        {
            let links = |kernel: KernelId| network.links(kernels.tops[kernel as usize]);
            search.offer(kernels.ids().filter(|&k| links(k).iter().all(|&l| renaming.holds(l))));
        }
        if search.may_improve()
            && let Some(whole) = embedding::find(network, kernels, self.cases, meter)?
        {
            search.offer(whole);
        }
        if search.may_improve() {
            // Asking for fewer mappings, or closer ones, must not change the best.
            let Settings { max_mappings, cutoff, .. } = Settings::default();
            let wide = Settings {
                max_mappings: max_mappings.max(self.settings.max_mappings),
                cutoff: cutoff.min(self.settings.cutoff),
                ..*self.settings
            };
            match greedy::merge(network, kernels, self.cases.0, &wide, meter) {
                Ok(mappings) => {
                    let best = mappings.into_iter().max_by_key(|mapping| mapping.weight);
                    if let Some(best) = best.filter(|best| best.weight > search.score()) {
                        search.offer(best.kernels);
                    }
                }
                // Where the greedy merge gives no result, there is none to fall short of.
                Err(MatchError::TooManyHypotheses(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(search.mappings(self.settings))
    }
}

fn best_distinct(mut mappings: Vec<Mapping>, settings: &Settings) -> Vec<Mapping> {
    mappings.sort_by_key(|mapping| Reverse(mapping.score));
    let mut kept: Vec<Mapping> = Vec::with_capacity(mappings.len());
    for mapping in mappings {
        // The greedy merge has applied the cutoff to its own scores.
        let is_close = |best: &Mapping| {
            settings.merge == Merge::Greedy || mapping.score >= best.score * settings.cutoff
        };
        if kept.len() < settings.max_mappings
            && kept.first().is_none_or(is_close)
            && !kept.iter().any(|other| other.has_same_pairs(&mapping))
        {
            kept.push(mapping);
        }
    }
    kept
}
