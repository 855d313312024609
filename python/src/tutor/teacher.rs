//! A teacher's belief about a learner.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use analogos::{
    Aim, Belief, Error, Observation, Observed, Posterior, Suggestion, TeacherOptions, Term,
    TutorError,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::domain::Subject;
use super::{Domain, Learner};
use crate::arguments::{Arg, Options, set_fields};
use crate::call::{aside, call_back, lock, run};
use crate::errors::{argument, raise};
use crate::values::Out;

type Inner = analogos::Teacher<Subject>;
type Chances = Vec<(Option<Term>, f64)>;

/// Infers which cases of a domain a learner knows from its answers, and chooses what to ask.
///
/// The options are `posterior`, `prior`, `retrieval_prior`, `adaptation_prior`, `ties`,
/// `neighbours`, `slip`, `retention`, `forgetting`, `particles` and `seed`. With `paper`, their
/// defaults are those of Murena and Al-Ghossein.
#[pyclass(module = "analogos", frozen)]
pub struct Teacher {
    inner: Arc<Mutex<Inner>>,
    subject: Subject,
    /// What it teaches.
    #[pyo3(get)]
    domain: Py<Domain>,
}

impl Teacher {
    /// For work that may be long, and leaves the belief as it is.
    fn consult<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Inner) -> Result<T, TutorError> + Send + 'static,
    ) -> PyResult<T> {
        let inner = self.inner.clone();
        let work = move || {
            let mut teacher = lock(&inner);
            teacher.domain().is_abandoned.store(false, Relaxed);
            Ok(work(&mut teacher)?)
        };
        let abandon = |_: &Error| self.subject.is_abandoned.store(true, Relaxed);
        self.subject.outcome(run(py, || aside(work).inspect_err(abandon)))
    }

    /// The long part, which is to compare the problem with the pool, comes before any change.
    fn update(
        &self,
        py: Python<'_>,
        problem: Term,
        change: impl FnOnce(&mut Inner, Term) -> Result<Observed, Error> + Send,
    ) -> PyResult<Out<Observed>> {
        let problem = self.consult(py, |teacher| {
            let problem = teacher.domain().problem(problem)?;
            teacher.compare([&problem]).map(|()| problem)
        })?;
        run(py, || change(&mut lock(&self.inner), problem)).map(Out)
    }

    fn observation(
        &self,
        py: Python<'_>,
        answer: Option<Arg<Term>>,
        right: Option<bool>,
    ) -> PyResult<Observation<Term>> {
        match (answer, right) {
            (Some(answer), None) => {
                let answer = self.subject.answer(answer.0);
                answer.map(Observation::Answer).map_err(|error| raise(py, error.into()))
            }
            (None, Some(true)) => Ok(Observation::Right),
            (None, Some(false)) => Ok(Observation::Wrong),
            (None, None) => Ok(Observation::NoAnswer),
            _ => Err(argument(py, "give the answer or whether it was right, but not both")),
        }
    }
}

fn problems(teacher: &Inner, given: Arg<Vec<Term>>) -> Result<Vec<Term>, TutorError> {
    given.0.into_iter().map(|problem| teacher.domain().problem(problem)).collect()
}

