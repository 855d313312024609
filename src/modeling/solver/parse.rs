//! Formulas as equations. A term that is no number, measure or function is a quantity.

use indexmap::IndexSet;

use super::units::Units;
use crate::modeling::algebra::{Equation, Expression, Function, Relation};
use crate::modeling::{Synonyms, split};
use crate::term::{Term, deep};

type Parsed<T = Expression> = Result<T, String>;

/// The end of a message that offers the known name nearest to a wanted one.
pub(crate) type Suggest = fn(&str, Vec<String>) -> String;

pub(super) struct Parser {
    pub units: Units,
    pub synonyms: Synonyms,
    pub suggest: Suggest,
    /// By number, each in its preferred spelling.
    pub quantities: IndexSet<Term>,
    /// The first unit with an offset that a measure had.
    pub scale: Option<Term>,
}

impl Parser {
    pub fn equation(&mut self, formula: &Term) -> Parsed<Equation> {
        let (left, relation, right) = match split(formula) {
            ("mathEquals" | "equals" | "=" | "valueOf", [a, b]) => (a, Relation::Equal, b),
            ("lessThan" | "<", [a, b]) | ("greaterThan" | ">", [b, a]) => (a, Relation::Less, b),
            ("lessThanOrEqualTo" | "<=", [a, b]) | ("greaterThanOrEqualTo" | ">=", [b, a]) => {
                (a, Relation::AtMost, b)
            }
            _ => return Err("expected `(mathEquals a b)` or a comparison".to_owned()),
        };
        if let ("valueOf", Term::List(parts)) = (split(formula).0, right)
            && let [unit, Term::Number(_)] = &parts[..]
            && self.function(split(right)).is_none()
        {
            let near = |why: String| {
                why + &(self.suggest)(
                    &unit.to_string(),
                    self.units.names().map(Term::to_string).collect(),
                )
            };
            self.units.unit(unit).map_err(near)?;
        }
        Ok(Equation::new(self.expression(left)?, relation, self.expression(right)?))
    }

    pub fn expression(&mut self, term: &Term) -> Parsed {
        match term {
            Term::Number(number) if number.to_f64().is_finite() => {
                Ok(Expression::number(number.to_f64()))
            }
            Term::Number(_) => Err("a number is too large".to_owned()),
            Term::String(_) => Err(format!("{term} is text, not a number")),
            Term::Symbol(name) if name == "Pi-Number" => {
                Ok(Expression::number(std::f64::consts::PI))
            }
            _ => match deep(|| self.function(split(term))).or_else(|| self.measure(term).map(Ok)) {
                Some(parsed) => parsed,
                None if has_variable(term) => Err(format!("nothing binds the variable in {term}")),
                None => Ok(Expression::Quantity(self.quantity(term))),
            },
        }
    }

    pub fn quantity(&mut self, term: &Term) -> usize {
        self.quantities.insert_full(self.synonyms.rewrite(term)).0
    }

    /// `(Meter 3)`, in base units.
    fn measure(&mut self, term: &Term) -> Option<Expression> {
        let Term::List(parts) = term else { return None };
        let [name, amount] = &parts[..] else { return None };
        let unit = self.units.unit(name).ok()?;
        let amount = deep(|| self.expression(amount)).ok()?.value(&|_| None)?;
        let number = Expression::Number(amount * unit.factor, Some(unit.dimension));
        if unit.offset == 0.0 {
            return Some(number);
        }
        self.scale.get_or_insert_with(|| name.clone());
        Some(Expression::Offset(Box::new(number), unit.offset))
    }

    /// Gives nothing if the name is that of no function.
    fn function(&mut self, (name, arguments): (&str, &[Term])) -> Option<Parsed> {
        use Expression::*;
        type Build = fn(Vec<Expression>) -> Expression;
        fn one(mut parts: Vec<Expression>) -> Box<Expression> {
            Box::new(parts.remove(0))
        }
        fn then(
            mut parts: Vec<Expression>,
            undo: fn(Box<Expression>) -> Expression,
        ) -> Vec<Expression> {
            let rest = parts.split_off(1).into_iter().map(|part| undo(Box::new(part)));
            parts.into_iter().chain(rest).collect()
        }
        fn power(parts: Vec<Expression>, exponent: Expression) -> Expression {
            Power(Box::new([*one(parts), exponent]))
        }
        let (least, most, build): (usize, usize, Build) = match (name, arguments.len()) {
            ("PlusFn" | "+", _) => (0, usize::MAX, Sum),
            ("PlusAll", 1) if let ("TheSet" | "TheList", members) = split(&arguments[0]) => {
                return self.function(("PlusFn", members));
            }
            ("TimesFn" | "*", _) => (1, usize::MAX, Product),
            ("MinusFn" | "DifferenceFn" | "-", 1) => (1, 1, |parts| Negation(one(parts))),
            ("MinusFn" | "DifferenceFn" | "-", _) => {
                (2, usize::MAX, |parts| Sum(then(parts, Negation)))
            }
            ("QuotientFn" | "/", _) => (2, usize::MAX, |parts| Product(then(parts, Inverse))),
            ("ExponentFn", _) => (2, 2, |mut parts| {
                let exponent = parts.remove(1);
                power(parts, exponent)
            }),
            ("SquaredFn" | "SquareFn", _) => (1, 1, |parts| power(parts, Expression::number(2.0))),
            ("SqrtFn", _) => (1, 1, |parts| power(parts, Expression::number(0.5))),
            ("AbsoluteValueFn", _) => (1, 1, |parts| Apply(Function::Absolute, one(parts))),
            ("ExpFn", _) => (1, 1, |parts| Apply(Function::Exp, one(parts))),
            ("LogFn", _) => (1, 2, |parts| {
                let logs = parts.into_iter().map(|part| Apply(Function::Log, Box::new(part)));
                Product(then(logs.collect(), Inverse))
            }),
            ("SineFn" | "SinFn", _) => (1, 1, |parts| Apply(Function::Sine, one(parts))),
            ("CosineFn" | "CosFn", _) => (1, 1, |parts| Apply(Function::Cosine, one(parts))),
            ("TangentFn" | "TanFn", _) => (1, 1, |parts| Apply(Function::Tangent, one(parts))),
            _ => return None,
        };
        Some(match (least..=most).contains(&arguments.len()) {
            true => {
                arguments.iter().map(|part| self.expression(part)).collect::<Parsed<_>>().map(build)
            }
            false => Err(format!("`{name}` cannot take {} argument(s)", arguments.len())),
        })
    }
}

fn has_variable(term: &Term) -> bool {
    match term {
        Term::List(parts) => deep(|| parts.iter().any(has_variable)),
        _ => matches!(term, Term::Variable(_)),
    }
}
