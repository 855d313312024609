//! Learning which abstraction an everyday entity should be modelled as.
//!
//! A worked solution gives an *exemplar* for each entity of its problem: the facts that mention the
//! entity, and its abstraction if it has one. Exemplars are generalized in a *context* for each
//! abstraction, and a new entity takes the abstraction whose context matches it best.

mod contexts;
mod facts;
mod memory;
mod protocol;
mod reader;
mod represent;
mod scenario;
mod worked;

pub use contexts::AbstractionMethod;
pub(crate) use contexts::Decision;
pub use memory::{AbstractionContext, AbstractionItem};
pub(crate) use memory::{Learned, Memory};
pub use protocol::{AbstractionEvaluation, AbstractionTrials, Tally};
pub(crate) use protocol::{evaluate, trial_groups};
pub(crate) use reader::Reader;
pub(crate) use scenario::Scenario;
pub(crate) use worked::{Worked, step_uses};
