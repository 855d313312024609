//! Simultaneous linear equations: sparse Gaussian elimination, least-used unknown first.
//!
//! All that they fix is found at once. To spread one value through the equations instead would
//! multiply its error at each link of a chain.

use std::collections::{BTreeMap, BTreeSet};

use super::Quantity;
use super::eliminate::PIVOT_SHARE;
use super::expression::TOLERANCE;
use super::polynomial::Polynomial;
use super::shadowed::Shadowed;
use crate::deduce::Flow;

/// A sum that is zero.
#[derive(Default)]
struct Row {
    equation: usize,
    terms: BTreeMap<Quantity, Shadowed>,
    constant: Shadowed,
    /// The largest that a coefficient, and that a part of the constant, has been.
    sizes: [f64; 2],
    /// The rows that were put into it.
    sources: Vec<usize>,
}

pub(super) struct Linear {
    rows: Vec<Row>,
    /// Each unknown that was eliminated, in order, with its row.
    pivots: Vec<(Quantity, usize)>,
}

impl Linear {
    /// Takes polynomials of degree one, each with the number of its equation.
    pub fn eliminate<'a>(
        polynomials: impl Iterator<Item = (usize, &'a Polynomial)>,
        goals: &[Quantity],
        spend: &mut dyn FnMut(usize) -> Flow,
    ) -> Flow<Linear> {
        let mut linear = Linear { rows: polynomials.map(Row::new).collect(), pivots: Vec::new() };
        let mut columns = Columns { goals, holders: BTreeMap::new(), order: BTreeSet::new() };
        for (at, row) in linear.rows.iter().enumerate() {
            row.terms.keys().for_each(|&unknown| columns.set(unknown, at, true));
        }
        while let Some((unknown, holders)) = columns.pop() {
            let Some(at) = linear.pivot(unknown, &holders) else { continue };
            let pivot = std::mem::take(&mut linear.rows[at]);
            let others = || pivot.terms.keys().copied().filter(|&other| other != unknown);
            spend(8 * holders.len() * pivot.terms.len())?;
            others().for_each(|other| columns.set(other, at, false));
            for &holder in holders.iter().filter(|&&holder| holder != at) {
                let row = &mut linear.rows[holder];
                row.cancel(unknown, &pivot, at);
                others()
                    .for_each(|other| columns.set(other, holder, row.terms.contains_key(&other)));
            }
            linear.rows[at] = pivot;
            linear.pivots.push((unknown, at));
        }
        Ok(linear)
    }

    /// The shortest row whose coefficient is large enough. If all have cancelled, the unknown is free.
    fn pivot(&self, unknown: Quantity, holders: &BTreeSet<usize>) -> Option<usize> {
        let share = |at: usize| self.rows[at].terms[&unknown].value.abs() / self.rows[at].sizes[0];
        let largest = holders.iter().map(|&at| share(at)).fold(0.0, f64::max);
        let large =
            holders.iter().filter(|&&at| largest > 0.0 && share(at) >= PIVOT_SHARE * largest);
        large.copied().min_by_key(|&at| self.rows[at].terms.len())
    }

    /// A row that is left with no unknown and is not zero.
    pub fn conflict(&self) -> Option<usize> {
        let pivots: BTreeSet<_> = self.pivots.iter().map(|pivot| pivot.1).collect();
        let fails = |row: &Row| row.constant.value.abs() > TOLERANCE * row.sizes[1];
        (0..self.rows.len()).find(|at| !pivots.contains(at) && fails(&self.rows[*at]))
    }

    /// The unknowns that do not depend on the free ones, each with its value and its row.
    pub fn substitute_back(&mut self) -> Vec<(Quantity, f64, usize)> {
        // For each unknown: its value if the free ones are zero, and its change if they move at random.
        let (mut found, mut fixed) = (BTreeMap::new(), Vec::new());
        let mut random = fastrand::Rng::with_seed(0);
        for &(own, at) in self.pivots.iter().rev() {
            let row = &mut self.rows[at];
            let (mut value, mut change) = (row.constant, Shadowed::default());
            for (&other, &coefficient) in row.terms.iter().filter(|term| *term.0 != own) {
                let free = || (Shadowed::default(), Shadowed::from(1.0 + random.f64()), None);
                let known = *found.entry(other).or_insert_with(free);
                (value, change) = (value + coefficient * known.0, change + coefficient * known.1);
                row.sources.extend(known.2);
            }
            let [value, change] = [value, change].map(|sum| -sum / row.terms[&own]);
            found.insert(own, (value, change, (change.value != 0.0).then_some(at)));
            fixed.extend((change.value == 0.0 && value.value.is_finite()).then_some((
                own,
                value.value,
                at,
            )));
        }
        fixed
    }

    /// The equations that a row follows from, in order.
    pub fn equations(&self, row: usize) -> Vec<usize> {
        let (mut met, mut pending) = (BTreeSet::new(), vec![row]);
        while let Some(at) = pending.pop() {
            if met.insert(at) {
                pending.extend(&self.rows[at].sources);
            }
        }
        met.into_iter().map(|at| self.rows[at].equation).collect()
    }
}

impl Row {
    fn new((equation, polynomial): (usize, &Polynomial)) -> Row {
        let mut row = Row { equation, ..Row::default() };
        for (monomial, coefficient) in polynomial.terms() {
            let size = &mut row.sizes[usize::from(monomial.is_empty())];
            *size = size.max(coefficient.abs());
            match monomial {
                [unknown] => _ = row.terms.insert(*unknown, coefficient.into()),
                _ => row.constant = coefficient.into(),
            }
        }
        row
    }

    /// Adds the multiple of the pivot that takes `unknown` out. It costs only the pivot's length.
    fn cancel(&mut self, unknown: Quantity, pivot: &Row, source: usize) {
        let factor = -self.terms.remove(&unknown).unwrap_or_default() / pivot.terms[&unknown];
        for (&other, &coefficient) in pivot.terms.iter().filter(|term| *term.0 != unknown) {
            let sum = self.terms.remove(&other).unwrap_or_default() + factor * coefficient;
            self.terms.extend((sum != Shadowed::default()).then_some((other, sum)));
            self.sizes[0] = self.sizes[0].max(sum.value.abs());
        }
        self.constant = self.constant + factor * pivot.constant;
        self.sizes[1] = self.sizes[1].max(factor.value.abs() * pivot.sizes[1]);
        self.sources.push(source);
    }
}

/// The unknowns that are left, each with the rows that have it and are no pivots yet.
struct Columns<'a> {
    goals: &'a [Quantity],
    holders: BTreeMap<Quantity, BTreeSet<usize>>,
    /// Goals come last, so that they follow from the equations in one step.
    order: BTreeSet<(bool, usize, Quantity)>,
}

impl Columns<'_> {
    fn set(&mut self, unknown: Quantity, row: usize, is_held: bool) {
        let (is_goal, holders) =
            (self.goals.contains(&unknown), self.holders.entry(unknown).or_default());
        let before = holders.len();
        let has_changed = if is_held { holders.insert(row) } else { holders.remove(&row) };
        if has_changed {
            self.order.remove(&(is_goal, before, unknown));
            self.order.insert((is_goal, holders.len(), unknown));
        }
    }

    fn pop(&mut self) -> Option<(Quantity, BTreeSet<usize>)> {
        let (.., unknown) = self.order.pop_first()?;
        self.holders.remove_entry(&unknown)
    }
}
