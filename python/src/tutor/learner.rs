//! A simulated learner.

use std::sync::Mutex;

use analogos::Term;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Domain;
use crate::arguments::{Arg, Options, set_fields};
use crate::call::{aside, lock, run};
use crate::values::Out;

/// A simulated case-based learner. `cases` says whether it knows each case of a pool.
///
/// The options are `retrieval` and `adaptation` (indexes of the domain's ways), `neighbours`,
/// `ties`, `slip`, `retention_if_right`, `retention_if_wrong` and `forgetting`.
#[pyclass(module = "analogos", frozen)]
pub struct Learner(Mutex<analogos::Learner>);

impl Learner {
    pub(super) fn copy(&self) -> analogos::Learner {
        lock(&self.0).clone()
    }
}

#[pymethods]
impl Learner {
    #[new]
    #[pyo3(signature = (cases, *, seed = 0, **options))]
    fn new(
        cases: Arg<Vec<bool>>,
        seed: u64,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Learner> {
        let learner =
            Options::amend(analogos::Learner::new(cases.0, seed), options, |options, to| {
                set_fields!(options, to, retrieval, adaptation, neighbours, ties, slip);
                set_fields!(options, to.rates, retention_if_right, retention_if_wrong, forgetting);
                Ok(())
            })?;
        Ok(Learner(Mutex::new(learner)))
    }

    /// Whether it now knows each case.
    #[getter]
    fn cases(&self) -> Vec<bool> {
        self.copy().cases
    }

    /// Its answer, or None if it knows no case that gives one.
    fn answer(
        &self,
        py: Python<'_>,
        domain: &Domain,
        problem: Arg<Term>,
    ) -> PyResult<Out<Option<Term>>> {
        let (mut learner, subject) = (self.copy(), domain.subject());
        let work = move || Ok((learner.answer(&subject, subject.problem(problem.0)?)?, learner));
        let (answer, learner) = domain.subject().outcome(run(py, || aside(work)))?;
        *lock(&self.0) = learner;
        Ok(Out(answer))
    }

    /// Shows it the case at this index with its solution, once it has answered that problem.
    fn study(&self, case: Arg<usize>, was_right: bool) {
        lock(&self.0).study(case.0, was_right);
    }

    fn __repr__(&self) -> String {
        let cases = self.cases();
        format!(
            "<Learner: knows {} of {} cases>",
            cases.iter().filter(|&&is| is).count(),
            cases.len()
        )
    }
}
