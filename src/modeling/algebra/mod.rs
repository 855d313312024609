//! Systems of equations over real quantities with dimensions. Nothing here knows any field.
//!
//! Values spread through each equation that has one unknown left. When none has, unknowns are
//! eliminated among the linear ones, and then among all. An equation with several roots makes a *branch*
//! for each, and a branch that breaks an equation or an inequality is dropped.

mod dimension;
mod eliminate;
mod expression;
mod isolate;
mod linear;
mod polynomial;
mod roots;
mod scale;
mod search;
mod shadowed;

pub(super) use dimension::{Dimension, Dimensions};
pub(super) use expression::{Equation, Expression, Function, Quantity, Relation, tidy};
pub(super) use scale::{Kind, Reading, Scales, Unread};
pub(super) use search::{Branch, Derivation, Outcome, System};
