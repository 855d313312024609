//! What can go wrong with a database file.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

/// A database could not be opened or written. What it held before is still there.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
#[non_exhaustive]
pub struct DatabaseError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub fault: DatabaseFault,
}

/// The cause of a [`DatabaseError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DatabaseFault {
    /// There is no file to read.
    #[error("there is no such database; loading or telling into it creates one")]
    Missing,
    /// Another writer has the file open.
    #[error("the database is locked: another writer has it open")]
    Locked,
    /// The file is something else.
    #[error("this is not an Analogos database; a knowledge file is loaded, not opened")]
    Foreign,
    /// The file has this format version, which a later release wrote.
    #[error("the database has format version {0}, which needs a newer Analogos")]
    Newer(u32),
    /// The file is not as it was written.
    #[error("the database is damaged ({0}); restore it from a copy or an export")]
    Damaged(String),
    /// The knowledge base was opened only for reading, or has been closed.
    #[error("the database is not open for writing")]
    ReadOnly,
    /// After a failed write the file does not hold what this knowledge base does.
    #[error("the database changed after a write failed; open it again")]
    Diverged,
    /// The disk is full, or failed in another way.
    #[error("cannot use the database: {0}")]
    Io(io::Error),
}

/// A fault on its way out. It keeps redb's types out of the public interface.
#[derive(Debug)]
pub(super) struct Failure(pub DatabaseFault);

impl<E: Into<redb::Error>> From<E> for Failure {
    fn from(error: E) -> Failure {
        use DatabaseFault::{Damaged, Foreign, Io, Locked};
        Failure(match error.into() {
            redb::Error::DatabaseAlreadyOpen | redb::Error::LockProtocolMismatch => Locked,
            redb::Error::UpgradeRequired(_) => Foreign,
            redb::Error::Corrupted(why) => Damaged(why),
            redb::Error::Io(error) => match error.kind() {
                ErrorKind::InvalidData => Foreign,
                ErrorKind::UnexpectedEof => Damaged("it is cut short".to_owned()),
                _ => Io(error),
            },
            other => Io(io::Error::other(other.to_string())),
        })
    }
}

pub(super) type Result<T> = std::result::Result<T, Failure>;
