//! Facts by microtheory, their indexes, and transactions.
//!
//! A [`Store`] is immutable: a short list of segments, each the work of one commit or the merge of
//! several. A commit shares the old segments and adds one, so it costs in proportion to its change.
//! The unit stored is the *statement*: a formula, a microtheory and where it was written. A fact
//! with two sources is two statements, and holds while either remains.

mod context;
mod difference;
mod index;
mod load;
mod segment;
mod select;
mod sources;
mod table;
#[cfg(test)]
mod tests;
mod transaction;

pub(crate) use context::{Context, UNION, is_global, unwrapped};
pub(crate) use load::{FRAGMENT_PARTS, FormObserver, Loaded, is_defining, is_directive};
pub(crate) use segment::{Origin, Place, Segment, Signature, SourceId, Statement, Table};
pub(crate) use select::{Part, Store};
pub(crate) use sources::Sources;
pub(crate) use transaction::{Changes, Located, Transaction};
