//! The rules that run. An implication about the language itself is only stored.
//!
//! What depends on no declaration is decided when the rule is compiled. What its conclusions imply
//! through `genlPreds` and `genlInverse` depends on the microtheory, and is decided here.

use std::sync::Arc;

use super::Scope;
use crate::deduce::Session;
use crate::deduce::rule::{
    Clause, Provenance, is_computed_instance, is_reserved_conclusion, list_conclusions,
};
use crate::store::Signature;
use crate::taxonomy::{Direction, Property, Relation, traverse};
use crate::term::{TermId, known};

impl Session<'_> {
    /// The clauses of the rules that run in `scope` and whose heads may have this signature.
    pub(super) fn list_rules(&self, scope: &Scope, signature: Signature) -> Vec<Arc<Clause>> {
        let mut clauses = self.program.rules.concluding(signature, &scope.context);
        clauses.retain(|clause| match &clause.provenance {
            Provenance::Rule { formula, .. } if clause.is_implication => {
                let mut conclusions = list_conclusions(&self.terms, &formula[2]).iter();
                conclusions.all(|&conclusion| self.may_conclude(scope, formula[1], conclusion))
            }
            _ => true,
        });
        clauses
    }

    fn may_conclude(&self, scope: &Scope, antecedent: TermId, conclusion: TermId) -> bool {
        let Some((&predicate, arguments)) = self.terms.elements(conclusion).split_first() else {
            return true;
        };
        let view = self.view(scope);
        // `isa` has conditions of its own, although ontologies also make it imply `elementOf`.
        let implied = traverse([predicate], |predicate, reached| {
            if predicate != known::ISA {
                view.for_each_related_predicate(predicate, Direction::Up, |above| {
                    _ = reached.insert(above)
                });
            }
        });
        let registry = &self.program.registry;
        if implied
            .into_iter()
            .any(|predicate| is_reserved_conclusion(registry, predicate, arguments.len()))
        {
            return false;
        }
        let &[first, second] = arguments else { return true };
        view.sources().find(Relation::Isa, predicate).all(|source| {
            let (instance, collection) =
                if source.is_reversed { (second, first) } else { (first, second) };
            let is_declaration = |property| view.confers_property(collection, property);
            !(is_computed_instance(&self.terms, antecedent, [instance, collection])
                || is_declaration(Property::Symmetric)
                || is_declaration(Property::Transitive))
        })
    }
}
