//! Arithmetic that is exact on exact numbers, and bounded in what one operation may cost.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Application;
use crate::deduce::{Flow, Stop};
use crate::term::Number;

/// Any operation on operands smaller than this takes some milliseconds at most.
const QUICK_BYTES: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::deduce) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// The remainder has the divisor's sign, as with Lisp's `mod`.
    Modulo,
}

impl Operation {
    /// The result, if it is plainly an integer that fits.
    #[inline]
    pub fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operation::Add => a.checked_add(b),
            Operation::Subtract => a.checked_sub(b),
            Operation::Multiply => a.checked_mul(b),
            Operation::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
            Operation::Modulo => (b > 0).then(|| a.rem_euclid(b)),
        }
    }
}

impl Application<'_, '_> {
    pub(super) fn float(&self, value: f64) -> Flow<Number> {
        Number::from_f64(value).ok_or_else(|| self.fail("the result is not a finite real number"))
    }

    /// Exact if both operands are.
    #[inline]
    pub(super) fn operate(&mut self, operation: Operation, a: &Number, b: &Number) -> Flow<Number> {
        match a.as_i64().zip(b.as_i64()).and_then(|(a, b)| operation.on_integers(a, b)) {
            Some(small) => Ok(small.into()),
            None => self.operate_slowly(operation, a, b),
        }
    }

    fn operate_slowly(&mut self, operation: Operation, a: &Number, b: &Number) -> Flow<Number> {
        let divides = matches!(operation, Operation::Divide | Operation::Modulo);
        if divides && b.compare(&0.into()).is_eq() {
            return Err(self.fail("division by zero"));
        }
        if !a.is_exact() || !b.is_exact() {
            let (a, b) = (a.to_f64(), b.to_f64());
            return self.float(match operation {
                Operation::Add => a + b,
                Operation::Subtract => a - b,
                Operation::Multiply => a * b,
                Operation::Divide => a / b,
                Operation::Modulo => a - b * (a / b).floor(),
            });
        }
        let bytes = a.bytes() + b.bytes();
        self.afford(bytes)?;
        let (a, b) = (a.to_ratio(), b.to_ratio());
        let exactly = move || match operation {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::Divide => a / b,
            Operation::Modulo => &a - &b * RBig::from((&a / &b).floor()),
        };
        Ok(Number::from_ratio(if bytes < QUICK_BYTES {
            exactly()
        } else {
            self.session.budget.wait_for(exactly)?
        }))
    }

    /// Stops the query unless it has time left, and room for a result of this size.
    fn afford(&mut self, bytes: usize) -> Flow {
        self.session.spend(bytes / 8)?;
        // Operands, result and working space.
        match self.session.bytes().saturating_add(bytes.saturating_mul(4)) as u64 {
            needed if needed > self.session.budget.memory => Err(Stop::Memory.into()),
            _ => Ok(()),
        }
    }

    /// Exact for an exact base and an integer exponent.
    pub(super) fn power(&mut self, base: &Number, exponent: &Number) -> Flow<Number> {
        let whole = exponent.to_ratio();
        if !base.is_exact() || !exponent.is_exact() || !whole.denominator().is_one() {
            return self.float(base.to_f64().powf(exponent.to_f64()));
        }
        // A larger exponent is past any budget, unless only its sign and parity matter.
        let count = exponent.as_i64().unwrap_or_else(|| {
            let size = i64::MAX - i64::from(whole.numerator() % 2 == 0);
            if exponent.to_f64() < 0.0 { -size } else { size }
        });
        let ratio = base.to_ratio();
        let bits = |part: f64| if part.is_finite() { part.abs().max(1.0).log2() } else { 1024.0 };
        let bits =
            bits(ratio.numerator().to_f64().value()) + bits(ratio.denominator().to_f64().value());
        self.afford((bits * count.unsigned_abs() as f64 / 8.0) as usize)?;
        let mut result = Number::from(1);
        for bit in (0..u64::BITS - count.unsigned_abs().leading_zeros()).rev() {
            result = self.operate(Operation::Multiply, &result, &result)?;
            if count.unsigned_abs() >> bit & 1 == 1 {
                result = self.operate(Operation::Multiply, &result, base)?;
            }
        }
        if count < 0 { self.operate(Operation::Divide, &1.into(), &result) } else { Ok(result) }
    }
}

/// The nearest integer; a half goes to the even one, as in Lisp.
pub(super) fn round_to_even(value: &RBig) -> IBig {
    let shifted = value + RBig::from_parts(1.into(), 2u8.into());
    let rounded = shifted.floor();
    let is_odd_half = shifted.denominator().is_one() && &rounded % 2 != 0;
    if is_odd_half { rounded - 1 } else { rounded }
}
