//! Dimensions, and their inference: each equation is a linear constraint on their exponents.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::expression::add;
use super::{Equation, Expression, Function, Quantity};
use crate::term::deep;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    /// The dimension of a quantity, not yet known.
    Of(Quantity),
    Base(Arc<str>),
    /// A unit of a pure number, as the radian is. It names answers and never clashes.
    Ratio(Arc<str>),
}

/// A product of powers of base units. No exponent is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Dimension(BTreeMap<Factor, f64>);

impl Dimension {
    pub fn base(unit: &str, is_ratio: bool) -> Dimension {
        let factor = if is_ratio { Factor::Ratio(unit.into()) } else { Factor::Base(unit.into()) };
        Dimension([(factor, 1.0)].into())
    }

    /// `self * other^power`
    pub fn times(mut self, other: &Dimension, power: f64) -> Dimension {
        for (factor, exponent) in &other.0 {
            let sum = add(self.0.remove(factor).unwrap_or(0.0), exponent * power);
            self.0.extend((sum != 0.0).then(|| (factor.clone(), sum)));
        }
        self
    }

    pub fn is_same(&self, other: &Dimension) -> bool {
        self.clone().times(other, -1.0).is_number()
    }

    pub fn is_number(&self) -> bool {
        self.0.is_empty()
    }

    pub fn without_ratios(&self) -> Dimension {
        let mut rest = self.clone();
        rest.0.retain(|factor, _| !matches!(factor, Factor::Ratio(_)));
        rest
    }

    /// The base units, each with its exponent.
    pub fn powers(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().filter_map(|(factor, &exponent)| match factor {
            Factor::Base(unit) | Factor::Ratio(unit) => Some((&**unit, super::tidy(exponent))),
            Factor::Of(_) => None,
        })
    }

    /// Removes the first unknown factor that is `wanted`.
    fn take(&mut self, wanted: impl Fn(Quantity) -> bool) -> Option<(Quantity, f64)> {
        let is_wanted =
            |factor: &&Factor| matches!(factor, Factor::Of(quantity) if wanted(*quantity));
        match self.0.remove_entry(&self.0.keys().find(is_wanted)?.clone())? {
            (Factor::Of(quantity), exponent) => Some((quantity, exponent)),
            _ => None,
        }
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power =
            |(unit, n): (&str, f64)| if n == 1.0 { unit.to_owned() } else { format!("{unit}^{n}") };
        let powers: Vec<_> = self.powers().map(power).collect();
        if powers.is_empty() {
            out.write_str("a plain number")
        } else {
            out.write_str(&powers.join(" "))
        }
    }
}

/// Two dimensions that should be one.
pub(crate) type Clash = [Dimension; 2];

/// What is known of each quantity's dimension, perhaps in terms of others'.
#[derive(Clone, Default)]
pub(crate) struct Dimensions(Vec<Option<Dimension>>);

impl Dimensions {
    pub fn new(declared: Vec<Option<Dimension>>) -> Dimensions {
        Dimensions(declared)
    }

    pub fn of(&self, quantity: Quantity) -> Option<Dimension> {
        let mut found = self.reduce(self.0[quantity].clone()?);
        found.take(|_| true).is_none().then_some(found)
    }

    pub fn constrain(&mut self, equation: &Equation) -> Result<(), Clash> {
        self.common(&equation.sides).map(drop)
    }

    fn reduce(&self, mut dimension: Dimension) -> Dimension {
        while let Some((quantity, exponent)) = dimension.take(|quantity| self.0[quantity].is_some())
        {
            dimension =
                dimension.times(self.0[quantity].as_ref().expect("it was chosen so"), exponent);
        }
        dimension
    }

    fn equate(&mut self, a: &Dimension, b: &Dimension) -> Result<(), Clash> {
        let mut ratio = self.reduce(a.clone().times(b, -1.0));
        match ratio.take(|_| true) {
            Some((quantity, n)) => {
                self.0[quantity] = Some(Dimension::default().times(&ratio, -1.0 / n))
            }
            None if ratio.without_ratios().is_number() => {}
            None => return Err([a, b].map(|side| self.reduce(side.clone()))),
        }
        Ok(())
    }

    /// The dimension that all of `parts` must have.
    fn common(&mut self, parts: &[Expression]) -> Result<Option<Dimension>, Clash> {
        let mut first = None;
        for part in parts {
            match (&first, self.infer(part)?) {
                (Some(first), Some(next)) => self.equate(first, &next)?,
                (None, next) => first = next,
                _ => {}
            }
        }
        Ok(first)
    }

    /// Gives nothing for a zero, which fits any dimension.
    fn infer(&mut self, expression: &Expression) -> Result<Option<Dimension>, Clash> {
        use Expression::*;
        let (parts, one) = (expression.parts(), Dimension::default());
        deep(|| match expression {
            Number(_, dimension) => Ok(dimension.clone()),
            Quantity(quantity) => Ok(Some(Dimension([(Factor::Of(*quantity), 1.0)].into()))),
            Offset(..) | Sum(_) | Negation(_) | Apply(Function::Absolute, _) => self.common(parts),
            Product(_) => parts.iter().try_fold(Some(one), |product, part| {
                Ok(product.zip(self.infer(part)?).map(|(product, next)| product.times(&next, 1.0)))
            }),
            Inverse(part) => Ok(self.infer(part)?.map(|inner| one.times(&inner, -1.0))),
            Power(pair) if let Some(exponent) = pair[1].value(&|_| None) => {
                self.plain(&pair[1])?;
                Ok(self.infer(&pair[0])?.map(|base| one.times(&base, exponent)))
            }
            Power(_) | Apply(..) => {
                parts.iter().try_for_each(|part| self.plain(part)).map(|()| Some(one))
            }
        })
    }

    fn plain(&mut self, expression: &Expression) -> Result<(), Clash> {
        self.infer(expression)?.map_or(Ok(()), |found| self.equate(&found, &Dimension::default()))
    }
}
