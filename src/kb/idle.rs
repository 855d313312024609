//! Statements that are stored, but that no query will use as their author meant.

use crate::deduce::{Operator, Reads, Registry};
use crate::term::{Kind, TermId, Terms};

pub(super) struct Idle {
    pub kind: &'static str,
    /// The element of the formula to point at.
    pub at: usize,
    pub message: String,
    pub hint: &'static str,
}

/// A fact or the head of a rule whose predicate is computed instead.
pub(super) fn built_in(literal: &[TermId], terms: &Terms, registry: &Registry) -> Option<Idle> {
    let (&operator, arguments) = literal.split_first()?;
    let Operator::Predicate(built_in) = registry.operator(operator, arguments.len())? else {
        return None;
    };
    let never_answers = built_in.is_native.is_none_or(|is_native| {
        let is_own = |(at, &id)| !terms.has_variables(id) && is_native(terms, at, id);
        arguments.iter().enumerate().all(is_own)
    });
    (never_answers && built_in.reads != Reads::Store && !built_in.is_replaceable).then(|| Idle {
        kind: "built-in",
        at: 0,
        message: format!(
            "`{}` is built in, so no query uses what is stated here",
            terms.show(operator)
        ),
        hint: "give your own predicate another name",
    })
}

/// A fact that holds a formula or a pattern may well have variables; a flat one hardly does.
pub(super) fn variable_in_fact(fact: &[TermId], terms: &Terms) -> Option<Idle> {
    let at = fact.iter().position(|id| id.kind() == Kind::Variable)?;
    let name = terms.as_symbol(fact[0])?;
    // The participants of a model fragment are named by variables.
    let is_meant = name.starts_with("mfType") || fact.iter().any(|id| id.kind() == Kind::Compound);
    (!is_meant).then(|| Idle {
        kind: "variable-in-fact",
        at,
        message: format!("a variable in a `{name}` fact is data, and stands for nothing"),
        hint: "to say that it holds of anything, write a rule: `(<== fact goal ...)`",
    })
}
