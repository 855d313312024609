//! The teacher: it watches answers, keeps a belief about the learner, and chooses what to ask.

use std::sync::Arc;

use fastrand::Rng;
use foldhash::HashMap;
use rayon::prelude::*;

use super::belief::{self, Filter, Model, State};
use super::memory::Lesson;
use super::options::check_chance;
use super::prospect::{Answers, Prospect};
use super::{
    Aim, Belief, Domain, Learner, Observation, Observed, Posterior, Rates, Suggestion,
    TeacherOptions, TutorError, choice,
};

/// In a large pool, suggestions compare about this many pairs of a problem and a case, but at
/// least [`FEWEST_PROBLEMS`] problems.
const PAIRS: usize = 100_000;
const FEWEST_PROBLEMS: usize = 24;

type Compared<A> = (Arc<Prospect>, Answers<A>);
type Chances<A> = Vec<(Option<A>, f64)>;
type Test<'a, A> = &'a dyn Fn(Option<&A>) -> bool;

/// Infers what a case-based learner knows from its answers (Murena and Al-Ghossein, 2021).
///
/// ```
/// use analogos::{Aim, Observation, Teacher, TeacherOptions, WordList};
/// let words = WordList::new([("aine", "aineessa"), ("hyve", "hyveessä"), ("kaste", "kasteessa")])?;
/// let mut teacher = Teacher::new(words, &TeacherOptions::default())?;
/// let observed = teacher.observe("lude", &Observation::Answer("ludeessä".into()))?;
/// assert!(observed.explained);
/// let belief = teacher.belief();
/// assert!(belief.cases[1] > 0.9 && belief.cases[0] < 0.2);
/// assert_eq!(teacher.suggest(Aim::Assess)?.len(), 3);
/// # Ok::<(), analogos::TutorError>(())
/// ```
pub struct Teacher<D: Domain> {
    domain: D,
    model: Model,
    filter: Box<dyn Filter>,
    posterior: Posterior,
    /// The cases of the pool that have each problem.
    places: HashMap<D::Problem, Vec<usize>>,
    compared: HashMap<D::Problem, Compared<D::Answer>>,
    samples: usize,
    seed: u64,
    answers_seen: usize,
}

impl<D: Domain> Teacher<D> {
    /// A teacher that has seen nothing yet.
    pub fn new(domain: D, options: &TeacherOptions) -> Result<Teacher<D>, TutorError> {
        if !(1..=1 << 20).contains(&options.particles) {
            let message = format!("the particles must number from 1 to {}", 1 << 20);
            return Err(TutorError::Argument(message));
        }
        let model = Model::new(&domain, options)?;
        let (filter, posterior) = belief::filter(&model, options)?;
        let mut places = HashMap::<_, Vec<_>>::default();
        for (case, (problem, _)) in domain.pool().iter().enumerate() {
            places.entry(problem.clone()).or_default().push(case);
        }
        let (compared, samples, seed) = (HashMap::default(), options.particles, options.seed);
        Ok(Teacher {
            domain,
            model,
            filter,
            posterior,
            places,
            compared,
            samples,
            seed,
            answers_seen: 0,
        })
    }

    /// What it teaches.
    pub fn domain(&self) -> &D {
        &self.domain
    }

    /// How it holds its belief. [`Posterior::Joint`] has become one of the others.
    pub fn posterior(&self) -> Posterior {
        self.posterior
    }

    /// The first case of the pool that has this problem.
    pub fn case_of(&self, problem: &D::Problem) -> Option<usize> {
        self.places.get(problem).map(|cases| cases[0])
    }

    /// Updates the belief on an answer. The learner is told nothing, so it does not change.
    pub fn observe(
        &mut self,
        problem: impl Into<D::Problem>,
        observation: &Observation<D::Answer>,
    ) -> Result<Observed, TutorError> {
        let problem = problem.into();
        let solutions: Vec<_> = self.solutions(&problem).cloned().collect();
        let is_right = |answer: Option<&_>| solutions.iter().any(|right| right.as_ref() == answer);
        let (right, fits): (_, Test<'_, D::Answer>) = match observation {
            Observation::Answer(given) => {
                (is_right(Some(given)), &move |answer| answer == Some(given))
            }
            Observation::NoAnswer => (is_right(None), &|answer| answer.is_none()),
            _ if solutions.is_empty() => {
                return Err(TutorError::Argument(format!(
                    "`{problem}` is not among the cases, so a mark says nothing without the answer"
                )));
            }
            Observation::Right => (true, &is_right),
            Observation::Wrong => (false, &|answer| !is_right(answer)),
        };
        let observed = self.observe_with(problem, |answer| fits(answer).into())?;
        Ok(Observed { right: (!solutions.is_empty()).then_some(right), ..observed })
    }

