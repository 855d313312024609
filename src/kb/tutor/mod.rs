//! Word analogies, and what a learner knows.

mod analogies;
mod beliefs;
mod cases;
mod log;
mod record;
mod sheet;
mod word_list;

pub use cases::CasePool;
pub use log::{AnswerLog, Exchange};
pub use word_list::WordListOptions;

use super::Error;
use crate::deduce::{FaultKind, Halt, Registry};
use crate::term::Terms;
pub use crate::tutor::{
    Aim, Appraisal, Belief, CompleteOptions, Completion, Complexities, Curve, Domain, Experiment,
    ExperimentOptions, Learner, Observation, Observed, Posterior, Rates, Retrieval, Suggestion,
    Teacher, TeacherOptions, Ties, TutorError, Word, WordList, complete,
};

pub(super) fn register(registry: &mut Registry, terms: &mut Terms) {
    for (name, predicate) in analogies::predicates().into_iter().chain(beliefs::predicates()) {
        registry.add_predicate(terms.symbol(name), predicate);
    }
}

impl From<TutorError> for Error {
    fn from(error: TutorError) -> Error {
        match error {
            TutorError::Argument(text) | TutorError::Unsolvable(text) => Error::Argument(text),
            TutorError::Limit(text) => Error::Limit(text),
        }
    }
}

impl From<TutorError> for Halt {
    fn from(error: TutorError) -> Halt {
        let is_limit = matches!(error, TutorError::Limit(_));
        Halt::fault(
            if is_limit { FaultKind::Limit } else { FaultKind::Evaluation },
            error.to_string(),
        )
    }
}
