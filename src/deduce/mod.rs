//! Deduction: rules to plans, backchaining and bottom-up evaluation, maintenance and proofs.
//!
//! Both evaluators run one form of [`rule`], with one set of built-ins. [`query`] chooses between
//! them by what [`program`] can tell of the rules that a goal reaches.

mod backchain;
mod bottom_up;
mod budget;
mod builtin;
mod effect;
mod explain;
mod facts;
mod frame;
mod function;
mod halt;
mod nested_index;
mod profile;
mod program;
mod query;
mod registry;
mod rows;
mod rule;
mod session;
mod standing;
mod strategy;
mod undefined;

pub(crate) use budget::Budget;
pub use budget::{Cancel, Stop};
pub(crate) use builtin::{Call, Positions, Predicate, Reads, list_orphaned_justifications};
pub(crate) use effect::Effect;
pub use explain::{Attempt, Place, Proof, Reason, Step, WhyNot};
pub(crate) use function::{Application, Function};
pub use halt::{Fault, FaultKind};
pub(crate) use halt::{Flow, Halt};
use profile::Profiler;
pub use profile::RuleProfile;
pub(crate) use program::{MissingHandler, Program, Snapshot};
pub(crate) use query::{Asked, Outcome};
pub(crate) use registry::{Operator, Registry};
pub(crate) use rows::Rows;
pub(crate) use rule::{Expansion, Implied, Special, is_inert, is_rule_operator, rule_warnings};
pub(crate) use session::{Inputs, Session};
pub(crate) use standing::View;
pub use strategy::Evaluator;
pub(crate) use undefined::Undefined;
pub use undefined::UndefinedGoal;
