//! Why an equation or a teacher refuses.

/// Why a word analogy or a teacher gave no result. It converts to an [`Error`](crate::Error).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TutorError {
    /// A word, a case or a setting cannot be used.
    #[error("{0}")]
    Argument(String),
    /// No program spells the three words of an equation.
    #[error("{0}")]
    Unsolvable(String),
    /// The work would go past a limit, which the message names.
    #[error("{0}")]
    Limit(String),
}