    /// Updates the belief on anything that depends on the answer (Equation 4). `likelihood` gives
    /// the probability of what was seen for each answer that the learner may have reached.
    pub fn observe_with(
        &mut self,
        problem: impl Into<D::Problem>,
        likelihood: impl Fn(Option<&D::Answer>) -> f64,
    ) -> Result<Observed, TutorError> {
        let problem = problem.into();
        self.compare([&problem])?;
        let ((prospect, answers), slip) = (&self.compared[&problem], self.model.slip);
        let checked =
            |answer: &Option<_>| check_chance("a likelihood", likelihood(answer.as_ref()));
        let clean = answers.iter().map(checked).collect::<Result<Vec<_>, _>>()?;
        // A slip gives any of these answers, or one that no case leads to.
        let sum: f64 = clean.iter().sum();
        let stray = slip * sum.max(f64::from(sum == 0.0)) / (clean.len() + 1) as f64;
        let noisy: Vec<_> = clean.iter().map(|clean| (1.0 - slip) * clean + stray).collect();
        let evidence =
            if sum > 0.0 { self.filter.observe(&self.model, prospect, &noisy) } else { stray };
        self.answers_seen += 1;
        let slip = if evidence > 0.0 { (stray / evidence).min(1.0) } else { 0.0 };
        Ok(Observed { evidence, explained: sum > 0.0 && evidence > 0.0, slip, right: None })
    }

    /// Updates the belief for showing the learner a case of the pool with its solution.
    pub fn show(&mut self, case: usize, was_right: bool) -> Result<(), TutorError> {
        let cases = self.model.cases.len();
        if case >= cases {
            return Err(TutorError::Argument(format!("there is no case {case} among {cases}")));
        }
        self.filter.show(&self.model, Lesson { case, was_right });
        Ok(())
    }

    /// One exercise: [`observe`](Teacher::observe), and then [`show`](Teacher::show) the solution
    /// if the problem is in the pool.
    pub fn teach(
        &mut self,
        problem: impl Into<D::Problem>,
        observation: &Observation<D::Answer>,
    ) -> Result<Observed, TutorError> {
        let problem = problem.into();
        let case = self.case_of(&problem);
        let observed = self.observe(problem, observation)?;
        case.map_or(Ok(()), |case| self.show(case, observed.right == Some(true)))?;
        Ok(observed)
    }

    /// What it now believes.
    pub fn belief(&self) -> Belief {
        let summary = self.filter.summary(&self.model);
        let tidy = |chances: Vec<f64>| chances.into_iter().map(|chance| chance.min(1.0));
        let named =
            |names: &[&'static str], chances| names.iter().copied().zip(tidy(chances)).collect();
        Belief {
            cases: tidy(summary.cases).collect(),
            retrievals: named(self.domain.retrievals(), summary.retrievals),
            adaptations: named(self.domain.adaptations(), summary.adaptations),
            rates: Rates::mean(&self.model.rates, &summary.rates),
        }
    }

    /// The answers that the learner may give, each with its probability, slips aside, most probable
    /// first.
    pub fn predict(
        &mut self,
        problem: impl Into<D::Problem>,
    ) -> Result<Chances<D::Answer>, TutorError> {
        let problem = problem.into();
        self.compare([&problem])?;
        let (prospect, answers) = &self.compared[&problem];
        let chances = self.filter.predict(&self.model, &[prospect], &mut self.random()).concat();
        let mut found: Vec<_> =
            answers.iter().cloned().zip(chances).filter(|a| a.1 > 0.0).collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(found)
    }

    /// Equation 10: how often a learner drawn from the belief answers these problems as `learner`
    /// does, slips aside.
    pub fn score(&mut self, learner: &Learner, problems: &[D::Problem]) -> Result<f64, TutorError> {
        self.compare(problems)?;
        let prospects: Vec<_> = problems.iter().map(|problem| &*self.compared[problem].0).collect();
        let predicted = self.filter.predict(&self.model, &prospects, &mut self.random());
        let mut sum = 0.0;
        for (prospect, predicted) in prospects.iter().zip(predicted) {
            let actual = learner.chances(&self.domain, prospect)?;
            sum += actual.iter().zip(predicted).map(|(a, b)| a * b).sum::<f64>();
        }
        Ok(sum / problems.len().max(1) as f64)
    }

    /// Problems of the pool to ask next, best first. A large pool is judged by a sample of itself.
    pub fn suggest(&mut self, aim: Aim) -> Result<Vec<Suggestion<D::Problem>>, TutorError> {
        let problems = self.sample_of_pool();
        match aim {
            Aim::Assess => self.suggest_among(&problems),
            Aim::Teach => self.lessons(&problems),
        }
    }

    /// These problems, in or out of the pool, by what their answers would tell, best first.
    pub fn suggest_among(
        &mut self,
        problems: &[D::Problem],
    ) -> Result<Vec<Suggestion<D::Problem>>, TutorError> {
        self.compare(problems)?;
        let states = self.states(self.samples);
        let value = |problem| choice::information(&self.model, &states, &self.compared[problem].0);
        let values: Vec<_> = problems.par_iter().map(value).collect();
        Ok(ranked(problems.iter().zip(values)))
    }

    /// Compares these problems with the pool ahead of need, in parallel.
    pub fn compare<'a>(
        &mut self,
        problems: impl IntoIterator<Item = &'a D::Problem>,
    ) -> Result<(), TutorError>
    where
        D::Problem: 'a,
    {
        let mut met = foldhash::HashSet::default();
        let is_new =
            |problem: &&_| !self.compared.contains_key(*problem) && met.insert((*problem).clone());
        let new: Vec<&D::Problem> = problems.into_iter().filter(is_new).collect();
        let found: Vec<_> =
            new.par_iter().map(|problem| Prospect::of(&self.domain, problem)).collect();
        for (problem, found) in new.into_iter().zip(found) {
            let (prospect, answers) = found?;
            self.compared.insert(problem.clone(), (Arc::new(prospect), answers));
        }
        Ok(())
    }

