//! Calling a built-in predicate on a frame.

use std::any::Any;
use std::sync::Arc;

use super::Predicate;
use crate::deduce::frame::{Frame, Row};
use crate::deduce::program::Scope;
use crate::deduce::rule::Pattern;
use crate::deduce::{Flow, Session, function};
use crate::store::{Context, Store};
use crate::term::{TermId, Terms};

/// A built-in's view of the query that calls it.
pub(crate) struct Call<'s, 'a> {
    pub session: &'s mut Session<'a>,
    scope: &'s Arc<Scope>,
    solutions: Solutions,
}

/// What a built-in answered.
#[derive(Default)]
pub(in crate::deduce) struct Solutions {
    /// One row of all the arguments after another.
    pub rows: Row,
    pub count: usize,
    /// For proofs: a text for some of the rows.
    pub notes: Vec<(usize, String)>,
    /// The formulas that some of the rows tell.
    writes: Vec<(usize, TermId)>,
}

impl<'a> Call<'_, 'a> {
    pub fn terms(&mut self) -> &mut Terms {
        &mut self.session.terms
    }

    pub fn store(&self) -> &'a Store {
        self.session.store
    }

    /// The microtheories that the calling goal sees.
    pub fn context(&self) -> &Context {
        &self.scope.context
    }

    /// Gives one solution: a value for every argument, to be unified with the goal's. An
    /// argument passed back as it came binds nothing.
    pub fn answer(&mut self, row: &[TermId]) {
        self.solutions.rows.extend(row);
        self.solutions.count += 1;
    }

    /// Makes the last answer tell `formula`. The predicate must declare that it writes.
    pub fn tell(&mut self, formula: TermId) {
        self.solutions.writes.push((self.solutions.count - 1, formula));
    }

    /// The microtheory that the calling goal is asked in.
    pub fn microtheory(&self) -> TermId {
        self.scope.key.microtheory
    }

    /// Answers a test.
    pub fn answer_if(&mut self, holds: bool, arguments: &[TermId]) -> Flow {
        if holds {
            self.answer(arguments);
        }
        Ok(())
    }

    /// Says in proofs why the last answer holds. `note` runs only if a proof is being recorded.
    pub fn explain(&mut self, note: impl FnOnce(&Terms) -> String) {
        if self.session.is_recording && self.solutions.count > 0 {
            self.solutions.notes.push((self.solutions.count - 1, note(&self.session.terms)));
        }
    }

    /// The instances of `goal` that hold where the calling goal is asked, in content order.
    pub fn ask(&mut self, goal: TermId) -> Flow<Vec<TermId>> {
        crate::deduce::backchain::instances(self.session, self.scope, goal)
    }

    /// A value that lasts as long as the query, one for each type.
    pub fn memo<T: Any + Default>(&mut self) -> &mut T {
        self.session.memo()
    }
}

/// What a goal on a built-in does next.
pub(in crate::deduce) enum Readiness {
    Native,
    /// An argument is of another type, so the stated facts and rules answer.
    Stated,
    Waiting,
}

impl Predicate {
    /// Judged without evaluating, so an expression counts as native until it is called.
    pub(in crate::deduce) fn readiness(
        &self,
        session: &mut Session<'_>,
        frame: &Frame,
        arguments: &[Pattern],
    ) -> Readiness {
        if self
            .mode(arguments.len(), |at| frame.is_ground(&session.terms, &arguments[at]))
            .is_some()
        {
            return Readiness::Native;
        }
        if self.has_foreign(session, frame, arguments) {
            Readiness::Stated
        } else {
            Readiness::Waiting
        }
    }

    /// Whether some argument is ground, and neither of the built-in's type nor an expression.
    pub(in crate::deduce) fn has_foreign(
        &self,
        session: &mut Session<'_>,
        frame: &Frame,
        arguments: &[Pattern],
    ) -> bool {
        let Some(is_native) = self.is_native else { return false };
        arguments.iter().enumerate().any(|(at, argument)| {
            frame.is_ground(&session.terms, argument) && {
                let value = frame.instantiate(&mut session.terms, argument);
                !function::is_expression(session, value) && !is_native(&session.terms, at, value)
            }
        })
    }
}

/// Calls a built-in whose inputs are ground. Gives its solutions, or else the arguments with
/// which the stated facts and rules are to be asked.
pub(in crate::deduce) fn solutions(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    predicate: &Predicate,
    frame: &Frame,
    patterns: &[Pattern],
) -> Flow<Result<Solutions, Row>> {
    let mut arguments = Row::new();
    let mut is_native = true;
    for (at, pattern) in patterns.iter().enumerate() {
        let value = match predicate.evaluates(at) {
            true => {
                // An operand that is no expression may be one that stated facts are about.
                if predicate.is_native.is_none() {
                    function::check_operator(session, scope, pattern)?;
                }
                function::evaluate(session, scope, frame, pattern)?
            }
            false => frame.instantiate(&mut session.terms, pattern),
        };
        let terms = &session.terms;
        is_native &=
            terms.has_slots(value) || predicate.is_native.is_none_or(|f| f(terms, at, value));
        arguments.push(value);
    }
    if !is_native {
        return Ok(Err(arguments));
    }
    let mut call = Call { session, scope, solutions: Solutions::default() };
    (predicate.builtin)(&mut call, &arguments)?;
    Ok(Ok(call.solutions))
}

impl Solutions {
    pub fn list_writes(&self, index: usize) -> impl Iterator<Item = TermId> {
        self.writes.iter().filter(move |write| write.0 == index).map(|write| write.1)
    }
    pub fn take_note(&mut self, index: usize) -> Option<String> {
        let at = self.notes.binary_search_by_key(&index, |note| note.0).ok()?;
        Some(std::mem::take(&mut self.notes[at].1))
    }

    /// Unifies solution `index` with the arguments that were not evaluated.
    #[inline]
    pub fn bind(
        &self,
        index: usize,
        predicate: &Predicate,
        patterns: &[Pattern],
        frame: &mut Frame,
        terms: &mut Terms,
    ) -> bool {
        let row = &self.rows[index * patterns.len()..];
        let mut pairs = patterns.iter().zip(row).enumerate();
        pairs.all(|(at, (pattern, &value))| {
            predicate.evaluates(at) || frame.unify(terms, pattern, value)
        })
    }
}
