//! The real roots of a function of one unknown.

use super::expression::add;

/// The distinct real roots, in order, of the polynomial with these coefficients by degree. The last
/// is not zero.
pub(super) fn of_polynomial(coefficients: &[f64]) -> Vec<f64> {
    let mut roots = match *coefficients {
        [] | [_] => Vec::new(),
        [0.0, ref rest @ ..] => [of_polynomial(rest), vec![0.0]].concat(),
        [b, a] => vec![-b / a],
        [c, b, a] => match add(b * b, -4.0 * a * c) {
            ..0.0 => Vec::new(),
            0.0 => vec![-b / (2.0 * a)],
            // This form subtracts no two numbers of like size.
            square => {
                let half = -(b + square.sqrt().copysign(b)) / 2.0;
                vec![half / a, c / half]
            }
        },
        [.., lead] => {
            // There is at most one root between two turning points, and none beyond Cauchy's bound.
            let slope: Vec<_> =
                (1..).zip(&coefficients[1..]).map(|(n, c)| f64::from(n) * c).collect();
            let bound = 1.0 + coefficients.iter().fold(0.0, |most, c| (c / lead).abs().max(most));
            let points = [vec![-bound], of_polynomial(&slope), vec![bound]].concat();
            crossings(&points, |x| coefficients.iter().rfold(0.0, |sum, &c| add(sum * x, c)))
        }
    };
    roots.sort_by(f64::total_cmp);
    roots.dedup();
    roots
}

/// Where any function changes sign, as far as a grid of ten points to the decade shows.
pub(super) fn by_scanning(function: impl Fn(f64) -> f64) -> Vec<f64> {
    let sizes = (-150..=150).map(|step| 10f64.powf(f64::from(step) / 10.0));
    let points: Vec<_> = sizes.clone().rev().map(|size| -size).chain([0.0]).chain(sizes).collect();
    crossings(&points, function)
}

fn crossings(points: &[f64], function: impl Fn(f64) -> f64) -> Vec<f64> {
    let root = |pair: &[f64]| {
        let (mut low, mut high) = (pair[0], pair[1]);
        let (start, end) = (function(low), function(high));
        if start == 0.0 || (start.signum() * end).partial_cmp(&0.0)?.is_ge() {
            return (start == 0.0).then_some(low);
        }
        loop {
            let middle = low.midpoint(high);
            let value = function(middle);
            if value == 0.0 || !(low < middle && middle < high) {
                return Some(middle);
            }
            *(if (value < 0.0) == (start < 0.0) { &mut low } else { &mut high }) = middle;
        }
    };
    points.windows(2).filter_map(root).collect()
}
