//! Measuring the methods on held-out cases.

use super::{Evaluation, Method, options};
use crate::kb::{Error, KnowledgeBase};
use crate::learn::evaluate::{self, Experiment};
use crate::learn::{CUTOFF, Library, Source, Workspace};
use crate::term::Term;

/// Which cases are held out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// Each of this many parts in turn, with positive and negative cases dealt evenly.
    Folds(usize),
    /// Each case in turn.
    LeaveOneOut,
    /// The cases of another library.
    Test(Term),
}

/// What to evaluate, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EvaluateOptions {
    /// The default is all of them, with `Auto` standing for `NearMiss`.
    pub methods: Vec<Method>,
    /// The default is ten folds.
    pub split: Split,
    /// As in [`LearnOptions`](super::LearnOptions).
    pub threshold: Option<f64>,
    /// As in [`LearnOptions`](super::LearnOptions).
    pub cutoff: f64,
    /// As in [`LearnOptions`](super::LearnOptions).
    pub case_parts: Vec<Term>,
}

impl Default for EvaluateOptions {
    fn default() -> EvaluateOptions {
        let methods =
            Method::ALL.into_iter().filter(|&method| method != Method::NearMiss).collect();
        EvaluateOptions {
            methods,
            split: Split::Folds(10),
            threshold: None,
            cutoff: CUTOFF,
            case_parts: Vec::new(),
        }
    }
}

impl KnowledgeBase {
    /// Learns from some cases of a library and solves the others, for each method, in parallel.
    ///
    /// It reads only what the cases state and the hierarchies, never a rule or anything learned
    /// before, and it changes nothing. `progress` is told how many trainings are done, of how many.
    ///
    /// ```
    /// use analogos::{EvaluateOptions, KnowledgeBase, Method, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.load("kb/torts")?;
    /// let mut options = EvaluateOptions::default();
    /// options.methods = vec![Method::Auto];
    /// let (library, assault) = (Term::symbol("TortCases"), Term::symbol("assaultOnPartyByAction"));
    /// let evaluation = kb.evaluate(&library, &[assault], &options, |_, _| ())?;
    /// assert_eq!(evaluation.scores[0].overall.of, 18);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn evaluate(
        &self,
        library: &Term,
        conclusions: &[Term],
        options: &EvaluateOptions,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Evaluation, Error> {
        let (state, allowance) = (self.state(), self.bounds.allowance());
        let mut work = state.workspace(self.limits, &allowance);
        let source = options::source(&mut work.terms, library, conclusions, &options.case_parts)?;
        let mut library = Library::read(&mut work, &source)?;
        let split = split(&mut work, &options.split, &source)?;
        if let evaluate::Split::Test(test) = &split {
            library.cases.retain(|case| !test.has(case.name));
        }
        for &predicate in &source.conclusions {
            library.require_positive(&work, source.library, predicate)?;
        }
        let chosen = options
            .methods
            .iter()
            .enumerate()
            .filter(|&(at, m)| !options.methods[..at].contains(m));
        let recipes = chosen
            .map(|(_, &m)| options::recipe(m, options.threshold, options.cutoff))
            .collect::<Result<_, _>>()?;
        let experiment = Experiment {
            library,
            conclusions: &source.conclusions,
            recipes,
            split,
            progress: &progress,
        };
        Ok(experiment.run(&mut work)?)
    }
}

fn split(
    work: &mut Workspace<'_>,
    split: &Split,
    source: &Source,
) -> Result<evaluate::Split, Error> {
    Ok(match split {
        Split::Folds(0 | 1) => {
            return Err(Error::Argument("there must be at least two folds".to_owned()));
        }
        Split::Folds(folds) => evaluate::Split::Folds(*folds),
        Split::LeaveOneOut => evaluate::Split::Folds(usize::MAX),
        Split::Test(library) => {
            let library = options::name(&mut work.terms, "the test library", library)?;
            evaluate::Split::Test(Library::read(work, &Source { library, ..source.clone() })?)
        }
    })
}
