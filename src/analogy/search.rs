//! The default merge: a search for the consistent set of kernels of greatest worth.
//!
//! The problem is NP-hard, so the work is a fixed multiple of its size. The search starts from the
//! kernels taken greedily by worth, which is nearly right when a few deep ones dominate. Each round
//! then ranks the kernels by [belief](super::belief), builds two selections from that ranking,
//! and [climbs](super::climb) from each. It ends early once the ranking gives nothing new, or in
//! nested cases once the two selections are one and no climb improves it. Nothing proves that the
//! result is the best, but it is no worse than any that is [offered](Search::offer).

use super::allowance::Meter;
use super::belief::Beliefs;
use super::climb::Climber;
use super::kernels::{KernelId, Kernels};
use super::selection::Selection;
use super::{MatchError, Settings};

const ROUNDS: usize = 4;
const MESSAGES_PER_ROUND: usize = 5;
/// The work of one climb: so much for each kernel, and so much however few they are.
const CLIMB: usize = 60;
const SMALL_CLIMB: usize = 2000;
/// Past this many links in all kernels the rounds get fewer, and past this work a climb stops.
const LARGE: usize = 500_000;
const LONGEST_CLIMB: usize = 10_000_000;
/// A second climb in a round must start from this share of the best score.
const PROMISING: f64 = 0.9;

pub(super) struct Search<'a> {
    kernels: &'a Kernels,
    /// Kept for its memory.
    selection: Selection<'a>,
    best: Best,
}

struct Best {
    score: i64,
    members: Vec<KernelId>,
}

impl Best {
    fn consider(&mut self, selection: &Selection<'_>) {
        if selection.score > self.score {
            *self = Best { score: selection.score, members: selection.members() };
        }
    }
}

impl<'a> Search<'a> {
    pub fn run(kernels: &'a Kernels, meter: &'a Meter<'a>) -> Result<Search<'a>, MatchError> {
        let best = Best { score: -1, members: Vec::new() };
        let mut search = Search { kernels, selection: Selection::new(kernels), best };
        search.offer([]);
        if search.may_improve() { search.improved(meter) } else { Ok(search) }
    }

    /// The best kernels so far.
    pub fn best(&self) -> &[KernelId] {
        &self.best.members
    }

    /// Whether a better selection has not been ruled out.
    pub fn may_improve(&self) -> bool {
        self.best.score < self.kernels.ceiling && self.best().len() < self.kernels.tops.len()
    }

    pub fn score(&self) -> i64 {
        self.best.score
    }

    /// Takes these kernels and all that fit with them, if that is better than the best so far.
    pub fn offer(&mut self, kernels: impl IntoIterator<Item = KernelId>) {
        self.selection.refill(kernels.into_iter().chain(self.kernels.ids()));
        self.best.consider(&self.selection);
    }

    fn improved(self, meter: &'a Meter<'a>) -> Result<Search<'a>, MatchError> {
        let Search { kernels, selection, mut best } = self;
        let links = kernels.links.elements().len();
        meter.spend(links)?;
        let mut climber = Climber::new(kernels, selection, meter);
        let mut beliefs = Beliefs::new(kernels);
        let work = (CLIMB * kernels.tops.len() + SMALL_CLIMB).min(LONGEST_CLIMB);
        let mut last = None;
        for _ in 0..(ROUNDS * LARGE / links.max(LARGE)).max(1) {
            if best.score >= kernels.ceiling {
                break;
            }
            for _ in 0..MESSAGES_PER_ROUND {
                meter.spend(links)?;
                beliefs.propagate();
            }
            let order = beliefs.ranking();
            climber.selection.refill(order.iter().copied());
            if last.replace(climber.selection.score) == Some(climber.selection.score) {
                break;
            }
            let start = climber.selection.members();
            climber.climb(&order, work)?;
            best.consider(&climber.selection);
            climber.spread(&order)?;
            if climber.selection.members() == start {
                // A second climb would repeat the first. Only in flat cases do beliefs still move.
                if climber.selection.score == best.score && !kernels.are_flat() {
                    break;
                }
            } else if climber.selection.score as f64 > best.score as f64 * PROMISING {
                climber.climb(&order, work)?;
                best.consider(&climber.selection);
            }
        }
        Ok(Search { kernels, selection: climber.selection, best })
    }

    /// The kernels of each mapping. As in SME, one after the first starts from the kernels that no
    /// earlier one has, and then takes in those of the others that fit.
    pub fn mappings(self, settings: &Settings) -> Vec<Vec<KernelId>> {
        let Search { kernels, mut selection, best: Best { score, members } } = self;
        let mut used = vec![false; kernels.tops.len()];
        let mut mappings = if members.is_empty() { Vec::new() } else { vec![members] };
        while let Some(last) = mappings.last().filter(|_| mappings.len() < settings.max_mappings) {
            last.iter().for_each(|&kernel| used[kernel as usize] = true);
            let having =
                |wanted| kernels.ids().zip(&used).filter(move |k| *k.1 == wanted).map(|k| k.0);
            selection.refill(having(false).chain(having(true)));
            let is_weak = (selection.score as f64) < score as f64 * settings.cutoff;
            if is_weak || !used.contains(&false) {
                break;
            }
            mappings.push(selection.members());
        }
        mappings
    }
}
