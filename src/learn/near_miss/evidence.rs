//! The training cases, and which of them each clause covers.

use std::ops::Range;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::cost::Tally;
use crate::learn::clause::{Clause, Condition, Side, Threshold, Variable};
use crate::learn::example::Example;
use crate::learn::fact::Relation;
use crate::learn::subsume::{Matcher, Wanted};
use crate::term::IdMap;

/// Which trials a clause fires in: one for each stated conclusion, then one for each negative case,
/// then one for each positive case, in which it *strays* if it gives an unstated conclusion.
pub(super) type Coverage = FixedBitSet;

/// A positive case need not state all that holds, so a stray is only half of an error.
const STRAY: f64 = 0.5;

/// The highest value that a variable takes in each trial that a clause covers, highest first.
type Extremes = Rc<[(usize, f64)]>;

pub(super) struct Evidence<'a> {
    /// Each stated conclusion, as a case and a position.
    pub positives: Vec<(&'a Example, usize)>,
    /// The negative cases, then the positive ones.
    others: Vec<&'a Example>,
    negatives: usize,
    /// Relations with the same number have the same facts in every case, so no rule tells them apart.
    /// A large ontology implies many such.
    pub equivalence_classes: IdMap<Relation, usize>,
    /// By canonical clause.
    coverages: IdMap<Clause, Rc<Coverage>>,
    extremes: IdMap<Clause, Extremes>,
}

