//! Why a goal holds, and why not. Nothing here runs, or is recorded, until it is asked for.

mod links;
mod nearest;
mod proof;
mod prove;
mod trace;
mod why_not;

pub use proof::{Place, Proof, Reason, Step};
pub use why_not::{Attempt, WhyNot};

use crate::term::{TermId, Terms, known};

/// Whether a goal only passes a value on, as the one after a bare aggregate does.
fn is_idle(terms: &Terms, goal: TermId) -> bool {
    matches!(terms.arguments_of(known::EVALUATE, goal), Some([value, expression]) if value == expression)
}
