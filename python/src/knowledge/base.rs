//! What a knowledge base can do and a transaction cannot.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use analogos::{Error, Limits, Term};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use super::{Knowledge, Transaction, analogy, ask};
use crate::arguments::{Arg, Options};
use crate::call::{self, Cancel, aside, run};
use crate::callback::{Callback, arity};
use crate::classes::imported;
use crate::errors::argument;
use crate::fork::Owned;
use crate::forms::Params;
use crate::mapping::LiveMatch;
use crate::values::Object;
use crate::watch::Watch;

/// Facts and rules in microtheories, and all that follows from them. Threads may share it.
///
/// It is in memory, unless `path` names a database file. That is created if need be, and every
/// change is durable when it returns. With `read_only`, it has what the file holds at this moment.
///
/// The limits are `max_nesting`, `max_memory` (the bytes of one query) and `max_hypotheses`.
#[pyclass(module = "analogos", frozen, weakref, extends = Knowledge)]
pub struct KnowledgeBase {
    shown: String,
}

impl KnowledgeBase {
    pub(super) fn wrap(
        py: Python<'_>,
        knowledge: Knowledge,
        shown: String,
    ) -> PyResult<Bound<'_, KnowledgeBase>> {
        Bound::new(py, PyClassInitializer::from(knowledge).add_subclass(KnowledgeBase { shown }))
    }
}

impl Knowledge {
    /// For a call that takes the writer's turn itself, and would wait for it deaf to Ctrl-C.
    fn in_turn<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&analogos::KnowledgeBase) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.read(py, |kb| self.begin().map(drop).and_then(|()| work(kb)))
    }
}

#[pymethods]
impl KnowledgeBase {
    #[new]
    #[pyo3(signature = (path = None, *, read_only = false, **limits))]
    fn new(
        py: Python<'_>,
        path: Option<PathBuf>,
        read_only: bool,
        limits: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyClassInitializer<KnowledgeBase>> {
        let limits = Options::read(limits, |options, limits: &mut Limits| {
            options.set("max_nesting", &mut limits.nesting)?;
            options.set("max_memory", &mut limits.memory)?;
            options.set("max_hypotheses", &mut limits.hypotheses)
        })?;
        let shown = path.as_ref().map_or("in memory".to_owned(), |path| path.display().to_string());
        let has_file = path.is_some();
        let mut kb = match (path, read_only) {
            (Some(path), false) => run(py, || aside(|| analogos::KnowledgeBase::open(path)))?,
            (Some(path), true) => {
                run(py, || aside(|| analogos::KnowledgeBase::open_read_only(path)))?
            }
            (None, false) => analogos::KnowledgeBase::new(),
            (None, true) => return Err(argument(py, "`read_only` needs the path of a database")),
        };
        kb.set_limits(limits);
        let (kb, bounds, callbacks) =
            (Owned::new(kb, has_file), Default::default(), PyList::empty(py).unbind());
        let knowledge = Knowledge { kb, pending: None, limits, bounds, callbacks };
        Ok(PyClassInitializer::from(knowledge).add_subclass(KnowledgeBase { shown }))
    }

    /// Frees the database file for another writer. Reading still works afterwards.
    fn close(this: &Bound<'_, Self>) -> PyResult<()> {
        this.as_super().get().in_turn(this.py(), |kb| kb.close())
    }

    /// Starts a transaction. A `with` block commits it at its end, or rolls it back on an exception.
    ///
    /// Until then other writers wait, and this knowledge base reads as it did before.
    fn transaction<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Transaction>> {
        Transaction::begin(this.py(), this.as_super().get())
    }

    /// The same knowledge base, whose calls raise `LimitError` once `timeout` seconds have passed
    /// from now, or `cancel` is used.
    #[pyo3(signature = (timeout = None, *, cancel = None))]
    fn bounded<'py>(
        this: &Bound<'py, Self>,
        timeout: Option<Arg<Duration>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, KnowledgeBase>> {
        let (py, knowledge) = (this.py(), this.as_super().get());
        let mut handle = knowledge.like(py, knowledge.kb.clone());
        let deadline = timeout.and_then(|time| Instant::now().checked_add(time.0));
        handle.bounds.deadline = deadline.into_iter().chain(handle.bounds.deadline).min();
        handle.bounds.switches.extend(cancel.cloned());
        KnowledgeBase::wrap(py, handle, this.get().shown.clone())
    }

    /// Starts a standing query. Its first change adds the answers that hold now, if there are any;
    /// each later one is ready when its transaction returns. `timeout` applies to each anew.
    #[pyo3(signature = (goal, params = None, *, within = None, timeout = None))]
    fn watch<'py>(
        this: &Bound<'py, Self>,
        goal: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
        timeout: Option<Arg<Duration>>,
    ) -> PyResult<Watch> {
        let (py, knowledge) = (this.py(), this.as_super().get());
        let query = ask::query(goal, params, within, None, timeout)?;
        let query = query.cancellable(&analogos::Cancel::when(call::is_interrupted));
        Watch::new(py, knowledge.in_turn(py, |kb| kb.watch(query))?)
    }

