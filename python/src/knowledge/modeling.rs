//! Solving problems with domain theories.

use analogos::{AbstractionContext, AbstractionEvaluation, Solution, SolveOptions, Term};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Knowledge;
use crate::arguments::{Arg, Options, set_fields};
use crate::errors::warn;
use crate::values::Out;

#[pymethods]
impl Knowledge {
    /// Finds the quantities that a problem asks for, with every loaded theory and worked solution.
    ///
    /// Too little or conflicting information is no error; see `Solution.unsolved`. The options are
    /// `units` for the answers, and `leave_out` to ignore the problem's own worked solution.
    #[pyo3(signature = (problem, **options))]
    fn solve(
        &self,
        py: Python<'_>,
        problem: Arg<Term>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Solution>> {
        let options = Options::read(options, |options, to: &mut SolveOptions| {
            set_fields!(options, to, units, leave_out);
            Ok(())
        })?;
        let solution = self.read(py, |kb| kb.solve(&problem.0, &options))?;
        warn(py, &solution.warnings).map(|()| Out(solution))
    }

    /// The microtheories that state a query, each with whether it has a worked solution.
    fn problems(&self, py: Python<'_>) -> PyResult<Out<Vec<(Term, bool)>>> {
        self.read(py, |kb| Ok(Out(kb.problems())))
    }

    /// What the loaded worked solutions teach: a generalization context for each abstraction.
    fn abstractions(&self, py: Python<'_>) -> PyResult<Out<Vec<AbstractionContext>>> {
        self.read(py, |kb| kb.abstractions()).map(Out)
    }

    /// Tests the learning of abstractions on these case libraries of solved problems, or else on
    /// those that are stated to be an `AbstractionTrialGroup`.
    #[pyo3(signature = (libraries = None))]
    fn evaluate_abstractions(
        &self,
        py: Python<'_>,
        libraries: Option<Arg<Vec<Term>>>,
    ) -> PyResult<Out<AbstractionEvaluation>> {
        let libraries = libraries.map(|names| names.0).unwrap_or_default();
        self.read_aside(py, move |kb| kb.evaluate_abstractions(&libraries)).map(Out)
    }
}
