//! The cache of definitions, traits and plans, with the dependencies among them.
//!
//! Its maps are persistent, so each commit takes a copy in constant time and removes from that.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::link_rules::{InstanceRules, LinkRules};
use super::operators::Operators;
use super::triggers::Triggers;
use super::{Callee, Definition, Plan, Traits};
use crate::deduce::frame::CallMode;
use crate::deduce::rule::Part;
use crate::taxonomy::Relation;
use crate::term::{IdMap, IdSet, TermId};

type Map<K, V> =
    imbl::GenericHashMap<K, V, fxhash::FxBuildHasher, imbl::shared_ptr::DefaultSharedPtr>;

/// Removed entries leave plans and dependency edges behind. A catalog is emptied once it has
/// removed this many entries, and `GARBAGE_RATIO` times as many as it holds.
const MIN_GARBAGE: usize = 1 << 12;
const GARBAGE_RATIO: usize = 16;

pub(super) type Catalogs = IdMap<CatalogKey, Arc<Catalog>>;

/// What the definitions of a scope depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CatalogKey {
    /// The visible microtheories that have rules or declarations; `None` for the default view.
    pub microtheories: Option<Arc<[TermId]>>,
    pub meta: bool,
    /// Where rules derive declarations, any fact matters: the scope's microtheory and locality.
    pub owner: Option<(TermId, bool)>,
}

/// A cached value that was computed from definitions or traits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dependent {
    Traits(Callee),
    /// By clause id.
    Plans(u64),
    Triggers,
}

#[derive(Clone, Default)]
pub(super) struct Entries {
    pub definitions: Map<Callee, Arc<Definition>>,
    pub traits: Map<Callee, Traits>,
    /// An entry is removed with the callee's traits.
    pub may_abstract: Map<Callee, bool>,
    /// By clause id, then by bound slots.
    pub plans: Map<u64, SmallVec<(CallMode, Arc<Plan>), 1>>,
    /// By arity.
    pub operators: Map<usize, Arc<Operators>>,
    pub link_rules: Option<Arc<LinkRules>>,
    pub instance_rules: Option<Arc<InstanceRules>>,
    pub triggers: Option<Arc<Triggers>>,
    /// The definitions that may depend on any fact.
    pub volatile: Vec<Callee>,
    /// By predicate, the cached definitions that read its facts or its specializations.
    by_predicate: Map<TermId, SmallVec<Callee, 1>>,
    dependents: Map<Callee, Arc<Vec<Dependent>>>,
    garbage_count: usize,
}

/// Entries are computed outside the lock and never change, so a poisoned catalog is still valid.
#[derive(Default)]
pub(super) struct Catalog(RwLock<Entries>);

impl Catalog {
    pub fn new(entries: Entries) -> Catalog {
        Catalog(RwLock::new(entries))
    }

    #[inline]
    pub fn read(&self) -> RwLockReadGuard<'_, Entries> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Entries> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entries {
    /// Returns the cached definition, which another thread may have inserted first.
    pub fn insert_definition(&mut self, definition: Arc<Definition>) -> Arc<Definition> {
        let callee = definition.callee;
        if Relation::from_signature(callee.signature).is_none() || callee.part == Part::Facts {
            let callees = self.by_predicate.entry(callee.signature.predicate).or_default();
            if !callees.contains(&callee) {
                callees.push(callee);
            }
        }
        self.definitions.entry(callee).or_insert(definition).clone()
    }

    /// The definitions that change with the facts, rules or declarations of `predicates`.
    pub fn list_callees(&self, predicates: &IdSet<TermId>) -> impl Iterator<Item = Callee> {
        predicates
            .iter()
            .filter_map(|predicate| self.by_predicate.get(predicate))
            .flatten()
            .copied()
    }

    pub fn add_dependent(
        &mut self,
        dependent: Dependent,
        callees: impl IntoIterator<Item = Callee>,
    ) {
        for callee in callees {
            let dependents = self.dependents.entry(callee).or_default();
            if dependents.last() != Some(&dependent) {
                Arc::make_mut(dependents).push(dependent);
            }
        }
    }

    /// Removes the definitions of `callees`, the volatile ones, and all that was computed from them.
    pub fn invalidate(&mut self, callees: &[Callee]) {
        let mut pending = std::mem::take(&mut self.volatile);
        pending.extend(callees.iter().filter(|&callee| self.definitions.contains_key(callee)));
        for callee in &pending {
            let removed = self.definitions.remove(callee);
            self.garbage_count += removed.map_or(0, |definition| 1 + definition.clauses.len());
        }
        while let Some(callee) = pending.pop() {
            tracing::trace!(?callee, "invalidating traits");
            self.traits.remove(&callee);
            self.may_abstract.remove(&callee);
            for &dependent in self.dependents.remove(&callee).iter().flat_map(|all| all.iter()) {
                self.garbage_count += 1;
                match dependent {
                    Dependent::Traits(caller) => pending.push(caller),
                    Dependent::Plans(clause_id) => drop(self.plans.remove(&clause_id)),
                    Dependent::Triggers => self.triggers = None,
                }
            }
        }
        if self.garbage_count > MIN_GARBAGE + GARBAGE_RATIO * self.definitions.len() {
            *self = Entries::default();
        }
    }
}
