//! Finding out whether the target is the base with its entities renamed.
//!
//! In regular structure all kernels look alike, and one wrong choice spoils a whole region. Colour
//! refinement tells items apart by their surroundings instead. Where it cannot, one pair is given
//! a colour of its own, and the refinement goes on; a pair that leads nowhere is taken back.

use super::allowance::Meter;
use super::bindings::{Bindings, Link};
use super::{Case, ItemId, MatchError, Role, Traits};

/// How many items may be recoloured: so many in any match, and so many for each hypothesis.
const WORK: usize = 4_000_000;
const WORK_PER_HYPOTHESIS: usize = 16;

/// For the base and the target, a hash of each item's surroundings. Only equality matters.
type Colours = [Vec<u64>; 2];

/// A counterpart for every item that keeps all structure and the `required` links, if one is found
/// within a fixed amount of work.
pub(super) fn find(
    (base, target): (&Case, &Case),
    required: impl Iterator<Item = Link>,
    hypotheses: usize,
    meter: &Meter<'_>,
) -> Result<Option<Bindings>, MatchError> {
    if base.len() != target.len() || base.self_score() != target.self_score() {
        return Ok(None);
    }
    let first_colours = |case: &Case| {
        let colour = |id: ItemId| match case[id].role {
            Role::Predicate => base.find_predicate(case[id].name).map_or(1, |p| 2 + u64::from(p.0)),
            _ => 0,
        };
        case.ids().map(colour).collect()
    };
    let work = WORK + WORK_PER_HYPOTHESIS * hypotheses;
    let mut search = Search { cases: [base, target], work, meter };
    let start = required.fold([base, target].map(first_colours), singled_out);
    match search.refined(start)? {
        Some(start) => search.complete(&start),
        None => Ok(None),
    }
}

struct Search<'a> {
    cases: [&'a Case; 2],
    /// What is left of it.
    work: usize,
    meter: &'a Meter<'a>,
}

impl Search<'_> {
    /// Taking a pair back is rare, so it replays the earlier ones and no colours are kept for it.
    fn complete(&mut self, start: &Colours) -> Result<Option<Bindings>, MatchError> {
        // For each pair singled out, how many of its options have failed.
        let mut failed: Vec<usize> = Vec::new();
        let (mut colours, mut level) = (start.clone(), 0);
        while self.work > 0 {
            let [bases, targets] = colours.each_ref().map(|own| by_colour(own));
            let Some(options) = self.options(&bases, &targets) else {
                let mut all = Bindings::new(bases.len(), targets.len());
                for (&(_, base), &(_, target)) in bases.iter().zip(&targets) {
                    all.bind(&[Link { base, target }]);
                }
                return Ok(Some(all));
            };
            failed.resize(failed.len().max(level + 1), 0);
            if let Some(&link) = options.get(failed[level]) {
                match self.refined(singled_out(colours.clone(), link))? {
                    Some(finer) => (colours, level) = (finer, level + 1),
                    None => failed[level] += 1,
                }
            } else {
                failed.truncate(level);
                let Some(last) = failed.last_mut() else { break };
                *last += 1;
                (colours, level) = (start.clone(), 0);
            }
        }
        Ok(None)
    }

    /// The counterparts open to the first item that has several, with a namesake first.
    fn options(&self, bases: &[(u64, ItemId)], targets: &[(u64, ItemId)]) -> Option<Vec<Link>> {
        let alike = bases.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1);
        let (colour, base) = alike.map(|alike| alike[0]).min_by_key(|first| first.1)?;
        let open = targets.iter().filter(|target| target.0 == colour);
        let mut links: Vec<_> = open.map(|&(_, target)| Link { base, target }).collect();
        links.sort_by_key(|link| self.cases[0][base].name != self.cases[1][link.target].name);
        Some(links)
    }

    /// Recolours until that splits no more. `None` if the two sides come to differ.
    fn refined(&mut self, mut colours: Colours) -> Result<Option<Colours>, MatchError> {
        let mut count = 0;
        while self.work > 0 {
            self.work = self.work.saturating_sub(colours[0].len());
            self.meter.spend(8 * colours[0].len())?;
            let [mut bases, targets] = [0, 1].map(|side| {
                recolour(self.cases[side], &mut colours[side]);
                let mut sorted = colours[side].clone();
                sorted.sort_unstable();
                sorted
            });
            if bases != targets {
                break;
            }
            bases.dedup();
            if std::mem::replace(&mut count, bases.len()) >= bases.len() {
                return Ok(Some(colours));
            }
        }
        Ok(None)
    }
}

/// Mixes into each item the colours of what lies below it, and then of what lies above.
fn recolour(case: &Case, colours: &mut [u64]) {
    for id in case.with_role(Role::Expression) {
        let below = places(case, id).map(|(place, part)| mix(place, colours[part.index()]));
        colours[id.index()] = mix(colours[id.index()], below.fold(0, u64::wrapping_add));
    }
    let mut above = vec![0u64; colours.len()];
    for id in case.ids().rev() {
        let colour = mix(colours[id.index()], above[id.index()]);
        colours[id.index()] = colour;
        for (place, part) in places(case, id).filter(|&(_, part)| part != id) {
            above[part.index()] = above[part.index()].wrapping_add(mix(place, colour));
        }
    }
}

/// An item's predicate and arguments, with one number for places that may be exchanged.
fn places(case: &Case, id: ItemId) -> impl Iterator<Item = (u64, ItemId)> {
    let (arguments, traits) = (case.arguments(id), case[id].traits);
    let place = move |at: usize| match traits {
        _ if traits.has(Traits::SYMMETRIC) => at.min(arguments.len() - 1 - at),
        _ if traits.has(Traits::COMMUTATIVE) => 0,
        _ => at,
    };
    let placed = arguments.iter().enumerate().map(move |(at, &part)| (1 + place(at) as u64, part));
    placed.chain([(0, case[id].functor)])
}

fn singled_out(mut colours: Colours, link: Link) -> Colours {
    for (own, item) in colours.iter_mut().zip([link.base, link.target]) {
        own[item.index()] = mix(own[item.index()], u64::from(link.base.0));
    }
    colours
}

fn by_colour(colours: &[u64]) -> Vec<(u64, ItemId)> {
    let mut items: Vec<_> = colours.iter().copied().zip((0..).map(ItemId)).collect();
    items.sort_unstable();
    items
}

/// SplitMix64's finalizer on each in turn. Results are summed, so it must be far from linear.
fn mix(a: u64, b: u64) -> u64 {
    let scramble = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    scramble(scramble(a) ^ b)
}