    /// Each case by the share of `problems` that retaining it would put right.
    fn lessons(
        &mut self,
        problems: &[D::Problem],
    ) -> Result<Vec<Suggestion<D::Problem>>, TutorError> {
        self.compare(problems)?;
        let states = self.states(self.samples.div_ceil(4));
        let gains = |problem| {
            let (prospect, answers) = &self.compared[problem];
            let is_right = |answer| self.solutions(problem).any(|right| right == answer).into();
            let is_right: Vec<_> = answers.iter().map(is_right).collect();
            choice::gains(&self.model, &states, prospect, &is_right)
        };
        let gains: Vec<_> = problems.par_iter().map(gains).collect();
        let mean =
            |case: usize| gains.iter().map(|gains| gains[case]).sum::<f64>() / gains.len() as f64;
        // Where nothing is to be gained, the case least likely to be known comes first.
        let (known, mut cases) = (self.belief().cases, self.first_cases());
        cases.sort_by(|&a, &b| known[a].total_cmp(&known[b]));
        Ok(ranked(cases.into_iter().map(|case| (&self.domain.pool()[case].0, mean(case)))))
    }

    fn solutions(&self, problem: &D::Problem) -> impl Iterator<Item = &Option<D::Answer>> {
        self.places.get(problem).into_iter().flatten().map(|&case| &self.domain.pool()[case].1)
    }

    /// One case for each problem of the pool.
    fn first_cases(&self) -> Vec<usize> {
        let mut cases: Vec<_> = self.places.values().map(|cases| cases[0]).collect();
        cases.sort_unstable();
        cases
    }

    /// It moves on by one problem with each answer, so the rest need not be compared again.
    fn sample_of_pool(&self) -> Vec<D::Problem> {
        let mut cases = self.first_cases();
        let count = (PAIRS / self.model.cases.len()).max(FEWEST_PROBLEMS);
        if count < cases.len() {
            Rng::with_seed(self.seed).shuffle(&mut cases);
            let turn = self.answers_seen % cases.len();
            cases.rotate_left(turn);
            cases.truncate(count);
        }
        cases.into_iter().map(|case| self.domain.pool()[case].0.clone()).collect()
    }

    /// Asking the teacher something changes nothing that it says later.
    fn random(&self) -> Rng {
        Rng::with_seed(self.seed.wrapping_add(1 + self.answers_seen as u64)).fork()
    }

    fn states(&self, count: usize) -> Vec<State> {
        self.filter.states(&self.model, Some(count), &mut self.random())
    }
}

fn ranked<'a, P: Clone + 'a>(valued: impl Iterator<Item = (&'a P, f64)>) -> Vec<Suggestion<P>> {
    let suggestion = |(problem, value): (&P, f64)| Suggestion { problem: problem.clone(), value };
    let mut all: Vec<_> = valued.map(suggestion).collect();
    all.sort_by(|a, b| b.value.total_cmp(&a.value));
    all
}
