//! Word analogies, and what a learner knows.

mod domain;
mod learner;
mod teacher;
mod words;

pub use domain::Domain;
pub use learner::Learner;
pub use teacher::Teacher;
pub use words::{WordList, append_answer_log, complete, complexities, read_answer_log};
