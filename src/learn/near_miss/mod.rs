//! Learning with negative cases as near misses.
//!
//! SME aligns pairs of positive cases, conclusion to conclusion. What a pair shares is an
//! [`Overlap`], and every rule is a subset of one: the conditions that separate the positives from
//! the negatives, with those that link them to the head. Of all such rules the set with the
//! shortest description is kept, so a few wrong labels are cheaper to leave wrong than to explain.

mod cost;
mod evidence;
mod finish;
mod overlap;
mod reduce;
mod select;

use std::rc::Rc;

use evidence::{Coverage, Evidence};
pub(super) use finish::finish;
use overlap::Overlap;
use reduce::Reducer;
use select::RuleSet;

use super::align::{Conclusions, Description, align_conclusions};
use super::clause::Clause;
use super::example::Example;
use super::represent::Hierarchy;
use super::workspace::Workspace;
use crate::analogy::MatchError;
use crate::term::IdSet;

/// How many pairs of positives are aligned in the search for one rule.
const PAIRS: usize = 12;

/// How often, at most, every rule is sought again.
const REVISIONS: usize = 3;

#[derive(Clone)]
struct Candidate {
    clause: Clause,
    coverage: Rc<Coverage>,
}

/// The rules, with the one that covers most first.
pub(super) fn learn(
    work: &mut Workspace<'_>,
    hierarchy: &Hierarchy,
    cases: &[&Example],
) -> Result<Vec<Clause>, MatchError> {
    let _span = tracing::info_span!("near misses").entered();
    let (candidates, known, aligned) = Default::default();
    let mut learner =
        Learner { work, hierarchy, evidence: Evidence::new(cases), candidates, known, aligned };
    let covering = learner.cover()?;
    let mut rules = learner.revise(covering)?.0;
    rules.sort_by(|a, b| {
        learner
            .evidence
            .tally(&b.coverage)
            .right
            .total_cmp(&learner.evidence.tally(&a.coverage).right)
    });
    Ok(rules.into_iter().map(|rule| rule.clause).collect())
}

struct Learner<'w, 'a, 's> {
    work: &'w mut Workspace<'s>,
    hierarchy: &'a Hierarchy,
    evidence: Evidence<'a>,
    candidates: Vec<Candidate>,
    known: IdSet<Clause>,
    /// How many pairs have been aligned.
    aligned: usize,
}

impl<'a> Learner<'_, 'a, '_> {
    /// Finds a precise rule for the positives that are left, until none is worth its length.
    fn cover(&mut self) -> Result<RuleSet, MatchError> {
        let mut rules = RuleSet::default();
        while let Some(rule) = self.search(&rules, None)? {
            let more = RuleSet([rules.0.clone(), vec![rule]].concat());
            if !more.beats(&rules, &self.evidence) {
                break;
            }
            rules = more;
        }
        Ok(rules)
    }

    /// Looks again for each rule in the light of the others, and for one more, while that helps.
    fn revise(&mut self, rules: RuleSet) -> Result<RuleSet, MatchError> {
        let mut searched = rules.coverage(&self.evidence);
        let mut rules = self.select(rules);
        for _ in 0..REVISIONS {
            for index in 0..rules.0.len() {
                self.search(&rules.without(index), Some(&rules.0[index]))?;
            }
            let covered = rules.coverage(&self.evidence);
            if std::mem::replace(&mut searched, covered) != searched {
                self.search(&rules, None)?;
            }
            let revised = self.select(rules.clone());
            if !revised.beats(&rules, &self.evidence) {
                break;
            }
            rules = revised;
        }
        Ok(rules)
    }

    fn select(&mut self, from: RuleSet) -> RuleSet {
        let [kept, fresh] = [from, RuleSet::default()]
            .map(|start| start.improved(&mut self.evidence, &self.candidates));
        if fresh.beats(&kept, &self.evidence) { fresh } else { kept }
    }

    /// Adds candidates from pairs of the positives that `others` leave, and gives the most precise.
    fn search(
        &mut self,
        others: &RuleSet,
        rival: Option<&Candidate>,
    ) -> Result<Option<Candidate>, MatchError> {
        let covered = others.coverage(&self.evidence);
        let left: Vec<usize> =
            (0..self.evidence.positives.len()).filter(|&at| !covered.contains(at)).collect();
        let _span = tracing::info_span!("search", positives = left.len()).entered();
        let mut overlaps = Vec::new();
        for (base, target) in self.pairs(&left) {
            overlaps.extend(self.overlaps(base, target)?);
        }
        let mut reducer = Reducer::new(&mut self.evidence, &covered, rival, self.work.allowance);
        overlaps.iter().for_each(|overlap| reducer.reduce(overlap));
        self.work.allowance.check(0)?;
        self.candidates.extend(
            reducer.candidates.into_iter().filter(|new| self.known.insert(new.clause.clone())),
        );
        Ok(reducer.best.map(|best| best.1))
    }

    /// All the pairs if they are few. Otherwise they follow the R2 sequence (Roberts), which spreads
    /// them evenly and gives new ones at each call.
    fn pairs(&mut self, left: &[usize]) -> Vec<(usize, usize)> {
        let count = left.len();
        if self.evidence.positives.len() == 1 {
            // With nothing to compare it to, a case is all that it has in common with itself.
            return left.iter().map(|&only| (only, only)).collect();
        }
        if count * count.saturating_sub(1) / 2 <= PAIRS {
            return (0..count).flat_map(|b| (0..b).map(move |a| (left[a], left[b]))).collect();
        }
        let pair = |n: usize| {
            let pick =
                |step: f64, among: usize| ((n as f64 * step).fract() * among as f64) as usize;
            let first = pick(0.754_877_666_246_692_7, count);
            (left[first], left[(first + 1 + pick(0.569_840_290_998_053_2, count - 1)) % count])
        };
        self.aligned += PAIRS;
        (self.aligned - PAIRS..self.aligned).map(pair).collect()
    }

    fn overlaps(&mut self, base: usize, target: usize) -> Result<Vec<Overlap<'a>>, MatchError> {
        let ((base, from), (target, to)) =
            (self.evidence.positives[base], self.evidence.positives[target]);
        if base.conclusions[from].relation != target.conclusions[to].relation {
            return Ok(Vec::new());
        }
        let descriptions =
            [base, target].map(|case| Description::new(self.work, case, Conclusions::Shown));
        let alignments =
            align_conclusions(self.work, (&descriptions[0], from), (&descriptions[1], to))?;
        let overlap = |counterparts| {
            Overlap::new(
                &self.work.terms,
                self.hierarchy,
                &self.evidence.equivalence_classes,
                (base, &base.conclusions[from]),
                target,
                counterparts,
            )
        };
        Ok(alignments.iter().filter_map(|alignment| overlap(&alignment.counterparts)).collect())
    }
}
