//! Predicates and functions that something outside the knowledge base computes.
//!
//! If no such handler is registered, a goal that needs one is undefined rather than false.

use std::fmt;
use std::sync::Arc;

use super::Scope;
use crate::deduce::rule::Part;
use crate::deduce::{Operator, Session};
use crate::store::{Context, Signature};
use crate::taxonomy::Property;
use crate::term::{TermId, known};

/// Functions whose value is a state of FIRE's Lisp process, or that its files do not specify.
const FIRE_FUNCTIONS: [&str; 2] = ["NextUniqueIDFn", "SensePlusFn"];

/// Predicates that FIRE computes and that are not built in. A knowledge base may define them.
const FIRE_PREDICATES: &str = "
    argumentHasPredicate blockMostOutOfMappingSupport busyWait chooseN containsUnifyingArgument
    contextCounter couldBeA currentMatcherTerm currentQueryTimestamp currentUniversalTime
    depthLimitExceeded differentBindings disjointCollections generalizationsAllowed globalPredicate
    holdsOnAgent inKB individualRepresenting justificationForStatementIn keywordExpression
    keywordFreeExpression moreSpecificRelationSupporting nonGroundExpression notIsa
    numberOfInstances numberOfStatementsUsing perhapsOverlappingCollections predicatePosition
    pseudoVarExpressionOf queryTimedOut rationaleForOccurrenceIn resourcesExceeded sameBindings
    searchBFS subsetOfBindings unwrappedFormula useLessGreedyGreedyMerge useMinimalAscension
    variableFromTerm variableTransitiveClosure withAbduction withAbductivePolicy
    withAbductivePredicates withCurrentTimestamp withTrickleDownMultiplier
";

/// Why a predicate or function cannot be evaluated.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct MissingHandler {
    /// The predicate or function, as KRF.
    pub name: String,
    cause: &'static str,
}

impl MissingHandler {
    const DECLARED: &str = "is declared evaluatable";
    const FIRE: &str = "is computed by FIRE";
    const HOST: &str = "was defined by the program that wrote the database";

    pub fn outsourced(name: String) -> MissingHandler {
        MissingHandler { name, cause: "is asked under `outsourcedOnly`" }
    }

    pub fn computed_by_fire(name: String) -> MissingHandler {
        MissingHandler { name, cause: MissingHandler::FIRE }
    }
}

impl fmt::Display for MissingHandler {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` {}, and has no handler here", self.name, self.cause)
    }
}

pub(crate) fn is_fire_function(name: &str) -> bool {
    FIRE_FUNCTIONS.contains(&name)
}

/// Whether facts with this signature say that their first argument has a handler.
pub(in crate::deduce) fn is_handler_declaration(signature: Signature) -> bool {
    matches!(
        signature.predicate,
        known::LISP_PROCEDURE_IMPLEMENTING
            | known::PREDICATE_DEFINED_BY_HOST
            | known::FUNCTION_DEFINED_BY_HOST
    )
}

impl Session<'_> {
    pub(super) fn find_missing_handler(
        &self,
        scope: &Scope,
        signature: Signature,
    ) -> Option<Arc<MissingHandler>> {
        let Signature { predicate, arity } = signature;
        if matches!(self.program.registry.operator(predicate, arity), Some(Operator::Predicate(_)))
        {
            return None;
        }
        let is_stated = |declaring, arguments: &[_]| {
            self.store.find(&Context::Anywhere, declaring, arguments).is_some()
        };
        let has_rules =
            || self.list_rules(scope, signature).iter().any(|clause| !clause.is_implication);
        let is_fire_predicate =
            |name| FIRE_PREDICATES.split_ascii_whitespace().any(|own| own == name);
        let cause = if TermId::small_integer(arity as i64)
            .is_some_and(|arity| is_stated(known::PREDICATE_DEFINED_BY_HOST, &[predicate, arity]))
        {
            MissingHandler::HOST
        } else if self.is_declared_evaluatable(scope, predicate) && !has_rules() {
            MissingHandler::DECLARED
        } else if !self.program.rules.concludes(signature)
            && !self.has_facts(&Context::Anywhere, signature)
            && self.terms.as_symbol(predicate).is_some_and(is_fire_predicate)
        {
            MissingHandler::FIRE
        } else {
            return None;
        };
        Some(Arc::new(MissingHandler { name: self.terms.show(predicate).to_string(), cause }))
    }

    /// For an operator that is no registered function.
    pub(in crate::deduce) fn find_missing_function(
        &self,
        scope: &Scope,
        function: TermId,
    ) -> Option<Arc<MissingHandler>> {
        let name = self.terms.as_symbol(function)?;
        let cause = if self
            .store
            .find(&Context::Anywhere, known::FUNCTION_DEFINED_BY_HOST, &[function])
            .is_some()
        {
            MissingHandler::HOST
        } else if is_fire_function(name) {
            MissingHandler::FIRE
        } else if self.is_declared_evaluatable(scope, function) {
            MissingHandler::DECLARED
        } else {
            return None;
        };
        Some(Arc::new(MissingHandler { name: self.terms.show(function).to_string(), cause }))
    }

    fn is_declared_evaluatable(&self, scope: &Scope, operator: TermId) -> bool {
        let implementation = [operator, TermId::NONE];
        self.view(scope).has_property(operator, Property::Evaluatable)
            || self
                .store
                .find(&Context::Anywhere, known::LISP_PROCEDURE_IMPLEMENTING, &implementation)
                .is_some()
    }

    /// The part to call for a goal that was not written: as for a built-in, only facts and rules
    /// are inherited, or enumerated by a variable operator.
    pub(in crate::deduce) fn skip_handler(
        &self,
        scope: &Scope,
        signature: Signature,
        part: Part,
    ) -> Part {
        let is_ordinary = crate::taxonomy::Relation::from_signature(signature).is_none();
        match is_ordinary && self.find_missing_handler(scope, signature).is_some() {
            true => part.without_handler(),
            false => part,
        }
    }
}
