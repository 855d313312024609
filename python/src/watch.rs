//! Standing queries.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use analogos::Term;
use pyo3::prelude::*;

use crate::answers::Rows;
use crate::arguments::Arg;
use crate::call::{PATIENCE, go_on, lock, run};
use crate::classes::imported;
use crate::values::Object;

/// A standing query. Iterating gives the changes that are ready, and does not wait.
///
/// It ends when it is closed or collected.
#[pyclass(module = "analogos", frozen)]
pub struct Watch {
    open: Mutex<Option<Arc<analogos::Watch>>>,
    rows: Rows,
}

impl Watch {
    pub fn new(py: Python<'_>, watch: analogos::Watch) -> PyResult<Watch> {
        let rows = Rows::of(py, watch.variables().iter().map(String::as_str))?;
        Ok(Watch { open: Mutex::new(Some(Arc::new(watch))), rows })
    }

    fn open(&self) -> Option<Arc<analogos::Watch>> {
        lock(&self.open).clone()
    }
}

#[pymethods]
impl Watch {
    /// The names of the query's variables, without `?`.
    #[getter]
    fn variables<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.rows.fields(py)
    }

    /// The oldest change not yet taken, or None once `timeout` has passed or the watch is closed.
    ///
    /// If the query failed after some transaction, this raises once. The transaction stands, and
    /// the next change is relative to the last one given.
    #[pyo3(signature = (timeout = None))]
    fn wait<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<Arg<Duration>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (start, timeout) = (Instant::now(), timeout.map_or(Duration::MAX, |time| time.0));
        let change = run(py, || {
            while let Some(watch) = self.open() {
                let left = timeout.saturating_sub(start.elapsed());
                match watch.wait(left.min(PATIENCE)) {
                    None if left > PATIENCE => go_on()?,
                    change => return change.transpose(),
                }
            }
            Ok(None)
        })?;
        let Some(change) = change else { return Ok(None) };
        let rows = |rows: Vec<Vec<Term>>| -> PyResult<Vec<_>> {
            rows.into_iter().map(|row| self.rows.row(py, row.into_iter())).collect()
        };
        let lists = (rows(change.added)?, rows(change.removed)?);
        imported!(py, "analogos", "Change")?.call1(lists).map(Some)
    }

    /// Ends the query, so that transactions no longer pay for it.
    fn close(&self) {
        lock(&self.open).take();
    }

    fn __iter__(this: Py<Watch>) -> Py<Watch> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.wait(py, Some(Arg(Duration::ZERO)))
    }

    fn __enter__(this: Py<Watch>) -> Py<Watch> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyAny>) {
        self.close();
    }

    fn __repr__(&self) -> String {
        self.open().map_or("<Watch: closed>".to_owned(), |watch| {
            format!("<Watch of ({})>", watch.variables().join(" "))
        })
    }
}
