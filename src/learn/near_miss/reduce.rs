//! Which conditions of one overlap separate the positives from their near misses.
//!
//! Dropping conditions one by one from a whole overlap gives no signal, since it covers only its
//! two cases until most are gone. So the conditions to keep are gathered instead, by a beam search
//! in which each must shut out a case that the others let through.

use std::rc::Rc;

use super::Candidate;
use super::cost::{Tally, size};
use super::evidence::{Coverage, Evidence};
use super::overlap::Overlap;
use crate::analogy::Allowance;
use crate::learn::clause::{Clause, Condition, Side, Variable};
use crate::term::IdSet;

/// How many conditions a rule keeps at most, besides those that link them.
const DEPTH: usize = 10;

/// How many drafts of each depth are refined.
const WIDTH: usize = 4;

/// With a near miss for each of seven conditions, every one of them still raises the odds by this.
const LIFT: f64 = 1.15;

/// A subset of an overlap.
struct Draft {
    kept: Vec<Condition>,
    clause: Clause,
    coverage: Rc<Coverage>,
    /// Of the trials that the other rules leave.
    tally: Tally,
}

/// One search for a rule to add to some others, over any number of overlaps.
pub(super) struct Reducer<'e, 'a> {
    evidence: &'e mut Evidence<'a>,
    /// Once it runs out no draft is made, and the caller must drop what was found.
    allowance: &'e Allowance,
    /// What the other rules cover, and what they leave.
    others: &'e Coverage,
    left: Tally,
    /// The bits that each number of further right conclusions would save. Empty for the first rule.
    savings: Vec<f64>,
    /// The clauses that add too few.
    hopeless: IdSet<Clause>,
    /// Every draft that was promising.
    pub candidates: Vec<Candidate>,
    /// The one with the highest [`merit`](Self::merit).
    pub best: Option<(f64, Candidate)>,
}

impl<'e, 'a> Reducer<'e, 'a> {
    /// `rival` is the rule to be improved on, if there is one.
    pub fn new(
        evidence: &'e mut Evidence<'a>,
        others: &'e Coverage,
        rival: Option<&Candidate>,
        allowance: &'e Allowance,
    ) -> Reducer<'e, 'a> {
        let (all, covered) = (evidence.all(), evidence.tally(others));
        let left = all.left_by(covered);
        let saved = |right| {
            all.exceptions(covered)
                - all.exceptions(covered.plus(Tally { right, wrong: 0.0, negatives: 0.0 }))
        };
        let savings = (0..=left.right as usize)
            .filter(|_| !others.is_clear())
            .map(|right| saved(right as f64))
            .collect();
        let (hopeless, candidates, best) = Default::default();
        let mut reducer =
            Reducer { evidence, allowance, others, left, savings, hopeless, candidates, best };
        reducer.best = rival.map(|rival| {
            let tally = reducer.evidence.tally_beyond(&rival.coverage, others);
            (reducer.merit(tally.right, tally.wrong, &rival.clause), rival.clone())
        });
        reducer
    }

    pub fn reduce(&mut self, overlap: &Overlap<'_>) {
        let mut drafts: Vec<Draft> = match self.draft(overlap, None, Vec::new()) {
            Some(root) => vec![root],
            // A ground head has no variable to start from.
            None => {
                let bare = Clause { head: overlap.head().clone(), conditions: Vec::new() };
                overlap
                    .unused(&bare)
                    .filter_map(|first| self.draft(overlap, None, vec![first]))
                    .collect()
            }
        };
        for _ in 0..=DEPTH {
            let beam = self.narrow(drafts);
            drafts = beam.iter().flat_map(|draft| self.refinements(overlap, draft)).collect();
        }
    }

    /// High for a rule that covers much and is nearly always right.
    fn merit(&self, right: f64, wrong: f64, clause: &Clause) -> f64 {
        let odds = (self.left.right / self.left.wrong.max(1.0)).max(1.0);
        right - 3.0 * odds * wrong - size(clause) / 4.0
    }

    /// How many stated conclusions a clause must add, even if it is never wrong, both to be the best
    /// so far and to pay for its length. The first rule of all need not pay.
    fn needed(&self, clause: &Clause) -> usize {
        let to_lead = self.best.as_ref().map_or(0.0, |best| best.0 - self.merit(0.0, 0.0, clause));
        let length = self.evidence.price() * size(clause);
        let to_pay = self.savings.partition_point(|&saved| saved <= length);
        (to_lead.max(0.0) as usize + 1).max(to_pay)
    }

