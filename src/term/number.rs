//! Exact integers and ratios of any size, and finite floats.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// An integer or ratio, exact at any size, or a finite 64-bit float.
///
/// `==` is identity of terms, so `3` differs from `3.0`; [`Number::compare`] goes by value.
///
/// ```
/// use analogos::Number;
/// let (exact, float) = (Number::from(3), Number::from_f64(3.0).unwrap());
/// assert!(exact != float && exact.compare(&float).is_eq());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Number(Repr);

/// Each value has one form: `Big` never fits `Small`, and a float is neither NaN nor `-0.0`.
#[derive(Clone, Debug, PartialEq)]
enum Repr {
    Small(i64),
    Big(Box<RBig>),
    Float(f64),
}

/// A token that is spelled as a number but has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NumberError {
    #[error("this ratio divides by zero")]
    ZeroDenominator,
    #[error("this number is too large for a 64-bit float")]
    FloatRange,
}

impl Number {
    /// The float, unless it is infinite or NaN.
    pub fn from_f64(value: f64) -> Option<Number> {
        // Adding zero turns -0.0 into 0.0.
        value.is_finite().then_some(Number(Repr::Float(value + 0.0)))
    }

    /// The value, if this is an integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            _ => None,
        }
    }

    /// The nearest float, which is infinite for an exact number beyond its range.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(value) => *value as f64,
            Repr::Big(value) => value.to_f64().value(),
            Repr::Float(value) => *value,
        }
    }

    /// Whether this is an integer or a ratio.
    pub fn is_exact(&self) -> bool {
        !matches!(self.0, Repr::Float(_))
    }

    /// Compares by value, without rounding either side.
    pub fn compare(&self, other: &Number) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => match self.to_f64().total_cmp(&other.to_f64()) {
                // Rounding is monotone, so only a tie needs the exact values.
                Ordering::Equal => self.to_ratio().cmp(&other.to_ratio()),
                unequal => unequal,
            },
        }
    }

    pub(crate) fn from_ratio(value: RBig) -> Number {
        match i64::try_from(value.numerator()) {
            Ok(small) if value.denominator().is_one() => Number(Repr::Small(small)),
            _ => Number(Repr::Big(Box::new(value))),
        }
    }

    pub(crate) fn to_ratio(&self) -> RBig {
        match &self.0 {
            Repr::Small(value) => RBig::from(*value),
            Repr::Big(value) => (**value).clone(),
            Repr::Float(value) => RBig::try_from(*value).expect("floats are finite"),
        }
    }

    /// The bytes that the digits take.
    pub(crate) fn bytes(&self) -> usize {
        match &self.0 {
            Repr::Big(value) => {
                size_of_val(value.numerator().as_sign_words().1)
                    + size_of_val(value.denominator().as_words())
            }
            _ => 8,
        }
    }

    /// Reads a token as Common Lisp does: it is a number only if all of it is.
    #[inline]
    pub(crate) fn parse(token: &str) -> Option<Result<Number, NumberError>> {
        if !matches!(token.as_bytes().first()?, b'0'..=b'9' | b'+' | b'-' | b'.') {
            return None;
        }
        match token.parse() {
            Ok(small) => Some(Ok(Number(Repr::Small(small)))),
            Err(_) => parse_exact(token).or_else(|| parse_float(token)),
        }
    }
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

fn signed_digits(input: &str) -> Parsed<'_, &str> {
    recognize((opt(one_of("+-")), digit1)).parse(input)
}

fn parse_exact(token: &str) -> Option<Result<Number, NumberError>> {
    let denominator = alt((preceded(char('/'), digit1), opt(char('.')).map(|_| "1")));
    let (_, (above, below)) = all_consuming((signed_digits, denominator)).parse(token).ok()?;
    let (above, below) = (above.parse::<IBig>().ok()?, below.parse::<UBig>().ok()?);
    if below.is_zero() {
        return Some(Err(NumberError::ZeroDenominator));
    }
    Some(Ok(Number::from_ratio(RBig::from_parts(above, below))))
}

fn parse_float(token: &str) -> Option<Result<Number, NumberError>> {
    // Not `digit0`: at the end of the input, nom 8.0 leaves its digits out of a `recognize`.
    let mantissa = recognize((opt(one_of("+-")), opt(digit1), opt((char('.'), opt(digit1)))));
    let exponent = opt(preceded(one_of("eEdDfFsSlL"), signed_digits));
    let (_, (mantissa, exponent)) = all_consuming((mantissa, exponent)).parse(token).ok()?;
    let value = format!("{mantissa}e{}", exponent.unwrap_or("0")).parse().ok()?;
    Some(Number::from_f64(value).ok_or(NumberError::FloatRange))
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number(Repr::Small(value))
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Small(value) => value.hash(state),
            Repr::Big(value) => value.hash(state),
            Repr::Float(value) => value.to_bits().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => write!(out, "{value}"),
            Repr::Big(value) => write!(out, "{value}"),
            // Debug always writes a point or an exponent, so a float reads back as a float.
            Repr::Float(value) => write!(out, "{value:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_keep_all_their_digits() {
        for (token, value) in
            [("0.123456789", 0.123456789), ("-2.5", -2.5), (".5", 0.5), ("1.5d2", 150.0)]
        {
            assert_eq!(Number::parse(token).and_then(Result::ok), Number::from_f64(value));
        }
    }
}
