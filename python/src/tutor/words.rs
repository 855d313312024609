//! Word analogies, word lists and logs of answers.

use std::path::PathBuf;
use std::sync::Arc;

use analogos::{
    AnswerLog, CompleteOptions, Completion, Complexities, Curve, Exchange, Experiment,
    ExperimentOptions, WordListOptions,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Domain;
use crate::arguments::{Arg, Options, pairs, set_fields};
use crate::call::{aside, go_on, run};
use crate::callback::Remote;
use crate::errors::warn_of;
use crate::knowledge::load_options;
use crate::values::Out;

fn limits(options: &mut Options<'_, '_>, to: &mut CompleteOptions) -> PyResult<()> {
    set_fields!(options, to, letters, solutions, steps, normalize);
    Ok(())
}

/// Solves `a:b::c:?` exactly: finds the words that the shortest programs for the analogy spell.
///
/// The options are the most `letters`, `solutions` and `steps`, and `normalize` (to NFC).
#[pyfunction]
#[pyo3(signature = (a, b, c, **options))]
pub fn complete(
    py: Python<'_>,
    a: &str,
    b: &str,
    c: &str,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Out<Completion>> {
    let options = Options::read(options, limits)?;
    run(py, || Ok(Out(options.complete_until([a, b, c], &mut || go_on().is_err())?)))
}

/// The complexities of the parts of `a:b::c:?`, whether or not it can be solved.
#[pyfunction]
#[pyo3(signature = (a, b, c, **options))]
pub fn complexities(
    py: Python<'_>,
    a: String,
    b: String,
    c: String,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Out<Complexities>> {
    let options = Options::read(options, limits)?;
    run(py, || aside(move || Ok(Out(options.complexities(&a, &b, &c)?))))
}

/// Reads a table with a column `word`, and one called `answer` or one of marks called `right`.
/// If its column `learner` has several names, one must be chosen. The options are those of `load`.
#[pyfunction]
#[pyo3(signature = (path, learner = None, **options))]
pub fn read_answer_log(
    py: Python<'_>,
    path: PathBuf,
    learner: Option<String>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Out<Vec<Exchange>>> {
    let options = Options::read(options, load_options)?;
    let log = run(py, || aside(move || AnswerLog::read(path, learner.as_deref(), &options)))?;
    warn_of(py, &log.warnings).map(|()| Out(log.exchanges))
}

/// Adds `(word, answer, was_shown)` rows to a log that is new or that this function wrote.
#[pyfunction]
pub fn append_answer_log(
    py: Python<'_>,
    path: PathBuf,
    rows: Vec<(String, String, bool)>,
) -> PyResult<()> {
    let rows: Vec<_> =
        rows.iter().map(|(word, answer, shown)| (&**word, &**answer, *shown)).collect();
    Ok(py.detach(|| AnswerLog::append(path, &rows))?)
}

/// Pairs of a word and its form, as a domain. The options are those of `complete`.
#[pyclass(module = "analogos", frozen, extends = Domain)]
pub struct WordList(Arc<analogos::WordList>);

impl WordList {
    fn of(words: analogos::WordList) -> PyClassInitializer<WordList> {
        let words = Arc::new(words);
        PyClassInitializer::from(Domain::of_words(words.clone())).add_subclass(WordList(words))
    }
}

#[pymethods]
impl WordList {
    #[new]
    #[pyo3(signature = (words, **options))]
    fn new(
        words: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyClassInitializer<WordList>> {
        let (found, options) = (pairs::<String, String>(words)?, Options::read(options, limits)?);
        let make = move || Ok(analogos::WordList::with_options(found, options)?);
        run(words.py(), || aside(make)).map(WordList::of)
    }

    /// Reads a table whose columns are called `word` and `form`, or else are its first two.
    /// `word_class` keeps the rows of one class. The other options are those of `load` and `complete`.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<WordList>> {
        let options = Options::read(options, |options, to: &mut WordListOptions| {
            options.set("word_class", &mut to.class)?;
            load_options(options, &mut to.load)?;
            limits(options, &mut to.limits)
        })?;
        let (words, warnings) =
            run(py, || aside(move || analogos::WordList::read(path, &options)))?;
        warn_of(py, &warnings)?;
        Py::new(py, WordList::of(words))
    }

    /// The model-written list of Finnish inessives that comes with Analogos, or one class of it.
    #[staticmethod]
    #[pyo3(signature = (word_class = None))]
    fn shipped(py: Python<'_>, word_class: Option<&str>) -> PyResult<Py<WordList>> {
        Py::new(py, WordList::of(run(py, || analogos::WordList::shipped(word_class))?))
    }

    /// The list without the pairs that repeat an earlier one.
    fn distinct(&self, py: Python<'_>) -> PyResult<Py<WordList>> {
        Py::new(py, WordList::of(analogos::WordList::clone(&self.0).distinct()))
    }

    /// Runs an experiment with simulated learners on samples of the list, and calls `progress()`
    /// after each run. The options are `runs`, `seed`, `ties` and `posterior`.
    #[pyo3(signature = (experiment, *, progress = None, **options))]
    fn experiment(
        &self,
        py: Python<'_>,
        experiment: Arg<Experiment>,
        progress: Option<Py<PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Vec<Curve>>> {
        let options = Options::read(options, |options, to: &mut ExperimentOptions| {
            set_fields!(options, to, runs, seed, ties, posterior);
            Ok(())
        })?;
        let (words, progress) = (self.0.clone(), Remote::new(progress));
        let told = progress.clone();
        let tell = move || _ = told.call(|function| function.call0().map(drop));
        let work = move || Ok(Out(experiment.0.run(&words, &options, &tell)?));
        progress.outcome(run(py, || aside(work)))
    }
}