    /// Starts a match between two microtheories that follows what is told and untold in them.
    /// The options are those of `match`.
    #[pyo3(signature = (base, target, **options))]
    fn follow_match(
        this: &Bound<'_, Self>,
        base: Arg<Term>,
        target: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<LiveMatch> {
        let options = Options::read(options, analogy::match_options)?;
        let follow =
            move |kb: &analogos::KnowledgeBase| kb.follow_match(&base.0, &target.0, &options);
        this.as_super().get().read_aside(this.py(), follow).map(LiveMatch::new)
    }

    /// Makes a Python function a predicate. Without `function`, it is a decorator.
    ///
    /// The function gets the first `inputs` arguments, by default as many as it needs. With no
    /// `outputs` it returns whether the goal holds; with one, an iterable of values; with more, an
    /// iterable of tuples. A query may call it in any order and more than once.
    #[pyo3(signature = (name, function = None, *, inputs = None, outputs = 0))]
    fn define_predicate<'py>(
        this: &Bound<'py, Self>,
        name: &str,
        function: Option<Bound<'py, PyAny>>,
        inputs: Option<usize>,
        outputs: usize,
    ) -> Object<'py> {
        let (py, knowledge) = (this.py(), this.as_super().get());
        let Some(function) = function else {
            let counts = [("inputs", inputs), ("outputs", Some(outputs))].into_py_dict(py)?;
            let define = (this.getattr("define_predicate")?, name);
            return imported!(py, "functools", "partial")?.call(define, Some(&counts));
        };
        let callback = Callback::new(&function, knowledge.callbacks.bind(py))?;
        let inputs = inputs.map_or_else(|| arity(&function), Ok)?;
        let solve = move |given: &[Term]| callback.solve(given, outputs);
        knowledge.in_turn(py, |kb| kb.define_predicate(name, inputs, outputs, solve))?;
        Ok(function)
    }

    /// Makes a Python function one for `evaluate` and the comparisons. Without `function`, it is a
    /// decorator. It gets its arguments evaluated, and should depend on them alone.
    #[pyo3(signature = (name, function = None))]
    fn define_function<'py>(
        this: &Bound<'py, Self>,
        name: &str,
        function: Option<Bound<'py, PyAny>>,
    ) -> Object<'py> {
        let (py, knowledge) = (this.py(), this.as_super().get());
        let Some(function) = function else {
            let define = (this.getattr("define_function")?, name);
            return imported!(py, "functools", "partial")?.call1(define);
        };
        let callback = Callback::new(&function, knowledge.callbacks.bind(py))?;
        knowledge.in_turn(py, |kb| kb.define_function(name, move |given| callback.apply(given)))?;
        Ok(function)
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(this: &Bound<'_, Self>, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        KnowledgeBase::close(this)
    }

    fn __repr__(&self) -> String {
        format!("<KnowledgeBase: {}>", self.shown)
    }
}
