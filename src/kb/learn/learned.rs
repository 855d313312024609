//! What a call to `learn` found.

use std::fmt;

use serde::Serialize;

use super::{Method, Support};
use crate::learn::{Course, Label, Record, Study, Workspace};
use crate::term::{Term, TermId, Terms};

/// The results of [`KnowledgeBase::learn`](crate::KnowledgeBase::learn), which are already stored.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Learned {
    /// One for each conclusion predicate.
    pub pools: Vec<Pool>,
    /// Those of all the pools.
    pub generalizations: Vec<Generalization>,
    /// Those of all the generalizations.
    pub rules: Vec<LearnedRule>,
    /// The cases of the library that were not trained on, because they will be asked about.
    pub held_out: Vec<Term>,
    /// A sentence for each thing that may not be what the caller expects.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) records: Vec<Record>,
}

/// The cases that one conclusion predicate was learned from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pool {
    /// `(GpoolFn library conclusion destination)`.
    pub name: Term,
    /// The conclusion predicate.
    pub conclusion: Term,
    /// The method that was used, which is never `Auto`.
    pub method: Method,
    /// How many cases state the conclusion.
    pub positive: usize,
    /// How many state `not` of it or, if none does, lack it.
    pub negative: usize,
    /// How many were left out for stating neither.
    pub unlabelled: usize,
    /// The positive cases that are in no generalization.
    pub outliers: Vec<Term>,
}

/// What some positive cases have in common.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generalization {
    /// `(SageGenFn n pool)`, which is also the microtheory of its likely facts.
    pub name: Term,
    /// The name of its pool.
    pub pool: Term,
    /// The cases.
    pub constituents: Vec<Term>,
    /// The likeliest first.
    pub facts: Vec<GeneralizedFact>,
}

/// One fact of a [`Generalization`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GeneralizedFact {
    /// The fact, with the variables of the rules for the entities that vary.
    pub fact: Term,
    /// The share of the constituents that have it.
    pub probability: f64,
    /// Whether it follows by `genls` or `genlPreds` from another that is as likely.
    pub implied: bool,
}

/// A Horn clause from a generalization. It prints as KRF, with one goal to a line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedRule {
    /// `(<== head goal ...)`.
    pub rule: Term,
    /// The name of its generalization.
    pub generalization: Term,
    /// How it fared on the cases that were loaded.
    pub support: Support,
}

impl fmt::Display for LearnedRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Record::layout(&self.rule).fmt(out)
    }
}

impl Learned {
    /// All that was stored, as KRF. Loading it restores the rules and pools.
    pub fn krf(&self) -> impl fmt::Display {
        fmt::from_fn(|out| {
            writeln!(out, ";;; Learned by Analogos: rules, and the generalizations behind them.")?;
            self.records.iter().try_for_each(|record| write!(out, "{record}"))
        })
    }

    pub(super) fn new(work: &Workspace<'_>, held_out: &[TermId]) -> Learned {
        let (pools, generalizations, rules, warnings, records) = Default::default();
        Learned {
            pools,
            generalizations,
            rules,
            held_out: owned(&work.terms, held_out),
            warnings,
            records,
        }
    }

    pub(super) fn add(
        &mut self,
        work: &mut Workspace<'_>,
        study: &Study,
        predicate: TermId,
        course: &Course,
        cutoff: f64,
    ) {
        let (pool, conclusion) = (work.terms.to_term(course.name), work.terms.to_term(predicate));
        for (index, lesson) in course.lessons.iter().enumerate() {
            let name = Record::lesson_name(&mut work.terms, course.name, index);
            let (name, findings) =
                (work.terms.to_term(name), lesson.findings(&mut work.terms, study, cutoff));
            self.rules.extend(lesson.rules.iter().map(|&(rule, support)| LearnedRule {
                rule: work.terms.to_term(rule),
                generalization: name.clone(),
                support,
            }));
            let facts = findings.iter().map(|found| GeneralizedFact {
                fact: work.terms.to_term(found.fact),
                probability: found.probability,
                implied: found.is_implied,
            });
            let constituents = owned(&work.terms, lesson.constituents());
            self.generalizations.push(Generalization {
                name,
                pool: pool.clone(),
                constituents,
                facts: facts.collect(),
            });
        }
        self.warnings.extend(warnings(&conclusion, course));
        let [positive, negative, unlabelled] =
            [Label::Positive, Label::Negative, Label::Unlabelled]
                .map(|label| study.library.count(predicate, label));
        let (method, outliers) = (course.method, owned(&work.terms, &course.outliers));
        self.pools.push(Pool {
            name: pool,
            conclusion,
            method,
            positive,
            negative,
            unlabelled,
            outliers,
        });
        self.records.push(Record::new(work, course));
    }
}

pub(in crate::kb) fn owned(terms: &Terms, ids: &[TermId]) -> Vec<Term> {
    ids.iter().map(|&id| terms.to_term(id)).collect()
}

fn warnings(conclusion: &Term, course: &Course) -> impl Iterator<Item = String> {
    let cause = match (course.method, course.lessons.is_empty()) {
        (Method::NearMiss, _) | (_, false) => {
            "what the positive cases share does not link the arguments of the conclusion"
        }
        (_, true) => "no two positive cases were assimilated",
    };
    let has_no_rule = course.lessons.iter().all(|lesson| lesson.rules.is_empty());
    let carried = format!(
        "went on from {} stored generalization(s) for `{conclusion}` whose cases are not loaded; learn afresh to discard them",
        course.carried
    );
    let no_rule = has_no_rule.then(|| format!("no rule was learned for `{conclusion}`: {cause}"));
    no_rule.into_iter().chain((course.carried > 0).then_some(carried))
}
