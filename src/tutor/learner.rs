//! A simulated case-based learner.

use fastrand::Rng;

use super::belief::draw;
use super::prospect::{Habit, Prospect, Style};
use super::{Domain, Rates, Ties, TutorError};

/// A learner that answers by adapting the nearest cases that it knows.
///
/// ```
/// use analogos::{Learner, WordList};
/// let words = WordList::new([("maa", "maalla"), ("kissa", "kissalla")])?;
/// let mut learner = Learner::new(vec![true, false], 0);
/// assert_eq!(learner.answer(&words, "tie")?.unwrap().as_str(), "tiella");
/// learner.adaptation = 1; // Vowel harmony.
/// assert_eq!(learner.answer(&words, "tie")?.unwrap().as_str(), "tiellä");
/// # Ok::<(), analogos::TutorError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Learner {
    /// Whether it knows each case of the pool.
    pub cases: Vec<bool>,
    /// Its place in [`Domain::retrievals`].
    pub retrieval: usize,
    /// Its place in [`Domain::adaptations`].
    pub adaptation: usize,
    /// How many of the nearest known cases vote on its answer.
    pub neighbours: usize,
    /// How it breaks ties.
    pub ties: Ties,
    /// The chance that it gives any answer that some case leads to, or none.
    pub slip: f64,
    /// How it retains and forgets.
    pub rates: Rates,
    random: Rng,
}

impl Learner {
    /// One that retrieves and adapts in the first way, from one neighbour, and never slips, retains
    /// or forgets.
    pub fn new(cases: Vec<bool>, seed: u64) -> Learner {
        Learner {
            cases,
            retrieval: 0,
            adaptation: 0,
            neighbours: 1,
            ties: Ties::Ordered,
            slip: 0.0,
            rates: Rates::default(),
            random: Rng::with_seed(seed),
        }
    }

    /// Its answer. There is none if it knows no case that gives one.
    pub fn answer<D: Domain>(
        &mut self,
        domain: &D,
        problem: impl Into<D::Problem>,
    ) -> Result<Option<D::Answer>, TutorError> {
        let (prospect, mut answers) = Prospect::of(domain, &problem.into())?;
        let chances = self.chances(domain, &prospect)?;
        let answer = match self.random.f64() < self.slip {
            true => self.random.usize(..chances.len()),
            false => draw(chances.iter().copied(), &mut self.random),
        };
        Ok(answers.swap_remove_index(answer).flatten())
    }

    /// Shows it a case of the pool with its solution, once it has answered that problem.
    pub fn study(&mut self, case: usize, was_right: bool) {
        for (at, known) in self.cases.iter_mut().enumerate() {
            *known &= self.random.f64() >= self.rates.forgetting;
            *known |= at == case && self.random.f64() < self.rates.retention(was_right);
        }
    }

    /// The chance of each answer, slips aside.
    pub(super) fn chances(
        &self,
        domain: &impl Domain,
        prospect: &Prospect,
    ) -> Result<Vec<f64>, TutorError> {
        let Learner { retrieval, adaptation, .. } = *self;
        let (cases, retrievals, adaptations) =
            (domain.pool().len(), domain.retrievals().len(), domain.adaptations().len());
        if self.cases.len() != cases || retrieval >= retrievals || adaptation >= adaptations {
            return Err(TutorError::Argument(format!(
                "the learner does not fit a domain of {cases} cases, {retrievals} ways to \
                 retrieve and {adaptations} ways to adapt"
            )));
        }
        let habit = Habit::new(self.neighbours, self.ties)?;
        let route = prospect.route(Style { retrieval, adaptation }, habit);
        let mut chances = vec![0.0; prospect.outcomes];
        let (retrieved, _) = route.retrieve(|case| self.cases[case]);
        route.answers(&retrieved, |answer, chance| chances[answer] += chance);
        Ok(chances)
    }
}
