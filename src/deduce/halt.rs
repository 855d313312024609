//! Why evaluation ends before its fixpoint.

use std::fmt;

use std::sync::Arc;

use super::{MissingHandler, Stop};

/// What kind of [`Fault`] a query met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A goal is not well formed.
    Malformed,
    /// A built-in has an input that nothing binds.
    Unbound,
    /// A function or built-in cannot work on its arguments.
    Evaluation,
    /// A standing query or a solver needs a predicate or function that has no handler.
    Unsupported,
    /// A goal depends on its own negation, or on an aggregate over itself.
    NegativeCycle,
    /// A derived term is past a limit.
    Limit,
    /// A rule would `tell` or `untell`, but the caller only reads.
    ReadOnly,
}

/// A mistake in a query or in the rules that it reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of mistake.
    pub kind: FaultKind,
    /// What went wrong.
    pub message: String,
    /// The rule that was running, as `file:line`.
    pub rule: Option<String>,
    /// Whether a built-in's argument is outside its domain. In an implication the goal just fails.
    pub(crate) is_domain_error: bool,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault { kind, message: message.into(), rule: None, is_domain_error: false }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.rule.iter().try_for_each(|rule| write!(out, "\n  in the rule at {rule}"))
    }
}

impl std::error::Error for Fault {}

#[derive(Debug)]
pub(crate) enum Halt {
    Stop(Stop),
    Fault(Box<Fault>),
    /// A goal has no handler, so the query needs three-valued evaluation.
    Undefined(Arc<MissingHandler>),
    /// The caller has what it wanted.
    Enough,
    /// An attempt has used up its allowance of steps.
    Spent,
}

pub(crate) type Flow<T = ()> = Result<T, Halt>;

impl Halt {
    #[cold]
    pub fn domain_error(message: String) -> Halt {
        Halt::Fault(Box::new(Fault {
            is_domain_error: true,
            ..Fault::new(FaultKind::Evaluation, message)
        }))
    }
    #[cold]
    pub fn fault(kind: FaultKind, message: impl Into<String>) -> Halt {
        Halt::Fault(Box::new(Fault::new(kind, message)))
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}
