//! From a problem to its answer: the theories that apply, their equations, and the explanation.

mod answer;
mod explain;
mod model;
mod parse;
mod problem;
mod readings;
mod solution;
mod units;

pub(crate) use answer::solve;
pub(crate) use problem::{Problem, problems};
pub use solution::{
    Abstraction, Solution, SolutionStep, SolutionStepKind, SolvedQuantity, Unsolved, UnsolvedKind,
};
pub(crate) use units::Units;
