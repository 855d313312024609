//! The paper's Table 4 and its proportion tests.

use std::fmt;

use serde::Serialize;

use super::{Inspection, Trial};
use crate::learn::method::Method;
use crate::term::Term;

/// How what was learned is applied to a held-out case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reasoner {
    /// By the learned rules.
    Rrlg,
    /// By the first mapping from a generalization.
    Arpg {
        /// How many candidate inferences are allowed besides the conclusion.
        extra: usize,
    },
    /// Accuracy@6: right if any of the first six mappings is. It consults the true label, so it
    /// bounds what better retrieval could reach and is no way to predict.
    ArpgAtSix {
        /// How many candidate inferences are allowed besides the conclusion.
        extra: usize,
    },
}

impl fmt::Display for Reasoner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reasoner::Rrlg => out.write_str("rrlg"),
            Reasoner::Arpg { extra } => write!(out, "arpg-{extra}"),
            Reasoner::ArpgAtSix { extra } => write!(out, "arpg-{extra}@6"),
        }
    }
}

impl Serialize for Reasoner {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// So many right, of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// How many were right.
    pub right: usize,
    /// How many there were.
    pub of: usize,
}

impl Solved {
    fn count<'a>(
        trials: impl Iterator<Item = &'a Trial>,
        is_right: impl Fn(&Trial) -> bool,
    ) -> Solved {
        trials.fold(Solved::default(), |sum, trial| Solved {
            right: sum.right + usize::from(is_right(trial)),
            of: sum.of + 1,
        })
    }

    /// The share that were right, unless there were none at all.
    pub fn share(self) -> Option<f64> {
        (self.of > 0).then(|| self.right as f64 / self.of as f64)
    }

    /// The one-sided p-value of the pooled two-proportion z-test, in the direction observed.
    fn p_value(self, other: Solved) -> Option<f64> {
        let pooled = (self.right + other.right) as f64 / (self.of + other.of) as f64;
        let error =
            (pooled * (1.0 - pooled) * (1.0 / self.of as f64 + 1.0 / other.of as f64)).sqrt();
        let difference = (self.share()? - other.share()?).abs();
        Some(if difference == 0.0 {
            0.5
        } else {
            libm::erfc(difference / error / std::f64::consts::SQRT_2) / 2.0
        })
    }
}

/// How one method and one reasoner did. A positive case is right only if a conclusion that it
/// states is given, arguments and all; a negative one, only if no conclusion is given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How the generalizations were learned.
    pub method: Method,
    /// How they were applied.
    pub reasoner: Reasoner,
    /// The share of all cases that were right.
    pub accuracy: Option<f64>,
    /// The share of the cases called positive that were right.
    pub precision: Option<f64>,
    /// The share of the positive cases that were right.
    pub recall: Option<f64>,
    /// The share of the cases called negative that were right.
    pub negative_precision: Option<f64>,
    /// All cases.
    pub overall: Solved,
    /// The cases of each conclusion predicate.
    pub by_conclusion: Vec<Solved>,
    /// The positive cases.
    pub positive: Solved,
    /// The negative cases.
    pub negative: Solved,
    /// The positive cases that were right, but were also given a conclusion that they do not state.
    pub with_unstated: usize,
}

impl Score {
    fn new(trials: &[&Trial], conclusions: usize) -> Score {
        let among = |is_counted: &dyn Fn(&Trial) -> bool| {
            let counted = trials.iter().copied().filter(|trial| is_counted(trial));
            Solved::count(counted, |trial| trial.verdict.is_right(trial.is_positive))
        };
        let is_called = |trial: &Trial| trial.verdict.stated || trial.verdict.unstated;
        let (overall, positive) = (among(&|_| true), among(&|trial| trial.is_positive));
        Score {
            method: trials[0].method,
            reasoner: trials[0].reasoner,
            accuracy: overall.share(),
            precision: among(&is_called).share(),
            recall: positive.share(),
            negative_precision: among(&|trial| !is_called(trial)).share(),
            overall,
            by_conclusion: (0..conclusions)
                .map(|at| among(&|trial| trial.conclusion == at))
                .collect(),
            positive,
            negative: among(&|trial| !trial.is_positive),
            with_unstated: among(&|trial| trial.verdict.stated && trial.verdict.unstated).of,
        }
    }

