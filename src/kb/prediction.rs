//! What a call to `predict` found.

use std::fmt;

use serde::Serialize;

use super::learn::Support;
use crate::deduce::Proof;
use crate::learn::Record;
use crate::term::Term;

/// The result of [`KnowledgeBase::predict`](crate::KnowledgeBase::predict). It prints as a report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The predicted facts.
    pub outcomes: Vec<Term>,
    /// What they rest on, or their absence does.
    pub basis: Basis,
    /// What rules conclude of the case.
    pub derived: Vec<Derived>,
    /// The most similar solved case, if no rule applies. It decides only if it is the `basis`.
    pub precedent: Option<Precedent>,
    /// Whether the rules were learned from the library as it is now.
    pub rules: Freshness,
}

/// What decided a [`Prediction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// Rules apply, and the outcomes are what they derive.
    Rule,
    /// Rules were learned from positive and negative cases, and none applies: the answer is no.
    NoRule,
    /// There are no such rules, so the outcomes are the precedent's, carried over to the case.
    Precedent,
    /// There are no such rules, and no solved case is like this one: the answer is unknown.
    Nothing,
}

/// An outcome that a rule gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Derived {
    /// The outcome.
    pub fact: Term,
    /// The rule that concludes it.
    pub rule: Term,
    /// How the rule fared when it was learned; `None` for one that was written.
    pub support: Option<Support>,
    /// The derivation from the facts of the case.
    pub proof: Proof,
}

/// A solved case that is like the one asked about.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Precedent {
    /// Its name.
    pub case: Term,
    /// How much of the case it matches, from 0 to 1.
    pub similarity: f64,
    /// What it states of the conclusion, in its own terms. Nothing means that it did not hold.
    pub outcomes: Vec<Term>,
    /// Each of its entities that is mapped, with its counterpart in the case.
    pub entities: Vec<(Term, Term)>,
}

/// How learned rules stand to the cases of their library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Freshness {
    /// The cases are as they were when the rules were learned.
    Current,
    /// A case has since been added, removed or changed.
    Stale,
    /// Nothing has been learned for this library and conclusion.
    NotLearned,
}

impl fmt::Display for Prediction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.basis {
            Basis::Rule => {
                self.derived.iter().try_for_each(|derived| write_derived(out, derived))?
            }
            Basis::NoRule => {
                writeln!(out, "no outcome\n  the learned rules say no: none of them applies")?;
                if let Some(precedent) = &self.precedent {
                    write_precedent(out, "for comparison only,", precedent)?;
                }
            }
            Basis::Precedent => {
                self.outcomes.iter().try_for_each(|fact| writeln!(out, "{fact}"))?;
                if self.outcomes.is_empty() {
                    writeln!(out, "no outcome")?;
                }
                if let Some(precedent) = &self.precedent {
                    write_precedent(out, "no rule applies;", precedent)?;
                }
            }
            Basis::Nothing => {
                writeln!(out, "unknown\n  no rule applies, and no solved case is like this one")?;
            }
        }
        match self.rules {
            Freshness::Current => Ok(()),
            Freshness::Stale => {
                writeln!(out, "the rules are stale: the library has changed; learn again")
            }
            Freshness::NotLearned => {
                writeln!(out, "no rules have been learned from this library yet")
            }
        }
    }
}

fn write_derived(out: &mut fmt::Formatter<'_>, derived: &Derived) -> fmt::Result {
    write!(out, "{}\n  by this rule", derived.fact)?;
    if let Some(Support { positive, negative }) = derived.support {
        write!(out, ", which covers {positive} positive and {negative} negative cases")?;
    }
    writeln!(out, ":\n  {}", Record::layout(&derived.rule).to_string().replace('\n', "\n  "))
}

fn write_precedent(out: &mut fmt::Formatter<'_>, lead: &str, precedent: &Precedent) -> fmt::Result {
    let Precedent { case, similarity, outcomes, .. } = precedent;
    let stated = match &outcomes[..] {
        [] => "the conclusion is not stated".to_owned(),
        _ => outcomes.iter().map(Term::to_string).collect::<Vec<_>>().join(" and "),
    };
    writeln!(out, "  {lead} the nearest precedent is {case} ({similarity:.2}), where {stated}")
}
