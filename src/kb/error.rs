//! What can go wrong in a call to a knowledge base.

use crate::deduce::{Fault, FaultKind, Halt, Stop};
use crate::persist::DatabaseError;
use crate::syntax::Diagnostic;

/// Why a call failed. The knowledge base is as it was before the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or text could not be read. There is one diagnostic for each such source.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
    Unreadable(Vec<Diagnostic>),
    /// A query, or a rule that it reached, cannot be evaluated.
    #[error(transparent)]
    Query(#[from] Fault),
    /// An argument names nothing that the call can use.
    #[error("{0}")]
    Argument(String),
    /// The work would go past one of the [`Limits`](crate::Limits), which the message names.
    #[error("{0}")]
    Limit(String),
    /// The database file cannot be opened or written.
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

impl Error {
    /// For work without a step limit or an answer limit, whose result has no third truth value.
    pub(super) fn from_halt(halt: Halt, describe_stop: impl FnOnce(Stop) -> String) -> Error {
        match halt {
            Halt::Fault(fault) => Error::Query(*fault),
            Halt::Undefined(missing) => {
                Error::Query(Fault::new(FaultKind::Unsupported, missing.to_string()))
            }
            Halt::Stop(stop) => Error::Limit(describe_stop(stop)),
            Halt::Enough | Halt::Spent => unreachable!("only a query has a step or answer limit"),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::Unreadable(vec![diagnostic])
    }
}
