//! The definitions of `isa`, `genls`, `genlPreds` and `disjointWith`.
//!
//! The taxonomy answers for stated links. Clauses are added only for the rules that can contribute,
//! and `isa` has a definition for each collection, so a goal depends on no other collection's rules.

use std::sync::Arc;

use super::declarations::Derivation;
use super::inheritance::{
    A, B, C, build_atom, build_call, build_clause, build_closure, call_source, inherit_through,
};
use super::{Callee, Definition, FactSource, Scope};
use crate::deduce::rule::{Clause, Goal, GoalKind, Part, Pattern, Provenance, Slots};
use crate::deduce::{Flow, Session};
use crate::store::Signature;
use crate::taxonomy::{Extent, Relation, Source};
use crate::term::{TermId, known};

const D: Pattern = Pattern::Slot(3);

fn call_isa(collection: &Pattern, part: Part) -> Goal {
    build_call(known::ISA, &[A, collection.clone()], part)
}

fn call_genls(below: &Pattern, above: &Pattern) -> Goal {
    build_call(known::GENLS, &[below.clone(), above.clone()], Part::Whole)
}

/// `(isa A collection)`, with the goals of `body` run in order.
fn conclude_isa(collection: &Pattern, body: Vec<Goal>) -> Clause {
    let head = build_atom(known::ISA, &[A, collection.clone()]);
    Clause { keeps_order: true, ..build_clause(inherit_through("genls"), head, body) }
}

/// Two clauses with the same meaning: `body` for calls whose first argument is bound, and its
/// reverse for the others.
fn build_both_orders(provenance: &Provenance, head: &[Pattern], body: Vec<Goal>) -> [Clause; 2] {
    let reversed = body.iter().rev().cloned().collect();
    [(true, body), (false, reversed)].map(|(is_bound, body)| Clause {
        only_when: Some((0, is_bound)),
        keeps_order: true,
        ..build_clause(provenance.clone(), head.to_vec(), body)
    })
}

