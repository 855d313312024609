//! Comparisons, and arithmetic on integers whose result is small. These need no session.
//!
//! They cannot be errors, so a join runs them as soon as their inputs are bound, on any thread. At
//! the first value that is of another kind, its rule is planned again with the built-ins themselves.

use std::cmp::Ordering;

use crate::deduce::function::Operation;
use crate::deduce::rule::{Goal, GoalKind, Pattern};
use crate::deduce::{Operator, Registry};
use crate::term::{Kind, TermId, Terms, known};

/// Deeper expressions are left to the built-ins.
const MOST_DEPTH: usize = 8;

#[derive(Clone)]
pub(super) enum Small {
    Compare(fn(Ordering) -> bool, Expression, Expression),
    Evaluate(usize, Expression),
}

#[derive(Clone)]
pub(super) enum Expression {
    Const(TermId),
    Slot(usize),
    Apply(Operation, Box<[Expression; 2]>),
}

impl Small {
    pub fn of(goal: &Goal, registry: &Registry) -> Option<Small> {
        let (GoalKind::Builtin(predicate), [left, right]) = (&goal.kind, goal.arguments()) else {
            return None;
        };
        let expression = |pattern| Expression::of(pattern, registry, MOST_DEPTH);
        match (predicate.compares, goal.atom[0].as_const()?) {
            (Some(holds), _) => Some(Small::Compare(holds, expression(left)?, expression(right)?)),
            (_, known::EVALUATE) => Some(Small::Evaluate(left.as_slot()?, expression(right)?)),
            _ => None,
        }
    }

    /// Whether it holds, having bound its slot if that was unbound. Nothing if it cannot tell.
    #[inline]
    pub fn run(&self, terms: &Terms, values: &mut [TermId]) -> Option<bool> {
        match self {
            Small::Compare(holds, a, b) => {
                Some(holds(match a.integer(terms, values).zip(b.integer(terms, values)) {
                    Some((a, b)) => a.cmp(&b),
                    None => terms
                        .as_number(a.term(values)?)?
                        .compare(&terms.as_number(b.term(values)?)?),
                }))
            }
            Small::Evaluate(slot, expression) => {
                let computed = || TermId::small_integer(expression.integer(terms, values)?);
                let value = expression.term(values).or_else(computed)?;
                Some(
                    [TermId::NONE, value].contains(&values[*slot]) && {
                        values[*slot] = value;
                        true
                    },
                )
            }
        }
    }
}

impl Expression {
    fn of(pattern: &Pattern, registry: &Registry, depth: usize) -> Option<Expression> {
        let elements = match pattern {
            Pattern::Const(id) => return Some(Expression::Const(*id)),
            Pattern::Slot(slot) => return Some(Expression::Slot(*slot)),
            Pattern::List(elements) => elements,
        };
        let [operator, a, b] = &elements[..] else { return None };
        let Operator::Function(function) = registry.operator(operator.as_const()?, 2)? else {
            return None;
        };
        let operand = |pattern| Expression::of(pattern, registry, depth.checked_sub(1)?);
        Some(Expression::Apply(function.operation?, Box::new([operand(a)?, operand(b)?])))
    }

    /// The term that it stands for, if that is its value: a compound may be an expression itself.
    #[inline]
    fn term(&self, values: &[TermId]) -> Option<TermId> {
        let term = match *self {
            Expression::Const(id) => id,
            Expression::Slot(slot) => values[slot],
            Expression::Apply(..) => return None,
        };
        (term.kind() != Kind::Compound).then_some(term)
    }

    #[inline]
    fn integer(&self, terms: &Terms, values: &[TermId]) -> Option<i64> {
        if let Expression::Apply(operation, operands) = self {
            let [a, b] = &**operands;
            return operation.on_integers(a.integer(terms, values)?, b.integer(terms, values)?);
        }
        let term = self.term(values)?;
        term.as_small_integer().or_else(|| terms.as_number(term)?.as_i64())
    }
}
