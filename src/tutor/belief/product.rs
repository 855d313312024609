//! Retrieval from a case base whose cases are known independently (Equations 7 and 8).

use super::uniform;
use crate::tutor::prospect::{Retrieved, Route, Rule};

/// Where several cases are called up, the sets less likely than this are left out of the sums.
const NEGLIGIBLE: f64 = 1e-14;

/// For each case, the probability of an observation together with its being unknown and known.
pub(super) type Masses = [[f64; 2]];

/// Adds `weight` times the probability of each answer to `chances`.
pub(super) fn predict(route: Route<'_>, known: &[f64], weight: f64, chances: &mut [f64]) {
    if route.rule == Rule::AnyNearest {
        return uniform::predict(route, known, weight, NEGLIGIBLE, chances);
    }
    let leaf = |retrieved: &[usize], weight: f64| {
        route.answers(retrieved, |answer, chance| chances[answer] += weight * chance);
        0.0
    };
    Walk::new(route, known, NEGLIGIBLE, None, leaf).go(0, weight);
}

/// Gives the probability of an observation, and adds `weight` times its masses to `masses`.
pub(super) fn condition(
    route: Route<'_>,
    known: &[f64],
    likelihoods: &[f64],
    (weight, masses): (f64, &mut Masses),
) -> f64 {
    let mut tally = Tally { ranks: vec![[0.0; 2]; known.len()], stops: vec![0.0; known.len() + 1] };
    let negligible = if route.rule == Rule::Nearest { 0.0 } else { NEGLIGIBLE };
    let leaf = |retrieved: &[usize], weight: f64| weight * route.expect(retrieved, likelihoods);
    let total = match route.rule {
        Rule::AnyNearest => uniform::condition(route, known, likelihoods, &mut tally),
        _ => Walk::new(route, known, negligible, Some(&mut tally), leaf).go(0, 1.0),
    };
    // A learner that stops before a case says nothing about it.
    let mut stopped = 0.0;
    for (rank, [without, with]) in tally.ranks.into_iter().enumerate() {
        let case = route.case(rank);
        stopped += tally.stops[rank];
        masses[case][0] += weight * (without + stopped * (1.0 - known[case]));
        masses[case][1] += weight * (with + stopped * known[case]);
    }
    total
}

/// The probability of an observation, split up by what the learner did.
pub(super) struct Tally {
    /// By rank: it looked at the case there, and did not or did know it.
    pub ranks: Vec<[f64; 2]>,
    /// By rank: it looked at the cases before that, and no others.
    pub stops: Vec<f64>,
}

/// Visits each set of cases that may be called up. With one neighbour that is one pass.
struct Walk<'a, F> {
    route: Route<'a>,
    known: &'a [f64],
    negligible: f64,
    tally: Option<&'a mut Tally>,
    /// Takes a set and its probability, and gives the mass that it adds.
    leaf: F,
    retrieved: Retrieved,
    /// The masses below each rank that is being passed over.
    passed: Vec<f64>,
}

impl<'a, F: FnMut(&[usize], f64) -> f64> Walk<'a, F> {
    fn new(
        route: Route<'a>,
        known: &'a [f64],
        negligible: f64,
        tally: Option<&'a mut Tally>,
        leaf: F,
    ) -> Walk<'a, F> {
        Walk { route, known, negligible, tally, leaf, retrieved: Retrieved::new(), passed: vec![] }
    }

    fn go(&mut self, from: usize, mut weight: f64) -> f64 {
        let (horizon, mut rank) = (self.route.horizon(&self.retrieved).max(from), from);
        while rank < horizon && weight > self.negligible {
            let known = self.known[self.route.case(rank)];
            self.retrieved.push(rank);
            let mass = if known > 0.0 { self.go(rank + 1, weight * known) } else { 0.0 };
            self.retrieved.pop();
            self.passed.extend(self.tally.is_some().then_some(mass));
            weight *= 1.0 - known;
            rank += 1;
        }
        let mut total = if rank == horizon { (self.leaf)(&self.retrieved, weight) } else { 0.0 };
        let Some(tally) = &mut self.tally else { return 0.0 };
        tally.stops[rank] += total;
        for masses in tally.ranks[from..rank].iter_mut().rev() {
            let mass = self.passed.pop().unwrap_or_default();
            *masses = [masses[0] + total, masses[1] + mass];
            total += mass;
        }
        total
    }
}
