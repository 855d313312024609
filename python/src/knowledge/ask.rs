//! Asking.

use std::time::Duration;

use analogos::{DescribeOptions, Description, Query, Term, Vocabulary, VocabularyOptions};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Knowledge;
use crate::answers::Answers;
use crate::arguments::{Arg, Options, set_fields};
use crate::errors::{unless_stopped, warn};
use crate::forms::{Params, read_query};
use crate::values::{Object, Out};

pub(super) fn query<'py>(
    goal: &Bound<'py, PyAny>,
    params: Params<'_, 'py>,
    within: Option<Arg<Term>>,
    limit: Option<Arg<usize>>,
    timeout: Option<Arg<Duration>>,
) -> PyResult<Query> {
    let query = read_query(goal, params)?;
    let query = within.into_iter().fold(query, |query, name| query.within(name.0.to_string()));
    let query = limit.into_iter().fold(query, |query, limit| query.limit(limit.0));
    Ok(timeout.into_iter().fold(query, |query, time| query.timeout(time.0)))
}

#[pymethods]
impl Knowledge {
    /// The distinct answers to a goal, which is KRF text or a tuple.
    ///
    /// `params` gives values to variables. `within` asks in one microtheory and those that it
    /// inherits. `explain` proves each answer or says why there is none. Running out of time or
    /// memory raises `LimitError`, which has the answers so far.
    #[pyo3(signature = (
        goal, params = None, *, within = None, limit = None, timeout = None, explain = false,
        profile = false
    ))]
    fn ask<'py>(
        &self,
        goal: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
        limit: Option<Arg<usize>>,
        timeout: Option<Arg<Duration>>,
        explain: bool,
        profile: bool,
    ) -> Object<'py> {
        let (py, query) = (goal.py(), query(goal, params, within, limit, timeout)?);
        let query = if explain { query.explain() } else { query };
        let query = if profile { query.profile() } else { query };
        Answers::checked(py, self.read(py, |kb| kb.ask(query))?)
    }

    /// The number of answers, which is much quicker than listing them.
    #[pyo3(signature = (goal, params = None, *, within = None, limit = None, timeout = None))]
    fn count<'py>(
        &self,
        goal: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
        limit: Option<Arg<usize>>,
        timeout: Option<Arg<Duration>>,
    ) -> PyResult<usize> {
        let (py, query) = (goal.py(), query(goal, params, within, limit, timeout)?);
        let count = self.read(py, |kb| kb.count(query))?;
        warn(py, count.warnings)?;
        unless_stopped(py, count.stop, &count.undefined_goals, None).map(|()| count.answers)
    }

    /// Answers a goal whose rules may `tell` and `untell`, and gives the answers and the edit.
    ///
    /// The effects take place once, when the query has ended. One that is cut short has none.
    /// `source` is a note on what it tells, which proofs show.
    #[pyo3(signature = (goal, params = None, *, within = None, timeout = None, source = None))]
    fn execute<'py>(
        &self,
        goal: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
        timeout: Option<Arg<Duration>>,
        source: Option<&str>,
    ) -> Object<'py> {
        let (py, query) = (goal.py(), query(goal, params, within, None, timeout)?);
        let query = source.into_iter().fold(query, Query::source);
        let (answers, edit) = self.write(py, |transaction| transaction.execute(query))?;
        (Answers::checked(py, answers)?, Out(edit)).into_bound_py_any(py)
    }

    /// A term's comments, types, nearest generalizations and specializations, and one page of the
    /// facts that mention it. The options are `within`, `predicate`, `offset` and `limit`.
    #[pyo3(signature = (term, **options))]
    fn describe(
        &self,
        py: Python<'_>,
        term: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Description>> {
        let options = Options::read(options, |options, to: &mut DescribeOptions| {
            set_fields!(options, to, predicate, offset, limit);
            to.microtheory = options.take::<Term>("within")?.as_ref().map(Term::to_string);
            Ok(())
        })?;
        let description = self.read_aside(py, move |kb| kb.describe(&term.0, &options))?;
        warn(py, &description.warning).map(|()| Out(description))
    }

    /// The names in use, the most used first: at most `limit` of each kind that start with `prefix`
    /// and are seen from `within`.
    #[pyo3(signature = (**options))]
    fn vocabulary(
        &self,
        py: Python<'_>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Vocabulary>> {
        let options = Options::read(options, |options, to: &mut VocabularyOptions| {
            set_fields!(options, to, prefix, limit);
            to.microtheory = options.take::<Term>("within")?.as_ref().map(Term::to_string);
            Ok(())
        })?;
        self.read_aside(py, move |kb| kb.vocabulary(&options)).map(Out)
    }
}
