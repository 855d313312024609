//! What the inference needs to know of a subject: how cases are retrieved and adapted.

use std::fmt::Display;
use std::hash::Hash;

use super::TutorError;

/// A pool of cases, and the ways in which a learner might use them.
///
/// [`WordList`](crate::WordList) and [`CasePool`](crate::CasePool) are domains. So is this:
///
/// ```
/// use analogos::{Appraisal, Domain, Observation, Retrieval, Teacher, TeacherOptions, TutorError};
///
/// struct Sizes(Vec<(u32, Option<&'static str>)>);
///
/// impl Domain for Sizes {
///     type Problem = u32;
///     type Answer = &'static str;
///     fn pool(&self) -> &[(u32, Option<&'static str>)] { &self.0 }
///     fn retrievals(&self) -> &[&'static str] { &["difference"] }
///     fn adaptations(&self) -> &[&'static str] { &["copy"] }
///     fn compare(&self, size: &u32) -> Result<Appraisal<&'static str>, TutorError> {
///         let distances = self.0.iter().map(|case| case.0.abs_diff(*size).into()).collect();
///         let answers = self.0.iter().map(|case| case.1).collect();
///         Ok(Appraisal { retrievals: vec![Retrieval::Nearest(distances)], answers: vec![answers] })
///     }
/// }
///
/// let sizes = Sizes(vec![(1, Some("small")), (9, Some("large"))]);
/// let mut teacher = Teacher::new(sizes, &TeacherOptions::paper())?;
/// teacher.observe(2_u32, &Observation::Answer("large"))?;
/// assert_eq!(teacher.belief().cases, [0.0, 1.0]);
/// # Ok::<(), TutorError>(())
/// ```
pub trait Domain: Sync {
    /// What a learner is asked.
    type Problem: Clone + Eq + Hash + Display + Send + Sync;
    /// What it answers.
    type Answer: Clone + Eq + Hash + Send + Sync;

    /// The cases that a learner may know, each a problem with its solution. A solution is `None`
    /// if the right thing is to give no answer. Of two cases equally near, the earlier is retrieved.
    fn pool(&self) -> &[(Self::Problem, Option<Self::Answer>)];

    /// The names of the ways to retrieve.
    fn retrievals(&self) -> &[&'static str];

    /// The names of the ways to adapt.
    fn adaptations(&self) -> &[&'static str];

    /// Compares a problem with every case.
    fn compare(&self, problem: &Self::Problem) -> Result<Appraisal<Self::Answer>, TutorError>;
}

/// How the cases of a pool bear on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Appraisal<A> {
    /// One for each way to retrieve.
    pub retrievals: Vec<Retrieval>,
    /// For each way to adapt, the answer that each case gives, if it gives one.
    pub answers: Vec<Vec<Option<A>>>,
}

/// One way to choose among the cases that are known. Each list has a number for every case.
#[derive(Clone, Debug, PartialEq)]
pub enum Retrieval {
    /// Nearest neighbours, by these distances. A case at infinity is never retrieved.
    Nearest(Vec<f64>),
    /// MAC/FAC: of the three most similar that are within 10% of the best, that of highest score.
    TwoStage {
        /// For the first stage. A case of similarity 0 is never retrieved.
        similarities: Vec<f64>,
        /// For the second.
        scores: Vec<f64>,
    },
}

/// What a teacher sees of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Observation<A> {
    /// The answer itself.
    Answer(A),
    /// That the learner had none.
    NoAnswer,
    /// Only that it was the solution in the pool.
    Right,
    /// Only that it was not.
    Wrong,
}

impl<A> Observation<A> {
    pub(crate) fn try_map<B, E>(
        self,
        read: impl FnOnce(A) -> Result<B, E>,
    ) -> Result<Observation<B>, E> {
        Ok(match self {
            Observation::Answer(answer) => Observation::Answer(read(answer)?),
            Observation::NoAnswer => Observation::NoAnswer,
            Observation::Right => Observation::Right,
            Observation::Wrong => Observation::Wrong,
        })
    }
}
