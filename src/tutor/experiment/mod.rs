//! Simulated lessons on a word list: the paper's three experiments, and two on choosing problems.

mod choosing;
mod paper;
mod sample;

use fastrand::Rng;
use indexmap::IndexMap;
use rayon::prelude::*;
use sample::Bench;
use serde::Serialize;

use super::{Posterior, TeacherOptions, Ties, TutorError, WordList};

/// An experiment with a simulated learner, which retrieves by `d2`.
///
/// ```
/// use analogos::{Experiment, ExperimentOptions, WordList};
/// let words = WordList::shipped(Some("2"))?;
/// let curves = Experiment::IndiscernibleStates.run(&words, &ExperimentOptions::default(), &|| ())?;
/// assert_eq!(curves[0].mean, curves[1].mean);
/// # Ok::<(), analogos::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Experiment {
    /// Experiment 1: the learner knows 30 of 100 cases, and answers 50 random problems.
    FixedCases,
    /// Experiment 2: of three states, two answer every problem alike.
    IndiscernibleStates,
    /// Experiment 3: the learner is shown 50 cases, and four teachers assume different retention.
    GrowingCases,
    /// Experiment 1 again, with random problems and with those that tell the teacher most.
    ChosenQuestions,
    /// A learner is shown 30 of 100 cases, at random or as the teacher chooses.
    ChosenLessons,
}

/// How to run an [`Experiment`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ExperimentOptions {
    /// How many times. The default is 20.
    pub runs: usize,
    /// The seed of all that is random.
    pub seed: u64,
    /// How the learner breaks ties, which the teacher knows.
    pub ties: Ties,
    /// How the teacher holds its belief. The default is the paper's marginals.
    pub posterior: Posterior,
}

impl Default for ExperimentOptions {
    fn default() -> ExperimentOptions {
        ExperimentOptions {
            runs: 20,
            seed: 0,
            ties: Ties::Ordered,
            posterior: Posterior::Marginals,
        }
    }
}

impl ExperimentOptions {
    fn teacher(&self, random: &mut Rng) -> TeacherOptions {
        let ExperimentOptions { ties, posterior, .. } = *self;
        TeacherOptions { ties, posterior, seed: random.u64(..), ..TeacherOptions::paper() }
    }
}

/// One measure of one teacher or state, step by step from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// What is measured: `distance`, `harmony`, `score`, `error`, `squared-error`, `state` or `right`.
    pub measure: &'static str,
    /// Of whom or what.
    pub series: &'static str,
    /// The mean over the runs.
    pub mean: Vec<f64>,
    /// The standard deviation over the runs.
    pub sd: Vec<f64>,
}

/// What one run works with.
struct Run<'a> {
    bench: &'a Bench<'a>,
    options: &'a ExperimentOptions,
    random: &'a mut Rng,
    trace: &'a mut Trace,
}

/// The values of one run, by measure and series.
#[derive(Default)]
struct Trace(IndexMap<(&'static str, &'static str), Vec<f64>>);

impl Trace {
    fn record(&mut self, measure: &'static str, series: &'static str, value: f64) {
        self.0.entry((measure, series)).or_default().push(value);
    }
}

impl Experiment {
    /// Runs it on samples of `words`, and calls `progress` after each run. With a short list the
    /// samples shrink to fit.
    pub fn run(
        self,
        words: &WordList,
        options: &ExperimentOptions,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Curve>, TutorError> {
        if !(1..=100_000).contains(&options.runs) {
            return Err(TutorError::Argument("the runs must number from 1 to 100000".to_owned()));
        }
        let _span = tracing::info_span!("experiment").entered();
        let mut random = Rng::with_seed(options.seed);
        let bench = Bench::new(words, &mut random)?;
        let run = match self {
            Experiment::FixedCases => paper::fixed_cases,
            Experiment::IndiscernibleStates => paper::indiscernible_states,
            Experiment::GrowingCases => paper::growing_cases,
            Experiment::ChosenQuestions => choosing::questions,
            Experiment::ChosenLessons => choosing::lessons,
        };
        let streams: Vec<_> = (0..options.runs).map(|_| random.fork()).collect();
        let trace = |mut random| {
            let mut trace = Trace::default();
            let done = run(Run { bench: &bench, options, random: &mut random, trace: &mut trace });
            progress();
            done.map(|()| trace)
        };
        let traces: Vec<_> = streams.into_par_iter().with_max_len(1).map(trace).collect();
        Ok(curves(&traces.into_iter().collect::<Result<Vec<_>, _>>()?))
    }
}

fn curves(traces: &[Trace]) -> Vec<Curve> {
    let runs = traces.len() as f64;
    let curve = |(key @ &(measure, series), first): (_, &Vec<f64>)| {
        let moments = |step: usize| {
            let values = traces.iter().map(|trace| trace.0[key][step]);
            let mean = values.clone().sum::<f64>() / runs;
            let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
            (mean, (squares / (runs - 1.0).max(1.0)).sqrt())
        };
        let (mean, sd) = (0..first.len()).map(moments).unzip();
        Curve { measure, series, mean, sd }
    };
    traces[0].0.iter().map(curve).collect()
}
