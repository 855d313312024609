//! Choosing the rule set with the shortest description: its conditions, plus its exceptions.

use super::Candidate;
use super::cost::size;
use super::evidence::{Coverage, Evidence};
use crate::learn::clause::{Clause, Condition};

/// Costs that differ by less are equal.
const EPSILON: f64 = 1e-6;

#[derive(Clone, Default)]
pub(super) struct RuleSet(pub Vec<Candidate>);

impl RuleSet {
    pub fn coverage(&self, evidence: &Evidence<'_>) -> Coverage {
        let mut all = evidence.nothing();
        self.0.iter().for_each(|rule| all.union_with(&rule.coverage));
        all
    }

    pub fn cost(&self, evidence: &Evidence<'_>) -> f64 {
        let conditions: f64 = self.0.iter().map(|rule| size(&rule.clause)).sum();
        evidence.all().exceptions(evidence.tally(&self.coverage(evidence)))
            + evidence.price() * conditions
    }

    pub fn beats(&self, other: &RuleSet, evidence: &Evidence<'_>) -> bool {
        !self.0.is_empty()
            && (other.0.is_empty() || self.cost(evidence) < other.cost(evidence) - EPSILON)
    }

    pub fn without(&self, index: usize) -> RuleSet {
        let mut rest = self.clone();
        rest.0.remove(index);
        rest
    }

    /// Adds, drops, swaps and shortens rules while that lowers the cost. It keeps at least one.
    pub fn improved(mut self, evidence: &mut Evidence<'_>, candidates: &[Candidate]) -> RuleSet {
        loop {
            let mut neighbours = vec![self.with_best(evidence, candidates)];
            for index in 0..self.0.len() {
                let (rest, variants) = (self.without(index), variants(evidence, &self, index));
                neighbours.extend([
                    rest.with_best(evidence, candidates),
                    rest.with_best(evidence, &variants),
                    rest,
                ]);
            }
            let best =
                neighbours.into_iter().reduce(|a, b| if b.beats(&a, evidence) { b } else { a });
            match best.filter(|best| best.beats(&self, evidence)) {
                Some(better) => self = better,
                None => return self,
            }
        }
    }

    fn with_best(&self, evidence: &Evidence<'_>, candidates: &[Candidate]) -> RuleSet {
        let (covered, mut union, price) =
            (self.coverage(evidence), evidence.nothing(), evidence.price());
        let mut cost = |rule: &Candidate| {
            union.clone_from(&covered);
            union.union_with(&rule.coverage);
            evidence.all().exceptions(evidence.tally(&union)) + price * size(&rule.clause)
        };
        let best =
            candidates.iter().map(|rule| (cost(rule), rule)).min_by(|a, b| a.0.total_cmp(&b.0));
        RuleSet(self.0.iter().chain(best.map(|best| best.1)).cloned().collect())
    }
}

/// One rule with a condition dropped, or with a threshold set anew in the light of the other rules.
fn variants(evidence: &mut Evidence<'_>, rules: &RuleSet, index: usize) -> Vec<Candidate> {
    let (clause, others) = (&rules.0[index].clause, rules.without(index).coverage(evidence));
    let (all, covered) = (evidence.all(), evidence.tally(&others));
    let mut clauses: Vec<Clause> = Vec::new();
    for (at, condition) in clause.conditions.iter().enumerate() {
        let shorter = clause.without(at);
        if let Condition::Within(variable, old) = *condition {
            let coverage = evidence.coverage(&shorter);
            let rating = |tally| -all.exceptions(covered.plus(tally));
            let new = evidence.best_threshold(
                (&shorter, &coverage),
                (variable, old.side),
                &others,
                rating,
            );
            clauses.extend(new.map(|new| shorter.with([Condition::Within(variable, new)])));
        }
        clauses.extend(shorter.linked());
    }
    clauses
        .iter()
        .map(|clause| Candidate { coverage: evidence.coverage(clause), clause: clause.canonical() })
        .collect()
}
