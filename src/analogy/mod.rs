//! Cases as views of the store; structure mapping (SME); retrieval (MAC/FAC).
//!
//! The algorithm is that of SME v4, by Forbus, Ferguson, Lovett and Gentner. `docs/analogy.md`
//! lists the departures from it.
//!
//! A [`Case`] holds *items*: entities, predicates and expressions. [`structure_map_within`] pairs the
//! items of a *base* with those of a *target*. A *hypothesis* aligns two items and all that lies
//! below them, and a *kernel* is a hypothesis that is part of no other. A [`Mapping`] is a set of
//! kernels that is one-to-one. Each hypothesis has a fixed worth, and a mapping scores their sum.
//!
//! Nothing here needs more than `&Terms`, except to spell an item or a projection as a term.

mod alignment;
mod allowance;
mod belief;
mod bindings;
mod case;
mod choices;
mod climb;
mod constructors;
mod content;
mod difference;
mod embedding;
mod filter;
mod greedy;
mod index;
mod inference;
mod items;
mod kernels;
mod library;
mod lists;
mod live;
mod mapping;
mod memory;
mod network;
mod postings;
mod renaming;
mod retrieval;
mod score;
mod search;
mod selection;
mod settings;
mod sme;
mod vocabulary;

pub(crate) use allowance::Allowance;
pub(crate) use case::Case;
pub(crate) use content::ContentVector;
pub(crate) use difference::Differences;
pub(crate) use filter::Filter;
pub(crate) use inference::{Inference, skolem};
pub(crate) use items::{ItemId, Role};
pub(crate) use library::{Library, is_membership};
pub(crate) use live::LiveNetwork;
pub(crate) use mapping::Mapping;
pub(crate) use memory::Memory;
pub(crate) use retrieval::{Fac, Selector, mac};
pub(crate) use score::Score;
pub use settings::Merge;
pub(crate) use settings::{DEFAULT_HYPOTHESES, Knowledge, MatchError, Settings};
pub(crate) use sme::{Matched, structure_map_within};
pub(crate) use vocabulary::{Traits, Vocabulary};
