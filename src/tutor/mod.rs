//! Word analogies, the case-based learner, and the teacher's belief.
//!
//! After Murena and Al-Ghossein, "Inferring Case-Based Reasoners' Knowledge to Enhance
//! Interactivity" (ICCBR 2021), whose equations the comments cite by number.

mod belief;
mod choice;
mod complete;
mod complexity;
mod domain;
mod error;
mod experiment;
mod findings;
mod learner;
mod memory;
mod options;
mod prospect;
mod teacher;
mod words;

pub use complete::{CompleteOptions, Completion, Complexities, complete};
pub use domain::{Appraisal, Domain, Observation, Retrieval};
pub use error::TutorError;
pub use experiment::{Curve, Experiment, ExperimentOptions};
pub use findings::{Aim, Belief, Observed, Suggestion};
pub use learner::Learner;
pub use memory::Rates;
pub use options::{Posterior, TeacherOptions, Ties};
pub use teacher::Teacher;
pub use words::{Word, WordList};
