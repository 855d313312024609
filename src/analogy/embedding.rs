//! Finding all of the smaller case within the larger.
//!
//! Where the cases differ at all, colours no longer tell [which items are alike](super::renaming).
//! So this backtracks, as VF2 does (Cordella and others): it places the smaller case's entities
//! outward from one of them, and tests each fact as soon as all its entities are placed.

use super::allowance::Meter;
use super::bindings::{Bindings, Link};
use super::case::count_starters;
use super::choices::choose_within;
use super::kernels::{FREE, KernelId, Kernels};
use super::lists::Lists;
use super::network::Network;
use super::{Case, ItemId, MatchError, Role};

/// How many kernels may be tried: so many times their number, up to a limit.
const STEPS_PER_KERNEL: usize = 256;
const STEPS: usize = 16_000_000;

/// Consistent kernels that map every root of the smaller case, if they are found within a fixed
/// amount of work.
pub(super) fn find(
    network: &Network,
    kernels: &Kernels,
    (base, target): (&Case, &Case),
    meter: &Meter<'_>,
) -> Result<Option<Vec<KernelId>>, MatchError> {
    let is_base = base.self_score() <= target.self_score();
    let (small, large) = if is_base { (base, target) } else { (target, base) };
    let mut alike = small.starters.chunk_by(|a, b| a.0 == b.0);
    if alike.any(|run| run.len() > count_starters(&large.starters, run[0].0)) {
        return Ok(None);
    }
    let own = |link: Link| if is_base { link.base } else { link.target };
    let top = |kernel: KernelId| kernels.tops[kernel as usize];
    let options =
        Lists::grouped(small.len(), kernels.ids().map(|k| (own(network[top(k)].pair).0, k)));
    let mut entities = Lists::default();
    for root in small.roots() {
        let Some(&any) = options[root.0].first() else { return Ok(None) };
        let items = network.links(top(any)).iter().map(|&link| own(link));
        entities.add(items.filter(|&item| small[item].role == Role::Entity));
    }
    let mut rows = Lists::default();
    for at in outward(&entities, small.len()) {
        rows.add(options[small.roots()[at as usize].0].iter().copied());
    }
    let steps = STEPS.min(STEPS_PER_KERNEL * rows.elements().len());
    meter.spend(steps)?;
    let mut bindings = Bindings::new(base.len(), target.len());
    let found = choose_within(steps, &rows, |k| network.links(top(k)), &mut bindings, 1);
    Ok(found.picks.iter().next().map(<[_]>::to_vec))
}

/// The facts with these entities, each as soon as a breadth-first walk has met all of its own.
fn outward(entities: &Lists<ItemId>, items: usize) -> Vec<u32> {
    let mentions =
        entities.iter().zip(0..).flat_map(|(own, at)| own.iter().map(move |e| (e.0, at)));
    let facts = Lists::grouped(items, mentions);
    let (mut ranks, mut met) = (vec![FREE; items], Vec::new());
    let (mut starts, mut next) = (entities.elements().iter(), 0);
    while let Some(&entity) = met.get(next).or_else(|| starts.find(|e| ranks[e.index()] == FREE)) {
        let around = facts[entity.0].iter().flat_map(|&fact| &entities[fact]);
        for &other in [&entity].into_iter().chain(around) {
            if ranks[other.index()] == FREE {
                ranks[other.index()] = met.len() as u32;
                met.push(other);
            }
        }
        next += 1;
    }
    let mut order: Vec<u32> = (0..entities.len() as u32).collect();
    order.sort_by_cached_key(|&fact| entities[fact].iter().map(|e| ranks[e.index()]).max());
    order
}
