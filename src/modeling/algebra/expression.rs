//! Expressions and equations: their values, and how they read.

use super::Dimension;
use crate::term::deep;

/// The number of a quantity in its system.
pub(crate) type Quantity = usize;

/// The two sides of an equation agree if they differ by no more than this share of its terms.
pub(super) const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Absolute,
    Exp,
    Log,
    Sine,
    Cosine,
    Tangent,
}

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    /// In base units. A bare zero has no dimension of its own, and fits any.
    Number(f64, Option<Dimension>),
    /// A number whose unit has this offset, until it is read as a point or a difference.
    Offset(Box<Expression>, f64),
    Quantity(Quantity),
    Sum(Vec<Expression>),
    Product(Vec<Expression>),
    Negation(Box<Expression>),
    Inverse(Box<Expression>),
    /// The base and the exponent.
    Power(Box<[Expression; 2]>),
    Apply(Function, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    AtMost,
    Less,
}

#[derive(Clone, Debug)]
pub(crate) struct Equation {
    pub sides: [Expression; 2],
    pub relation: Relation,
    /// Sorted and distinct.
    pub quantities: Vec<Quantity>,
}

/// A sum that is this small beside its terms is rounding error, and counts as zero.
pub(super) fn add(a: f64, b: f64) -> f64 {
    if (a + b).abs() < 1e-12 * a.abs() { 0.0 } else { a + b }
}

/// The value to twelve significant digits, which hides the rounding of binary fractions.
pub(crate) fn tidy(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value) + 0.0
}

impl Expression {
    pub fn number(value: f64) -> Expression {
        Expression::Number(value, (value != 0.0).then(Dimension::default))
    }

    pub(super) fn parts(&self) -> &[Expression] {
        use Expression::*;
        match self {
            Number(..) | Quantity(_) => &[],
            Sum(parts) | Product(parts) => parts,
            Power(parts) => &parts[..],
            Offset(part, _) | Negation(part) | Inverse(part) | Apply(_, part) => {
                std::slice::from_ref(part)
            }
        }
    }

    fn read_offsets(&mut self, is_point: &mut impl FnMut() -> bool) {
        use Expression::*;
        let parts = match self {
            Offset(number, offset) => {
                if let (true, Number(value, _)) = (is_point(), &mut **number) {
                    *value += *offset;
                }
                return *self = (**number).clone();
            }
            Number(..) | Quantity(_) => return,
            Sum(parts) | Product(parts) => &mut parts[..],
            Power(parts) => &mut parts[..],
            Negation(part) | Inverse(part) | Apply(_, part) => std::slice::from_mut(&mut **part),
        };
        deep(|| parts.iter_mut().for_each(|part| part.read_offsets(is_point)));
    }

    fn collect(&self, found: &mut Vec<Quantity>) {
        match self {
            Expression::Quantity(quantity) => found.push(*quantity),
            _ => deep(|| self.parts().iter().for_each(|part| part.collect(found))),
        }
    }

    /// Its value, if each of its quantities has one. An undefined value is NaN or infinite.
    pub fn value(&self, of: &impl Fn(Quantity) -> Option<f64>) -> Option<f64> {
        use Expression::*;
        deep(|| match self {
            Number(value, _) => Some(*value),
            Offset(number, offset) => Some(number.value(of)? + offset),
            Quantity(quantity) => of(*quantity),
            Sum(parts) => parts.iter().try_fold(0.0, |sum, part| Some(add(sum, part.value(of)?))),
            Product(parts) => parts.iter().map(|part| part.value(of)).product(),
            Negation(part) => Some(-part.value(of)?),
            Inverse(part) => Some(1.0 / part.value(of)?),
            Power(parts) => Some(parts[0].value(of)?.powf(parts[1].value(of)?)),
            Apply(function, part) => Some(function.of(part.value(of)?)),
        })
    }

    /// Whether its unknowns are only added and multiplied, so that it is just what its polynomial is.
    pub(super) fn is_polynomial(&self, values: &[Option<f64>]) -> bool {
        match self {
            Expression::Inverse(_) | Expression::Power(_) | Expression::Apply(..) => {
                self.value(&|quantity| values[quantity]).is_some()
            }
            _ => deep(|| self.parts().iter().all(|part| part.is_polynomial(values))),
        }
    }

