//! Simultaneous equations: Gaussian elimination, carried over to polynomials by pseudo-division.
//!
//! Every row that is made follows from the first ones, so no solution is lost. A row may have roots
//! that those do not share, which the search rejects when it puts them back.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::Quantity;
use super::polynomial::Polynomial;
use crate::deduce::Flow;

/// A pivot is at least this share of the largest candidate, which bounds the growth of error.
pub(super) const PIVOT_SHARE: f64 = 0.1;

/// A polynomial that is zero.
#[derive(Clone)]
pub(super) struct Row {
    pub polynomial: Polynomial,
    /// The equations that it follows from.
    pub sources: FixedBitSet,
}

pub(super) struct Triangle {
    /// The last has at most one unknown, and each other has the unknown that it took from those after it.
    pub rows: Vec<Row>,
    /// Whether a row was dropped for its size.
    pub is_partial: bool,
}

/// Eliminates unknowns, the `goals` last, until a row has just one. If none comes to that, the
/// triangle is empty.
pub(super) fn eliminate(
    mut rows: Vec<Row>,
    goals: &[Quantity],
    spend: &mut dyn FnMut(usize) -> Flow,
) -> Flow<Triangle> {
    let mut triangle = Triangle { rows: Vec::new(), is_partial: false };
    while let Some(unknown) = cheapest(&rows, goals) {
        spend(rows.len())?;
        let mut holders: Vec<_> =
            rows.extract_if(.., |row| row.polynomial.degree(unknown) > 0).collect();
        let mut settled = None;
        // As in Euclid's algorithm, the lowest degree falls with each round.
        while !holders.is_empty() {
            let pivot = holders.remove(pivot(&holders, unknown));
            for row in std::mem::take(&mut holders) {
                spend(row.polynomial.len() * 8)?;
                match remainder(row, &pivot, unknown) {
                    None => triangle.is_partial = true,
                    Some(row) if row.polynomial.is_zero() => {}
                    Some(row) if row.polynomial.unknowns().len() < 2 => {
                        settled = settled.or(Some(row))
                    }
                    Some(row) if row.polynomial.degree(unknown) > 0 => holders.push(row),
                    Some(row) => rows.push(row),
                }
            }
            match holders.is_empty() {
                true => triangle.rows.push(pivot),
                false => holders.push(pivot),
            }
        }
        if let Some(row) = settled {
            triangle.rows.push(row);
            return Ok(triangle);
        }
    }
    triangle.rows.clear();
    Ok(triangle)
}

/// How awkward it is to eliminate an unknown by a term: its power, and whether others multiply it.
fn awkwardness(monomial: &[Quantity], unknown: Quantity) -> (usize, bool) {
    let power = monomial.iter().filter(|&&other| other == unknown).count();
    (power, 0 < power && power < monomial.len())
}

fn cheapest(rows: &[Row], goals: &[Quantity]) -> Option<Quantity> {
    // For each unknown: its least awkward row, and how many rows have it.
    let mut uses = BTreeMap::<Quantity, ((usize, bool), usize)>::new();
    let mut own = Vec::new();
    for row in rows {
        let terms = row.polynomial.terms();
        own.extend(terms.flat_map(|(all, _)| all.iter().map(move |&q| (q, awkwardness(all, q)))));
        own.sort_unstable();
        for run in own.chunk_by(|a, b| a.0 == b.0) {
            let (unknown, worst) = run[run.len() - 1];
            let entry = uses.entry(unknown).or_insert((worst, 0));
            *entry = (entry.0.min(worst), entry.1 + 1);
        }
        own.clear();
    }
    let cost = |(unknown, (least, count)): &(Quantity, (_, usize))| {
        (goals.contains(unknown), *count > 1, *least, *count)
    };
    uses.into_iter().min_by_key(cost).map(|(unknown, _)| unknown)
}

/// The position of the shortest among the least awkward rows whose coefficient is large enough.
fn pivot(rows: &[Row], unknown: Quantity) -> usize {
    let lead = |row: &Row| {
        let terms = row.polynomial.terms().map(|(all, c)| (awkwardness(all, unknown), c.abs()));
        terms.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).unwrap_or_default()
    };
    let leads: Vec<_> = rows.iter().map(lead).collect();
    let least = leads.iter().map(|lead| lead.0).min().unwrap_or_default();
    let fit = (0..rows.len()).filter(|&at| leads[at].0 == least);
    let largest = fit.clone().fold(0.0, |largest, at| leads[at].1.max(largest));
    let large = fit.filter(|&at| leads[at].1 >= PIVOT_SHARE * largest);
    large.min_by_key(|&at| rows[at].polynomial.len()).unwrap_or(0)
}

/// The pseudo-remainder, which has a lower degree in `unknown` than the pivot has.
fn remainder(mut row: Row, pivot: &Row, unknown: Quantity) -> Option<Row> {
    let low = pivot.polynomial.degree(unknown);
    let lead = pivot.polynomial.coefficient(unknown, low, 0);
    for high in (low..=row.polynomial.degree(unknown)).rev() {
        let excess = row.polynomial.coefficient(unknown, high, high - low).scaled(-1.0);
        if !excess.is_zero() {
            let raised = row.polynomial.times(&lead)?;
            row.polynomial = raised.plus_product(&excess, &pivot.polynomial)?.normalized();
        }
    }
    row.sources.union_with(&pivot.sources);
    (row.polynomial.degree(unknown) < low).then_some(row)
}
