//! The commands `complete` and `tutor`.

mod complete;
mod experiment;
mod quiz;
mod report;
mod settings;

use std::io::Write;

use crate::options::Options;
use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve the word analogy A:B::C:?
    Complete(complete::Arguments),
    /// Infer which words a learner knows, and teach it
    #[command(subcommand)]
    Tutor(Tutor),
}

#[derive(clap::Subcommand)]
pub enum Tutor {
    /// Read a log of answers, and say what the learner probably knows and what to ask next
    Report(report::Arguments),
    /// Ask for the forms of words, choosing each from the answers so far
    Quiz(quiz::Arguments),
    /// Run an experiment with a simulated learner
    Experiment(experiment::Arguments),
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Complete(arguments) => complete::run(arguments, options, out),
        Command::Tutor(Tutor::Report(arguments)) => report::run(arguments, options, out),
        Command::Tutor(Tutor::Quiz(arguments)) => quiz::run(arguments, options, out),
        Command::Tutor(Tutor::Experiment(arguments)) => experiment::run(arguments, options, out),
    }
}

impl From<analogos::TutorError> for crate::outcome::Failure {
    fn from(error: analogos::TutorError) -> Self {
        analogos::Error::from(error).into()
    }
}
