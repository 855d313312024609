//! From an equation and the values known so far to a polynomial that must be zero.

use super::expression::add;
use super::polynomial::{HIGHEST_DEGREE, Polynomial};
use super::{Equation, Expression, Function};
use crate::term::deep;

type Values<'a> = &'a [Option<f64>];

/// A numerator and a denominator.
type Fraction = (Polynomial, Polynomial);

/// Denominators are multiplied out, so a root may yet divide by zero. Gives nothing if an unknown
/// is under a function that cannot be undone.
pub(super) fn polynomial(equation: &Equation, values: Values<'_>) -> Option<Polynomial> {
    let [left, right] = &equation.sides;
    let known = |side: &Expression| side.value(&|quantity| values[quantity]);
    let found = match (known(left), known(right)) {
        (Some(target), None) => isolate(right, target, values),
        (None, Some(target)) => isolate(left, target, values),
        _ => difference(fraction(left, values)?, &fraction(right, values)?),
    };
    // No value satisfies an equation with an undefined part.
    found.map(
        |p| if p.terms().all(|term| term.1.is_finite()) { p } else { Polynomial::constant(1.0) },
    )
}

/// Undoes the operations around the unknowns, for as long as just one operand has any. An angle is
/// given its principal value.
fn isolate(expression: &Expression, target: f64, values: Values<'_>) -> Option<Polynomial> {
    use Expression::*;
    let known: Vec<_> = expression.parts().iter().map(|part| part.value(&|q| values[q])).collect();
    let mut open = expression.parts().iter().zip(&known).filter(|part| part.1.is_none());
    let directly =
        || difference(fraction(expression, values)?, &whole(Polynomial::constant(target)));
    let (Some((inner, _)), None, true) = (open.next(), open.next(), target.is_finite()) else {
        return directly();
    };
    let either_sign = |size: f64| {
        let size = if target < 0.0 { f64::NAN } else { size };
        deep(|| isolate(inner, size, values)?.times(&isolate(inner, -size, values)?))
    };
    let (others, factor) = (known.iter().flatten(), known.iter().flatten().product::<f64>());
    let target = match (expression, &known[..]) {
        (Sum(_), _) => others.fold(target, |rest, part| add(rest, -part)),
        (Product(_), _) if factor == 0.0 => return Some(Polynomial::constant(target)),
        (Product(_), _) => target / factor,
        (Negation(_), _) => -target,
        (Inverse(_), _) => 1.0 / target,
        (Power(_), [None, Some(0.0)] | [Some(1.0), None]) => {
            return Some(Polynomial::constant(target - 1.0));
        }
        (Power(_), [None, Some(n)]) if n % 2.0 == 0.0 => return either_sign(target.powf(1.0 / n)),
        (Power(_), [None, Some(n)]) => target.abs().powf(1.0 / n) * target.signum(),
        (Power(_), [Some(base), None]) => target.ln() / base.ln(),
        (Apply(Function::Absolute, _), _) => return either_sign(target),
        (Apply(Function::Exp, _), _) => target.ln(),
        (Apply(Function::Log, _), _) => target.exp(),
        (Apply(Function::Sine, _), _) => super::tidy(target).asin(),
        (Apply(Function::Cosine, _), _) => super::tidy(target).acos(),
        (Apply(Function::Tangent, _), _) => target.atan(),
        _ => return directly(),
    };
    match target.is_finite() {
        true => deep(|| isolate(inner, target, values)),
        false => Some(Polynomial::constant(1.0)),
    }
}

fn whole(numerator: Polynomial) -> Fraction {
    (numerator, Polynomial::constant(1.0))
}

fn difference(a: Fraction, b: &Fraction) -> Option<Polynomial> {
    Some(sum(a, &(b.0.clone().scaled(-1.0), b.1.clone()))?.0)
}

fn sum(a: Fraction, b: &Fraction) -> Option<Fraction> {
    match a.1 == b.1 {
        true => Some((a.0.plus_product(&b.0, &Polynomial::constant(1.0))?, a.1)),
        false => Some((a.0.times(&b.1)?.plus_product(&b.0, &a.1)?, a.1.times(&b.1)?)),
    }
}

fn product(a: &Fraction, b: &Fraction) -> Option<Fraction> {
    Some((a.0.times(&b.0)?, a.1.times(&b.1)?))
}

fn fraction(expression: &Expression, values: Values<'_>) -> Option<Fraction> {
    use Expression::*;
    let (of, one) = (|quantity: usize| values[quantity], whole(Polynomial::constant(1.0)));
    if let Some(value) = expression.value(&of) {
        return Some(whole(Polynomial::constant(value)));
    }
    let inner = |part| deep(|| fraction(part, values));
    match expression {
        Quantity(quantity) => Some(whole(Polynomial::unknown(*quantity))),
        Sum(parts) => {
            parts.iter().try_fold(whole(Polynomial::default()), |a, b| sum(a, &inner(b)?))
        }
        Product(parts) => parts.iter().try_fold(one, |a, b| product(&a, &inner(b)?)),
        Negation(part) => inner(part).map(|(above, below)| (above.scaled(-1.0), below)),
        Inverse(part) => inner(part).map(|(above, below)| (below, above)),
        Power(parts) => {
            let is_small = |n: &f64| n.fract() == 0.0 && n.abs() <= HIGHEST_DEGREE as f64;
            let (n, base) = (parts[1].value(&of).filter(is_small)?, inner(&parts[0])?);
            let (above, below) = (0..n.abs() as usize).try_fold(one, |a, _| product(&a, &base))?;
            Some(if n < 0.0 { (below, above) } else { (above, below) })
        }
        Number(..) | Offset(..) | Apply(..) => None,
    }
}
