//! Why a match failed, in words.

use super::Constraint;
use super::constraint::unmet;
use crate::analogy::{Case, ItemId, MatchError};
use crate::kb::Error;
use crate::term::Terms;

pub(in crate::kb) fn refusal(terms: &mut Terms, cases: (&Case, &Case), error: MatchError) -> Error {
    refusal_under(&[], terms, cases, error)
}

/// The same for a match whose filters came from these constraints.
pub(super) fn refusal_under(
    constraints: &[Constraint],
    terms: &mut Terms,
    (base, target): (&Case, &Case),
    error: MatchError,
) -> Error {
    let required = |terms: &mut Terms, b: ItemId, t: ItemId, why: &str| {
        let (b, t) = (base.term(terms, b), target.term(terms, t));
        unmet(&terms.to_term(b), &terms.to_term(t), why)
    };
    match error {
        MatchError::Unalignable(b, t) => {
            required(terms, b, t, "their parts do not align one to one")
        }
        MatchError::Contradiction(b, t, opponent) => {
            let mut applied =
                constraints.iter().filter(|c| c.filter(terms, (base, target)).is_ok());
            let other = opponent.and_then(|at| applied.nth(at));
            let other = other.map_or("the other constraints".to_owned(), |c| format!("`{c}`"));
            required(terms, b, t, &format!("that contradicts {other}"))
        }
        _ => cut_short(error),
    }
}

/// The same for a failure that needs no cases to describe.
pub(in crate::kb) fn cut_short(error: MatchError) -> Error {
    match error {
        MatchError::Stopped(stop) => Error::Limit(stop.to_string()),
        MatchError::TooManyHypotheses(limit) => Error::Limit(format!(
            "the match needs more than the limit of {limit} hypotheses (the option `max-hypotheses` \
             raises it); declaring the commonest predicate `ubiquitousForAnalogy` makes fewer"
        )),
        MatchError::Unalignable(..) | MatchError::Contradiction(..) => {
            Error::Argument("a required correspondence cannot hold".to_owned())
        }
    }
}
