//! The one form of rules that both evaluators run, and the way to it from formulas.

mod book;
mod clause;
mod compile;
mod control;
mod defined;
mod pattern;
mod quoting;
mod schedule;
mod stated;
mod warnings;

pub(crate) use book::RuleBook;
pub(crate) use clause::{
    Aggregate, Clause, Control, Goal, GoalKind, Part, Provenance, Sub, only_goal,
};
pub(crate) use compile::{Compiler, Question};
pub(crate) use control::{Special, specials};
pub(crate) use defined::{Expand, Expansion, Implied};
pub(crate) use pattern::{Pattern, Slots};
pub(crate) use schedule::{Schedule, Scheduled};
use stated::check_head;
pub(crate) use stated::{
    NotARule, compile_stated, is_computed_instance, is_inert, is_reserved_conclusion,
    is_rule_operator, list_conclusions,
};
pub(crate) use warnings::rule_warnings;
