//! Changes that take effect together.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use super::database::Storage;
use super::writer::Turn;
use super::{Bounds, Error, KnowledgeBase, Limits, State};
use crate::deduce::{Registry, list_orphaned_justifications};
use crate::store::{self, Changes};
use crate::syntax::Diagnostic;

/// Changes in progress; see [`KnowledgeBase::transaction`].
pub struct Transaction {
    /// The state that the transaction started from.
    pub(super) before: Arc<State>,
    /// The last state that was asked for, and the mark of the changes that led to it.
    latest: (Arc<State>, usize),
    pub(super) edit: store::Transaction,
    pub(super) limits: Limits,
    pub(super) bounds: Bounds,
    /// Text that failed part-way. It spoils the transaction even if the caller carries on.
    pub(super) unreadable: Vec<Diagnostic>,
    /// Whether its commit goes to a database.
    pub(super) is_durable: bool,
    /// The built-ins, if the transaction has changed them.
    pub(super) registry: Option<Registry>,
}

/// A [`Transaction`] that its owner ends. Dropping it undoes its changes.
pub struct OpenTransaction {
    transaction: Transaction,
    current: Arc<RwLock<Arc<State>>>,
    turn: Turn,
}

impl KnowledgeBase {
    /// Starts a transaction where the closure of [`transaction`](Self::transaction) does not fit.
    /// Other writers wait until it is committed or dropped.
    ///
    /// ```
    /// let kb = analogos::KnowledgeBase::new();
    /// let mut transaction = kb.begin()?;
    /// transaction.tell("(open Door)")?;
    /// assert!(kb.ask("(open Door)")?.is_empty());
    /// transaction.commit()?;
    /// assert_eq!(kb.ask("(open Door)")?.len(), 1);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn begin(&self) -> Result<OpenTransaction, Error> {
        Ok(self.begin_with(self.writer.turn()?))
    }

    /// As [`begin`](Self::begin), unless other writers keep it waiting for longer than `time`.
    pub fn try_begin(&self, time: Duration) -> Result<Option<OpenTransaction>, Error> {
        self.bounds.check()?;
        Ok(self.writer.turn_within(time)?.map(|turn| self.begin_with(turn)))
    }

    fn begin_with(&self, turn: Turn) -> OpenTransaction {
        let mut transaction = Transaction::new(self.state(), self.limits);
        transaction.bounds = self.bounds.clone();
        transaction.is_durable = matches!(turn.storage, Storage::Open(_));
        OpenTransaction { transaction, current: self.current.clone(), turn }
    }
}

impl OpenTransaction {
    /// Makes the changes take effect. With a database, they are durable when it returns.
    pub fn commit(self) -> Result<(), Error> {
        let OpenTransaction { transaction, current, mut turn } = self;
        let limits = transaction.limits;
        let Some((next, changes)) = transaction.finish()? else { return Ok(()) };
        if !changes.is_empty() {
            turn.storage.keep(&next)?;
        }
        let next = Arc::new(next);
        // The old state is freed after the lock, so that readers do not wait for that.
        let _old = std::mem::replace(
            &mut *current.write().unwrap_or_else(PoisonError::into_inner),
            next.clone(),
        );
        turn.watchers.retain_mut(|watcher| watcher.follow(&next, limits, &changes));
        Ok(())
    }
}

impl Deref for OpenTransaction {
    type Target = Transaction;

    fn deref(&self) -> &Transaction {
        &self.transaction
    }
}

impl DerefMut for OpenTransaction {
    fn deref_mut(&mut self) -> &mut Transaction {
        &mut self.transaction
    }
}

impl Transaction {
    pub(super) fn new(before: Arc<State>, limits: Limits) -> Transaction {
        let (edit, latest) =
            (store::Transaction::new(&before.store, &before.terms), before.clone());
        Transaction {
            before,
            latest: (latest, 0),
            edit,
            limits,
            bounds: Bounds::default(),
            unreadable: vec![],
            is_durable: false,
            registry: None,
        }
    }

    /// A [`KnowledgeBase::snapshot`] with the changes made so far, to read them by.
    pub fn snapshot(&mut self) -> KnowledgeBase {
        let (current, bounds) = (Arc::new(RwLock::new(self.so_far())), self.bounds.clone());
        KnowledgeBase { current, writer: Arc::default(), limits: self.limits, bounds }
    }

    /// The state as it would be if committed now.
    pub(super) fn so_far(&mut self) -> Arc<State> {
        let ((latest, mark), (store, terms, changes)) = (&self.latest, self.edit.so_far());
        if changes.mark() > *mark {
            let next = latest.next(store.clone(), terms.fork(), &changes.since(*mark), None);
            self.latest = (Arc::new(next), changes.mark());
        }
        self.latest.0.clone()
    }

    /// Gives nothing if nothing changed, so that the state keeps its caches and gains no terms.
    fn finish(mut self) -> Result<Option<(State, Changes)>, Error> {
        if !self.unreadable.is_empty() {
            return Err(Error::Unreadable(self.unreadable));
        }
        let _span = tracing::info_span!("commit").entered();
        self.update_pools()?;
        let (store, terms, changes) = self.edit.so_far();
        for (record, microtheory) in list_orphaned_justifications(store, terms, changes) {
            self.edit.retract(&record, microtheory);
        }
        let ((latest, mark), (store, terms, changes)) = (self.latest, self.edit.commit());
        let is_change = !changes.is_empty() || self.registry.is_some();
        if is_change {
            self.bounds.check()?;
        }
        let next = || latest.next(store, terms, &changes.since(mark), self.registry);
        Ok(is_change.then(next).map(|next| (next, changes)))
    }
}
