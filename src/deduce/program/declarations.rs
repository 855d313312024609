//! The declarations about a predicate: those that the taxonomy has, and those that rules derive.
//!
//! Rules that derive declarations run in a *meta* scope, where only stated declarations count.

use std::sync::Arc;

use super::inheritance::build_undefined;
use super::scope::{cache_get, cache_insert};
use super::{Approximation, Callee, Definition, MissingHandler, Scope, ScopeKey, components};
use crate::deduce::backchain::find_instances;
use crate::deduce::rule::{Clause, GoalKind, Part, Pattern};
use crate::deduce::{Flow, Halt, Session};
use crate::store::Signature;
use crate::taxonomy::{Property, Relation, Specialization, View};
use crate::term::{TermId, known};

/// The arguments of the derived instances of a declaration.
#[derive(Clone)]
pub(super) struct DerivedPairs {
    pairs: Arc<[[TermId; 2]]>,
    /// Set if further instances are undefined.
    missing: Option<Arc<MissingHandler>>,
}

/// How far a definition rests on declarations that rules derive.
#[derive(Clone, Default)]
pub(super) struct Derivation {
    pub is_volatile: bool,
    missing: Option<Arc<MissingHandler>>,
}

impl Derivation {
    pub fn apply_to(self, definition: &mut Definition) {
        definition.is_volatile |= self.is_volatile;
        let undefined =
            self.missing.map(|missing| build_undefined(definition.callee.signature, missing));
        definition.clauses.extend(undefined.map(Arc::new));
    }
}

/// The head of a clause as a link of `relation`, once for each way in which it is one.
/// [`TermId::NONE`] stands for an argument that is not ground.
pub(super) fn list_head_links(
    view: &View<'_>,
    clause: &Clause,
    relation: Relation,
) -> Vec<[TermId; 2]> {
    let [Pattern::Const(predicate), first, second] = &clause.head[..] else { return Vec::new() };
    let [first, second] =
        [first, second].map(|argument| argument.as_const().unwrap_or(TermId::NONE));
    let sources = view.sources().find(relation, *predicate);
    sources
        .map(|source| if source.is_reversed { [second, first] } else { [first, second] })
        .collect()
}

/// Whether the clause can derive a predicate link, or that a predicate is symmetric or transitive.
pub(super) fn is_declaring_clause(view: &View<'_>, clause: &Clause) -> bool {
    let names_property = |&[_, collection]: &[TermId; 2]| {
        [Property::Symmetric, Property::Transitive]
            .iter()
            .any(|&own| view.confers_property(collection, own))
    };
    !clause.is_implication
        && (Relation::PREDICATE_LINKS
            .iter()
            .any(|&relation| !list_head_links(view, clause, relation).is_empty())
            || [Relation::Isa, Relation::Genls].iter().any(|&relation| {
                list_head_links(view, clause, relation).iter().any(names_property)
            }))
}

