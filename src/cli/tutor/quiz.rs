//! `analogos tutor quiz`

use std::io::{self, Write};
use std::path::PathBuf;

use analogos::{Aim, AnswerLog, Domain, Observation, Word};

use super::report::Session;
use super::settings::{Assumptions, Words};
use crate::options::{Format, Options};
use crate::outcome::{Failure, Outcome, Status};

/// A word is not asked again until this many others have been, if there are so many.
const PAUSE: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// What each question is chosen for
    #[arg(long, value_enum, default_value = "assess")]
    aim: AimName,
    /// How many questions to ask
    #[arg(long, value_name = "N", default_value_t = 10)]
    questions: usize,
    /// Start from the answers in this file if it exists, and add each new one to it
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Do not show the solutions
    #[arg(long)]
    no_feedback: bool,
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    assumptions: Assumptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AimName {
    /// To learn most about the learner
    Assess,
    /// To teach fastest
    Teach,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let mut session =
        Session::new(arguments.assumptions.teacher(&arguments.words, options)?, options);
    if let Some(path) = &arguments.log {
        // A log that cannot be added to is refused before any answer could be lost.
        AnswerLog::append(path, &[])?;
        session.replay(path, None, false, options)?;
    }
    match options.format {
        Format::Json => converse(&arguments, &mut session, &mut io::stderr())?,
        _ => converse(&arguments, &mut session, out)?,
    }
    session.write(out, 10)?;
    Ok(Status::Done)
}

fn converse(
    arguments: &Arguments,
    session: &mut Session,
    screen: &mut impl Write,
) -> Result<(), Failure> {
    let shown = !arguments.no_feedback;
    writeln!(
        screen,
        "Give the form of each word. An empty line passes, and Ctrl-D ends the quiz.\n"
    )?;
    for number in 1..=arguments.questions {
        let word = next(session, arguments.aim)?;
        write!(screen, "{number}. {word}: ")?;
        screen.flush()?;
        let mut line = String::new();
        let unreadable =
            |error| analogos::Error::Argument(format!("cannot read the answer: {error}"));
        if io::stdin().read_line(&mut line).map_err(unreadable)? == 0 {
            writeln!(screen)?;
            break;
        }
        let answer = line.trim();
        if let Some(path) = &arguments.log {
            AnswerLog::append(path, &[(word.as_str(), answer, shown)])?;
        }
        let observation = if answer.is_empty() {
            Observation::NoAnswer
        } else {
            Observation::Answer(answer.into())
        };
        let is_right = session.take(word.clone(), observation, shown)?.right == Some(true);
        let case =
            session.teacher.case_of(&word).map(|case| &session.teacher.domain().pool()[case]);
        match case.and_then(|(_, form)| form.as_ref()).filter(|_| shown) {
            Some(_) if is_right => writeln!(screen, "   Right.")?,
            Some(form) => writeln!(screen, "   It is {form}.")?,
            None => {}
        }
    }
    Ok(writeln!(screen)?)
}

fn next(session: &mut Session, aim: AimName) -> Result<Word, Failure> {
    let aim = match aim {
        AimName::Assess => Aim::Assess,
        AimName::Teach => Aim::Teach,
    };
    let mut words: Vec<_> =
        session.teacher.suggest(aim)?.into_iter().map(|next| next.problem).collect();
    let recent = || session.steps.iter().rev().take(PAUSE.min(words.len() - 1));
    let fresh = words.iter().position(|word| recent().all(|step| step.word != *word));
    Ok(words.swap_remove(fresh.unwrap_or(0)))
}
