//! The rules that conclude links of the taxonomy, directly or through one of its source predicates.

use std::sync::Arc;

use super::Scope;
use super::declarations::list_head_links;
use super::inheritance::{A, B, build_atom, build_clause, call_source};
use crate::deduce::Session;
use crate::deduce::rule::{Clause, Part, Pattern, Provenance};
use crate::store::Signature;
use crate::taxonomy::{NodeSet, Property, Relation, Source, View, traverse};
use crate::term::{IdMap, IdSet, TermId, known};

#[derive(Default)]
pub(super) struct RelationRules {
    /// The clauses that derive single links. Those of `isa` that name a collection are not here.
    pub clauses: Vec<Arc<Clause>>,
    /// The links that `clauses` can derive, with [`TermId::NONE`] for any term.
    pub heads: Vec<[TermId; 2]>,
    /// For `isa`, the clauses by which rules for another predicate conclude a named collection.
    named_clauses: Vec<Arc<Clause>>,
}

pub(super) struct LinkRules([RelationRules; Relation::COUNT]);

impl LinkRules {
    pub fn get(&self, relation: Relation) -> &RelationRules {
        &self.0[relation as usize]
    }

    /// Whether an `isa` rule with a variable collection calls one of `predicates`. How such rules are
    /// called depends on the definitions of their goals.
    pub fn joins_any(&self, predicates: &IdSet<TermId>) -> bool {
        let mut goals = self.get(Relation::Isa).clauses.iter().flat_map(|clause| &clause.body);
        goals.any(|goal| goal.atom[0].as_const().is_some_and(|own| predicates.contains(&own)))
    }
}

/// The `isa` rules that name a collection, and the part of the hierarchy that lies above them.
pub(super) struct InstanceRules {
    /// In the order of loading.
    pub clauses: Vec<Arc<Clause>>,
    by_collection: IdMap<TermId, Vec<Arc<Clause>>>,
    /// The collections that a rule for `genls` names as the generalization.
    derived_generalizations: IdSet<TermId>,
    /// Those two kinds of collection and all above them in any microtheory, each with the
    /// specializations that lead to one.
    specializations: IdMap<TermId, Vec<TermId>>,
}

impl InstanceRules {
    pub fn get_clauses(&self, collection: TermId) -> &[Arc<Clause>] {
        self.by_collection.get(&collection).map_or(&[], Vec::as_slice)
    }

    pub fn is_derived_generalization(&self, collection: TermId) -> bool {
        self.derived_generalizations.contains(&collection)
    }

    pub fn is_above_rule(&self, collection: TermId) -> bool {
        self.specializations.contains_key(&collection)
    }

    /// `collection`, and those below it that are at or above one that a rule names.
    pub fn list_subtypes(&self, collection: TermId) -> NodeSet {
        traverse([collection], |collection, reached| {
            for &below in self.specializations.get(&collection).into_iter().flatten() {
                reached.insert(below);
            }
        })
    }
}

/// The collection that an `isa` rule names in its head.
pub(super) fn get_named_collection(clause: &Clause) -> Option<TermId> {
    match clause.head[..] {
        [Pattern::Const(known::ISA), _, Pattern::Const(collection)] => Some(collection),
        _ => None,
    }
}

/// The provenance of a clause by which `source` implies `relation`.
pub(super) fn trace_source(view: &View<'_>, relation: Relation, source: Source) -> Provenance {
    let steps = view.sources().trace(relation, source);
    Provenance::Inheritance {
        through: steps.first().map_or("definition", |step| step.through),
        declarations: steps.iter().filter_map(|step| step.declaration).collect(),
    }
}

