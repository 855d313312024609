//! How a command ends: its messages and its exit status.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use analogos::{Diagnostic, Error, Fault, FaultKind};

/// The exit status. Bad usage, which clap reports, is 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    BadInput = 1,
    StoppedByBudget = 3,
}

impl Status {
    /// The status of a run of several goals: bad input counts above a budget.
    pub fn or(self, next: Status) -> Status {
        if self == Status::BadInput || next == Status::Done { self } else { next }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

pub type Outcome = Result<Status, Failure>;

/// Writes one line to standard error. If that is closed there is nobody to tell.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| note(format_args!("{warning}\n")));
}

/// Writes `value` as one line of JSON.
pub fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn exit(outcome: Outcome) -> ExitCode {
    ExitCode::from(outcome.unwrap_or_else(report) as u8)
}

/// Writes a failure to standard error, and gives its status.
pub fn report(failure: Failure) -> Status {
    match &failure {
        // The reader has all that it wants, as under `head`.
        Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => return Status::Done,
        Failure::Library(Error::Unreadable(_)) => note(&failure),
        _ => note(format_args!("error: {failure}")),
    }
    match failure {
        Failure::Library(Error::Limit(_) | Error::Query(Fault { kind: FaultKind::Limit, .. })) => {
            Status::StoppedByBudget
        }
        _ => Status::BadInput,
    }
}
