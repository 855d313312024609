//! When a call may be made more general than it is written (subgoal abstraction).
//!
//! `(<== (p ?x) (p (f ?x)))` has finitely many answers, but calls that grow without end. Asking
//! the more general call and filtering its answers ends that. It gives the same answers only if
//! no rule that the call can reach needs what its caller binds.

use super::traits::depends_on_bindings;
use super::{Callee, ScopeKey, components};
use crate::deduce::rule::{Clause, GoalKind, Pattern, Schedule, Slots};
use crate::deduce::{Flow, Reads, Session};
use crate::term::{deep, known};

impl Session<'_> {
    /// It is judged by the rules of all microtheories, since `ist-Information` can lead to any.
    pub(in crate::deduce) fn may_abstract(&mut self, from: ScopeKey, callee: Callee) -> Flow<bool> {
        let scope =
            self.scope(ScopeKey { microtheory: known::EVERYTHING_PSC, local: false, ..from });
        let definition = self.definition(&scope, callee)?;
        if let Some(&may) = scope.catalog.read().may_abstract.get(&callee) {
            return Ok(may);
        }
        // This records the dependencies by which the result is invalidated.
        self.traits(&scope, &definition)?;
        let reached = components(self, &scope, vec![callee], |_| false)?.concat();
        let sensitive = reached.iter().filter(|definition| definition.has_computed_answers);
        let sensitive =
            sensitive.map(|definition| (definition.callee, definition.clone())).collect();
        let mut clauses = reached.iter().flat_map(|definition| &definition.clauses);
        let may = !definition.has_computed_answers
            && clauses
                .all(|clause| needs_no_inputs(clause) && !depends_on_bindings(clause, &sensitive));
        if callee.is_frozen(&self.terms) {
            scope.catalog.write().may_abstract.insert(callee, may);
        }
        Ok(may)
    }
}

/// Whether a clause runs with nothing bound, as it would for each binding of its head.
pub(super) fn needs_no_inputs(clause: &Clause) -> bool {
    // Where an implication leaves a variable open, it holds of anything.
    let expected = if clause.is_implication { Slots::default() } else { Slots::of(&clause.head) };
    let is_missing_handler =
        matches!(&clause.body[..], [goal] if matches!(goal.kind, GoalKind::Undefined(_)));
    is_missing_handler || is_self_sufficient(clause, &expected)
}

/// Whether the body binds `wanted` with nothing bound beforehand, and the head builds no terms.
fn is_self_sufficient(clause: &Clause, wanted: &Slots) -> bool {
    let schedule = Schedule::new(clause, &Slots::default(), |goal| match &goal.kind {
        GoalKind::Builtin(predicate) => predicate.reads != Reads::Bindings,
        GoalKind::Sub(sub) => sub.clauses.iter().all(|inner| {
            deep(|| is_self_sufficient(inner, &goal.outputs().within(&Slots::of(&inner.head))))
        }),
        _ => goal.atom[0].as_const().is_some(),
    });
    schedule.rest.is_empty()
        && wanted.is_subset(&schedule.bound)
        && (clause.is_implication || !clause.head.iter().any(Pattern::is_list))
}
