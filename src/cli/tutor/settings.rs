//! The options that the tutor's commands share.

use std::path::PathBuf;

use analogos::{
    CompleteOptions, Error, Posterior, Teacher, TeacherOptions, Ties, WordList, WordListOptions,
};
use clap::{Args, ValueEnum};

use crate::options::Options;
use crate::outcome::warn;

#[derive(Args)]
pub struct SearchLimits {
    /// The most letters in a word, up to 127
    #[arg(long, value_name = "N", default_value_t = CompleteOptions::default().letters)]
    max_letters: usize,
    /// The most steps of search for one analogy
    #[arg(long, value_name = "N", default_value_t = CompleteOptions::default().steps)]
    max_steps: u64,
}

impl SearchLimits {
    pub fn options(&self) -> CompleteOptions {
        let mut options = CompleteOptions::default();
        (options.letters, options.steps) = (self.max_letters, self.max_steps);
        options
    }
}

#[derive(Args)]
pub struct Words {
    /// A table of words and their forms [default: a short list of Finnish inessives]
    #[arg(long, value_name = "FILE")]
    pub words: Option<PathBuf>,
    /// Keep only the words of this class, or with `all` every word
    #[arg(long, value_name = "NAME")]
    pub class: Option<String>,
    #[command(flatten)]
    limits: SearchLimits,
}

impl Words {
    pub fn read(&self, class: Option<&str>, options: &Options) -> Result<WordList, Error> {
        let class = self.class.as_deref().or(class).filter(|&class| class != "all");
        let Some(path) = &self.words else { return WordList::shipped(class) };
        let mut reading = WordListOptions::default();
        reading.class = class.map(str::to_owned);
        (reading.load, reading.limits) = (options.load_options(), self.limits.options());
        let (words, warnings) = WordList::read(path, &reading)?;
        warn(&warnings);
        Ok(words)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PosteriorName {
    /// Exact for a short list, and otherwise particles
    Joint,
    /// Every state of the learner, for at most 16 words
    Exact,
    /// A seeded sample of the states
    Particles,
    /// The paper's: each word on its own
    Marginals,
}

impl From<PosteriorName> for Posterior {
    fn from(name: PosteriorName) -> Posterior {
        match name {
            PosteriorName::Joint => Posterior::Joint,
            PosteriorName::Exact => Posterior::Exact,
            PosteriorName::Particles => Posterior::Particles,
            PosteriorName::Marginals => Posterior::Marginals,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TiesName {
    /// The first in the list
    Ordered,
    /// Any, at random
    Uniform,
}

impl From<TiesName> for Ties {
    fn from(name: TiesName) -> Ties {
        match name {
            TiesName::Ordered => Ties::Ordered,
            TiesName::Uniform => Ties::Uniform,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "What the teacher assumes")]
pub struct Assumptions {
    /// How the belief is held
    #[arg(long, value_enum, default_value = "joint")]
    posterior: PosteriorName,
    /// The probability that each word is known at the start
    #[arg(long, value_name = "P", default_value_t = TeacherOptions::default().prior[0])]
    prior: f64,
    /// The probability that the learner applies Finnish vowel harmony
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = probability)]
    harmony: f64,
    /// The chance of a random answer, such as a typo
    #[arg(long, value_name = "P", default_value_t = TeacherOptions::default().slip)]
    slip: f64,
    /// How many of the nearest known words vote on an answer
    #[arg(long, value_name = "K", default_value_t = 1, alias = "neighbors")]
    neighbours: usize,
    /// Which of several words equally near is used
    #[arg(long, value_enum, default_value = "ordered")]
    ties: TiesName,
    /// The chance of keeping a word that is shown, or two: after a right and a wrong answer [default: inferred]
    #[arg(long, value_name = "P[,P]", value_parser = one_or_two)]
    retention: Option<(f64, f64)>,
    /// The chance of forgetting each word whenever one is shown [default: inferred]
    #[arg(long, value_name = "P")]
    forgetting: Option<f64>,
    /// How many states of the learner to keep
    #[arg(long, value_name = "N", default_value_t = TeacherOptions::default().particles)]
    particles: usize,
    /// The seed of all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("it must be from 0 to 1")
}

fn one_or_two(text: &str) -> Result<(f64, f64), std::num::ParseFloatError> {
    let (right, wrong) = text.split_once(',').unwrap_or((text, text));
    Ok((right.trim().parse()?, wrong.trim().parse()?))
}

impl Assumptions {
    pub fn teacher(&self, words: &Words, options: &Options) -> Result<Teacher<WordList>, Error> {
        let mut assumed = TeacherOptions::default();
        (assumed.posterior, assumed.ties) = (self.posterior.into(), self.ties.into());
        assumed.prior = vec![self.prior];
        assumed.adaptation_prior = vec![1.0 - self.harmony, self.harmony];
        (assumed.slip, assumed.neighbours) = (self.slip, self.neighbours);
        (assumed.retention, assumed.forgetting) = (self.retention, self.forgetting);
        (assumed.particles, assumed.seed) = (self.particles, self.seed);
        Ok(Teacher::new(words.read(None, options)?.distinct(), &assumed)?)
    }
}
