//! Python functions that the library calls.

use std::sync::{Arc, Mutex};

use analogos::Term;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyTuple, PyWeakrefReference};

use crate::call::{Cancel, breathe, call_back, lock};
use crate::classes::imported;
use crate::forms::ordered;
use crate::values::{Object, Out, term};

/// The reference is weak, and the strong one is where Python's collector can see it. Otherwise a
/// method of the knowledge base's owner would keep both, and the database's lock, for ever.
pub struct Callback(Py<PyWeakrefReference>);

impl Callback {
    pub fn new(function: &Bound<'_, PyAny>, keeper: &Bound<'_, PyList>) -> PyResult<Callback> {
        let held = imported!(function.py(), "functools", "partial")?.call1((function,))?;
        keeper.append(&held)?;
        Ok(Callback(PyWeakrefReference::new(&held)?.unbind()))
    }

    fn call<'py>(&self, py: Python<'py>, arguments: &[Term]) -> Object<'py> {
        let function = self.0.bind(py).call0()?;
        function.call1(PyTuple::new(py, arguments.iter().cloned().map(Out))?)
    }

    pub fn apply(&self, arguments: &[Term]) -> Result<Term, String> {
        call_back(|py| term(&self.call(py, arguments)?))
    }

    pub fn solve(&self, inputs: &[Term], outputs: usize) -> Result<Vec<Vec<Term>>, String> {
        call_back(|py| match self.call(py, inputs)? {
            result if result.is_none() => Ok(Vec::new()),
            result if outputs == 0 => Ok(holds(&result)?.then(Vec::new).into_iter().collect()),
            result => {
                let solutions = ordered(&result, "solutions")?.try_iter()?.enumerate();
                solutions.map(|(at, found)| solution(&found?, outputs, at)).collect()
            }
        })
    }
}

/// A generator or a coroutine is true whatever it would have found.
fn holds(result: &Bound<'_, PyAny>) -> PyResult<bool> {
    let coroutine = imported!(result.py(), "types", "CoroutineType")?;
    if result.is_instance_of::<PyIterator>() || result.get_type().is(coroutine) {
        let found = result.get_type().name()?;
        let message = format!("a predicate with no outputs returns a bool, not a {found}");
        return Err(PyTypeError::new_err(message));
    }
    result.is_truthy()
}

fn solution(found: &Bound<'_, PyAny>, outputs: usize, at: usize) -> PyResult<Vec<Term>> {
    breathe(found.py(), at)?;
    match outputs {
        1 => Ok(vec![term(found)?]),
        _ => ordered(found, "outputs")?.try_iter()?.map(|value| term(&value?)).collect(),
    }
}

/// A function that is called from other threads than the caller's, if there is a function at all.
#[derive(Default)]
pub struct Remote {
    function: Option<Py<PyAny>>,
    raised: Mutex<Option<PyErr>>,
    /// Used when the function first raises.
    pub failed: Cancel,
}

impl Remote {
    pub fn new(function: Option<Py<PyAny>>) -> Arc<Remote> {
        Arc::new(Remote { function, ..Remote::default() })
    }

    /// Gives nothing if it raised, now or since the last [`outcome`](Self::outcome).
    pub fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Option<T> {
        let function = self.function.as_ref().filter(|_| lock(&self.raised).is_none())?;
        let result = Python::try_attach(|py| call(function.bind(py)))?;
        result
            .map_err(|error| *lock(&self.raised) = Some(error))
            .inspect_err(|()| self.failed.cancel())
            .ok()
    }

    /// What the function raised, in place of the result of the work that called it.
    pub fn outcome<T>(&self, result: PyResult<T>) -> PyResult<T> {
        lock(&self.raised).take().map_or(result, Err)
    }
}

/// How many arguments a function needs.
pub fn arity(function: &Bound<'_, PyAny>) -> PyResult<usize> {
    let signature = imported!(function.py(), "inspect", "signature")?.call1((function,))?;
    let (empty, mut needed) = (signature.getattr("empty")?, 0);
    for parameter in signature.getattr("parameters")?.call_method0("values")?.try_iter()? {
        let parameter = parameter?;
        match parameter.getattr("kind")?.getattr("name")?.extract()? {
            "VAR_POSITIONAL" => {
                return Err(PyTypeError::new_err("a function with *args needs `inputs`"));
            }
            "KEYWORD_ONLY" | "VAR_KEYWORD" => {}
            _ => needed += usize::from(parameter.getattr("default")?.is(&empty)),
        }
    }
    Ok(needed)
}
