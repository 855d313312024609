//! Floats with an exact shadow: the residue, modulo a prime, of what they would be without rounding.
//!
//! Terms that cancel by the form of the equations, as the currents of a whole network do, then come
//! to zero however much error they have gathered.

use std::ops::{Add, Div, Mul, Neg};

const BITS: i64 = 61;
const PRIME: u64 = (1 << BITS) - 1;
/// Terms also cancel by their values, as 0.1 + 0.2 - 0.3 does, if the sum is this small beside them.
const CANCELS: f64 = 1e-12;

/// If the residue is zero, so is the value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Shadowed {
    pub value: f64,
    residue: u64,
}

fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    ((product >> BITS) as u64 + (product as u64 & PRIME)) % PRIME
}

/// By Fermat's little theorem, it is the power `PRIME - 2`.
fn inverse(residue: u64) -> u64 {
    let factor = |bit: i64| if (PRIME - 2) >> bit & 1 == 1 { residue } else { 1 };
    (0..BITS).rev().fold(1, |power, bit| times(times(power, power), factor(bit)))
}

impl From<f64> for Shadowed {
    fn from(value: f64) -> Shadowed {
        let (fraction, exponent) = libm::frexp(value.abs());
        let digits = (fraction * (1_u64 << 53) as f64) as u64;
        // Two to the power of `BITS` is one.
        let residue = times(digits, 1 << (i64::from(exponent) - 53).rem_euclid(BITS));
        let size = Shadowed { value: value.abs(), residue };
        if value < 0.0 { -size } else { size }
    }
}

impl Neg for Shadowed {
    type Output = Shadowed;

    fn neg(self) -> Shadowed {
        Shadowed { value: -self.value, residue: (PRIME - self.residue) % PRIME }
    }
}

impl Add for Shadowed {
    type Output = Shadowed;

    fn add(self, other: Shadowed) -> Shadowed {
        let (sum, residue) = (self.value + other.value, (self.residue + other.residue) % PRIME);
        let cancels = residue == 0 || sum.abs() < CANCELS * self.value.abs();
        Shadowed { value: if cancels { 0.0 } else { sum }, residue }
    }
}

impl Mul for Shadowed {
    type Output = Shadowed;

    fn mul(self, other: Shadowed) -> Shadowed {
        Shadowed { value: self.value * other.value, residue: times(self.residue, other.residue) }
    }
}

impl Div for Shadowed {
    type Output = Shadowed;

    fn div(self, other: Shadowed) -> Shadowed {
        let residue = times(self.residue, inverse(other.residue));
        Shadowed { value: self.value / other.value, residue }
    }
}
