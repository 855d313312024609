//! Every kind of domain as one whose problems and answers are terms.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use analogos::{Appraisal, CasePool, Retrieval, Term, TutorError, Word};
use pyo3::prelude::*;

use crate::arguments::{Arg, pairs};
use crate::call::lock;
use crate::callback::Remote;
use crate::values::Out;

/// A pool of cases, and the ways in which a learner might retrieve and adapt them.
///
/// `WordList` and `KnowledgeBase.case_pool` give domains. For one of your own, `pool` has each
/// problem with its solution or None. `compare(problem)` returns two lists: for each of
/// `retrievals` the distance of every case, and for each of `adaptations` every case's answer.
///
/// A way to retrieve may instead give a pair of lists, `(similarities, scores)`, for MAC/FAC: of the
/// three most similar known cases that are within 10% of the best, that of highest score is used.
#[pyclass(module = "analogos", frozen, subclass)]
pub struct Domain(Arc<Cases>);

struct Cases {
    pool: Vec<(Term, Option<Term>)>,
    retrievals: Vec<&'static str>,
    adaptations: Vec<&'static str>,
    kind: Kind,
}

enum Kind {
    Words(Arc<analogos::WordList>),
    Library(Arc<CasePool>),
    Python(Arc<Remote>),
}

impl Domain {
    pub fn of_words(words: Arc<analogos::WordList>) -> Domain {
        Domain::like(&*words, symbol, symbol, Kind::Words(words.clone()))
    }

    pub fn of_cases(cases: Arc<CasePool>) -> Domain {
        Domain::like(&*cases, Term::clone, Term::clone, Kind::Library(cases.clone()))
    }

    fn like<D: analogos::Domain>(
        domain: &D,
        problem: fn(&D::Problem) -> Term,
        answer: fn(&D::Answer) -> Term,
        kind: Kind,
    ) -> Domain {
        let pool = domain.pool().iter().map(|case| (problem(&case.0), case.1.as_ref().map(answer)));
        let (retrievals, adaptations) = (domain.retrievals().into(), domain.adaptations().into());
        Domain(Arc::new(Cases { pool: pool.collect(), retrievals, adaptations, kind }))
    }

    pub(super) fn subject(&self) -> Subject {
        Subject { cases: self.0.clone(), is_abandoned: Arc::default() }
    }
}

fn symbol(word: &Word) -> Term {
    Term::symbol(word.as_str())
}

fn word(term: &Term) -> Result<Word, TutorError> {
    match term {
        Term::Symbol(text) | Term::String(text) => Ok(text.as_str().into()),
        other => Err(TutorError::Argument(format!("`{other}` is not a word"))),
    }
}

/// The library wants names that last for ever, so each distinct one is leaked once.
fn lasting(names: Vec<String>) -> Vec<&'static str> {
    static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut known = lock(&NAMES);
    let keep = |name: String| {
        let name = known.get(&*name).copied().unwrap_or_else(|| name.leak());
        known.insert(name);
        name
    };
    names.into_iter().map(keep).collect()
}

#[pymethods]
impl Domain {
    #[new]
    #[pyo3(signature = (pool, compare, *, retrievals, adaptations))]
    fn new(
        pool: &Bound<'_, PyAny>,
        compare: Py<PyAny>,
        retrievals: Arg<Vec<String>>,
        adaptations: Arg<Vec<String>>,
    ) -> PyResult<Domain> {
        let pool = pairs::<Term, Option<Term>>(pool)?;
        let (retrievals, adaptations) = (lasting(retrievals.0), lasting(adaptations.0));
        let kind = Kind::Python(Remote::new(Some(compare)));
        Ok(Domain(Arc::new(Cases { pool, retrievals, adaptations, kind })))
    }

    /// Each problem with its solution. Elsewhere a case is given by its index here.
    #[getter]
    fn pool(&self) -> Out<Vec<(Term, Option<Term>)>> {
        Out(self.0.pool.clone())
    }

    /// The names of the ways to retrieve.
    #[getter]
    fn retrievals(&self) -> Vec<&'static str> {
        self.0.retrievals.clone()
    }

    /// The names of the ways to adapt.
    #[getter]
    fn adaptations(&self) -> Vec<&'static str> {
        self.0.adaptations.clone()
    }

    fn __len__(&self) -> usize {
        self.0.pool.len()
    }

    fn __repr__(this: &Bound<'_, Domain>) -> PyResult<String> {
        Ok(format!("<{}: {} cases>", this.get_type().name()?, this.len()?))
    }
}

/// A domain in the use of one teacher or learner.
#[derive(Clone)]
pub(super) struct Subject {
    cases: Arc<Cases>,
    /// Ends the comparisons of a call that nobody waits for any more.
    pub is_abandoned: Arc<AtomicBool>,
}

impl Subject {
    /// As the pool itself would spell it.
    pub fn problem(&self, problem: Term) -> Result<Term, TutorError> {
        match &self.cases.kind {
            Kind::Words(_) => Ok(symbol(&word(&problem)?)),
            _ => Ok(problem),
        }
    }

    pub fn answer(&self, answer: Term) -> Result<Term, TutorError> {
        match &self.cases.kind {
            Kind::Library(cases) => Ok(cases.answer(&answer)),
            _ => self.problem(answer),
        }
    }

    /// What `compare` raised, if it is in Python, in place of `result`.
    pub fn outcome<T>(&self, result: PyResult<T>) -> PyResult<T> {
        match &self.cases.kind {
            Kind::Python(compare) => compare.outcome(result),
            _ => result,
        }
    }
}

impl analogos::Domain for Subject {
    type Problem = Term;
    type Answer = Term;

    fn pool(&self) -> &[(Term, Option<Term>)] {
        &self.cases.pool
    }

    fn retrievals(&self) -> &[&'static str] {
        &self.cases.retrievals
    }

    fn adaptations(&self) -> &[&'static str] {
        &self.cases.adaptations
    }

    fn compare(&self, problem: &Term) -> Result<Appraisal<Term>, TutorError> {
        let stopped = || TutorError::Limit("the comparison was stopped".to_owned());
        match &self.cases.kind {
            _ if self.is_abandoned.load(Relaxed) => Err(stopped()),
            Kind::Words(words) => {
                let Appraisal { retrievals, answers } = words.compare(&word(problem)?)?;
                let spell = |way: &Vec<Option<Word>>| {
                    way.iter().map(|answer| answer.as_ref().map(symbol)).collect()
                };
                Ok(Appraisal { retrievals, answers: answers.iter().map(spell).collect() })
            }
            Kind::Library(cases) => cases.compare(problem),
            Kind::Python(compare) => compare.call(|f| appraise(f, problem)).ok_or_else(stopped),
        }
    }
}

#[derive(FromPyObject)]
enum Way {
    Distances(Vec<f64>),
    TwoStage([Vec<f64>; 2]),
}

fn appraise(compare: &Bound<'_, PyAny>, problem: &Term) -> PyResult<Appraisal<Term>> {
    type Answers = Vec<Arg<Option<Term>>>;
    let (ways, answers): (Vec<Way>, Vec<Answers>) =
        compare.call1((Out(problem.clone()),))?.extract()?;
    let retrieval = |way| match way {
        Way::Distances(distances) => Retrieval::Nearest(distances),
        Way::TwoStage([similarities, scores]) => Retrieval::TwoStage { similarities, scores },
    };
    Ok(Appraisal {
        retrievals: ways.into_iter().map(retrieval).collect(),
        answers: answers
            .into_iter()
            .map(|way| way.into_iter().map(|one| one.0).collect())
            .collect(),
    })
}
