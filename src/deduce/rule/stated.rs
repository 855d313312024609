//! Which stated formulas are rules.

use std::sync::Arc;

use super::{Clause, Compiler, Provenance, Slots, Special};
use crate::deduce::{Operator, Registry};
use crate::store::Statement;
use crate::term::{Kind, TermId, Terms, View, deep, known};

/// Operators that make a formula more than a literal.
const CONNECTIVES: [&str; 12] = [
    "and",
    "or",
    "implies",
    "=>",
    "<==",
    "<=>",
    "equiv",
    "xor",
    "forall",
    "forAll",
    "exists",
    "thereExists",
];

pub(crate) enum NotARule {
    /// A `<==` that cannot run, and why.
    Malformed(String),
    /// An implication that is only kept as a fact.
    NotHorn,
}

pub(crate) fn is_rule_operator(predicate: TermId) -> bool {
    matches!(predicate, known::RULE | known::IMPLIES | known::KIF_IMPLIES)
}

/// The clauses of a statement whose predicate [`is_rule_operator`].
pub(crate) fn compile_stated(
    statement: Statement<'_>,
    terms: &Terms,
    registry: &Registry,
) -> Result<Vec<Arc<Clause>>, NotARule> {
    let origin = *statement.origin;
    let provenance = Provenance::Rule { formula: statement.formula().into(), origin };
    let compiler = Compiler::new(terms, registry, Provenance::Within(origin));
    match (statement.predicate, statement.arguments) {
        (known::RULE, [head, body @ ..]) => {
            check_head(*head, terms, registry).map_err(NotARule::Malformed)?;
            compiler.rule(&[*head], body, &provenance).map_err(NotARule::Malformed)
        }
        (known::RULE, []) => Err(NotARule::Malformed("this rule has no head".to_owned())),
        (_, [antecedent, consequent]) => {
            let heads = list_conclusions(terms, consequent);
            let is_reserved = |head: TermId| match *terms.elements(head) {
                [
                    known::ISA,
                    _,
                    known::SYMMETRIC_BINARY_PREDICATE | known::TRANSITIVE_BINARY_PREDICATE,
                ] => true,
                [known::ISA, instance, collection] => {
                    is_computed_instance(terms, *antecedent, [instance, collection])
                }
                [predicate, ref arguments @ ..] => {
                    is_reserved_conclusion(registry, predicate, arguments.len())
                }
                [] => false,
            };
            let is_head = |&head: &TermId| {
                is_literal(head, terms)
                    && !builds_terms(head, terms)
                    && !is_reserved(head)
                    && check_head(head, terms, registry).is_ok()
            };
            let is_horn = heads.iter().all(is_head)
                && is_positive(*antecedent, terms)
                && !statement.arguments.iter().any(|&side| has_row_variable(side, terms));
            let clauses = is_horn.then(|| compiler.rule(heads, &[*antecedent], &provenance).ok());
            clauses
                .flatten()
                .filter(|all| all.iter().all(|clause| is_safe(clause)))
                .ok_or(NotARule::NotHorn)
        }
        _ => Err(NotARule::NotHorn),
    }
}

/// The literals that an implication with this consequent concludes.
pub(crate) fn list_conclusions<'a>(terms: &'a Terms, consequent: &'a TermId) -> &'a [TermId] {
    terms.arguments_of(known::AND, *consequent).unwrap_or(std::slice::from_ref(consequent))
}

/// Whether the predicate is built in, or is one by which the language defines itself.
pub(crate) fn is_reserved_conclusion(registry: &Registry, predicate: TermId, arity: usize) -> bool {
    let is_structural = matches!(
        predicate,
        known::GENLS
            | known::GENL_PREDS
            | known::GENL_INVERSE
            | known::GENL_MT
            | known::INVERSE_BINARY_PREDICATE_OF
            | known::DISJOINT_WITH
            | known::NEGATION_PREDS
            | known::NEGATION_INVERSE
            | known::RESULT_ISA
            | known::RESULT_GENL
    );
    is_structural && arity == 2
        || matches!(registry.operator(predicate, arity), Some(Operator::Predicate(_)))
}

