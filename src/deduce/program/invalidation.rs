//! Which cached definitions a commit makes stale.

use std::sync::{Arc, PoisonError, RwLock};

use super::catalog::Catalog;
use super::declarations::is_declaring_clause;
use super::handlers::is_handler_declaration;
use super::{Callee, Program, Snapshot};
use crate::deduce::rule::{Clause, Part};
use crate::store::{Changes, Context, Signature, Store};
use crate::taxonomy::{Direction, NodeSet, Relation};
use crate::term::{IdSet, TermId, Terms, known};

/// Plans are made again when a predicate's fact count grows or shrinks by this factor.
const REPLAN_FACTOR: usize = 4;

pub(super) struct Commit<'a> {
    /// Before and after.
    pub snapshots: [Snapshot<'a>; 2],
    pub terms: &'a Terms,
    pub changes: &'a Changes,
    /// The clauses that were added or removed.
    pub changed_clauses: Vec<Arc<Clause>>,
}

/// What a commit changes, short of everything.
#[derive(Default)]
struct Impact {
    /// Predicates whose definitions change.
    predicates: IdSet<TermId>,
    /// The collections of the `isa` rules that changed.
    concluded_collections: Vec<TermId>,
    genls_links: Vec<[TermId; 2]>,
}

impl Commit<'_> {
    /// Gives `next` the cache entries of `previous` that are still valid.
    pub fn carry_caches(&self, previous: &Program, next: &mut Program) {
        let [before, after] = self.snapshots.map(|snapshot| snapshot.taxonomy);
        let shares_declarations = before.shares_declarations(after);
        if shares_declarations && !self.changes_visibility(previous, next) {
            next.visibilities = previous.visibilities.clone();
        }
        let catalogs = previous.catalogs.read().unwrap_or_else(PoisonError::into_inner);
        let Some(impact) =
            Some(&catalogs).filter(|all| !all.is_empty()).and_then(|_| self.assess())
        else {
            tracing::debug!("commit keeps no definitions");
            return;
        };
        if shares_declarations {
            next.has_declaring_rules = previous.has_declaring_rules.clone();
        }
        let lower_ends = || impact.genls_links.iter().map(|link| link[0]);
        let computed_types = previous.computed_types.get();
        let computed_types =
            computed_types.filter(|types| !lower_ends().any(|end| types.contains(end)));
        if let Some(types) = computed_types {
            next.computed_types = types.clone().into();
        }
        let concluded = &impact.concluded_collections;
        let instance_callees = self.list_instance_callees(concluded.iter().copied());
        let hierarchy_callees = std::cell::OnceCell::new();
        let carry = |catalog: &Catalog| {
            let mut entries = catalog.read().clone();
            let mut stale = instance_callees.clone();
            if !impact.predicates.is_empty() {
                if entries
                    .link_rules
                    .as_ref()
                    .is_some_and(|rules| rules.joins_any(&impact.predicates))
                {
                    return Arc::default();
                }
                stale.extend(entries.list_callees(&impact.predicates));
                entries.operators.clear();
            }
            let keeps_hierarchy = impact.genls_links.is_empty()
                || computed_types.is_some()
                    && entries
                        .instance_rules
                        .as_ref()
                        .is_some_and(|rules| !lower_ends().any(|end| rules.is_above_rule(end)));
            if !keeps_hierarchy {
                let upper_ends = impact.genls_links.iter().map(|link| link[1]);
                stale.extend(hierarchy_callees.get_or_init(|| self.list_closures(upper_ends)));
            }
            if !keeps_hierarchy || !concluded.is_empty() {
                entries.instance_rules = None;
            }
            entries.invalidate(&stale);
            Arc::new(Catalog::new(entries))
        };
        let carried = catalogs.iter().map(|(key, catalog)| (key.clone(), carry(catalog)));
        next.catalogs = RwLock::new(carried.collect());
    }

    fn changes_visibility(&self, previous: &Program, next: &Program) -> bool {
        let is_inheritance = |signature: Signature| {
            matches!(signature.predicate, known::GENL_MT | known::EXCLUDES_GLOBALS)
        };
        let mut rule_origins = self.changed_clauses.iter().filter_map(|clause| clause.origin());
        self.changes.touched(is_inheritance).next().is_some()
            || rule_origins.any(|origin| {
                previous.rules.has_rules_in(origin.microtheory)
                    != next.rules.has_rules_in(origin.microtheory)
            })
    }

    /// `None` if the commit changes how the taxonomy's own relations are defined.
    fn assess(&self) -> Option<Impact> {
        let [before, after] = self.snapshots;
        let view = after.taxonomy.view_all(self.terms);
        let mut impact = Impact::default();
        let mut predicates = Vec::new();
        for clause in &self.changed_clauses {
            match (clause.head[0].as_const()?, &clause.head[1..]) {
                _ if is_declaring_clause(&view, clause) => return None,
                (known::ISA, [_, collection]) => {
                    impact.concluded_collections.push(collection.as_const()?)
                }
                (predicate, _) if self.is_source(predicate) => return None,
                (predicate, _) => predicates.push(predicate),
            }
        }
        for (relation, [first, second]) in
            before.taxonomy.touched_declarations(self.terms, self.changes)
        {
            let ends: &[_] = match relation {
                Relation::Isa => &[first],
                _ if Relation::PREDICATE_LINKS.contains(&relation) => &[first, second],
                _ => return None,
            };
            // Whether an implication runs depends on what its head implies.
            for predicate in self.close_predicates(ends, Direction::Down) {
                if self.is_source(predicate) {
                    return None;
                }
                predicates.push(predicate);
            }
        }
        for relation in [Relation::ResultIsa, Relation::ResultGenl] {
            if before.taxonomy.touched_links(self.changes, relation).next().is_some() {
                return None;
            }
        }
        let handler_declarations = self.changes.touched(is_handler_declaration);
        predicates.extend(
            handler_declarations.filter_map(|statement| statement.arguments.first().copied()),
        );
        for signature in self.changes.signatures() {
            if classify_size(before.store, signature) != classify_size(after.store, signature) {
                predicates.push(signature.predicate);
            }
        }
        impact.genls_links.extend(before.taxonomy.touched_links(self.changes, Relation::Genls));
        // A definition omits the specializations that have neither facts nor rules.
        impact.predicates.extend(self.close_predicates(&predicates, Direction::Up));
        Some(impact)
    }

    fn is_source(&self, predicate: TermId) -> bool {
        self.snapshots.iter().any(|snapshot| {
            let view = snapshot.taxonomy.view_all(self.terms);
            Relation::ALL
                .into_iter()
                .any(|relation| view.sources().has_predicate(relation, predicate))
        })
    }

    /// The closure in either snapshot.
    fn close_predicates(
        &self,
        predicates: &[TermId],
        direction: Direction,
    ) -> impl Iterator<Item = TermId> {
        self.snapshots.into_iter().flat_map(move |snapshot| {
            snapshot
                .taxonomy
                .view_all(self.terms)
                .close_predicates(predicates.iter().copied(), direction)
        })
    }

    /// The definitions of `isa` that change with the rules for `collections`.
    fn list_instance_callees(&self, collections: impl Iterator<Item = TermId>) -> Vec<Callee> {
        let mut collections: Vec<_> = collections.collect();
        if collections.is_empty() {
            return Vec::new();
        }
        let mut callees = self.list_closures(collections.iter().copied());
        collections.push(TermId::NONE);
        for part in [Part::Whole, Part::Direct, Part::Named, Part::Rules] {
            callees.extend(
                collections.iter().map(|&collection| Callee::for_collection(collection, part)),
            );
        }
        callees
    }

    /// The definitions of `isa` for `collections` and all above them.
    fn list_closures(&self, collections: impl Iterator<Item = TermId> + Clone) -> Vec<Callee> {
        let ancestors: NodeSet = (self.snapshots.iter())
            .flat_map(|snapshot| {
                snapshot
                    .taxonomy
                    .view_all(self.terms)
                    .close_collections(collections.clone(), Direction::Up)
            })
            .collect();
        let parts = [Part::Whole, Part::Direct, Part::Declared];
        ancestors
            .into_iter()
            .flat_map(|above| parts.map(|part| Callee::for_collection(above, part)))
            .collect()
    }
}

/// 0 if there is no fact, and otherwise a logarithm of their count.
fn classify_size(store: &Store, signature: Signature) -> u32 {
    let pattern: crate::deduce::frame::Row = smallvec::from_elem(TermId::NONE, signature.arity);
    match store.find(&Context::Anywhere, signature.predicate, &pattern) {
        Some(_) => 1 + store.estimate(signature).ilog(REPLAN_FACTOR),
        None => 0,
    }
}
