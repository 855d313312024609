//! Matching and retrieval.

pub(super) mod cases;
mod constraint;
mod differences;
mod live;
mod mapping;
mod matching;
mod ontology;
mod refusal;
mod retrieval;

pub use constraint::Constraint;
pub use differences::{Differences, PropertyDifference, Sided};
pub use live::LiveMatch;
pub use mapping::{Inference, Mapping, Normalization};
pub(super) use matching::share;
pub use matching::{Match, MatchOptions};
pub(super) use ontology::register;
pub(super) use refusal::{cut_short, refusal};
pub use retrieval::{Candidate, Reminding, RetrieveOptions};

pub use crate::analogy::Merge;
