//! The operators with a built-in meaning: controls, predicates and functions.

use std::sync::Arc;

use super::rule::{Expand, Implied, Special, specials};
use super::{Function, Predicate, builtin, function};
use crate::store::Store;
use crate::term::{IdMap, TermId, Terms};

#[derive(Clone)]
pub(crate) enum Operator {
    Special(Special),
    Predicate(Arc<Predicate>),
    Function(Arc<Function>),
}

/// The terms that name the operators must be frozen before a query runs.
#[derive(Clone)]
pub(crate) struct Registry {
    /// With the number of arguments, if that is fixed.
    operators: IdMap<TermId, (Option<usize>, Operator)>,
    /// What a proof notes of a stated rule, such as the cases that it was learned from.
    pub rule_note: fn(&Store, &Terms, &[TermId]) -> Option<String>,
    /// What the definition of a history or a model fragment means.
    pub expand: Expand,
    /// By predicate.
    pub implied: IdMap<TermId, Arc<Implied>>,
}

impl Registry {
    pub fn standard(terms: &mut Terms) -> Registry {
        let mut registry = Registry {
            operators: IdMap::default(),
            rule_note: |_, _, _| None,
            expand: |_, _| Ok(Vec::new()),
            implied: IdMap::default(),
        };
        for (name, arity, special) in specials() {
            registry.operators.insert(terms.symbol(name), (arity, Operator::Special(special)));
        }
        for (name, predicate) in builtin::list_predicates() {
            registry.add_predicate(terms.symbol(name), predicate);
        }
        for (name, function) in function::standard() {
            registry.add_function(terms.symbol(name), function);
        }
        registry
    }

    pub fn add_predicate(&mut self, name: TermId, predicate: Predicate) {
        self.operators.insert(name, (predicate.arity, Operator::Predicate(Arc::new(predicate))));
    }

    /// A function takes any arguments here, so that a wrong number is an error when it is applied.
    pub fn add_function(&mut self, name: TermId, function: Function) {
        self.operators.insert(name, (None, Operator::Function(Arc::new(function))));
    }

    /// With another number of arguments, a name is an ordinary predicate.
    #[inline]
    pub fn operator(&self, name: TermId, arguments: usize) -> Option<&Operator> {
        let (arity, operator) = self.operators.get(&name)?;
        arity.is_none_or(|arity| arity == arguments).then_some(operator)
    }

    /// Whether a term with this operator is an application, be it a right or a wrong one.
    #[inline]
    pub fn names_function(&self, name: TermId) -> bool {
        matches!(
            self.operators.get(&name),
            Some((_, Operator::Function(_) | Operator::Special(Special::Aggregate(_))))
        )
    }

    /// Every operator, with its number of arguments if that is fixed.
    pub fn names(&self) -> impl Iterator<Item = (TermId, Option<usize>)> {
        self.operators.iter().map(|(&name, &(arity, _))| (name, arity))
    }

    /// Whether the name has a meaning that a new one would change.
    pub fn is_taken(&self, name: TermId) -> bool {
        self.operators.get(&name).is_some_and(|(_, operator)| match operator {
            Operator::Special(_) => true,
            Operator::Predicate(predicate) => !predicate.is_replaceable,
            Operator::Function(function) => !function.is_replaceable,
        })
    }

    /// `elementOf`, which the bounded quantifiers range by.
    pub(super) fn member_of(&self, terms: &Terms) -> (TermId, Arc<Predicate>) {
        let name = terms.find_symbol("elementOf").expect("the standard operators are interned");
        match self.operator(name, 2) {
            Some(Operator::Predicate(predicate)) => (name, predicate.clone()),
            _ => unreachable!("a standard operator is never replaced"),
        }
    }
}