impl Session<'_> {
    pub(super) fn has_declaring_rules(&self) -> bool {
        *self.program.has_declaring_rules.get_or_init(|| {
            let view = self.taxonomy.view_all(&self.terms);
            let mut sources =
                Relation::ALL.into_iter().flat_map(|relation| view.sources().iter(relation));
            sources.any(|source| {
                let signature = Signature { predicate: source.predicate, arity: 2 };
                self.program
                    .rules
                    .iter_clauses(signature)
                    .any(|clause| is_declaring_clause(&view, clause))
            })
        })
    }

    /// Whether rules can add to the declarations of `scope`.
    fn derives_declarations(&self, scope: &Scope) -> bool {
        !scope.key.meta && self.has_declaring_rules()
    }

    fn get_meta_scope(&mut self, scope: &Scope, approximation: Approximation) -> Arc<Scope> {
        self.scope(ScopeKey { meta: true, approximation, ..scope.key })
    }

    /// `property` is symmetry or transitivity.
    pub(super) fn has_property(
        &mut self,
        scope: &Scope,
        predicate: TermId,
        property: Property,
        derivation: &mut Derivation,
    ) -> Flow<bool> {
        if self.view(scope).has_property(predicate, property) {
            return Ok(true);
        }
        if !self.derives_declarations(scope) {
            return Ok(false);
        }
        let collection = property.collections()[0];
        let meta = self.get_meta_scope(scope, Approximation::Exact);
        if self.definition(&meta, Callee::for_collection(collection, Part::Declared))?.is_empty() {
            return Ok(false);
        }
        let patterns =
            [[known::ISA, predicate, collection], [known::ISA, TermId::NONE, collection]];
        Ok(!self.derive_pairs(scope, patterns, derivation)?.is_empty())
    }

    /// The single steps that imply `signature`: the stated ones, then the derived ones.
    pub(super) fn find_specializations(
        &mut self,
        scope: &Scope,
        signature: Signature,
        derivation: &mut Derivation,
    ) -> Flow<Vec<Specialization>> {
        let mut steps = self.view(scope).find_specializations(signature.predicate, signature.arity);
        for step in self.derive_specializations(scope, signature, derivation)? {
            if !steps.iter().any(|stated| stated.source == step.source) {
                steps.push(step);
            }
        }
        Ok(steps)
    }

    pub(super) fn derive_specializations(
        &mut self,
        scope: &Scope,
        Signature { predicate, arity }: Signature,
        derivation: &mut Derivation,
    ) -> Flow<Vec<Specialization>> {
        let mut steps = Vec::new();
        if !self.derives_declarations(scope) {
            return Ok(steps);
        }
        // Each relation, with the position of the implied predicate.
        let links = [
            (Relation::GenlPreds, 1),
            (Relation::GenlInverse, 1),
            (Relation::InverseOf, 1),
            (Relation::InverseOf, 0),
        ];
        for &(relation, position) in &links[..if arity == 2 { links.len() } else { 1 }] {
            let mut pattern = [TermId::NONE; 2];
            pattern[position] = predicate;
            for pair in self.derive_links(scope, relation, pattern, derivation)? {
                steps.push(Specialization::from_link(relation, pair, pair[1 - position]));
            }
        }
        if arity == 2
            && !self.view(scope).has_property(predicate, Property::Symmetric)
            && self.has_property(scope, predicate, Property::Symmetric, derivation)?
        {
            steps.push(Specialization::from_symmetry(predicate));
        }
        Ok(steps)
    }

    /// The predicate links that rules derive and that match `pattern`.
    pub(super) fn derive_links(
        &mut self,
        scope: &Scope,
        relation: Relation,
        pattern: [TermId; 2],
        derivation: &mut Derivation,
    ) -> Flow<Vec<[TermId; 2]>> {
        if !self.derives_declarations(scope) {
            return Ok(Vec::new());
        }
        let meta = self.get_meta_scope(scope, Approximation::Exact);
        let link_rules = self.get_link_rules(&meta);
        let heads = &link_rules.get(relation).heads;
        if !heads.iter().any(|head| is_compatible(*head, pattern)) {
            return Ok(Vec::new());
        }
        let specific = [relation.predicate(), pattern[0], pattern[1]];
        // An open call would also run the rules whose heads name other predicates.
        let are_all_relevant = heads.iter().all(|head| is_compatible(*head, pattern));
        let general =
            if are_all_relevant { [specific[0], TermId::NONE, TermId::NONE] } else { specific };
        self.derive_pairs(scope, [specific, general], derivation)
    }

    /// The instances of `specific`, where [`TermId::NONE`] is any term. Every definition asks, so
    /// the scope asks `general` once for all of them, unless the rules need more of it bound.
    fn derive_pairs(
        &mut self,
        scope: &Scope,
        [specific, general]: [[TermId; 3]; 2],
        derivation: &mut Derivation,
    ) -> Flow<Vec<[TermId; 2]>> {
        let is_cacheable = general.iter().all(|&id| id == TermId::NONE || self.terms.is_frozen(id));
        let cached = match cache_get(&scope.declarations, &general) {
            None if is_cacheable => match self.ask_declarations(scope, general) {
                Ok(all) => cache_insert(&scope.declarations, general, Some(all), usize::MAX),
                Err(Halt::Fault(_)) => cache_insert(&scope.declarations, general, None, usize::MAX),
                Err(halt) => return Err(halt),
            },
            cached => cached.flatten(),
        };
        let DerivedPairs { pairs, missing } = match cached.filter(|all| all.missing.is_none()) {
            Some(all) => all,
            None => self.ask_declarations(scope, specific)?,
        };
        derivation.is_volatile = true;
        derivation.missing = derivation.missing.take().or(missing);
        Ok(pairs
            .iter()
            .copied()
            .filter(|&pair| is_compatible(pair, [specific[1], specific[2]]))
            .collect())
    }

    fn ask_declarations(&mut self, scope: &Scope, pattern: [TermId; 3]) -> Flow<DerivedPairs> {
        let goal = [0, 1, 2].map(|index| match pattern[index] {
            TermId::NONE => TermId::slot(index),
            term => term,
        });
        let (goal, part) = (self.terms.compound(&goal), select_declaring_part(pattern[0]));
        let mut ask = |approximation| {
            let meta = self.get_meta_scope(scope, approximation);
            find_instances(self, &meta, goal, part)
        };
        let (facts, missing) = match ask(Approximation::Exact) {
            Err(Halt::Undefined(missing)) => {
                let (lower, upper) = (ask(Approximation::Lower)?, ask(Approximation::Upper)?);
                let is_partial = upper.len() > lower.len();
                (lower, is_partial.then_some(missing))
            }
            facts => (facts?, None),
        };
        let pairs =
            facts.into_iter().map(|fact| [1, 2].map(|index| self.terms.elements(fact)[index]));
        // Definitions outlive the query, so they cannot name the terms that it made.
        let is_lasting = |&term: &TermId| self.terms.is_frozen(term) && !self.terms.has_slots(term);
        Ok(DerivedPairs {
            pairs: pairs.filter(|pair| pair.iter().all(is_lasting)).collect(),
            missing,
        })
    }

    /// Whether each declaration that rules derive in `scope` holds wherever more is visible, too.
    pub(in crate::deduce) fn are_declarations_monotone(&mut self, scope: &Scope) -> Flow<bool> {
        if !self.derives_declarations(scope) {
            return Ok(true);
        }
        let links = Relation::PREDICATE_LINKS.map(|relation| {
            Callee::new(relation.predicate(), 2, select_declaring_part(relation.predicate()))
        });
        let properties = [Property::Symmetric, Property::Transitive]
            .map(|property| Callee::for_collection(property.collections()[0], Part::Declared));
        let meta = self.get_meta_scope(scope, Approximation::Exact);
        for definition in
            components(self, &meta, [&links[..], &properties].concat(), |_| false)?.concat()
        {
            let mut goals = definition.clauses.iter().flat_map(|clause| &clause.body);
            if goals.any(|goal| matches!(goal.kind, GoalKind::Sub(_) | GoalKind::Context))
                || !self.traits(&meta, &definition)?.is_closed
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn select_declaring_part(predicate: TermId) -> Part {
    match predicate {
        known::ISA => Part::Declared,
        known::GENL_PREDS => Part::Derived,
        _ => Part::Whole,
    }
}

/// [`TermId::NONE`] on either side matches any term.
fn is_compatible(a: [TermId; 2], b: [TermId; 2]) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a == b || a == TermId::NONE || b == TermId::NONE)
}
