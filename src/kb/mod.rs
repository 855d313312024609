//! [`KnowledgeBase`], the public face of everything below.

mod advice;
pub(crate) mod analogy;
mod answers;
mod ask;
mod bounds;
mod cases;
mod check;
mod counterfactual;
mod database;
mod describe;
mod edit;
mod error;
mod export;
mod extend;
mod idle;
pub(crate) mod learn;
mod limits;
mod load;
pub(crate) mod modeling;
mod output;
mod pattern;
pub(crate) mod picture;
mod predict;
mod prediction;
mod query;
mod shipped;
mod state;
mod tell;
mod transaction;
pub(crate) mod tutor;
mod unknown;
mod update;
mod vocabulary;
mod watch;
mod what_if;
mod writer;

use std::sync::{Arc, PoisonError, RwLock};

pub use answers::{Answer, Answers};
pub use ask::Count;
use bounds::Bounds;
pub use describe::{DescribeOptions, Description, MentionCount};
pub use edit::{Edit, Formulas, Stated};
pub use error::Error;
pub use limits::Limits;
pub use load::{FileReport, LoadOptions, LoadReport};
pub use prediction::{Basis, Derived, Freshness, Precedent, Prediction};
pub use query::Query;
pub use shipped::unpack_shipped;
use state::State;
pub use transaction::{OpenTransaction, Transaction};
pub use update::Update;
pub use vocabulary::{Listed, NameEntry, PredicateEntry, Vocabulary, VocabularyOptions};
use watch::Watcher;
pub use watch::{Change, Watch};
use writer::Writer;

/// Facts and rules in microtheories, and all that follows from them.
///
/// It is `Send + Sync`. Each read sees one whole committed state and never waits for a writer;
/// writers take turns.
#[derive(Default)]
pub struct KnowledgeBase {
    current: Arc<RwLock<Arc<State>>>,
    writer: Arc<Writer>,
    limits: Limits,
    bounds: Bounds,
}

impl KnowledgeBase {
    /// An empty knowledge base in memory.
    pub fn new() -> KnowledgeBase {
        KnowledgeBase::default()
    }

    /// An empty knowledge base with other [`Limits`].
    pub fn with_limits(limits: Limits) -> KnowledgeBase {
        KnowledgeBase { limits, ..KnowledgeBase::default() }
    }

    /// Changes the [`Limits`], as of a knowledge base that was [opened](Self::open).
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// An independent copy in memory, made in constant time. Later changes to either do not reach
    /// the other, and the copy's reach no database.
    pub fn snapshot(&self) -> KnowledgeBase {
        let current = Arc::new(RwLock::new(self.state()));
        let (limits, bounds) = (self.limits, self.bounds.clone());
        KnowledgeBase { current, writer: Arc::default(), limits, bounds }
    }

    /// Makes several changes at once: all of them if `edit` succeeds, and none otherwise.
    ///
    /// Within `edit`, reading this knowledge base gives the state before the transaction, and
    /// writing to it other than through the [`Transaction`] is an error.
    pub fn transaction<T>(
        &self,
        edit: impl FnOnce(&mut Transaction) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut transaction = self.begin()?;
        let result = edit(&mut transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    fn state(&self) -> Arc<State> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