/// Whether `(isa instance collection)` has a collection that is not ground, or an instance that
/// `antecedent` computes with `evaluate`.
pub(crate) fn is_computed_instance(
    terms: &Terms,
    antecedent: TermId,
    [instance, collection]: [TermId; 2],
) -> bool {
    fn evaluates(terms: &Terms, formula: TermId, result: TermId) -> bool {
        match terms.elements(formula) {
            [known::AND | known::OR, parts @ ..] => {
                deep(|| parts.iter().any(|&part| evaluates(terms, part, result)))
            }
            elements => matches!(*elements, [known::EVALUATE, own, _] if own == result),
        }
    }
    terms.has_variables(collection)
        || terms.has_variables(instance) && evaluates(terms, antecedent, instance)
}

/// Whether the body binds the head and every built-in's inputs when the caller binds nothing.
fn is_safe(clause: &Clause) -> bool {
    let (mut bound, mut pending) = (Slots::default(), Vec::from_iter(&clause.body));
    loop {
        let pending_count = pending.len();
        pending.retain(|goal| {
            let is_ready = goal.is_ready(&bound);
            if is_ready {
                bound.add(&goal.outputs());
            }
            !is_ready
        });
        if pending.len() == pending_count {
            return pending.is_empty() && Slots::of(&clause.head).is_subset(&bound);
        }
    }
}

/// Whether a statement is more than a literal, and yet no rule.
pub(crate) fn is_inert(statement: Statement<'_>, terms: &Terms, registry: &Registry) -> bool {
    match is_rule_operator(statement.predicate) {
        true => compile_stated(statement, terms, registry).is_err(),
        false => terms.as_symbol(statement.predicate).is_some_and(|p| CONNECTIVES.contains(&p)),
    }
}

pub(super) fn check_head(head: TermId, terms: &Terms, registry: &Registry) -> Result<(), String> {
    let Some((&operator, arguments)) = terms.elements(head).split_first() else {
        return Err(format!(
            "the head of a rule is `(predicate argument ...)`, not `{}`",
            terms.show(head)
        ));
    };
    match registry.operator(operator, arguments.len()) {
        Some(Operator::Special(special)) if *special != Special::Not => {
            Err(format!("`{}` cannot be the head of a rule", terms.show(operator)))
        }
        _ => Ok(()),
    }
}

/// The atom under any `not`.
fn unsigned(literal: TermId, terms: &Terms) -> TermId {
    match terms.arguments_of(known::NOT, literal) {
        Some(&[atom]) => atom,
        _ => literal,
    }
}

/// An atom with a fixed operator, or `not` of one.
fn is_literal(formula: TermId, terms: &Terms) -> bool {
    terms.elements(unsigned(formula, terms)).first().is_some_and(|&operator| {
        !terms.has_variables(operator)
            && terms.as_symbol(operator).is_none_or(|name| !CONNECTIVES.contains(&name))
    })
}

/// Literals under `and` and `or`.
fn is_positive(formula: TermId, terms: &Terms) -> bool {
    match terms.elements(formula) {
        [known::AND | known::OR, parts @ ..] => {
            deep(|| parts.iter().all(|&p| is_positive(p, terms)))
        }
        _ => is_literal(formula, terms),
    }
}

fn builds_terms(head: TermId, terms: &Terms) -> bool {
    let mut elements = terms.elements(unsigned(head, terms)).iter();
    elements.any(|&element| element.kind() == Kind::Compound && terms.has_variables(element))
}

fn has_row_variable(term: TermId, terms: &Terms) -> bool {
    match terms.view(term) {
        View::Variable(name) => name.starts_with('@'),
        View::Compound(elements) => deep(|| elements.iter().any(|&e| has_row_variable(e, terms))),
        _ => false,
    }
}
