//! Matches and their mappings, whose parts are spelled out only when read.

use std::sync::{Arc, Mutex};

use analogos::{Differences, Error, Inference, Normalization, Term};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arguments::Arg;
use crate::call::{aside, lock, run};
use crate::picture::Picture;
use crate::values::{Native, Object, Out};

/// The mappings between two cases. Later changes to the knowledge base do not reach it.
#[pyclass(module = "analogos", frozen)]
pub struct Match(Arc<analogos::Match>);

impl Native for analogos::Match {
    fn native(self, py: Python<'_>) -> Object<'_> {
        Match(Arc::new(self)).into_bound_py_any(py)
    }
}

#[pymethods]
impl Match {
    /// The mappings, best first. There are none if the cases have nothing in common.
    #[getter]
    fn mappings(&self) -> Vec<Mapping> {
        (0..self.0.mappings().len()).map(|index| Mapping { of: self.0.clone(), index }).collect()
    }

    /// The mapping with the highest score, if there is any.
    #[getter]
    fn best(&self) -> Option<Mapping> {
        self.mappings().into_iter().next()
    }

    /// The scores of mapping the base to itself, and the target to itself.
    #[getter]
    fn self_scores(&self) -> (f64, f64) {
        self.0.self_scores()
    }

    /// How many pairs of entities or expressions were considered.
    #[getter]
    fn hypotheses(&self) -> usize {
        self.0.hypotheses()
    }

    /// How many consistent hypotheses are part of no other.
    #[getter]
    fn kernels(&self) -> usize {
        self.0.kernels()
    }

    /// A sentence for each constraint that was ignored because it names what the cases lack.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// The time taken to find the mappings, once the cases had been read.
    #[getter]
    fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }

    /// The mappings as JSON, with terms as KRF.
    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        Ok(py.detach(|| serde_json::to_string(&*self.0)).map_err(std::io::Error::from)?)
    }

    /// Both cases side by side, with their correspondences and inferences.
    fn picture(&self, py: Python<'_>) -> Picture {
        Picture(py.detach(|| self.0.picture()))
    }

    fn _repr_svg_(&self, py: Python<'_>) -> String {
        self.picture(py).svg()
    }

    fn __repr__(&self) -> String {
        let scores: Vec<_> =
            self.0.mappings().map(|found| format!("{:.4}", found.score())).collect();
        match scores.is_empty() {
            true => "<Match: no mapping>".to_owned(),
            false => format!("<Match: mappings that score {}>", scores.join(", ")),
        }
    }
}

/// One-to-one correspondences between the items of two cases.
#[pyclass(module = "analogos", frozen)]
pub struct Mapping {
    of: Arc<analogos::Match>,
    index: usize,
}

impl Mapping {
    fn get(&self) -> analogos::Mapping<'_> {
        self.of.mappings().nth(self.index).expect("it was made from that list")
    }
}

type Pairs = Out<Vec<(Term, Term)>>;

#[pymethods]
impl Mapping {
    /// The structural evaluation score.
    #[getter]
    fn score(&self) -> f64 {
        self.get().score()
    }

    /// The score over the mean of the two self-scores, from 0 to 1.
    #[getter]
    fn normalized(&self) -> f64 {
        self.get().normalized()
    }

    /// The score over the self-score of the 'base', the 'target' or the 'greater', or over their
    /// 'mean', 'harmonic-mean' or 'geometric-mean'.
    fn normalized_by(&self, normalization: Arg<Normalization>) -> f64 {
        self.get().normalized_by(normalization.0)
    }

    /// Each base entity that is mapped, with its counterpart.
    #[getter]
    fn entities(&self) -> Pairs {
        Out(self.get().entities())
    }

    /// Each base expression that is mapped, nested ones included, with its counterpart.
    #[getter]
    fn expressions(&self) -> Pairs {
        Out(self.get().expressions())
    }

    /// Each base predicate or function that is mapped to another than itself, with that one.
    #[getter]
    fn substitutions(&self) -> Pairs {
        Out(self.get().substitutions())
    }

    /// The candidate inferences about the target, best supported first.
    #[getter]
    fn inferences(&self, py: Python<'_>) -> Out<Vec<Inference>> {
        Out(py.detach(|| self.get().inferences()))
    }

    /// The candidate inferences from the target about the base.
    #[getter]
    fn reverse_inferences(&self, py: Python<'_>) -> Out<Vec<Inference>> {
        Out(py.detach(|| self.get().reverse_inferences()))
    }

    /// What the two cases do not share.
    #[getter]
    fn differences(&self, py: Python<'_>) -> Out<Differences> {
        Out(py.detach(|| self.get().differences()))
    }

    /// Both cases side by side, with their correspondences and inferences.
    fn picture(&self, py: Python<'_>) -> Picture {
        Picture(py.detach(|| self.get().picture()))
    }

    fn _repr_svg_(&self, py: Python<'_>) -> String {
        self.picture(py).svg()
    }

    fn __repr__(&self) -> String {
        const MOST_SHOWN: usize = 8;
        let entities = self.get().entities();
        let shown = entities.iter().take(MOST_SHOWN).map(|(b, t)| format!(", {b} -> {t}"));
        let more = if entities.len() > MOST_SHOWN { ", ..." } else { "" };
        format!("<Mapping: score {:.4}{}{more}>", self.score(), shown.collect::<String>())
    }
}

/// The hypotheses between two cases, updated by joining only the facts that changed.
#[pyclass(module = "analogos", frozen)]
pub struct LiveMatch(Arc<Mutex<analogos::LiveMatch>>);

impl LiveMatch {
    pub fn new(live: analogos::LiveMatch) -> LiveMatch {
        LiveMatch(Arc::new(Mutex::new(live)))
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: fn(&mut analogos::LiveMatch) -> Result<T, Error>,
    ) -> PyResult<T> {
        let live = self.0.clone();
        run(py, || aside(move || work(&mut lock(&live))))
    }
}

#[pymethods]
impl LiveMatch {
    /// Brings the hypotheses up to the latest commit, without merging them. Gives their number.
    fn update(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, analogos::LiveMatch::update)
    }

    /// What `match` would give now.
    fn current(&self, py: Python<'_>) -> PyResult<Out<analogos::Match>> {
        self.with(py, analogos::LiveMatch::current).map(Out)
    }
}