impl Session<'_> {
    pub(super) fn get_link_rules(&self, scope: &Scope) -> Arc<LinkRules> {
        if let Some(rules) = &scope.catalog.read().link_rules {
            return rules.clone();
        }
        let rules =
            LinkRules(Relation::ALL.map(|relation| self.collect_link_rules(scope, relation)));
        scope.catalog.write().link_rules.get_or_insert(Arc::new(rules)).clone()
    }

    fn collect_link_rules(&self, scope: &Scope, relation: Relation) -> RelationRules {
        let (view, mut rules) = (self.view(scope), RelationRules::default());
        for source in view.sources().iter(relation) {
            let signature = Signature { predicate: source.predicate, arity: 2 };
            let is_own = signature == relation.signature() && !source.is_reversed;
            let inherit = |second: Pattern, part| {
                let body = vec![call_source(source, &[A, second.clone()], part)];
                let head = build_atom(relation.predicate(), &[A, second]);
                Arc::new(build_clause(trace_source(&view, relation, source), head, body))
            };
            if !is_own && self.has_own_closure(&view, relation, signature) {
                rules.clauses.push(inherit(B, self.skip_handler(scope, signature, Part::Whole)));
                rules.heads.push([TermId::NONE; 2]);
                continue;
            }
            let (mut named_collections, mut has_other_rules) = (NodeSet::default(), false);
            for clause in self.list_rules(scope, signature) {
                let mut heads = list_head_links(&view, &clause, relation);
                if heads.is_empty() {
                    heads.push([TermId::NONE; 2]);
                }
                if relation == Relation::Isa && heads.iter().all(|head| head[1] != TermId::NONE) {
                    heads.iter().for_each(|head| _ = named_collections.insert(head[1]));
                    continue;
                }
                has_other_rules = true;
                rules.heads.extend(heads);
                rules.clauses.extend(is_own.then_some(clause));
            }
            if !is_own {
                rules.clauses.extend(has_other_rules.then(|| inherit(B, Part::Rules)));
                let inherit_named = |collection| inherit(Pattern::Const(collection), Part::Rules);
                rules.named_clauses.extend(named_collections.into_iter().map(inherit_named));
            }
        }
        rules
    }

    /// Whether a source has answers that are neither links nor paths of links of `relation`.
    fn has_own_closure(&self, view: &View<'_>, relation: Relation, source: Signature) -> bool {
        let is_transitive = matches!(relation, Relation::Genls | Relation::GenlPreds);
        match Relation::from_signature(source) {
            _ if !Relation::QUERYABLE.contains(&relation) => false,
            Some(Relation::DisjointWith) => relation != Relation::DisjointWith,
            Some(Relation::Isa) => true,
            Some(_) => !is_transitive,
            None => {
                self.program.registry.implied.contains_key(&source.predicate)
                    || !is_transitive && view.has_property(source.predicate, Property::Transitive)
            }
        }
    }

    pub(super) fn get_instance_rules(&self, scope: &Scope) -> Arc<InstanceRules> {
        if let Some(rules) = &scope.catalog.read().instance_rules {
            return rules.clone();
        }
        let link_rules = self.get_link_rules(scope);
        let mut clauses = self.list_rules(scope, Relation::Isa.signature());
        clauses.extend_from_slice(&link_rules.get(Relation::Isa).named_clauses);
        let mut by_collection = IdMap::<_, Vec<_>>::default();
        clauses.retain(|clause| {
            let collection = get_named_collection(clause);
            collection
                .inspect(|&own| by_collection.entry(own).or_default().push(clause.clone()))
                .is_some()
        });
        let heads = link_rules.get(Relation::Genls).heads.iter();
        let derived_generalizations: IdSet<_> = heads.map(|head| head[1]).collect();
        let roots = by_collection.keys().chain(&derived_generalizations).copied();
        let (view, mut specializations) =
            (self.taxonomy.view_all(&self.terms), IdMap::<_, Vec<_>>::default());
        traverse(roots.filter(|&root| root != TermId::NONE), |collection, reached| {
            specializations.entry(collection).or_default();
            view.for_each_parent(Relation::Genls, collection, |above| {
                specializations.entry(above).or_default().push(collection);
                reached.insert(above);
            });
        });
        let rules =
            InstanceRules { clauses, by_collection, derived_generalizations, specializations };
        scope.catalog.write().instance_rules.get_or_insert(Arc::new(rules)).clone()
    }
}