#[pymethods]
impl Teacher {
    #[new]
    #[pyo3(signature = (domain, *, paper = false, **options))]
    fn new(
        py: Python<'_>,
        domain: Py<Domain>,
        paper: bool,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Teacher> {
        let defaults = if paper { TeacherOptions::paper() } else { TeacherOptions::default() };
        let options = Options::amend(defaults, options, |options, to| {
            set_fields!(options, to, posterior, prior, retrieval_prior, adaptation_prior, ties);
            set_fields!(options, to, neighbours, slip, retention, forgetting, particles, seed);
            Ok(())
        })?;
        let subject = domain.get().subject();
        let taught = subject.clone();
        let inner = run(py, || aside(move || Ok(analogos::Teacher::new(taught, &options)?)))?;
        Ok(Teacher { inner: Arc::new(Mutex::new(inner)), subject, domain })
    }

    /// How it holds its belief: 'exact', 'particles' or 'marginals'.
    #[getter]
    fn posterior(&self, py: Python<'_>) -> PyResult<Out<Posterior>> {
        self.consult(py, |teacher| Ok(Out(teacher.posterior())))
    }

    /// Compares these problems with the pool ahead of need, so that later calls on them are quick.
    fn compare(&self, py: Python<'_>, ahead: Arg<Vec<Term>>) -> PyResult<()> {
        self.consult(py, |teacher| teacher.compare(&problems(teacher, ahead)?))
    }

    /// Updates the belief on the learner's `answer`, which is None if it had none, or only on
    /// whether it was `right`. The learner is told nothing, so it does not change.
    #[pyo3(signature = (problem, answer = None, *, right = None))]
    fn observe(
        &self,
        py: Python<'_>,
        problem: Arg<Term>,
        answer: Option<Arg<Term>>,
        right: Option<bool>,
    ) -> PyResult<Out<Observed>> {
        let seen = self.observation(py, answer, right)?;
        self.update(py, problem.0, |teacher, problem| Ok(teacher.observe(problem, &seen)?))
    }

    /// One exercise: `observe`, and then `show` the solution if the problem is in the pool.
    #[pyo3(signature = (problem, answer = None, *, right = None))]
    fn teach(
        &self,
        py: Python<'_>,
        problem: Arg<Term>,
        answer: Option<Arg<Term>>,
        right: Option<bool>,
    ) -> PyResult<Out<Observed>> {
        let seen = self.observation(py, answer, right)?;
        self.update(py, problem.0, |teacher, problem| Ok(teacher.teach(problem, &seen)?))
    }

    /// Updates the belief on anything that depends on the answer. `likelihood(answer)` gives the
    /// probability of what was seen for each answer that the learner may have reached, or None.
    fn observe_with(
        &self,
        py: Python<'_>,
        problem: Arg<Term>,
        likelihood: Py<PyAny>,
    ) -> PyResult<Out<Observed>> {
        self.update(py, problem.0, |teacher, problem| {
            // The teacher refuses what is no probability, and then changes nothing.
            let failure = RefCell::new(None);
            let observed = teacher.observe_with(problem, |answer| {
                let ask =
                    |py: Python<'_>| likelihood.call1(py, (Out(answer.cloned()),))?.extract(py);
                call_back(ask).unwrap_or_else(|why| {
                    failure.replace(Some(Error::Argument(why)));
                    f64::NAN
                })
            });
            failure.into_inner().map_or(observed.map_err(Error::from), Err)
        })
    }

    /// Updates the belief for showing the learner the case at this index, with its solution.
    fn show(&self, py: Python<'_>, case: Arg<usize>, was_right: bool) -> PyResult<()> {
        run(py, || Ok(lock(&self.inner).show(case.0, was_right)?))
    }

    /// The index of the first case that has this problem, if any does.
    fn case_of(&self, py: Python<'_>, problem: Arg<Term>) -> PyResult<Option<usize>> {
        self.consult(py, |teacher| Ok(teacher.case_of(&teacher.domain().problem(problem.0)?)))
    }

    /// What it now believes.
    fn belief(&self, py: Python<'_>) -> PyResult<Out<Belief>> {
        self.consult(py, |teacher| Ok(Out(teacher.belief())))
    }

    /// The answers that the learner may give, each with its probability, most probable first.
    fn predict(&self, py: Python<'_>, problem: Arg<Term>) -> PyResult<Out<Chances>> {
        self.consult(py, |teacher| teacher.predict(teacher.domain().problem(problem.0)?)).map(Out)
    }

    /// Problems of the pool to ask next, best first: to 'assess' the learner, or to 'teach' it.
    fn suggest(&self, py: Python<'_>, aim: Arg<Aim>) -> PyResult<Out<Vec<Suggestion<Term>>>> {
        self.consult(py, move |teacher| teacher.suggest(aim.0)).map(Out)
    }

    /// These problems, in or out of the pool, by what their answers would tell, best first.
    fn suggest_among(
        &self,
        py: Python<'_>,
        among: Arg<Vec<Term>>,
    ) -> PyResult<Out<Vec<Suggestion<Term>>>> {
        self.consult(py, |teacher| teacher.suggest_among(&problems(teacher, among)?)).map(Out)
    }

    /// How often a learner drawn from the belief answers these problems as `learner` does.
    fn score(&self, py: Python<'_>, learner: &Learner, on: Arg<Vec<Term>>) -> PyResult<f64> {
        let learner = learner.copy();
        self.consult(py, move |teacher| teacher.score(&learner, &problems(teacher, on)?))
    }

    /// The mean distance of the belief about each case from the truth, or of its square.
    #[pyo3(signature = (learner, *, squared = false))]
    fn error(&self, py: Python<'_>, learner: &Learner, squared: bool) -> PyResult<f64> {
        let (Out(belief), learner) = (self.belief(py)?, learner.copy());
        Ok(if squared { belief.squared_error(&learner) } else { belief.error(&learner) })
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<Teacher of {} cases>", self.domain.bind(py).len()?))
    }
}
