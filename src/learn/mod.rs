//! Generalization pools, CASI, rules from generalizations, and their evaluation.
//!
//! The methods are those of Blass and Forbus, "Conclusion-Verified Analogical Schema Induction",
//! and one that also uses negative cases. `docs/learning.md` lists the departures from the paper.
//!
//! A [`Library`] gives an *example* for each labelled case. A *pool* merges positive examples, along
//! SME's mappings, into *generalizations*; one that joins none is an *outlier*. The facts of a
//! generalization that reach a cutoff are its *schema*, and RRLG reads a schema as a Horn clause.
//! A [`Lesson`] is a generalization with its rules, and a [`Record`] is a pool as stored facts.

mod align;
mod clause;
mod context;
pub(crate) mod evaluate;
mod example;
mod fact;
mod fingerprint;
mod formula;
mod generalization;
mod lesson;
mod library;
mod method;
mod model;
mod naming;
mod near_miss;
mod pool;
mod precedent;
mod record;
mod represent;
mod rrlg;
mod safety;
mod subsume;
mod workspace;

pub(crate) use context::{EntityCase, GeneralizationContext, Likeness};
pub(crate) use fact::predicate;
pub(crate) use fingerprint::{Fingerprint, Fingerprints};
pub use lesson::Support;
pub(crate) use lesson::{Course, Study};
pub(crate) use library::{Label, Library, Source};
pub use method::Method;
pub(crate) use method::{CUTOFF, Recipe};
pub(crate) use precedent::{Inquiry, Precedent};
pub(crate) use record::{Record, Standing, obey_commands, provenance};
pub(crate) use workspace::{LearnError, Workspace};
