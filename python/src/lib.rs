//! `analogos._native`. It turns values and errors from Rust into Python and back, and does no
//! reasoning. Doc comments on what Python sees are its docstrings.

// A parameter list here is a Python signature, where keywords keep a long one clear.
#![allow(clippy::too_many_arguments)]

mod answers;
mod arguments;
mod call;
mod callback;
mod classes;
mod errors;
mod fork;
mod forms;
mod knowledge;
mod mapping;
mod picture;
mod records;
mod tutor;
mod values;
mod watch;

use std::path::PathBuf;

use analogos::Term;
use pyo3::prelude::*;

use arguments::Arg;
use values::Native;

/// The value that the KRF text of one term stands for.
#[pyfunction]
fn parse<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    text.parse::<Term>().map_err(|error| errors::raise(py, error.into()))?.native(py)
}

/// A value as KRF text, which `parse` reads back as the same value.
#[pyfunction]
fn to_krf(value: Arg<Term>) -> String {
    value.0.to_string()
}

/// Writes the knowledge bases that come with Analogos below a folder, and lists their files.
///
/// If one of them is there with other contents, it raises `FileExistsError` and writes nothing.
#[pyfunction]
fn unpack_shipped(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    Ok(py.detach(|| analogos::unpack_shipped(folder))?)
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        answers::Answers,
        call::Cancel,
        knowledge::{Knowledge, KnowledgeBase, Transaction},
        mapping::{LiveMatch, Mapping, Match},
        parse,
        picture::Picture,
        to_krf,
        tutor::{
            Domain, Learner, Teacher, WordList, append_answer_log, complete, complexities,
            read_answer_log,
        },
        unpack_shipped,
        watch::Watch,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::fork::notice(module)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
