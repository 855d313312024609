//! The parameters of a match, and the ways in which one can fail.

use super::{ItemId, Vocabulary};
use crate::deduce::Stop;
use crate::store::Store;
use crate::term::Terms;

/// How many match hypotheses one match may hold unless the limit is raised.
pub(crate) const DEFAULT_HYPOTHESES: usize = 4_000_000;

/// How kernels are merged into mappings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merge {
    /// Searches for the best consistent set of kernels, within a fixed amount of work.
    #[default]
    Search,
    /// SME's two-phase greedy merge, for cognitive modelling.
    Greedy,
}

/// What a match reads besides its two cases.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub store: &'a Store,
    pub taxonomy: &'a crate::taxonomy::Taxonomy,
    pub terms: &'a Terms,
    pub vocabulary: &'a Vocabulary,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub merge: Merge,
    pub max_mappings: usize,
    /// A mapping is kept if it scores at least this share of the best.
    pub cutoff: f64,
    /// How many `genlPreds` or `genls` links minimal ascension may climb from each side. 0 is off.
    pub ascension: usize,
    pub max_hypotheses: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let (merge, max_hypotheses) = (Merge::default(), DEFAULT_HYPOTHESES);
        Settings { merge, max_mappings: 3, cutoff: 0.8, ascension: 0, max_hypotheses }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatchError {
    /// The cases give more hypotheses than this limit.
    TooManyHypotheses(usize),
    /// This base item and this target item are required to correspond, but their forms differ.
    Unalignable(ItemId, ItemId),
    /// This required correspondence goes against the filter at this position, or else against
    /// several together.
    Contradiction(ItemId, ItemId, Option<usize>),
    /// The [`Allowance`](super::Allowance) ran out.
    Stopped(Stop),
}
