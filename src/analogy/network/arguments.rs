//! The ways in which the arguments of two expressions may be paired.

use smallvec::SmallVec;

use super::HypothesisId;
use crate::analogy::alignment::{Order, Sides};
use crate::analogy::bindings::Link;
use crate::analogy::lists::Lists;
use crate::analogy::{ItemId, MatchError};

/// Visits the pairs of arguments that may correspond: by position, then for a symmetric pair by
/// reversed position; or for a commutative pair, each base argument with every target argument.
#[inline]
pub(super) fn for_argument_pairs<'a>(
    sides: &mut Sides<'a>,
    link: Link,
    order: Order,
    mut visit: impl FnMut(&mut Sides<'a>, Link) -> Result<(), MatchError>,
) -> Result<(), MatchError> {
    let (xs, ys) = (sides.base.arguments(link.base), sides.target.arguments(link.target));
    let mut visit = |(&base, &target)| visit(sides, Link { base, target });
    match order {
        Order::Positional => xs.iter().zip(ys).try_for_each(visit),
        Order::Symmetric => {
            xs.iter().zip(ys).chain(xs.iter().zip(ys.iter().rev())).try_for_each(visit)
        }
        Order::Commutative => xs.iter().try_for_each(|x| ys.iter().try_for_each(|y| visit((x, y)))),
    }
}

/// For each way of reading the arguments, a row of options for each base argument. `options` has
/// the hypotheses of the pairs that [`for_argument_pairs`] visits, by their position.
pub(super) fn tables<I: Iterator<Item = HypothesisId>>(
    sides: &Sides<'_>,
    link: Link,
    order: Order,
    options: impl Fn(usize) -> I,
) -> SmallVec<Lists<HypothesisId>, 2> {
    let (xs, ys) = (sides.base.arguments(link.base), sides.target.arguments(link.target));
    let by_position = |start: usize| {
        let mut rows = Lists::with_capacity(xs.len(), 2 * xs.len());
        (start..start + xs.len()).for_each(|at| rows.add(options(at)));
        rows
    };
    let reads_both_ways = |row: &[ItemId]| row.iter().eq(row.iter().rev());
    match order {
        Order::Symmetric if !reads_both_ways(xs) && !reads_both_ways(ys) => {
            SmallVec::from([by_position(0), by_position(xs.len())])
        }
        Order::Positional | Order::Symmetric => SmallVec::from([by_position(0)]),
        Order::Commutative => {
            let (xs, ys, width) = (repeats(xs), repeats(ys), ys.len());
            let mut rows = Lists::with_capacity(xs.len(), xs.len() * ys.len());
            for &(x, times) in &xs {
                let partners = ys.iter().filter(|y| y.1 == times);
                rows.add(partners.flat_map(|y| options(x * width + y.0)));
            }
            SmallVec::from([rows])
        }
    }
}

/// The first position of each distinct argument, and how often it occurs.
fn repeats(arguments: &[ItemId]) -> SmallVec<(usize, usize), 4> {
    let firsts = (0..arguments.len()).filter(|&at| !arguments[..at].contains(&arguments[at]));
    firsts
        .map(|at| (at, arguments.iter().filter(|&&other| other == arguments[at]).count()))
        .collect()
}
