//! Samples of a word list that share their solved equations.

use std::sync::OnceLock;

use fastrand::Rng;

use super::ExperimentOptions;
use crate::tutor::words::Adapted;
use crate::tutor::{Appraisal, Domain, Learner, Observation, TutorError, Word, WordList};

/// A longer list is sampled down to this, which bounds the table of equations.
const MOST_WORDS: usize = 1200;
const FEWEST_WORDS: usize = 4;
const TEST_PROBLEMS: usize = 100;
/// The place of `d2` among the ways to retrieve.
const D2: usize = 2;

/// One equation, solved when first needed. The error is boxed to keep the table small.
type Solved = OnceLock<Result<Adapted, Box<TutorError>>>;

/// What all runs share. A word goes by its place in `rows`.
pub(super) struct Bench<'a> {
    words: &'a WordList,
    rows: Vec<usize>,
    /// By problem and case.
    solved: Vec<OnceLock<Vec<Solved>>>,
    /// The problems of the score.
    pub tests: Vec<usize>,
}

/// Up to `count` numbers below `among`, without replacement and in random order.
fn draw(among: usize, count: usize, random: &mut Rng) -> Vec<usize> {
    let mut all: Vec<_> = (0..among).collect();
    random.shuffle(&mut all);
    all.truncate(count);
    all
}

impl<'a> Bench<'a> {
    pub fn new(words: &'a WordList, random: &mut Rng) -> Result<Bench<'a>, TutorError> {
        let count = words.pool().len();
        if count < FEWEST_WORDS {
            let message =
                format!("an experiment needs {FEWEST_WORDS} words, and there are {count}");
            return Err(TutorError::Argument(message));
        }
        let rows = draw(count, MOST_WORDS, random);
        let solved = rows.iter().map(|_| OnceLock::new()).collect();
        Ok(Bench { words, tests: draw(rows.len(), TEST_PROBLEMS, random), rows, solved })
    }

    pub fn draw(&self, count: usize, random: &mut Rng) -> Vec<usize> {
        draw(self.rows.len(), count, random)
    }

    pub fn case(&self, word: usize) -> &(Word, Option<Word>) {
        &self.words.pool()[self.rows[word]]
    }

    pub fn sample(&self, count: usize, random: &mut Rng) -> Sample<'_> {
        let cases = self.draw(count, random).into_iter();
        Sample { bench: self, pool: cases.map(|word| (word, self.case(word).1.clone())).collect() }
    }
}

/// The pool of one run, in random order.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    bench: &'a Bench<'a>,
    pool: Vec<(usize, Option<Word>)>,
}

impl Sample<'_> {
    /// A learner that knows three cases in ten.
    pub fn learner(&self, options: &ExperimentOptions, random: &mut Rng) -> Learner {
        let count = self.pool.len();
        let mut cases = vec![false; count];
        draw(count, (3 * count).div_ceil(10), random)
            .into_iter()
            .for_each(|case| cases[case] = true);
        learner(cases, options, random)
    }

    pub fn ask(
        &self,
        learner: &mut Learner,
        problem: usize,
    ) -> Result<Observation<Word>, TutorError> {
        Ok(learner.answer(self, problem)?.map_or(Observation::NoAnswer, Observation::Answer))
    }
}

pub(super) fn learner(cases: Vec<bool>, options: &ExperimentOptions, random: &mut Rng) -> Learner {
    let mut learner = Learner::new(cases, random.u64(..));
    (learner.retrieval, learner.ties) = (D2, options.ties);
    learner
}

impl Domain for Sample<'_> {
    type Problem = usize;
    type Answer = Word;

    fn pool(&self) -> &[(usize, Option<Word>)] {
        &self.pool
    }

    fn retrievals(&self) -> &[&'static str] {
        self.bench.words.retrievals()
    }

    fn adaptations(&self) -> &[&'static str] {
        self.bench.words.adaptations()
    }

    fn compare(&self, &problem: &usize) -> Result<Appraisal<Word>, TutorError> {
        let Bench { words, rows, solved, .. } = self.bench;
        let row = solved[problem].get_or_init(|| vec![OnceLock::new(); rows.len()]);
        let adapted = |&(case, _): &(usize, _)| {
            let solve = || words.adapt(rows[case], words.letters(rows[problem])).map_err(Box::new);
            row[case].get_or_init(solve).as_ref().map_err(|error| (**error).clone())
        };
        Ok(Adapted::gather(&self.pool.iter().map(adapted).collect::<Result<Vec<_>, _>>()?))
    }
}
