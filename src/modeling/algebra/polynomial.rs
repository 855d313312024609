//! Sparse polynomials in several unknowns.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Quantity;

/// A product of two polynomials is given up if it would take more multiplications than this.
const MOST_PRODUCTS: usize = 2_000;
/// Roots of higher degree are too ill-conditioned to take from the coefficients.
pub(super) const HIGHEST_DEGREE: usize = 12;
/// Elimination piles up rounding error, so a coefficient cancels sooner than a plain sum does.
const CANCELS: f64 = 1e-10;

/// Unknowns in order, each as often as its power.
type Monomial = SmallVec<Quantity, 3>;

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Polynomial(BTreeMap<Monomial, f64>);

impl Polynomial {
    pub fn constant(value: f64) -> Polynomial {
        let mut constant = Polynomial::default();
        constant.add_term(Monomial::new(), value);
        constant
    }

    pub fn unknown(quantity: Quantity) -> Polynomial {
        Polynomial([(Monomial::from(&[quantity]), 1.0)].into())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Quantity], f64)> {
        self.0.iter().map(|(monomial, &coefficient)| (&monomial[..], coefficient))
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: f64) {
        let sum = self.0.remove(&monomial).unwrap_or(0.0) + coefficient;
        let cancels = sum == 0.0 || sum.abs() < CANCELS * coefficient.abs();
        if !cancels {
            self.0.insert(monomial, sum);
        }
    }

    /// `self + a * b`, unless that grows too large.
    pub fn plus_product(mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        if a.len().min(b.len()) > 1 && a.len() * b.len() > MOST_PRODUCTS {
            return None;
        }
        for ((left, x), (right, y)) in a.terms().flat_map(|x| b.terms().map(move |y| (x, y))) {
            let mut monomial: Monomial = left.iter().chain(right).copied().collect();
            monomial.sort_unstable();
            if monomial.len() > 2 * HIGHEST_DEGREE {
                return None;
            }
            self.add_term(monomial, x * y);
        }
        Some(self)
    }

    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        Polynomial::default().plus_product(self, other)
    }

    pub fn scaled(mut self, factor: f64) -> Polynomial {
        self.0.values_mut().for_each(|coefficient| *coefficient *= factor);
        self.0.retain(|_, coefficient| *coefficient != 0.0);
        self
    }

    /// Scaled by a power of two, which is exact, so that its largest coefficient is near one.
    pub fn normalized(self) -> Polynomial {
        let largest = self.0.values().fold(f64::MIN_POSITIVE, |largest, c| c.abs().max(largest));
        self.scaled((-largest.log2().round()).exp2())
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.0.keys().all(Monomial::is_empty).then(|| self.0.values().sum())
    }

    /// Sorted and distinct.
    pub fn unknowns(&self) -> Vec<Quantity> {
        let mut unknowns: Vec<_> = self.0.keys().flatten().copied().collect();
        unknowns.sort_unstable();
        unknowns.dedup();
        unknowns
    }

    pub fn degree(&self, unknown: Quantity) -> usize {
        self.0.keys().map(|monomial| power(monomial, unknown)).max().unwrap_or(0)
    }

    /// The coefficient of `unknown^degree`, times `unknown^kept`.
    pub fn coefficient(&self, unknown: Quantity, degree: usize, kept: usize) -> Polynomial {
        let lower = |(monomial, &coefficient): (&Monomial, &f64)| {
            let (mut monomial, first) =
                (monomial.clone(), monomial.partition_point(|&q| q < unknown));
            monomial.drain(first..first + degree - kept);
            (monomial, coefficient)
        };
        Polynomial(
            self.0.iter().filter(|term| power(term.0, unknown) == degree).map(lower).collect(),
        )
    }

    pub fn substituted(&self, values: &[Option<f64>]) -> Polynomial {
        let mut result = Polynomial::default();
        for (monomial, coefficient) in self.terms() {
            let known: f64 = monomial.iter().filter_map(|&quantity| values[quantity]).product();
            let rest = monomial.iter().copied().filter(|&quantity| values[quantity].is_none());
            result.add_term(rest.collect(), coefficient * known);
        }
        result
    }

    /// The coefficients by degree, for a polynomial in one unknown.
    pub fn coefficients(&self) -> Vec<f64> {
        let mut all =
            vec![0.0; self.0.keys().map(|monomial| monomial.len() + 1).max().unwrap_or(0)];
        self.terms().for_each(|(monomial, coefficient)| all[monomial.len()] = coefficient);
        all
    }
}

fn power(monomial: &[Quantity], unknown: Quantity) -> usize {
    monomial.iter().filter(|&&quantity| quantity == unknown).count()
}
