//! Knowledge bases and transactions. The calls that both offer belong to their base class.

mod analogy;
mod ask;
mod base;
mod change;
mod learn;
mod modeling;
mod transaction;

use std::sync::Arc;
use std::time::Instant;

use analogos::{Error, Limits, OpenTransaction};
pub use base::KnowledgeBase;
pub use change::load_options;
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit};
use transaction::Pending;
pub use transaction::Transaction;

use crate::call::{self, Cancel, PATIENCE, aside, go_on, run};
use crate::fork::Owned;
use crate::forms::{FormReader, Params};

/// What both a `KnowledgeBase` and a `Transaction` can do.
#[pyclass(module = "analogos", frozen, subclass)]
pub struct Knowledge {
    kb: Arc<Owned>,
    /// In a `Transaction`, where reads and writes go instead.
    pending: Option<Pending>,
    limits: Limits,
    bounds: Bounds,
    /// Keeps the Python functions that `kb` may call.
    callbacks: Py<PyList>,
}

#[derive(Clone, Default)]
struct Bounds {
    deadline: Option<Instant>,
    switches: Vec<Cancel>,
}

impl Bounds {
    /// A handle that obeys these, and Ctrl-C too if this is the main thread.
    fn on(&self, kb: &analogos::KnowledgeBase) -> analogos::KnowledgeBase {
        let (switches, is_main) = (self.switches.clone(), call::is_main());
        let cancel = analogos::Cancel::when(move || {
            is_main && call::is_interrupted() || switches.iter().any(Cancel::cancelled)
        });
        kb.bounded(self.deadline.map(|at| at.saturating_duration_since(Instant::now())), &cancel)
    }
}

impl Knowledge {
    /// The same settings and callbacks over other knowledge.
    fn like(&self, py: Python<'_>, kb: Arc<Owned>) -> Knowledge {
        let (bounds, callbacks) = (self.bounds.clone(), self.callbacks.clone_ref(py));
        Knowledge { kb, pending: None, limits: self.limits, bounds, callbacks }
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Knowledge> {
        self.over_copy(py, self.read(py, |kb| Ok(kb.snapshot()))?)
    }

    /// The same settings over a snapshot. Callbacks defined on it are its own.
    fn over_copy(&self, py: Python<'_>, copy: analogos::KnowledgeBase) -> PyResult<Knowledge> {
        let callbacks = PyList::new(py, [&self.callbacks])?.unbind();
        Ok(Knowledge { callbacks, ..self.like(py, Owned::new(copy, false)) })
    }

    /// What a read sees. Call it within [`run`].
    fn view(&self) -> Result<analogos::KnowledgeBase, Error> {
        Ok(match &self.pending {
            Some(pending) => self.bounds.on(&pending.with(|open| Ok(open.snapshot()))?),
            None => self.bounds.on(&self.kb),
        })
    }

    /// For work that checks its budget.
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&analogos::KnowledgeBase) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        run(py, || work(&self.view()?))
    }

    /// For work that checks none, or only on other threads. It is cancelled when the call ends.
    fn read_aside<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&analogos::KnowledgeBase) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (mut bounds, ended) = (self.bounds.clone(), Cancel::default());
        bounds.switches.push(ended.clone());
        let result = self.read(py, |kb| {
            let kb = bounds.on(kb);
            aside(move || work(&kb))
        });
        ended.cancel();
        result
    }

    /// Waits for other writers. Call it within [`run`].
    fn begin(&self) -> Result<OpenTransaction, Error> {
        self.kb.may_write()?;
        let kb = self.bounds.on(&self.kb);
        loop {
            match kb.try_begin(PATIENCE)? {
                Some(open) => return Ok(open),
                None => go_on()?,
            }
        }
    }

    /// For a change that is quick or checks its budget.
    fn write<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut analogos::Transaction) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        run(py, || match &self.pending {
            Some(pending) => pending.with(|open| work(open)),
            None => {
                let mut open = self.begin()?;
                let result = work(&mut open)?;
                open.commit().map(|()| result)
            }
        })
    }

    /// For one that may be long. The changes go aside, but the writer's turn stays here, so that it
    /// is free at once after Ctrl-C. The stand-in is then never committed.
    fn write_aside<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut analogos::Transaction) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        self.write(py, |transaction| {
            let mut away = self.kb.snapshot().begin()?;
            std::mem::swap(transaction, &mut away);
            let (result, mut back) = aside(move || Ok((work(&mut away), away)))?;
            std::mem::swap(transaction, &mut back);
            result
        })
    }

    fn with_reader<'py, T>(
        &self,
        py: Python<'py>,
        params: Params<'_, 'py>,
        read: impl FnOnce(&mut FormReader<'py>) -> PyResult<T>,
    ) -> PyResult<T> {
        FormReader::with(py, self.limits.nesting, params, read)
    }
}

#[pymethods]
impl Knowledge {
    /// An independent copy in memory, made in constant time.
    fn snapshot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, KnowledgeBase>> {
        KnowledgeBase::wrap(py, self.copy(py)?, "a snapshot".to_owned())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.callbacks)
    }
}