impl Session<'_> {
    pub(super) fn define_hierarchy(
        &mut self,
        scope: &Scope,
        relation: Relation,
        callee: Callee,
    ) -> Flow<Definition> {
        let read_links = |is_closed| FactSource::Taxonomy(Extent { relation, is_closed });
        let mut derivation = Derivation::default();
        let mut depends_on_genls_rules = false;
        let (facts, clauses) = match callee.part {
            Part::Links => (read_links(false), Vec::new()),
            Part::Named => (FactSource::None, self.list_named_clauses(scope, callee.collection)),
            Part::Derived => {
                (FactSource::None, self.list_derived_clauses(scope, relation, &mut derivation)?)
            }
            Part::Declared => {
                (FactSource::None, self.list_declaring_clauses(scope, callee.collection))
            }
            part => {
                let has_rules = self.has_derived_links(scope, relation, &mut derivation)?;
                let is_closed = part != Part::Direct;
                depends_on_genls_rules = is_closed
                    && matches!(relation, Relation::Isa | Relation::DisjointWith)
                    && self.has_derived_links(scope, Relation::Genls, &mut derivation)?
                    && (derivation.is_volatile
                        || self.may_derive_subtype(scope, callee.collection));
                let clauses = match (relation, is_closed) {
                    (_, false) => self.list_direct_clauses(scope, callee, has_rules),
                    (Relation::Isa, _) => self.list_instance_clauses(
                        scope,
                        callee.collection,
                        has_rules,
                        depends_on_genls_rules,
                    )?,
                    _ if !has_rules && !depends_on_genls_rules => Vec::new(),
                    (Relation::DisjointWith, _) => build_disjointness_clauses(),
                    _ => {
                        let provenance = inherit_through("transitivity");
                        build_closure(relation.predicate(), [part, Part::Direct], &provenance)
                            .map(Arc::new)
                            .into()
                    }
                };
                (read_links(is_closed), clauses)
            }
        };
        let mut definition = Definition::new(callee, facts, clauses);
        definition.has_computed_answers = facts != FactSource::None
            && match relation {
                Relation::Isa => {
                    depends_on_genls_rules || self.has_computed_instances(callee.collection)
                }
                Relation::GenlPreds => false,
                _ => self.taxonomy.has_links(Relation::ResultGenl),
            };
        match callee.part {
            Part::Derived => derivation.apply_to(&mut definition),
            _ => definition.is_volatile = derivation.is_volatile,
        }
        Ok(definition)
    }

    fn has_computed_instances(&self, collection: TermId) -> bool {
        let list_types = || Arc::new(self.taxonomy.view_all(&self.terms).list_computed_types());
        collection == TermId::NONE
            || self.program.computed_types.get_or_init(list_types).contains(collection)
    }

    fn has_derived_links(
        &mut self,
        scope: &Scope,
        relation: Relation,
        derivation: &mut Derivation,
    ) -> Flow<bool> {
        let derived =
            self.definition(scope, Callee::new(relation.predicate(), 2, Part::Derived))?;
        derivation.is_volatile |= derived.is_volatile;
        Ok(!derived.is_empty())
    }

    /// Whether a rule for `genls` can put something below `collection`.
    fn may_derive_subtype(&self, scope: &Scope, collection: TermId) -> bool {
        let rules = self.get_instance_rules(scope);
        collection == TermId::NONE
            || rules.is_derived_generalization(TermId::NONE)
            || rules
                .list_subtypes(collection)
                .into_iter()
                .any(|below| rules.is_derived_generalization(below))
    }

    fn list_named_clauses(&self, scope: &Scope, collection: TermId) -> Vec<Arc<Clause>> {
        let rules = self.get_instance_rules(scope);
        match collection {
            TermId::NONE => rules.clauses.clone(),
            _ => rules.get_clauses(collection).to_vec(),
        }
    }

    /// The rules for single links, and the clauses for sources that only derived declarations give.
    fn list_derived_clauses(
        &mut self,
        scope: &Scope,
        relation: Relation,
        derivation: &mut Derivation,
    ) -> Flow<Vec<Arc<Clause>>> {
        let mut clauses = self.get_link_rules(scope).get(relation).clauses.clone();
        if !self.has_declaring_rules() {
            return Ok(clauses);
        }
        let sources: Vec<_> = self.view(scope).sources().iter(relation).collect();
        for general in sources {
            let signature = Signature { predicate: general.predicate, arity: 2 };
            for step in self.derive_specializations(scope, signature, derivation)? {
                let source = Source {
                    is_reversed: step.source.is_reversed != general.is_reversed,
                    ..step.source
                };
                let steps =
                    [vec![step], self.view(scope).sources().trace(relation, general)].concat();
                let declarations = steps.iter().filter_map(|step| step.declaration).collect();
                if !self.view(scope).sources().contains(relation, source) {
                    clauses.push(Arc::new(build_clause(
                        Provenance::Inheritance { through: step.through, declarations },
                        build_atom(relation.predicate(), &[A, B]),
                        vec![call_source(source, &[A, B], Part::Whole)],
                    )));
                }
            }
        }
        Ok(clauses)
    }

    fn list_direct_clauses(
        &self,
        scope: &Scope,
        callee: Callee,
        has_rules: bool,
    ) -> Vec<Arc<Clause>> {
        let predicate = callee.signature.predicate;
        let arguments = [A, to_pattern(callee.collection, B)];
        let forward = |part| {
            let body = vec![build_call(predicate, &arguments, part)];
            Arc::new(build_clause(
                inherit_through("definition"),
                build_atom(predicate, &arguments),
                body,
            ))
        };
        let mut clauses = match (predicate, callee.collection) {
            // A call to `Named` skips the types that are inherited anyway, which `Direct` must not.
            (known::ISA, TermId::NONE) if callee.part != Part::Direct => {
                let has_named = !self.get_instance_rules(scope).clauses.is_empty();
                Vec::from_iter(has_named.then(|| forward(Part::Named)))
            }
            (known::ISA, collection) => self.list_named_clauses(scope, collection),
            _ => Vec::new(),
        };
        clauses.extend(has_rules.then(|| forward(Part::Derived)));
        clauses
    }

    /// The clauses for the instances of `collection` that stated links alone do not give.
    fn list_instance_clauses(
        &mut self,
        scope: &Scope,
        collection: TermId,
        has_unnamed_rules: bool,
        depends_on_genls_rules: bool,
    ) -> Flow<Vec<Arc<Clause>>> {
        let mut clauses = self.list_direct_clauses(
            scope,
            Callee::for_collection(collection, Part::Whole),
            has_unnamed_rules,
        );
        let (above, has_named_rules) =
            (&to_pattern(collection, C), !self.get_instance_rules(scope).clauses.is_empty());
        let climb = |part| conclude_isa(above, vec![call_isa(&B, part), call_genls(&B, above)]);
        // Asking only for collections below this one is what lets their rules negate each other.
        let descend = |part| conclude_isa(above, vec![call_genls(&B, above), call_isa(&B, part)]);
        let mut implied = Vec::new();
        if collection == TermId::NONE {
            implied.extend(has_named_rules.then(|| climb(Part::Named)));
        } else if depends_on_genls_rules {
            implied.extend(has_named_rules.then(|| descend(Part::Named)));
        } else {
            implied.extend(self.inherit_named_rules(scope, collection));
        }
        if has_unnamed_rules {
            let may_climb = collection == TermId::NONE || self.are_unnamed_rules_lookups(scope)?;
            implied.push(if may_climb { climb(Part::Derived) } else { descend(Part::Derived) });
        }
        if depends_on_genls_rules {
            match climb(Part::Links) {
                clause if collection == TermId::NONE => implied.push(clause),
                Clause { provenance, head, body, .. } => {
                    implied.extend(build_both_orders(&provenance, &head, body))
                }
            }
        }
        clauses.extend(implied.into_iter().map(Arc::new));
        Ok(clauses)
    }

    /// One clause for each collection below `collection` that a rule names. Its `genls` goal makes
    /// it valid in every microtheory, and supplies that step of the proof.
    fn inherit_named_rules(&self, scope: &Scope, collection: TermId) -> Vec<Clause> {
        let rules = self.get_instance_rules(scope);
        let mut subtypes = rules.list_subtypes(collection).into_vec().split_off(1);
        subtypes.retain(|&below| !rules.get_clauses(below).is_empty());
        self.terms.sort(&mut subtypes);
        let above = &Pattern::Const(collection);
        let inherit = |below: Pattern| {
            conclude_isa(above, vec![call_genls(&below, above), call_isa(&below, Part::Named)])
        };
        subtypes.into_iter().map(Pattern::Const).map(inherit).collect()
    }

    /// Whether the `isa` rules with a variable collection only join stated facts that bind it.
    /// Calling them with it unbound is then safe, and cheaper than trying every specialization.
    fn are_unnamed_rules_lookups(&mut self, scope: &Scope) -> Flow<bool> {
        let is_lookup = |goal: &Goal| {
            let Some(Callee { signature, .. }) = Callee::of(goal) else { return false };
            matches!(goal.kind, GoalKind::Call(_))
                && Relation::from_signature(signature).is_none()
                && self
                    .view(scope)
                    .close_predicates([signature.predicate], crate::taxonomy::Direction::Down)
                    .into_iter()
                    .all(|predicate| {
                        let special = Signature { predicate, ..signature };
                        Relation::from_signature(special).is_none()
                            && !self.program.rules.concludes(special)
                    })
        };
        let is_join = |clause: &Arc<Clause>| {
            clause.origin().is_some()
                && clause.body.iter().all(is_lookup)
                && clause.head[2]
                    .is_within(&Slots::of(clause.body.iter().flat_map(|goal| &goal.atom)))
        };
        Ok(!self.has_declaring_rules()
            && self.get_link_rules(scope).get(Relation::Isa).clauses.iter().all(is_join))
    }

    /// The clauses of the rules whose heads name `collection` or one below it.
    fn list_declaring_clauses(&self, scope: &Scope, collection: TermId) -> Vec<Arc<Clause>> {
        let (rules, above) = (self.get_instance_rules(scope), &Pattern::Const(collection));
        let mut implied = self.inherit_named_rules(scope, collection);
        for below in rules.list_subtypes(collection) {
            if rules.is_derived_generalization(below) {
                let link = build_call(known::GENLS, &[B, Pattern::Const(below)], Part::Derived);
                let mut body = vec![link, call_isa(&B, Part::Whole)];
                body.extend(
                    (below != collection).then(|| call_genls(&Pattern::Const(below), above)),
                );
                implied.push(conclude_isa(above, body));
            }
        }
        rules
            .get_clauses(collection)
            .iter()
            .cloned()
            .chain(implied.into_iter().map(Arc::new))
            .collect()
    }
}

fn to_pattern(collection: TermId, variable: Pattern) -> Pattern {
    if collection == TermId::NONE { variable } else { Pattern::Const(collection) }
}

/// `(disjointWith A B)` from a direct link between collections at or above `A` and `B`.
fn build_disjointness_clauses() -> Vec<Arc<Clause>> {
    let call_direct = |pair: [Pattern; 2]| build_call(known::DISJOINT_WITH, &pair, Part::Direct);
    let bodies = [
        vec![call_direct([A, B])],
        vec![call_genls(&A, &C), call_direct([C, B])],
        vec![call_direct([A, D]), call_genls(&B, &D)],
        vec![call_genls(&A, &C), call_direct([C, D]), call_genls(&B, &D)],
    ];
    let (provenance, head) = (inherit_through("genls"), build_atom(known::DISJOINT_WITH, &[A, B]));
    bodies
        .into_iter()
        .flat_map(|body| build_both_orders(&provenance, &head, body))
        .map(Arc::new)
        .collect()
}
