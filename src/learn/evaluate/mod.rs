//! The paper's two experiments: solving held-out cases, and inspecting generalizations.

mod arpg;
mod inspect;
mod report;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use inspect::{Inspection, Soundness};
use rayon::prelude::*;
pub use report::{Comparison, Evaluation, Reasoner, Score, Solved};

use super::example::Example;
use super::library::{Label, Library};
use super::method::{Method, Recipe};
use super::model::Model;
use super::represent::{Hierarchy, Representation};
use super::workspace::{LearnError, Workspace};
use crate::term::TermId;

/// Which cases are held out.
pub(crate) enum Split {
    /// Each of this many parts in turn. With as many as there are cases, it is leave-one-out.
    Folds(usize),
    /// Those of another library, none of which is in the experiment's own.
    Test(Library),
}

pub(crate) struct Experiment<'a> {
    pub library: Library,
    pub conclusions: &'a [TermId],
    pub recipes: Vec<Recipe>,
    pub split: Split,
    /// Told how many trainings are done, of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What a reasoner made of one held-out case.
#[derive(Clone, Copy, Debug, Default)]
struct Verdict {
    /// It gave a conclusion that the case states.
    stated: bool,
    /// It gave one that the case does not state.
    unstated: bool,
}

impl Verdict {
    fn is_right(self, is_positive: bool) -> bool {
        if is_positive { self.stated } else { !self.unstated }
    }
}

struct Trial {
    method: Method,
    reasoner: Reasoner,
    /// The position of the conclusion predicate.
    conclusion: usize,
    is_positive: bool,
    verdict: Verdict,
}

/// The examples for one method and one conclusion predicate.
struct Task {
    recipe: Recipe,
    conclusion: usize,
    /// Each with the fold that holds it out, if any does.
    cases: Vec<(Example, Option<usize>)>,
}

impl Experiment<'_> {
    pub fn run(&self, work: &mut Workspace<'_>) -> Result<Evaluation, LearnError> {
        let _span = tracing::info_span!("evaluate").entered();
        let hierarchy = Hierarchy::of(work, &self.library.cases);
        let tasks = self.tasks(work);
        work.terms.freeze();
        let work = &*work;
        let folds = |task: &Task| {
            task.cases.iter().filter_map(|case| case.1).max().map_or(0, |last| last + 1)
        };
        let jobs: Vec<_> =
            tasks.iter().flat_map(|task| (0..folds(task)).map(move |fold| (task, fold))).collect();
        let done = AtomicUsize::new(0);
        let run = |&(task, fold): &(&Task, usize)| {
            let trials = task.trials(&mut work.fork(), &hierarchy, fold);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            trials
        };
        let trials = jobs.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>, _>>()?;
        let inspect = |task: &Task| {
            inspect::inspect(&mut work.fork(), task, self.conclusions[task.conclusion], &hierarchy)
        };
        let inspections = tasks
            .par_iter()
            .filter_map(|task| inspect(task).transpose())
            .collect::<Result<_, _>>()?;
        let conclusions =
            self.conclusions.iter().map(|&predicate| work.terms.to_term(predicate)).collect();
        let most_folds = tasks.iter().map(folds).max().unwrap_or(0);
        Ok(Evaluation::new(
            conclusions,
            most_folds,
            trials.iter().flatten(),
            inspections,
            self.counts(),
        ))
    }

    /// How many held-out cases have each label, summed over the conclusion predicates.
    fn counts(&self) -> [usize; 3] {
        let held = if let Split::Test(test) = &self.split { test } else { &self.library };
        [Label::Positive, Label::Negative, Label::Unlabelled]
            .map(|label| self.conclusions.iter().map(|&p| held.count(p, label)).sum())
    }

    fn tasks(&self, work: &Workspace<'_>) -> Vec<Task> {
        let mut tasks = Vec::new();
        for &recipe in &self.recipes {
            let representation =
                Representation::for_method(&work.terms, recipe.method, &self.library.cases);
            for (conclusion, &predicate) in self.conclusions.iter().enumerate() {
                let examples =
                    |library: &Library| library.examples(&work.terms, &representation, predicate);
                let cases = match &self.split {
                    Split::Folds(folds) => deal(examples(&self.library), *folds),
                    Split::Test(test) => {
                        let training = examples(&self.library).into_iter().map(|case| (case, None));
                        training.chain(examples(test).into_iter().map(|c| (c, Some(0)))).collect()
                    }
                };
                tasks.push(Task { recipe, conclusion, cases });
            }
        }
        tasks
    }
}

/// Deals the positive cases round the folds and then the negative ones, so that each has its share.
fn deal(cases: Vec<Example>, folds: usize) -> Vec<(Example, Option<usize>)> {
    let mut next = [cases.iter().filter(|case| case.is_positive()).count(), 0];
    let dealt = |case: Example| {
        let place = &mut next[usize::from(case.is_positive())];
        *place += 1;
        (case, Some((*place - 1) % folds))
    };
    cases.into_iter().map(dealt).collect()
}

impl Task {
    /// Trains from nothing on the cases that `keeps`, given the fold of each.
    fn train(
        &self,
        work: &mut Workspace<'_>,
        hierarchy: &Hierarchy,
        keeps: impl Fn(Option<usize>) -> bool,
    ) -> Result<Model, LearnError> {
        let cases: Vec<&Example> =
            self.cases.iter().filter(|case| keeps(case.1)).map(|case| &case.0).collect();
        let recipe = self.recipe.settled(cases.iter().any(|case| !case.is_positive()));
        Ok(Model::train(work, recipe, hierarchy, &cases, Vec::new())?)
    }

    fn trials(
        &self,
        work: &mut Workspace<'_>,
        hierarchy: &Hierarchy,
        fold: usize,
    ) -> Result<Vec<Trial>, LearnError> {
        let model = self.train(work, hierarchy, |of| of != Some(fold))?;
        let (mut matchers, mut trials) = (model.matchers(), Vec::new());
        let (method, conclusion) = (self.recipe.method, self.conclusion);
        for (case, _) in self.cases.iter().filter(|case| case.1 == Some(fold)) {
            let stated = matchers.iter_mut().any(|rule| rule.solves(case));
            let unstated = matchers.iter_mut().any(|rule| rule.errs(case));
            let mut verdicts = vec![(Reasoner::Rrlg, Verdict { stated, unstated })];
            if !method.is_enriched() {
                verdicts.extend(arpg::verdicts(work, &model, case)?);
            }
            let trial = |(reasoner, verdict)| Trial {
                method,
                reasoner,
                conclusion,
                is_positive: case.is_positive(),
                verdict,
            };
            trials.extend(verdicts.into_iter().map(trial));
        }
        Ok(trials)
    }
}
