//! Matching and retrieval.

use analogos::{Candidate, MatchOptions, Reminding, RetrieveOptions, Term};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Knowledge;
use crate::arguments::{Arg, Options, set_fields};
use crate::errors::warn;
use crate::values::Out;

pub(super) fn match_options(options: &mut Options<'_, '_>, to: &mut MatchOptions) -> PyResult<()> {
    set_fields!(options, to, merge, mappings, cutoff, ascension, entity_support, constraints);
    Ok(())
}

fn retrieve_options(options: &mut Options<'_, '_>, to: &mut RetrieveOptions) -> PyResult<()> {
    set_fields!(options, to, candidates, remindings, closeness, normalized, exhaustive);
    match_options(options, &mut to.matching)
}

#[pymethods]
impl Knowledge {
    /// Finds the analogy from the case `base` to the case `target` by structure mapping.
    ///
    /// The options are `merge`, `mappings`, `cutoff`, `ascension`, `entity_support` and
    /// `constraints`.
    #[pyo3(name = "match", signature = (base, target, **options))]
    fn match_cases(
        &self,
        py: Python<'_>,
        base: Arg<Term>,
        target: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<analogos::Match>> {
        let options = Options::read(options, match_options)?;
        let found = self.read(py, |kb| kb.match_cases(&base.0, &target.0, &options))?;
        warn(py, found.warnings()).map(|()| Out(found))
    }

    /// Finds the cases of a library that are most like the probe, best first, by MAC/FAC.
    ///
    /// The options are `candidates`, `remindings`, `closeness`, `normalized`, `exhaustive`, and
    /// those of `match`.
    #[pyo3(signature = (probe, library, **options))]
    fn retrieve(
        &self,
        py: Python<'_>,
        probe: Arg<Term>,
        library: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Vec<Reminding>>> {
        let options = Options::read(options, retrieve_options)?;
        self.read(py, |kb| kb.retrieve(&probe.0, &library.0, &options)).map(Out)
    }

    /// The first stage of `retrieve` alone: the cases whose predicates are most like the probe's.
    #[pyo3(signature = (probe, library, **options))]
    fn candidates(
        &self,
        py: Python<'_>,
        probe: Arg<Term>,
        library: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Vec<Candidate>>> {
        let options = Options::read(options, retrieve_options)?;
        self.read(py, |kb| kb.candidates(&probe.0, &library.0, &options)).map(Out)
    }
}
