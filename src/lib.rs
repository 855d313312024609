//! An embedded knowledge base that deduces like Datalog and learns by analogy.
//!
//! Knowledge is written in KRF, the CycL-like language of the FIRE reasoner, and kept in
//! microtheories. Everything starts from [`KnowledgeBase`].
//!
//! ```
//! use analogos::{KnowledgeBase, Query, Term};
//!
//! let kb = KnowledgeBase::new();
//! kb.tell("(genls Penguin Bird)
//!          (<== (flies ?x) (isa ?x Bird) (uninferredSentence (isa ?x Penguin)))")?;
//! kb.tell_in("Zoo", "(isa Skip Bird) (isa Pingu Penguin)")?;
//!
//! let answers = kb.ask(Query::new("(flies ?who)").within("Zoo").explain())?;
//! for answer in answers.iter() {
//!     assert_eq!(answer.get("?who"), Some(Term::symbol("Skip")));
//!     println!("{}", answer.proof().unwrap());
//! }
//! # Ok::<(), analogos::Error>(())
//! ```
//!
//! | To | Call |
//! |---|---|
//! | keep knowledge in a file | [`open`](KnowledgeBase::open), [`export`](KnowledgeBase::export) |
//! | add and retract | [`load`](KnowledgeBase::load), [`tell`](KnowledgeBase::tell), [`untell`](KnowledgeBase::untell), [`update`](KnowledgeBase::update), [`transaction`](KnowledgeBase::transaction) |
//! | ask | [`ask`](KnowledgeBase::ask), [`count`](KnowledgeBase::count), [`what_if`](KnowledgeBase::what_if), [`watch`](KnowledgeBase::watch) |
//! | ask with parameters | [`prepare`](KnowledgeBase::prepare), [`Query::bind`] |
//! | explore | [`describe`](KnowledgeBase::describe), [`vocabulary`](KnowledgeBase::vocabulary) |
//! | match and retrieve cases | [`match_cases`](KnowledgeBase::match_cases), [`retrieve`](KnowledgeBase::retrieve) |
//! | learn rules from cases | [`add_case`](KnowledgeBase::add_case), [`learn`](KnowledgeBase::learn), [`predict`](KnowledgeBase::predict) |
//! | find mistakes in files | [`check`](KnowledgeBase::check) |
//!
//! The `cli` feature, on by default, builds the `analogos` command. A library user can turn it off.

mod analogy;
mod deduce;
mod kb;
mod learn;
mod modeling;
mod persist;
mod store;
mod syntax;
mod taxonomy;
mod term;
mod tutor;

pub use deduce::{
    Attempt, Cancel, Evaluator, Fault, FaultKind, Place, Proof, Reason, RuleProfile, Step, Stop,
    UndefinedGoal, WhyNot,
};
pub use kb::analogy::*;
pub use kb::learn::*;
pub use kb::modeling::*;
pub use kb::picture::*;
pub use kb::tutor::*;
pub use kb::{
    Answer, Answers, Basis, Change, Count, Derived, DescribeOptions, Description, Edit, Error,
    FileReport, Formulas, Freshness, KnowledgeBase, Limits, Listed, LoadOptions, LoadReport,
    MentionCount, NameEntry, OpenTransaction, Precedent, PredicateEntry, Prediction, Query, Stated,
    Transaction, Update, Vocabulary, VocabularyOptions, Watch, unpack_shipped,
};
pub use persist::{DatabaseError, DatabaseFault};
// Only the command's prompt needs it.
#[doc(hidden)]
pub use syntax::Balance;
pub use syntax::{Diagnostic, Severity, TableOptions};
pub use term::{Number, Term};

/// The README's example is run with the others.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
