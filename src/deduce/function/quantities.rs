//! Functions of quantities such as `(Meter 3)`, of percentages and of dates.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::{Application, Function};
use crate::deduce::Flow;
use crate::term::{Number, TermId};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub(super) fn list_functions() -> Vec<(&'static str, Function)> {
    let functions = [
        (
            "QuantityNumberFn",
            Function::new(2..=2, |f| {
                f.number(f.arguments[1]).map(|_| f.session.terms.compound(f.arguments))
            }),
        ),
        (
            "ValueFromUnitsFn",
            Function::new(1..=1, |f| {
                let (_, magnitude) = f.split_quantity(0);
                f.number(magnitude).map(|_| magnitude)
            }),
        ),
        ("GeometricMeanFn", Function::new(1..=1, compute_geometric_mean)),
        ("GreaterThanByFn", compare_with_margin(|difference, margin| difference > margin)),
        ("LessThanByFn", compare_with_margin(|difference, margin| difference < -margin)),
        (
            "EqualToWithinFn",
            compare_with_margin(|difference, margin| {
                &difference * &difference <= &margin * &margin
            }),
        ),
        (
            "LaterThanFn",
            Function::new(2..=2, |f| {
                // A date that leaves out its day or month covers the whole month or year.
                let mut fields = f.get_date(0)?.into_iter().zip(f.get_date(1)?);
                Application::truth(fields.find(|(a, b)| a != b).is_some_and(|(a, b)| a > b))
            }),
        ),
    ];
    functions.map(|(name, function)| (name, function.accepting_terms())).into()
}

/// Compares two numbers, or two quantities with the same unit.
pub(super) fn compare_quantities(holds: fn(Ordering) -> bool) -> Function {
    Function::new(2..=2, move |f| {
        f.get_magnitudes().and_then(|[a, b]| Application::truth(holds(a.compare(&b))))
    })
    .accepting_terms()
}

/// `holds` gets `x - y` and `percent`% of `y`, both exact.
fn compare_with_margin(holds: fn(RBig, RBig) -> bool) -> Function {
    Function::new(3..=3, move |f| {
        let ([x, y], percent) =
            (f.get_magnitudes()?.map(|own| own.to_ratio()), f.number(f.arguments[2])?);
        let margin = &y * percent.to_ratio() / RBig::from(100);
        Application::truth(holds(x - y, margin))
    })
}

impl Application<'_, '_> {
    /// The unit, or [`TermId::NONE`] for a plain number, and the magnitude.
    fn split_quantity(&self, index: usize) -> (TermId, TermId) {
        match *self.session.terms.elements(self.arguments[index]) {
            [unit, magnitude] => (unit, magnitude),
            _ => (TermId::NONE, self.arguments[index]),
        }
    }

    fn get_magnitudes(&self) -> Flow<[Number; 2]> {
        let [a, b] = [0, 1].map(|index| self.split_quantity(index));
        if a.0 != b.0 {
            return Err(self.fail("the units differ"));
        }
        Ok([self.number(a.1)?, self.number(b.1)?])
    }

    /// The year, month and day of `(DayFn 8 (MonthFn January (YearFn 2027)))`, as far as given.
    fn get_date(&self, index: usize) -> Flow<Vec<i64>> {
        let (terms, mut fields, mut term) =
            (&self.session.terms, Vec::new(), self.arguments[index]);
        for function in ["DayFn", "MonthFn", "YearFn"] {
            match *terms.elements(term) {
                [operator, field, ref rest @ ..]
                    if terms.as_symbol(operator) == Some(function) && rest.len() < 2 =>
                {
                    let month =
                        MONTHS.iter().position(|&name| terms.as_symbol(field) == Some(name));
                    fields.push(month.map(|index| index as i64 + 1).or(field.as_small_integer()));
                    term = rest.first().copied().unwrap_or(field);
                }
                _ if fields.is_empty() && function != "YearFn" => {}
                _ => fields.push(None),
            }
        }
        let date = fields.into_iter().rev().collect::<Option<_>>();
        date.ok_or_else(|| {
            self.wrong_type(
                self.arguments[index],
                "a date such as (DayFn 8 (MonthFn January (YearFn 2027)))",
            )
        })
    }
}

/// Of the range `(unit low high)`. A number or a single quantity is its own mean.
fn compute_geometric_mean(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let &[unit, low, high] = f.session.terms.elements(f.arguments[0]) else {
        return f.number(f.split_quantity(0).1).map(|_| f.arguments[0]);
    };
    let mean = f.float((f.number(low)?.to_f64() * f.number(high)?.to_f64()).sqrt())?;
    let mean = f.terms().number(mean);
    let is_unitless = matches!(unit, crate::term::known::THE_LIST | crate::term::known::THE_SET);
    Ok(if is_unitless { mean } else { f.terms().compound(&[unit, mean]) })
}
