//! Keeping matches and retrievals within the budget of the query that asks for them.

use std::cell::Cell;
use std::sync::OnceLock;

use super::MatchError;
use crate::deduce::{Budget, Stop};

/// The clock is read once in this many steps, each of some nanoseconds.
const CHECK_EVERY: usize = 1 << 12;

/// What a query has left. Threads share it, and it remembers why it ran out.
pub(crate) struct Allowance {
    budget: Option<Budget>,
    /// The bytes that the query holds already.
    held: usize,
    stop: OnceLock<Stop>,
}

/// For work outside any query.
pub(crate) static UNLIMITED: Allowance = Allowance { budget: None, held: 0, stop: OnceLock::new() };

impl Allowance {
    pub fn new(budget: Budget, held: usize) -> Allowance {
        Allowance { budget: Some(budget), held, stop: OnceLock::new() }
    }

    /// What cut the work short, if anything has.
    pub fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// As [`Budget::attend`].
    pub(super) fn attend<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.budget {
            Some(budget) => budget.attend(work),
            None => work(),
        }
    }

    /// Whether work that holds `bytes` may go on. It reads the clock.
    pub fn check(&self, bytes: usize) -> Result<(), MatchError> {
        let Some(budget) = &self.budget else { return Ok(()) };
        let stop = self.stop().or_else(|| budget.check(self.held.saturating_add(bytes)).err());
        stop.map_or(Ok(()), |stop| Err(MatchError::Stopped(*self.stop.get_or_init(|| stop))))
    }
}

/// One match's use of an allowance. Matches that run side by side each have all of the memory, so
/// that whether one is stopped does not depend on the number of threads.
pub(super) struct Meter<'a> {
    allowance: &'a Allowance,
    steps: Cell<usize>,
}

impl<'a> Meter<'a> {
    pub fn new(allowance: &'a Allowance) -> Meter<'a> {
        Meter { allowance, steps: Cell::new(0) }
    }

    /// Counts steps of work, and now and then checks the time.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), MatchError> {
        self.spend_holding(steps, || 0)
    }

    /// The same, and then also checks the memory that the match holds or is about to.
    #[inline]
    pub fn spend_holding(
        &self,
        steps: usize,
        bytes: impl FnOnce() -> usize,
    ) -> Result<(), MatchError> {
        let steps = self.steps.get().saturating_add(steps);
        self.steps.set(if steps < CHECK_EVERY { steps } else { 0 });
        if steps < CHECK_EVERY { Ok(()) } else { self.allowance.check(bytes()) }
    }
}