    /// All cases, those of each conclusion predicate, the positive and the negative.
    pub fn columns(&self) -> impl Iterator<Item = Solved> {
        [self.overall]
            .into_iter()
            .chain(self.by_conclusion.iter().copied())
            .chain([self.positive, self.negative])
    }
}

/// Whether two methods differ, under one reasoner.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The two methods.
    pub methods: [Method; 2],
    /// The reasoner of both.
    pub reasoner: Reasoner,
    /// For each of [`Score::columns`], the one-sided p-value of a two-proportion z-test.
    pub p_values: Vec<Option<f64>>,
}

/// The results of [`KnowledgeBase::evaluate`](crate::KnowledgeBase::evaluate).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The conclusion predicates. A case is tried once for each that it is labelled for.
    pub conclusions: Vec<Term>,
    /// Into how many parts the cases were split; 1 for a test library.
    pub folds: usize,
    /// The trials of positive cases.
    pub positive: usize,
    /// The trials of negative cases.
    pub negative: usize,
    /// The trials that were skipped for want of a label.
    pub unlabelled: usize,
    /// One for each method and reasoner.
    #[serde(rename = "methods")]
    pub scores: Vec<Score>,
    /// The first method against each other, and CASI against its control under every reasoner.
    pub comparisons: Vec<Comparison>,
    /// One for each method and each conclusion predicate that has `necessaryFacts`.
    pub inspections: Vec<Inspection>,
}

impl Evaluation {
    pub(super) fn new<'a>(
        conclusions: Vec<Term>,
        folds: usize,
        trials: impl Iterator<Item = &'a Trial>,
        inspections: Vec<Inspection>,
        [positive, negative, unlabelled]: [usize; 3],
    ) -> Evaluation {
        let mut groups: Vec<Vec<&Trial>> = Vec::new();
        for trial in trials {
            match groups
                .iter_mut()
                .find(|g| (g[0].method, g[0].reasoner) == (trial.method, trial.reasoner))
            {
                Some(group) => group.push(trial),
                None => groups.push(vec![trial]),
            }
        }
        let scores: Vec<Score> =
            groups.iter().map(|group| Score::new(group, conclusions.len())).collect();
        let comparisons = comparisons(&scores);
        Evaluation {
            conclusions,
            folds,
            positive,
            negative,
            unlabelled,
            scores,
            comparisons,
            inspections,
        }
    }
}

fn comparisons(scores: &[Score]) -> Vec<Comparison> {
    let pairs = scores.iter().flat_map(|a| scores.iter().map(move |b| (a, b)));
    let is_wanted = |(a, b): &(&Score, &Score)| {
        let is_the_papers = (a.method, b.method) == (Method::Casi, Method::SageConclusion);
        a.reasoner == b.reasoner
            && a.method != b.method
            && (is_the_papers || a.method == scores[0].method)
    };
    let compare = |(a, b): (&Score, &Score)| Comparison {
        methods: [a.method, b.method],
        reasoner: a.reasoner,
        p_values: a.columns().zip(b.columns()).map(|(a, b)| a.p_value(b)).collect(),
    };
    pairs.filter(is_wanted).map(compare).collect()
}

#[cfg(test)]
mod tests {
    use super::Solved;

    /// A two-sided test would deny the second of these, which the paper calls significant.
    #[test]
    fn the_test_gives_the_papers_verdicts_on_its_table_4() {
        let p = |a, b, of| Solved { right: a, of }.p_value(Solved { right: b, of }).unwrap();
        assert!((p(47, 33, 100) - 0.0217).abs() < 1e-4);
        assert!(p(22, 14, 43) < 0.05 && p(24, 29, 29) < 0.05);
        assert!(p(35, 31, 100) > 0.05 && p(18, 14, 43) > 0.05 && p(5, 5, 5) == 0.5);
    }
}
