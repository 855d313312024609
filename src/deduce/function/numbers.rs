//! Functions of numbers.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::arithmetic::{Operation, round_to_even};
use super::quantities::compare_quantities;
use super::{ANY, Application, Function};
use crate::deduce::Flow;
use crate::term::{Number, TermId};

pub(super) fn all() -> Vec<(&'static str, Function)> {
    let doing = |operation, function| Function { operation: Some(operation), ..function };
    let folding = |operation, unit: i64| {
        doing(operation, numeric(ANY, move |f| f.fold(operation, unit.into(), f.arguments)))
    };
    // With one argument, these give the negative and the reciprocal.
    let reducing = |operation, arity, unit: i64| {
        let function = numeric(arity, move |f| match f.arguments {
            [first, rest @ ..] if !rest.is_empty() => f.fold(operation, f.number(*first)?, rest),
            only => f.fold(operation, unit.into(), only),
        });
        doing(operation, function)
    };
    vec![
        ("PlusFn", folding(Operation::Add, 0)),
        ("TimesFn", folding(Operation::Multiply, 1)),
        ("DifferenceFn", reducing(Operation::Subtract, 1..=usize::MAX, 0)),
        ("QuotientFn", reducing(Operation::Divide, 1..=usize::MAX, 1)),
        ("ModuloFn", reducing(Operation::Modulo, 2..=2, 0)),
        ("AbsoluteValueFn", numeric(1..=1, absolute_value)),
        ("RoundFn", rounding(round_to_even)),
        ("FloorFn", rounding(RBig::floor)),
        ("CeilingFn", rounding(RBig::ceil)),
        ("ExponentFn", numeric(2..=2, |f| f.power(&f.nth(0)?, &f.nth(1)?))),
        ("ExpFn", real(f64::exp)),
        ("SqrtFn", real(f64::sqrt)),
        ("FloatFn", real(|value| value)),
        ("LogFn", numeric(1..=2, logarithm)),
        ("GreaterThan-UnitValuesFn", compare_quantities(Ordering::is_gt)),
        ("GreaterThanOrEqualTo-UnitValuesFn", compare_quantities(Ordering::is_ge)),
        ("LessThan-UnitValuesFn", compare_quantities(Ordering::is_lt)),
        ("LessThanOrEqualTo-UnitValuesFn", compare_quantities(Ordering::is_le)),
        ("EqualTo-UnitValuesFn", compare_quantities(Ordering::is_eq)),
    ]
}

pub(super) fn list_functions() -> Vec<(&'static str, Function)> {
    // FIRE's own comment defines `TruncateFn` as the floor.
    vec![("TruncateFn", rounding(RBig::floor)), ("Log-10Fn", real(f64::log10))]
}

impl Application<'_, '_> {
    fn nth(&self, position: usize) -> Flow<Number> {
        self.number(self.arguments[position])
    }

    #[inline]
    pub(super) fn fold(
        &mut self,
        operation: Operation,
        first: Number,
        rest: &[TermId],
    ) -> Flow<Number> {
        rest.iter()
            .try_fold(first, |so_far, &next| self.operate(operation, &so_far, &self.number(next)?))
    }
}

fn numeric(
    arity: std::ops::RangeInclusive<usize>,
    body: impl Fn(&mut Application<'_, '_>) -> Flow<Number> + Send + Sync + 'static,
) -> Function {
    Function::new(arity, move |f| body(f).map(|number| f.terms().number(number)))
}

fn real(body: fn(f64) -> f64) -> Function {
    numeric(1..=1, move |f| f.float(body(f.nth(0)?.to_f64())))
}

fn rounding(round: fn(&RBig) -> IBig) -> Function {
    numeric(1..=1, move |f| Ok(Number::from_ratio(round(&f.nth(0)?.to_ratio()).into())))
}

fn absolute_value(f: &mut Application<'_, '_>) -> Flow<Number> {
    let (zero, value) = (Number::from(0), f.nth(0)?);
    if value.compare(&zero).is_lt() {
        f.operate(Operation::Subtract, &zero, &value)
    } else {
        Ok(value)
    }
}

fn logarithm(f: &mut Application<'_, '_>) -> Flow<Number> {
    let value = f.nth(0)?.to_f64();
    f.float(match f.arguments.get(1).map(|_| f.nth(1)).transpose()?.map(|base| base.to_f64()) {
        None => value.ln(),
        Some(2.0) => value.log2(),
        Some(10.0) => value.log10(),
        Some(base) => value.log(base),
    })
}
