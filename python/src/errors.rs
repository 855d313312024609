//! Errors as the exceptions of `analogos.errors`, and warnings as Python's own.

use analogos::{DatabaseFault, Diagnostic, Error, Fault, FaultKind, Stop, UndefinedGoal};
use pyo3::prelude::*;

use crate::classes::imported;
use crate::values::{Object, Out};

fn exception(made: Object<'_>) -> PyErr {
    made.map_or_else(|error| error, PyErr::from_value)
}

pub fn raise(py: Python<'_>, error: Error) -> PyErr {
    let (errors, message) = (py.import("analogos.errors"), error.to_string());
    exception(errors.and_then(|errors| match error {
        Error::Unreadable(found) => errors.call_method1("ReadError", (message, Out(found))),
        Error::Limit(_) | Error::Query(Fault { kind: FaultKind::Limit, .. }) => {
            errors.call_method1("LimitError", (message,))
        }
        Error::Query(fault) => {
            errors.call_method1("QueryError", (message, query_kind(fault.kind), fault.rule))
        }
        Error::Argument(_) => errors.call_method1("ArgumentError", (message,)),
        Error::Database(error) => {
            errors.call_method1("DatabaseError", (message, file_kind(&error.fault), error.path))
        }
        _ => errors.call_method1("Error", (message,)),
    }))
}

pub fn argument(py: Python<'_>, message: impl Into<String>) -> PyErr {
    raise(py, Error::Argument(message.into()))
}

/// Refuses to pass off a query that was cut short as whole, unless the caller set the limit.
pub fn unless_stopped(
    py: Python<'_>,
    stop: Option<Stop>,
    undefined_goals: &[UndefinedGoal],
    answers: Option<&Bound<'_, PyAny>>,
) -> PyResult<()> {
    let message = match stop {
        None | Some(Stop::Limit) => return Ok(()),
        Some(Stop::Undefined) => {
            let reasons = undefined_goals.iter().map(|goal| format!("\n  {goal}"));
            let message = Stop::Undefined.to_string() + &reasons.collect::<String>();
            let arguments = (message, answers, Out(undefined_goals.to_vec()));
            return Err(exception(imported!(py, "analogos", "UndefinedError")?.call1(arguments)));
        }
        Some(Stop::Time) => "the query ran out of time".to_owned(),
        Some(Stop::Memory) => "the query ran out of memory; `max_memory` raises it".to_owned(),
        Some(other) => other.to_string(),
    };
    Err(exception(imported!(py, "analogos", "LimitError")?.call1((message, answers))))
}

fn query_kind(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Malformed => "malformed",
        FaultKind::Unbound => "unbound",
        FaultKind::Unsupported => "unsupported",
        FaultKind::NegativeCycle => "negative-cycle",
        FaultKind::ReadOnly => "read-only",
        _ => "evaluation",
    }
}

fn file_kind(fault: &DatabaseFault) -> &'static str {
    match fault {
        DatabaseFault::Missing => "missing",
        DatabaseFault::Locked => "locked",
        DatabaseFault::Foreign => "foreign",
        DatabaseFault::Newer(_) => "newer",
        DatabaseFault::Damaged(_) => "damaged",
        DatabaseFault::ReadOnly => "read-only",
        DatabaseFault::Diverged => "diverged",
        _ => "io",
    }
}

pub fn warn(py: Python<'_>, messages: impl IntoIterator<Item: ToString>) -> PyResult<()> {
    messages.into_iter().try_for_each(|message| {
        let category = imported!(py, "analogos", "KnowledgeWarning")?;
        imported!(py, "warnings", "warn")?.call1((message.to_string(), category)).map(drop)
    })
}

/// A program tells new names all the time, so those stay in the report.
pub fn warn_of(py: Python<'_>, diagnostics: &[Diagnostic]) -> PyResult<()> {
    let suspect = diagnostics.iter().filter(|found| found.kind != Some("new-name"));
    warn(py, suspect.map(|found| found.to_string().trim_start_matches("warning: ").to_owned()))
}

/// Says where in the caller's data a `TypeError` or `ValueError` arose.
pub fn placed(py: Python<'_>, error: PyErr, place: impl std::fmt::Display) -> PyErr {
    let value = error.value(py);
    if let Ok((message,)) = value.getattr("args").and_then(|args| args.extract::<(String,)>()) {
        let _ = value.setattr("args", (format!("{place}: {message}"),));
    }
    error
}
