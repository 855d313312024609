//! The choice of evaluator, which tests can make explicit.

/// How a query is evaluated. Every choice gives the same answers; only `Automatic` is tuned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluator {
    /// By the goal and the rules that it reaches.
    #[default]
    Automatic,
    /// Tabled backchaining only.
    Tabling,
    /// Bottom-up, with every optional pass, wherever the rules allow it.
    BottomUp,
    /// As `Automatic`, but the two take turns after a few steps rather than thousands.
    Alternating,
}

impl Evaluator {
    /// The number of steps between checks of the budget and of the step limit.
    pub(super) fn check_interval(self) -> u64 {
        if self == Evaluator::Alternating { 1 << 4 } else { 1 << 10 }
    }

    /// A bound goal backchains for this many steps, and one for each statement, before bottom-up
    /// evaluation gets a turn.
    pub(super) fn first_turn_steps(self) -> u64 {
        if self == Evaluator::Alternating { 1 } else { 1 << 15 }
    }

    /// The number of input ids from which renumbering pays. Fewer stay in cache anyway.
    pub(super) fn min_renumbered_ids(self) -> usize {
        if self == Evaluator::BottomUp { 1 } else { 1 << 13 }
    }
}
