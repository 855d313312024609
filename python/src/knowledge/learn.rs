//! Cases, learning and prediction.

use analogos::{Edit, EvaluateOptions, Evaluation, LearnOptions, Learned, Prediction, Split, Term};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Knowledge;
use crate::arguments::{Arg, Options, set_fields};
use crate::callback::Remote;
use crate::errors::{argument, warn};
use crate::forms::{Forms, Params};
use crate::tutor::Domain;
use crate::values::Out;

#[pymethods]
impl Knowledge {
    /// States `facts` and `outcome` in the microtheory `case`, and puts that in `library`.
    ///
    /// The facts may have been told before. An outcome `(not P)` says that `P` did not come about.
    #[pyo3(signature = (library, case, facts = None, outcome = None, *, params = None))]
    fn add_case<'py>(
        &self,
        py: Python<'py>,
        library: Arg<Term>,
        case: Arg<Term>,
        facts: Option<&Bound<'py, PyAny>>,
        outcome: Option<&Bound<'py, PyAny>>,
        params: Params<'_, 'py>,
    ) -> PyResult<Out<Edit>> {
        let (facts, outcome) = self.with_reader(py, params, |reader| {
            let mut read_text = |name, forms: Option<_>| {
                forms.map_or(Ok(String::new()), |forms| {
                    reader.read_forms(name, forms).map(Forms::into_text)
                })
            };
            Ok((read_text("<facts>", facts)?, read_text("<outcome>", outcome)?))
        })?;
        self.edit(py, facts.len() + outcome.len(), move |transaction| {
            transaction.add_case(&library.0, &case.0, &facts, &outcome)
        })
    }

    /// Generalizes the solved cases of a library, and stores what it finds as facts and rules.
    ///
    /// `conclusions` is a predicate or a list of them. The options are `method`, `threshold`,
    /// `cutoff`, `into`, `hold_out`, `case_parts` and `fresh`.
    #[pyo3(signature = (library, conclusions, **options))]
    fn learn(
        &self,
        py: Python<'_>,
        library: Arg<Term>,
        conclusions: Arg<Vec<Term>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Learned>> {
        let options = Options::read(options, |options, to: &mut LearnOptions| {
            set_fields!(options, to, method, threshold, cutoff, into, fresh);
            options.set_forms("hold_out", &mut to.hold_out)?;
            options.set_forms("case_parts", &mut to.case_parts)
        })?;
        let learned =
            self.write(py, |transaction| transaction.learn(&library.0, &conclusions.0, &options))?;
        warn(py, &learned.warnings).map(|()| Out(learned))
    }

    /// Predicts the facts of `conclusion` for a case: by rule, or else by the nearest precedent.
    fn predict(
        &self,
        py: Python<'_>,
        library: Arg<Term>,
        case: Arg<Term>,
        conclusion: Arg<Term>,
    ) -> PyResult<Out<Prediction>> {
        self.read(py, |kb| kb.predict(&library.0, &case.0, &conclusion.0)).map(Out)
    }

    /// Learns from some cases of a library and solves the others, for each method.
    ///
    /// It holds out ten `folds` in turn, or each case with `leave_one_out`, or the cases of the
    /// library `test`. The other options are `methods`, `threshold`, `cutoff` and `case_parts`.
    /// `progress(done, total)` is called from the threads that do the work.
    #[pyo3(signature = (library, conclusions, *, progress = None, **options))]
    fn evaluate(
        &self,
        py: Python<'_>,
        library: Arg<Term>,
        conclusions: Arg<Vec<Term>>,
        progress: Option<Py<PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<Evaluation>> {
        let options = Options::read(options, |options, to: &mut EvaluateOptions| {
            set_fields!(options, to, methods, threshold, cutoff);
            split(py, options, &mut to.split)?;
            options.set_forms("case_parts", &mut to.case_parts)
        })?;
        let (progress, mut handle) = (Remote::new(progress), self.copy(py)?);
        handle.bounds.switches.push(progress.failed.clone());
        let told = progress.clone();
        progress.outcome(handle.read_aside(py, move |kb| {
            let tell =
                |done, total| _ = told.call(|function| function.call1((done, total)).map(drop));
            kb.evaluate(&library.0, &conclusions.0, &options, tell).map(Out)
        }))
    }

    /// The solved cases of a library, for a `Teacher` of the predicate `conclusion`.
    fn case_pool(
        &self,
        py: Python<'_>,
        library: Arg<Term>,
        conclusion: Arg<Term>,
    ) -> PyResult<Domain> {
        // The pool keeps the bounds of its handle, and outlives this call's.
        let unbounded = |kb: &analogos::KnowledgeBase| kb.bounded(None, &Default::default());
        self.read_aside(py, move |kb| unbounded(kb).case_pool(&library.0, &conclusion.0))
            .map(|pool| Domain::of_cases(pool.into()))
    }
}

fn split(py: Python<'_>, options: &mut Options<'_, '_>, to: &mut Split) -> PyResult<()> {
    let mut given = [
        options.take("folds")?.map(Split::Folds),
        options
            .take("leave_one_out")?
            .filter(|&is_wanted| is_wanted)
            .map(|_: bool| Split::LeaveOneOut),
        options.take("test")?.map(Split::Test),
    ]
    .into_iter()
    .flatten();
    match (given.next(), given.next()) {
        (Some(split), None) => *to = split,
        (None, _) => {}
        _ => return Err(argument(py, "give only one of `folds`, `leave_one_out` and `test`")),
    }
    Ok(())
}
