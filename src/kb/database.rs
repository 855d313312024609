//! Knowledge bases that are kept in a file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use super::writer::Writer;
use super::{Error, KnowledgeBase, State};
use crate::persist::{self, Database, DatabaseError, DatabaseFault};

/// Where commits go.
#[derive(Default)]
pub(super) enum Storage {
    #[default]
    Memory,
    Open(Box<Database>),
    /// A change would be lost, so it is refused.
    Closed(PathBuf),
}

impl Storage {
    pub fn keep(&mut self, state: &State) -> Result<(), DatabaseError> {
        match self {
            Storage::Memory => Ok(()),
            Storage::Open(database) => database.commit(&state.store, &state.terms),
            Storage::Closed(path) => {
                Err(DatabaseError { path: path.clone(), fault: DatabaseFault::ReadOnly })
            }
        }
    }
}

impl KnowledgeBase {
    /// Opens a database file, creating it if there is none. Every transaction is then durable when
    /// it returns. One knowledge base at a time may have a file open in this way.
    ///
    /// ```
    /// use analogos::KnowledgeBase;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("agent.db");
    /// KnowledgeBase::open(&path)?.tell("(likes Ann Tea)")?;
    /// assert_eq!(KnowledgeBase::open(&path)?.ask("(likes ?who Tea)")?.len(), 1);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<KnowledgeBase, Error> {
        let (database, store, terms) = Database::open(path.as_ref())?;
        Ok(KnowledgeBase::over(State::new(store, terms), Storage::Open(Box::new(database))))
    }

    /// Reads what a database holds at this moment, even while a writer has it open. A change is an
    /// error; make a [`snapshot`](Self::snapshot) to try one in memory.
    ///
    /// It creates no file, and writes to one only to recover it after a writer was killed.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<KnowledgeBase, Error> {
        let (store, terms) = persist::read(path.as_ref())?;
        Ok(KnowledgeBase::over(State::new(store, terms), Storage::Closed(path.as_ref().into())))
    }

    /// Frees the database file for another writer, as dropping the knowledge base does. Reading
    /// still works afterwards, and a change is an error. Without a database it does nothing.
    pub fn close(&self) -> Result<(), Error> {
        let mut turn = self.writer.turn()?;
        if let Storage::Open(database) = &turn.storage {
            turn.storage = Storage::Closed(database.path().to_owned());
        }
        Ok(())
    }

    fn over(state: State, storage: Storage) -> KnowledgeBase {
        let current = Arc::new(RwLock::new(Arc::new(state)));
        let (limits, bounds) = Default::default();
        KnowledgeBase { current, writer: Writer::new(storage), limits, bounds }
    }
}