    /// Notes the promising drafts, and gives those of them that may still improve.
    fn narrow(&mut self, drafts: Vec<Draft>) -> Vec<Draft> {
        let mut rated: Vec<(f64, Draft)> =
            drafts.into_iter().map(|draft| (self.length(&draft), draft)).collect();
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut beam, mut seen) = (Vec::new(), IdSet::default());
        for (rank, (_, draft)) in rated.into_iter().enumerate() {
            let candidate =
                || Candidate { clause: draft.clause.canonical(), coverage: draft.coverage.clone() };
            let merit = self.merit(draft.tally.right, draft.tally.wrong, &draft.clause);
            let is_best = self.best.as_ref().is_none_or(|best| merit > best.0);
            if is_best {
                self.best = Some((merit, candidate()));
            }
            let may_improve =
                draft.tally.wrong > 0.0 && draft.tally.right >= self.needed(&draft.clause) as f64;
            let goes_on = may_improve && beam.len() < WIDTH && seen.insert(draft.coverage.clone());
            if is_best || goes_on || rank < WIDTH {
                self.candidates.push(candidate());
            }
            beam.extend(goes_on.then_some(draft));
        }
        beam
    }

    fn refinements(&mut self, overlap: &Overlap<'_>, parent: &Draft) -> Vec<Draft> {
        let mut drafts = Vec::new();
        // The facts that exclude no case. Those that they imply exclude none either, so go untested.
        let mut uninformative: Vec<&Condition> = Vec::new();
        let most_general_first: Vec<_> = overlap.unused(&parent.clause).collect();
        for condition in most_general_first.iter().rev() {
            if uninformative.iter().any(|specific| overlap.implies(specific, condition)) {
                continue;
            }
            let Some(draft) = self.extend(overlap, parent, [condition.clone()]) else { continue };
            let apart = apart(overlap, &parent.clause, &draft.clause);
            let distinct = (!apart.is_empty() && draft.tally.wrong > 0.0)
                .then(|| self.extend(overlap, &draft, apart));
            let excludes_nothing = |own: &Draft| own.tally.wrong >= parent.tally.wrong;
            if excludes_nothing(&draft)
                && distinct.as_ref().is_none_or(|own| own.as_ref().is_some_and(excludes_nothing))
            {
                uninformative.push(condition);
            }
            drafts.push(draft);
            drafts.extend(distinct.flatten());
        }
        drafts.reverse();
        for &variable in &overlap.numbers {
            for side in [Side::AtLeast, Side::AtMost] {
                drafts.extend(self.bound(overlap, parent, variable, side));
            }
        }
        let distinctions = parent.clause.distinctions(|variable| overlap.is_value(variable));
        let all = self.extend(overlap, parent, distinctions.clone());
        if all.is_some_and(|all| all.tally.wrong < parent.tally.wrong) {
            drafts.extend(
                distinctions.into_iter().filter_map(|one| self.extend(overlap, parent, [one])),
            );
        }
        drafts.retain(|draft| self.is_progress(parent, draft));
        drafts
    }

    /// Any condition shuts out some case by chance. One that counts improves the odds of being
    /// right by a fair factor, or pays for its length.
    fn is_progress(&self, parent: &Draft, draft: &Draft) -> bool {
        let (before, after) = (parent.tally, draft.tally);
        after.wrong < before.wrong
            && (after.right * before.wrong >= LIFT * before.right * after.wrong
                || self.length(draft) < self.length(parent))
    }

    /// The bits for a draft, and for the labels that the other rules leave given the draft.
    fn length(&self, draft: &Draft) -> f64 {
        self.left.entropy(draft.tally) + self.evidence.price() * size(&draft.clause)
    }

    fn bound(
        &mut self,
        overlap: &Overlap<'_>,
        parent: &Draft,
        variable: Variable,
        side: Side,
    ) -> Option<Draft> {
        let holder = overlap.holder(variable).filter(|_| !parent.clause.binds(variable));
        let open = self.extend(overlap, parent, holder)?;
        let left = self.left;
        let rating = |tally| -left.entropy(tally);
        let threshold = self.evidence.best_threshold(
            (&open.clause, &open.coverage),
            (variable, side),
            self.others,
            rating,
        )?;
        let is_replaced = |c: &Condition| matches!(*c, Condition::Within(v, old) if v == variable && old.side == side);
        let kept = parent.kept.iter().filter(|c| !is_replaced(c)).cloned();
        self.draft(
            overlap,
            Some(&open),
            kept.chain([Condition::Within(variable, threshold)]).collect(),
        )
    }

    fn extend(
        &mut self,
        overlap: &Overlap<'_>,
        parent: &Draft,
        more: impl IntoIterator<Item = Condition>,
    ) -> Option<Draft> {
        self.draft(overlap, Some(parent), parent.kept.iter().cloned().chain(more).collect())
    }

    fn draft(
        &mut self,
        overlap: &Overlap<'_>,
        parent: Option<&Draft>,
        kept: Vec<Condition>,
    ) -> Option<Draft> {
        self.allowance.check(0).ok()?;
        let clause = overlap.clause(&kept)?;
        let within = parent.filter(|parent| overlap.entails(&clause, &parent.clause));
        let (canonical, needed) = (clause.canonical(), self.needed(&clause));
        if self.hopeless.contains(&canonical) {
            return None;
        }
        let within = within.map(|parent| &*parent.coverage);
        let Some(coverage) =
            self.evidence.coverage_if(canonical.clone(), within, self.others, needed)
        else {
            self.hopeless.insert(canonical);
            return None;
        };
        let tally = self.evidence.tally_beyond(&coverage, self.others);
        Some(Draft { kept, clause, coverage, tally })
    }
}

/// `different` for the variables that `after` adds: from their twins, or else from all the others.
/// Without it a second red block could be the first again, and an owner the trespasser, and so
/// neither would separate anything.
fn apart(overlap: &Overlap<'_>, before: &Clause, after: &Clause) -> Vec<Condition> {
    let mut apart = twins(overlap, before, after);
    if apart.is_empty() {
        apart = after.distinctions(|variable| overlap.is_value(variable));
        apart.retain(|pair| !pair.variables().into_iter().all(|variable| before.binds(variable)));
    }
    apart
}

/// `different` between each new variable and the old ones that play the same role.
fn twins(overlap: &Overlap<'_>, before: &Clause, after: &Clause) -> Vec<Condition> {
    let mut twins = Vec::new();
    for new in after.facts() {
        for old in before.facts().filter(|old| old.relation == new.relation) {
            let pairs = new.entities().zip(old.entities());
            let pairs = pairs.filter(|&(new, old)| {
                !before.binds(new) && !overlap.is_value(new) && !overlap.is_value(old)
            });
            twins.extend(pairs.map(|(new, old)| Condition::different(new, old)));
        }
    }
    twins.sort_unstable();
    twins.dedup();
    twins
}
