//! Transactions that a `with` block ends.

use std::sync::Mutex;

use analogos::{Error, OpenTransaction};
use pyo3::prelude::*;

use super::Knowledge;
use crate::call::{go_on, run};

pub struct Pending(Mutex<Progress>);

enum Progress {
    Open(Box<OpenTransaction>),
    Ended,
    /// A call was left half done.
    Interrupted,
}

impl Pending {
    pub fn with<T>(
        &self,
        work: impl FnOnce(&mut OpenTransaction) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut progress = self.0.try_lock().map_err(|_| busy())?;
        let Progress::Open(open) = &mut *progress else { return Err(progress.refusal()) };
        let result = work(open);
        go_on().inspect_err(|_| *progress = Progress::Interrupted)?;
        result
    }

    fn end(&self) -> Result<Progress, Error> {
        Ok(std::mem::replace(&mut *self.0.try_lock().map_err(|_| busy())?, Progress::Ended))
    }
}

/// To wait would be to wait for ever, if the other call is the one that called back.
fn busy() -> Error {
    Error::Argument("another call is using this transaction".to_owned())
}

impl Progress {
    fn refusal(&self) -> Error {
        Error::Argument(match self {
            Progress::Interrupted => "this transaction was interrupted, and so rolled back".into(),
            _ => "this transaction has ended".into(),
        })
    }

    fn commit(self) -> Result<(), Error> {
        match self {
            Progress::Open(open) => open.commit(),
            other => Err(other.refusal()),
        }
    }
}

/// Changes that take effect together; see `KnowledgeBase.transaction`. Its reads see them.
#[pyclass(module = "analogos", frozen, extends = Knowledge)]
pub struct Transaction;

impl Transaction {
    pub(super) fn begin<'py>(py: Python<'py>, of: &Knowledge) -> PyResult<Bound<'py, Transaction>> {
        let open = Progress::Open(Box::new(run(py, || of.begin())?));
        let pending = Some(Pending(Mutex::new(open)));
        let knowledge = Knowledge { pending, ..of.like(py, of.kb.clone()) };
        Bound::new(py, PyClassInitializer::from(knowledge).add_subclass(Transaction))
    }

    fn pending<'a>(this: &'a Bound<'_, Transaction>) -> &'a Pending {
        this.as_super().get().pending.as_ref().expect("`begin` made it")
    }

    fn end(
        this: &Bound<'_, Transaction>,
        how: impl FnOnce(Progress) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let (pending, kb) = (Transaction::pending(this), &this.as_super().get().kb);
        run(this.py(), || kb.may_write().and_then(|()| how(pending.end()?)))
    }
}

#[pymethods]
impl Transaction {
    /// Makes the changes take effect. With a database, they are durable when it returns.
    fn commit(this: &Bound<'_, Transaction>) -> PyResult<()> {
        Transaction::end(this, Progress::commit)
    }

    /// Undoes the changes.
    fn rollback(this: &Bound<'_, Transaction>) -> PyResult<()> {
        Transaction::end(this, |_| Ok(()))
    }

    fn __enter__(this: Py<Transaction>) -> Py<Transaction> {
        this
    }

    #[pyo3(signature = (kind, _value, _traceback, /))]
    fn __exit__(
        this: &Bound<'_, Transaction>,
        kind: &Bound<'_, PyAny>,
        _value: &Bound<'_, PyAny>,
        _traceback: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let has_failed = !kind.is_none();
        Transaction::end(this, |progress| match progress {
            Progress::Ended => Ok(()),
            _ if has_failed => Ok(()),
            _ => progress.commit(),
        })
    }

    fn __repr__(this: &Bound<'_, Transaction>) -> &'static str {
        match Transaction::pending(this).0.try_lock().as_deref() {
            Ok(Progress::Ended | Progress::Interrupted) => "<Transaction: ended>",
            _ => "<Transaction: open>",
        }
    }
}
