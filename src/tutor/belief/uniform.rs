//! Retrieval under uniform ties, from a case base whose cases are known independently.
//!
//! A known case wins its tie with chance E[1 / (1 + known rivals)], which is the integral from 0
//! to 1 of the product over its rivals of (1 - p + pt).

use std::ops::Range;

use super::product::Tally;
use crate::tutor::prospect::{Prospect, Route};

/// The ranks of each group of tied cases.
fn groups(route: Route<'_>) -> impl Iterator<Item = Range<usize>> {
    let from = move |start| (start < route.ranking.reach).then(|| start..route.horizon(&[start]));
    std::iter::successors(from(0), move |group| from(group.end))
}

fn chances_in(route: Route<'_>, known: &[f64], group: Range<usize>) -> Vec<f64> {
    group.map(|rank| known[route.case(rank)]).collect()
}

fn none_of(known: &[f64]) -> f64 {
    known.iter().map(|known| 1.0 - known).product()
}

/// The chance that each case of a group is known and wins the tie.
fn wins(known: &[f64]) -> Vec<f64> {
    // `moments[j][m]` is the integral of t^m times the factors after case j.
    let mut moments = vec![(1..=known.len()).map(|m| 1.0 / m as f64).collect::<Vec<_>>()];
    for p in known[1..].iter().rev() {
        let later = moments[moments.len() - 1].windows(2);
        moments.push(later.map(|pair| (1.0 - p) * pair[0] + p * pair[1]).collect());
    }
    // The coefficients of the product of the factors before it.
    let mut before = vec![1.0];
    let win = |(p, moments): (&f64, &Vec<f64>)| {
        let integral: f64 = before.iter().zip(moments).map(|(a, b)| a * b).sum();
        before.push(0.0);
        for m in (0..before.len()).rev() {
            before[m] = (1.0 - p) * before[m] + if m > 0 { p * before[m - 1] } else { 0.0 };
        }
        p * integral
    };
    known.iter().zip(moments.iter().rev()).map(win).collect()
}

pub(super) fn predict(
    route: Route<'_>,
    known: &[f64],
    mut weight: f64,
    negligible: f64,
    chances: &mut [f64],
) {
    for group in groups(route) {
        if weight <= negligible {
            return;
        }
        let known = chances_in(route, known, group.clone());
        group
            .zip(wins(&known))
            .for_each(|(rank, win)| chances[route.answer_of(rank)] += weight * win);
        weight *= none_of(&known);
    }
    chances[Prospect::NO_ANSWER] += weight;
}

pub(super) fn condition(
    route: Route<'_>,
    known: &[f64],
    likelihoods: &[f64],
    tally: &mut Tally,
) -> f64 {
    let (mut weight, mut passed) = (1.0, Vec::new());
    for group in groups(route) {
        let mut known = chances_in(route, known, group.clone());
        let likelihood = |rank| likelihoods[route.answer_of(rank)];
        let mass = |known: &[f64]| {
            weight
                * group.clone().zip(wins(known)).map(|(at, win)| likelihood(at) * win).sum::<f64>()
        };
        if weight > 0.0 && group.clone().any(|rank| likelihood(rank) > 0.0) {
            tally.stops[group.end] = mass(&known);
            for (at, rank) in group.clone().enumerate() {
                let p = known[at];
                for (bit, prior) in [1.0 - p, p].into_iter().enumerate() {
                    known[at] = bit as f64;
                    tally.ranks[rank][bit] = prior * mass(&known);
                }
                known[at] = p;
            }
        }
        weight *= none_of(&known);
        passed.push(group);
    }
    let mut total = weight * likelihoods[Prospect::NO_ANSWER];
    let nothing_known = total;
    for group in passed.into_iter().rev() {
        tally.ranks[group.clone()].iter_mut().for_each(|masses| masses[0] += total);
        total += tally.stops[group.end];
    }
    tally.stops[route.ranking.reach] += nothing_known;
    total
}
