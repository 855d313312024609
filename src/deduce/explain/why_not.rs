//! The failure of a goal, as data and as text.

use std::fmt;

use serde::Serialize;

use super::Reason;
use crate::term::Term;

/// Why a goal has no answer. It prints as an indented tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WhyNot {
    /// The goal that fails.
    pub goal: Term,
    /// What can be said of it beside its attempts, such as that no fact or rule matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A fact that differs from the goal in one argument.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Term>,
    /// One for each rule that could conclude it. The one that came nearest is first.
    pub attempts: Vec<Attempt>,
}

/// How far one rule got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The rule, or what else was tried.
    #[serde(flatten)]
    pub reason: Reason,
    /// The longest start of its body that holds, with one choice of bindings.
    pub satisfied: Vec<Term>,
    /// The next goal, which fails with these bindings and with all others.
    pub failed: WhyNot,
    /// The share of the body that holds, out of [`FULL_PROGRESS`].
    #[serde(skip)]
    pub(super) progress: u32,
}

pub(super) const FULL_PROGRESS: u32 = 1 << 20;
/// The text has at most this many lines, so that it fits a terminal.
const MAX_LINES: usize = 20;
/// Of the goals that hold in one attempt, the text shows this many of the last.
const MAX_SATISFIED_LINES: usize = 5;

impl WhyNot {
    pub(super) fn new(goal: Term) -> WhyNot {
        WhyNot { goal, note: None, nearest: None, attempts: Vec::new() }
    }

    /// How near the goal comes to holding, out of [`FULL_PROGRESS`].
    pub(super) fn estimate_progress(&self) -> u32 {
        let by_fact = if self.nearest.is_some() { FULL_PROGRESS / 2 } else { 0 };
        self.attempts.first().map_or(0, |attempt| attempt.progress).max(by_fact)
    }

    fn format_lines(&self, indent: usize, lines: &mut Vec<String>) {
        let note = self.note.as_ref().map_or_default(|note| format!("  [{note}]"));
        lines.push(format!("{:indent$}no   {}{note}", "", self.goal));
        lines.extend(self.nearest.iter().map(|fact| format!("{:indent$}  near {fact}", "")));
        for Attempt { reason, satisfied, failed, .. } in &self.attempts {
            let mut inner = indent + 2;
            if *reason != Reason::Parts {
                lines.push(format!("{:inner$}{reason}", ""));
                inner += 2;
            }
            let mut shown = &satisfied[..];
            if satisfied.len() > MAX_SATISFIED_LINES + 1 {
                let skipped;
                (skipped, shown) = satisfied.split_at(satisfied.len() - MAX_SATISFIED_LINES);
                lines.push(format!("{:inner$}yes  {} earlier goals", "", skipped.len()));
            }
            lines.extend(shown.iter().map(|goal| format!("{:inner$}yes  {goal}", "")));
            failed.format_lines(inner, lines);
        }
    }
}

/// With `{:#}`, every line is written.
impl fmt::Display for WhyNot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        self.format_lines(0, &mut lines);
        if lines.len() > MAX_LINES && !out.alternate() {
            let omitted_count = lines.drain(MAX_LINES - 1..).len();
            lines.push(format!("... {omitted_count} more lines; the JSON form has them all"));
        }
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}