impl<'a> Evidence<'a> {
    pub fn new(cases: &[&'a Example]) -> Evidence<'a> {
        let positives =
            cases.iter().flat_map(|&case| (0..case.conclusions.len()).map(move |at| (case, at)));
        let mut others = cases.to_vec();
        others.sort_by_key(|case| case.is_positive());
        let negatives = others.partition_point(|case| !case.is_positive());
        Evidence {
            positives: positives.collect(),
            others,
            negatives,
            equivalence_classes: group_equivalent_relations(cases),
            coverages: IdMap::default(),
            extremes: IdMap::default(),
        }
    }

    pub fn nothing(&self) -> Coverage {
        Coverage::with_capacity(self.positives.len() + self.others.len())
    }

    fn trial(&self, at: usize) -> (&'a Example, Wanted<'a>) {
        match self.positives.get(at) {
            Some(&(case, conclusion)) => (case, Wanted::This(&case.conclusions[conclusion])),
            None => (self.others[at - self.positives.len()], Wanted::Unstated),
        }
    }

    pub fn coverage(&mut self, clause: &Clause) -> Rc<Coverage> {
        self.coverage_if(clause.canonical(), None, &self.nothing(), 0).expect("nothing is needed")
    }

    /// The coverage of a canonical clause, unless it adds fewer than `needed` stated conclusions to
    /// `others`, which a few trials usually show. `within` is the coverage of a clause that it entails.
    pub fn coverage_if(
        &mut self,
        clause: Clause,
        within: Option<&Coverage>,
        others: &Coverage,
        needed: usize,
    ) -> Option<Rc<Coverage>> {
        let is_new = |at: usize| at < self.positives.len() && !others.contains(at);
        if let Some(known) = self.coverages.get(&clause) {
            return (known.ones().filter(|&at| is_new(at)).count() >= needed)
                .then(|| known.clone());
        }
        let mut coverage = within.cloned().unwrap_or_else(|| {
            let mut all = self.nothing();
            all.insert_range(..);
            all
        });
        let (first, rest): (Vec<usize>, Vec<usize>) = coverage.ones().partition(|&at| is_new(at));
        let (mut matcher, mut spare) = (Matcher::new(&clause), first.len().checked_sub(needed)?);
        for at in first.into_iter().chain(rest) {
            let (case, wanted) = self.trial(at);
            if matcher.find(case, wanted).is_none() {
                coverage.remove(at);
                spare = spare.checked_sub(usize::from(is_new(at)))?;
            }
        }
        drop(matcher);
        Some(self.coverages.entry(clause).or_insert(Rc::new(coverage)).clone())
    }

    /// The threshold on a variable of the clause that leaves the best `rating`, if any separates.
    pub fn best_threshold(
        &mut self,
        (clause, coverage): (&Clause, &Coverage),
        (variable, side): (Variable, Side),
        ignored: &Coverage,
        rating: impl Fn(Tally) -> f64,
    ) -> Option<Threshold> {
        let extremes = self.extremes(clause, coverage, variable, side);
        let mut open = extremes.iter().filter(|trial| !ignored.contains(trial.0)).peekable();
        let (mut admitted, mut best) = (self.tally_of(|_| 0), None);
        while let (Some(&(at, lowest)), Some(&&(_, next))) = (open.next(), open.peek()) {
            admitted = admitted.plus(self.tally_of(|range| usize::from(range.contains(&at))));
            if next < lowest && best.is_none_or(|(highest, _, _)| rating(admitted) > highest) {
                best = Some((rating(admitted), next, lowest));
            }
        }
        best.map(|(_, out, within)| Threshold::new(side, side.sign() * round_between(out, within)))
    }

    fn extremes(
        &mut self,
        clause: &Clause,
        coverage: &Coverage,
        variable: Variable,
        side: Side,
    ) -> Extremes {
        let unbounded = Threshold::new(side, -side.sign() * f64::INFINITY);
        let clause = clause.with([Condition::Within(variable, unbounded)]).canonical();
        if let Some(known) = self.extremes.get(&clause) {
            return known.clone();
        }
        let mut matcher = Matcher::new(&clause);
        let extreme = |at| {
            let (case, wanted) = self.trial(at);
            Some((
                at,
                matcher.extreme(case, wanted, unbounded).filter(|number| number.is_finite())?,
            ))
        };
        let mut extremes: Vec<(usize, f64)> = coverage.ones().filter_map(extreme).collect();
        extremes.sort_by(|a, b| b.1.total_cmp(&a.1));
        drop(matcher);
        self.extremes.entry(clause).or_insert(extremes.into()).clone()
    }

    pub fn tally(&self, coverage: &Coverage) -> Tally {
        self.tally_of(|range| coverage.count_ones(range))
    }

    /// The trials that `coverage` adds to `others`.
    pub fn tally_beyond(&self, coverage: &Coverage, others: &Coverage) -> Tally {
        let mut added = coverage.clone();
        added.difference_with(others);
        self.tally(&added)
    }

    fn tally_of(&self, count: impl Fn(Range<usize>) -> usize) -> Tally {
        let (first, second) = (self.positives.len(), self.positives.len() + self.negatives);
        let (negatives, strays) =
            (count(first..second) as f64, count(second..first + self.others.len()) as f64);
        Tally { right: count(0..first) as f64, wrong: negatives + STRAY * strays, negatives }
    }

    /// What a rule that covered every stated conclusion and negative case would score.
    pub fn all(&self) -> Tally {
        let negatives = self.negatives as f64;
        Tally { right: self.positives.len() as f64, wrong: negatives, negatives }
    }

    /// The bits that one condition costs. As in the Bayesian information criterion they grow with
    /// the logarithm of the sample, so a handful of cases can still afford a rule.
    pub fn price(&self) -> f64 {
        0.75 * ((self.positives.len() + self.negatives).max(3) as f64 / 2.0).log2()
    }
}

/// Partition refinement: each case splits the classes by the facts that it has of each relation.
fn group_equivalent_relations(cases: &[&Example]) -> IdMap<Relation, usize> {
    let (mut classes, mut class_count) = (IdMap::<Relation, usize>::default(), 1);
    for case in cases {
        let mut refined = IdMap::default();
        for facts in case.facts.chunk_by(|a, b| a.relation == b.relation) {
            let class = classes.entry(facts[0].relation).or_default();
            let tuples: Vec<_> = facts.iter().map(|fact| &fact.arguments[..]).collect();
            let next_class = class_count + refined.len();
            *class = *refined.entry((*class, tuples)).or_insert(next_class);
        }
        class_count += refined.len();
    }
    classes
}

/// The number with the fewest digits in the middle of `(low, high]`, or `high` between integers.
fn round_between(low: f64, high: f64) -> f64 {
    let (middle, gap) = (low / 2.0 + high / 2.0, high - low);
    if gap == 1.0 && high.fract() == 0.0 {
        return high;
    }
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    rounded.into_iter().find(|&cut| cut > low && (cut - middle).abs() <= gap / 4.0).unwrap_or(high)
}

#[cfg(test)]
mod tests {
    use super::round_between;

    #[test]
    fn thresholds_are_round_and_separate() {
        assert_eq!(round_between(17.0, 18.0), 18.0);
        assert_eq!(round_between(41.0, 62.0), 50.0);
        assert_eq!(round_between(-2.07, -1.94), -2.0);
        assert_eq!(round_between(1.0, 1f64.next_up()), 1f64.next_up());
    }
}
