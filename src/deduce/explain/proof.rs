//! Proofs as data and as text.

use std::fmt;

use serde::Serialize;

use crate::store::{Origin, Store};
use crate::term::{Term, Terms};

/// Where a fact or rule was stated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The microtheory that states it.
    pub microtheory: Term,
    /// The file, or a name in angle brackets for another source.
    pub path: String,
    /// The line, from 1; 0 if the source has no lines.
    pub line: usize,
}

impl Place {
    pub(crate) fn new(store: &Store, terms: &Terms, origin: &Origin) -> Place {
        let path = store.source_name(origin.source).to_owned();
        Place { microtheory: terms.to_term(origin.microtheory), path, line: origin.line as usize }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, {}", self.microtheory, self.path)?;
        if self.line > 0 { write!(out, ":{}", self.line) } else { Ok(()) }
    }
}

/// What a [`Step`] rests on, beside its premises.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "by", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// It is stated.
    Fact(Place),
    /// A stated rule concludes it.
    Rule {
        /// The rule as written.
        rule: Term,
        /// Where it is stated.
        #[serde(flatten)]
        place: Place,
    },
    /// A hierarchy or a declaration implies it.
    Inheritance {
        /// `genls`, `genlPreds`, `transitivity` and so on.
        through: &'static str,
    },
    /// A built-in computed it.
    BuiltIn,
    /// The goal that it negates cannot be derived.
    Negation,
    /// It is made of its premises, as a conjunction or an aggregate is.
    Parts,
    /// A call of `justify` gave it as a premise, and it is not stated.
    Premise,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Fact(place) => write!(out, "fact in {place}"),
            Reason::Rule { place, .. } => write!(out, "rule in {place}"),
            Reason::Inheritance { through } => write!(out, "by {through}"),
            Reason::BuiltIn => out.write_str("built in"),
            Reason::Negation => out.write_str("nothing derives it"),
            Reason::Parts => out.write_str("from its parts"),
            Reason::Premise => out.write_str("given as a premise"),
        }
    }
}

/// One formula of a [`Proof`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What holds.
    pub formula: Term,
    /// Why it holds.
    #[serde(flatten)]
    pub reason: Reason,
    /// The indexes of the steps that it follows from, in the order written.
    pub premises: Vec<usize>,
    /// More that is known of the step, such as the mapping behind an analogy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A derivation down to stated facts. It prints as an indented tree.
///
/// The steps are a flat list, so a formula used twice is there once, and no length of proof can
/// overflow a stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// The first is the conclusion.
    pub steps: Vec<Step>,
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Deeper steps show their depth as a number, or the text would grow as its square.
        const MOST_INDENTED: usize = 32;
        let mut is_shown = vec![false; self.steps.len()];
        let mut pending: Vec<_> = self.steps.first().map(|_| (0, 0)).into_iter().collect();
        while let Some((index, depth)) = pending.pop() {
            let Step { formula, reason, premises, note } = &self.steps[index];
            let indent = 2 * depth.min(MOST_INDENTED);
            write!(out, "{:indent$}", "")?;
            if depth > MOST_INDENTED {
                write!(out, "{depth}: ")?;
            }
            if std::mem::replace(&mut is_shown[index], true) && !premises.is_empty() {
                writeln!(out, "{formula}  [as above]")?;
                continue;
            }
            writeln!(out, "{formula}  [{reason}]")?;
            for line in note.iter().flat_map(|note| note.lines()) {
                writeln!(out, "{:indent$}  ; {line}", "")?;
            }
            pending.extend(premises.iter().rev().map(|&premise| (premise, depth + 1)));
        }
        Ok(())
    }
}