    /// The size of its largest term.
    fn scale(&self, of: &impl Fn(Quantity) -> Option<f64>) -> f64 {
        let scales = self.parts().iter().map(|part| deep(|| part.scale(of)));
        match self {
            Expression::Sum(_) | Expression::Negation(_) => scales.fold(0.0, f64::max),
            Expression::Product(_) => scales.product(),
            _ => self.value(of).map_or(0.0, f64::abs),
        }
    }

    /// As infix text, in brackets if it binds less tightly than `level`.
    fn show(&self, level: u8, name: &impl Fn(Quantity) -> String) -> String {
        use Expression::*;
        let show = |part: &Expression, level| deep(|| part.show(level, name));
        let (own, text) = match self {
            Number(value, _) => (3, tidy(*value).to_string()),
            Offset(number, _) => (3, show(number, 3)),
            Quantity(quantity) => (3, name(*quantity)),
            Sum(parts) | Product(parts) => {
                let own = u8::from(matches!(self, Product(_)));
                let joined = |(at, part): (usize, &Expression)| match (part, own) {
                    _ if at == 0 => show(part, own),
                    (Negation(part), 0) => format!(" - {}", show(part, 1)),
                    (Inverse(part), 1) => format!(" / {}", show(part, 2)),
                    _ => format!(" {} {}", ["+", "*"][usize::from(own)], show(part, 1)),
                };
                (own, parts.iter().enumerate().map(joined).collect())
            }
            Negation(part) => (0, format!("-{}", show(part, 1))),
            Inverse(part) => (1, format!("1 / {}", show(part, 2))),
            Power(parts) => (2, format!("{}^{}", show(&parts[0], 3), show(&parts[1], 3))),
            Apply(function, part) => (3, format!("{}({})", function.name(), show(part, 0))),
        };
        if own < level || level > 0 && text.starts_with('-') { format!("({text})") } else { text }
    }
}

impl Function {
    fn of(self, x: f64) -> f64 {
        match self {
            Function::Absolute => x.abs(),
            Function::Exp => x.exp(),
            Function::Log => x.ln(),
            // The sine of a whole turn is zero, not the error in pi.
            Function::Sine => snap(x.sin(), x),
            Function::Cosine => snap(x.cos(), x),
            Function::Tangent => snap(x.sin(), x) / snap(x.cos(), x),
        }
    }

    fn name(self) -> &'static str {
        ["abs", "exp", "ln", "sin", "cos", "tan"][self as usize]
    }
}

fn snap(ratio: f64, angle: f64) -> f64 {
    if ratio.abs() < 1e-14 * angle.abs() { 0.0 } else { ratio }
}

impl Equation {
    pub fn new(left: Expression, relation: Relation, right: Expression) -> Equation {
        let (sides, mut quantities) = ([left, right], Vec::new());
        sides.iter().for_each(|side| side.collect(&mut quantities));
        quantities.sort_unstable();
        quantities.dedup();
        Equation { sides, relation, quantities }
    }

    /// Reads each number with an offset, from left to right, as a point or a difference.
    pub fn read_offsets(&mut self, is_point: &mut impl FnMut() -> bool) {
        self.sides.iter_mut().for_each(|side| side.read_offsets(is_point));
    }

    /// The left side less the right.
    pub(super) fn excess(&self, of: &impl Fn(Quantity) -> Option<f64>) -> Option<f64> {
        Some(self.sides[0].value(of)? - self.sides[1].value(of)?)
    }

    /// Whether it holds, if each of its quantities has a value.
    pub(super) fn holds(&self, of: &impl Fn(Quantity) -> Option<f64>) -> Option<bool> {
        let excess = self.excess(of)?;
        let slack = TOLERANCE * self.sides[0].scale(of).max(self.sides[1].scale(of));
        let holds = match self.relation {
            Relation::Equal => excess.abs() <= slack,
            Relation::AtMost => excess <= slack,
            Relation::Less => excess < 0.0,
        };
        Some(holds && excess.is_finite())
    }

    pub fn show(&self, name: &impl Fn(Quantity) -> String) -> String {
        let sign = ["=", "<=", "<"][self.relation as usize];
        format!("{} {sign} {}", self.sides[0].show(0, name), self.sides[1].show(0, name))
    }
}
