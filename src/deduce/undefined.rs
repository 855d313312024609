//! Three-valued answers, for queries that reach a goal without a handler.
//!
//! Such a query is evaluated twice more. In the *lower* approximation the goal fails, and the
//! answers are true. In the *upper* one it succeeds, and the further answers are undefined. Each
//! approximation evaluates its negations in the other.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::backchain::Tables;
use super::program::{Approximation, Scope, ScopeKey};
use super::query::NO_ALLOWANCE;
use super::{Asked, Fault, MissingHandler, Outcome, Rows, Session, Stop};
use crate::store::Origin;
use crate::term::{Term, TermId};

/// A query reports at most this many undefined goals, one for each handler and rule.
const MAX_REPORTED_GOALS: usize = 10;

/// A goal that is neither true nor false, because a predicate or function has no handler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UndefinedGoal {
    /// The goal, with the bindings of its first call.
    pub goal: Term,
    /// The predicate or function that has no handler, as KRF.
    pub name: String,
    /// Why it needs one.
    pub reason: String,
    /// The rule that has the goal, as `file:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

impl fmt::Display for UndefinedGoal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} is undefined: {}", self.goal, self.reason)?;
        self.rule.iter().try_for_each(|rule| write!(out, " (in the rule at {rule})"))
    }
}

/// The undefined part of a query's result.
#[derive(Clone, Default)]
pub(crate) struct Undefined {
    pub rows: Rows,
    pub goals: Vec<UndefinedGoal>,
}

impl Session<'_> {
    /// The value of each variable that an undefined goal would have bound.
    pub(super) fn get_unknown_value(&mut self) -> TermId {
        self.terms.variable("?_unknown")
    }

    pub(super) fn has_unknown_value(&mut self, term: TermId) -> bool {
        let unknown = self.get_unknown_value();
        self.terms.has_variables(term) && self.terms.contains(term, unknown)
    }

    pub(super) fn report_undefined(
        &mut self,
        goal: TermId,
        missing: &MissingHandler,
        origin: Option<Origin>,
    ) {
        let rule = origin.map(|origin| self.store.place(&origin));
        let is_same = |other: &UndefinedGoal| other.name == missing.name && other.rule == rule;
        if self.undefined_goals.len() < MAX_REPORTED_GOALS
            && !self.undefined_goals.iter().any(is_same)
        {
            let (goal, name) = (self.terms.to_term(goal), missing.name.clone());
            self.undefined_goals.push(UndefinedGoal {
                goal,
                name,
                reason: missing.to_string(),
                rule,
            });
        }
    }

    /// Runs `evaluate` exactly, or if that meets an undefined goal, in the lower approximation.
    pub(super) fn evaluate_three_valued<T>(
        &mut self,
        asked: &Asked,
        mut evaluate: impl FnMut(&mut Self, &Arc<Scope>) -> Result<(Outcome, T), Fault>,
    ) -> Result<(Outcome, T), Fault> {
        let exact = self.scope(ScopeKey::new(asked.microtheory));
        let result = evaluate(self, &exact)?;
        if result.0.stop != Some(Stop::Undefined) {
            return Ok(result);
        }
        tracing::debug!("a goal has no handler: evaluating lower and upper approximations");
        let lower = self.approximate(&exact, Approximation::Lower);
        let (mut outcome, extra) = evaluate(self, &lower)?;
        let is_proved = asked.question.variables.is_empty() && outcome.count() > 0;
        if outcome.stop.is_none() && !is_proved {
            let upper = self.approximate(&exact, Approximation::Upper);
            self.add_undefined_answers(&upper, asked, &mut outcome);
        }
        Ok((outcome, extra))
    }

    fn add_undefined_answers(&mut self, upper: &Arc<Scope>, asked: &Asked, outcome: &mut Outcome) {
        let width = asked.question.variables.len();
        let unlimited = Asked { question: asked.question.clone(), limit: None, ..*asked };
        // While recording, a `tell` is no error. These tables keep no derivations, so it has no effect.
        let is_recording = std::mem::replace(&mut self.is_recording, true);
        let possible = self
            .backchain(upper, &unlimited, &mut Tables::default(), u64::MAX)
            .expect(NO_ALLOWANCE);
        self.is_recording = is_recording;
        let (possible, stop) = match possible {
            Ok(possible) => possible.into_rows(width, self.budget.memory),
            // The error is on a path that only an undefined goal opens.
            Err(_) => (Rows { terms: vec![self.get_unknown_value(); width], count: 1 }, None),
        };
        let mut rows = possible.subtract(outcome.rows());
        rows.sort(&self.terms);
        outcome.stop = stop.or((rows.count > 0).then_some(Stop::Undefined));
        if outcome.stop.is_some() {
            outcome.undefined =
                Undefined { rows, goals: std::mem::take(&mut self.undefined_goals) };
        }
    }
}
