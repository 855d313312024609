//! What solving a problem comes to, as data and as text.

use std::fmt;

use serde::Serialize;

use crate::term::Term;

/// The answer to a problem and how it was found, or else why there is none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The problem's microtheory.
    pub problem: Term,
    /// The quantities that were asked for and found.
    pub answers: Vec<SolvedQuantity>,
    /// Why some quantity was not found.
    pub unsolved: Option<Unsolved>,
    /// What the problem's entities were modelled as.
    pub abstractions: Vec<Abstraction>,
    /// Its entities that got no abstraction.
    pub ignored: Vec<Term>,
    /// The abstractions, and then each value that the answers rest on, in order.
    pub steps: Vec<SolutionStep>,
    /// What is suspect in the problem or its theories.
    pub warnings: Vec<String>,
}

/// A quantity with its value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SolvedQuantity {
    /// The term for the quantity.
    pub quantity: Term,
    /// In `unit`, to twelve significant digits.
    pub value: f64,
    /// A plain number has none.
    pub unit: Option<Term>,
    /// The values that other roots give, if the theory rules out none of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<f64>,
}

/// The part that an entity plays in the model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Abstraction {
    /// The everyday entity.
    pub entity: Term,
    /// The type that it is modelled as.
    pub abstraction: Term,
    /// From 0 to 1. Only an abstraction that is stated has 1.
    pub confidence: f64,
}

/// One line of a worked explanation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SolutionStep {
    /// What the step does.
    pub kind: SolutionStepKind,
    /// The step in words.
    pub text: String,
    /// The value that it gives, in the theory's units.
    #[serde(flatten)]
    pub result: Option<SolvedQuantity>,
    /// The formulas that it uses.
    pub formulas: Vec<Term>,
}

/// What a [`SolutionStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SolutionStepKind {
    /// It models an entity as a type of the theory.
    Abstraction,
    /// It takes a stated value.
    Given,
    /// It takes a value that a rule supplies, or a default.
    Assumption,
    /// It solves one or more equations.
    Equation,
}

/// Why a problem has no answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unsolved {
    /// The kind of reason.
    pub kind: UnsolvedKind,
    /// The reason in words.
    pub message: String,
    /// The quantities that are missing, nearest to the query first, or those at fault.
    pub quantities: Vec<Term>,
}

/// The kinds of [`Unsolved`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UnsolvedKind {
    /// There is too little information.
    Missing,
    /// No real values satisfy all the givens and equations.
    Contradictory,
    /// Two things that must have one dimension do not.
    Dimensions,
    /// A value has an unknown unit, or is no expression.
    Unreadable,
    /// The equations may have an answer, but not by the methods here.
    Intractable,
    /// The answer depends on whether a value in a unit such as `DegreeCelsius` is a difference.
    Ambiguous,
}

/// A number to six significant digits, with its unit.
pub(super) fn measure(value: f64, unit: Option<&Term>) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value);
    let number = match value.abs() {
        size if size != 0.0 && !(1e-6..1e15).contains(&size) => format!("{rounded:e}"),
        1e6.. => format!("{value:.0}"),
        _ => rounded.to_string(),
    };
    unit.map_or(number.clone(), |unit| format!("{number} {unit}"))
}

impl fmt::Display for SolvedQuantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} = {}", self.quantity, measure(self.value, self.unit.as_ref()))?;
        let others: Vec<_> = self.alternatives.iter().map(|&other| measure(other, None)).collect();
        if others.is_empty() {
            Ok(())
        } else {
            write!(out, " (other roots give {})", others.join(", "))
        }
    }
}

impl fmt::Display for Unsolved {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl Solution {
    /// The steps as numbered lines.
    pub fn explanation(&self) -> String {
        let width = self.steps.len().to_string().len();
        let indent = format!("\n{:width$}    ", "");
        let line = |(number, step): (usize, &SolutionStep)| {
            format!("{number:width$}. {}\n", step.text.replace('\n', &indent))
        };
        (1..).zip(&self.steps).map(line).collect()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.answers.iter().try_for_each(|answer| writeln!(out, "{answer}"))?;
        self.unsolved.iter().try_for_each(|unsolved| writeln!(out, "No answer: {unsolved}"))?;
        if self.steps.is_empty() { Ok(()) } else { write!(out, "\n{}", self.explanation()) }
    }
}
