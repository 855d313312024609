//! The predicates that a goal with a variable operator ranges over.

use std::sync::Arc;

use super::Scope;
use super::declarations::Derivation;
use crate::deduce::rule::{Clause, is_rule_operator};
use crate::deduce::{Flow, Session};
use crate::store::Signature;
use crate::taxonomy::{Direction, Relation};
use crate::term::TermId;

/// The predicates of one arity.
pub(super) struct Operators {
    /// Those that can have answers that are not stated facts, or implied by stated facts alone.
    derived: Vec<TermId>,
    /// The clauses whose heads have a variable operator.
    wildcards: Wildcards,
}

/// The clauses whose heads have a variable operator.
type Wildcards = Arc<[Arc<Clause>]>;

impl Session<'_> {
    /// The predicates that may have an answer with these arguments, in content order, and the
    /// clauses whose heads have a variable operator.
    pub(in crate::deduce) fn list_operators(
        &mut self,
        scope: &Scope,
        arguments: &[TermId],
    ) -> Flow<(Vec<TermId>, Wildcards)> {
        let arity = arguments.len();
        let operators = self.get_operators(scope, arity);
        let mut stated = Vec::new();
        // A fact can only imply a formula with a ground argument if some fact has that argument.
        let argument = arguments.iter().copied().find(|&argument| !self.terms.has_slots(argument));
        self.store.for_each_signature(argument, |signature| {
            stated.extend((signature.arity == arity).then_some(signature.predicate));
        });
        for relation in Relation::PREDICATE_LINKS {
            let links =
                self.derive_links(scope, relation, [TermId::NONE; 2], &mut Derivation::default())?;
            stated.extend(links.into_iter().flatten());
        }
        let mut all = self.view(scope).close_predicates(stated, Direction::Up).into_vec();
        all.extend(&operators.derived);
        all.retain(|&predicate| !is_rule_operator(predicate));
        self.terms.sort_distinct(&mut all);
        self.spend(all.len())?;
        Ok((all, operators.wildcards.clone()))
    }

    fn get_operators(&self, scope: &Scope, arity: usize) -> Arc<Operators> {
        if let Some(operators) = scope.catalog.read().operators.get(&arity) {
            return operators.clone();
        }
        let computed =
            [Relation::Isa, Relation::Genls, Relation::DisjointWith].map(Relation::signature);
        let heads = self.program.rules.heads().chain(computed);
        let heads = heads.filter(|head| head.arity == arity && head.predicate != TermId::NONE);
        let derived =
            self.view(scope).close_predicates(heads.map(|head| head.predicate), Direction::Up);
        let wildcards = self.list_rules(scope, Signature { predicate: TermId::NONE, arity });
        let operators =
            Arc::new(Operators { derived: derived.into_vec(), wildcards: wildcards.into() });
        scope.catalog.write().operators.entry(arity).or_insert(operators).clone()
    }
}
