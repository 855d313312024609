//! The rules as one microtheory sees them: definitions, what is known of them, and their plans.
//!
//! All of it is computed on demand and cached in a [`Catalog`]. Microtheories that see the same
//! rules and declarations share one, and a commit removes only the entries that depend on it.

mod abstraction;
mod catalog;
mod clause_index;
mod declarations;
mod definition;
mod handlers;
mod hierarchy;
mod implications;
mod inheritance;
mod invalidation;
mod link_rules;
mod operators;
mod order;
mod scope;
mod sensitivity;
mod traits;
mod triggers;

use std::sync::{Arc, OnceLock, RwLock};

use catalog::Catalogs;
pub(super) use definition::{Callee, Definition, FactSource};
pub(super) use handlers::is_handler_declaration;
pub(crate) use handlers::{MissingHandler, is_fire_function};
pub(super) use order::{Plan, Plans};
pub(super) use scope::{Approximation, Scope, ScopeKey};
use scope::{Scopes, Visibilities};
pub(super) use traits::{Traits, components};

use super::Registry;
use super::rule::{RuleBook, is_rule_operator};
use crate::store::{Changes, Signature, Store, is_defining};
use crate::taxonomy::{NodeSet, Taxonomy};
use crate::term::{IdMap, TermId, Terms};

/// The rules and built-ins of one commit.
pub(crate) struct Program {
    pub registry: Arc<Registry>,
    pub rules: RuleBook,
    catalogs: RwLock<Catalogs>,
    /// Shared with later commits until one changes what a microtheory sees.
    visibilities: Arc<RwLock<Visibilities>>,
    scopes: RwLock<Scopes>,
    /// The collections that can have a function term, number or string as a computed instance.
    computed_types: OnceLock<Arc<NodeSet>>,
    /// Whether a rule of any microtheory can derive a declaration.
    has_declaring_rules: OnceLock<bool>,
    /// For operators in expressions, whether a statement other than a rule has them.
    mentions: RwLock<IdMap<TermId, bool>>,
}

/// One side of a commit.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub store: &'a Store,
    pub taxonomy: &'a Taxonomy,
}

impl Program {
    /// Compiles all the rules of `store`.
    pub fn new(registry: Registry, store: &Store, terms: &Terms) -> Program {
        let mut rules = RuleBook::default();
        let stated = store.statements_with(|signature| gives_rules(terms, signature));
        rules.update(stated, store, terms, &registry);
        Program::with_empty_caches(Arc::new(registry), rules)
    }

    fn with_empty_caches(registry: Arc<Registry>, rules: RuleBook) -> Program {
        let (catalogs, visibilities, scopes, computed_types, has_declaring_rules, mentions) =
            Default::default();
        Program {
            registry,
            rules,
            catalogs,
            visibilities,
            scopes,
            computed_types,
            has_declaring_rules,
            mentions,
        }
    }

    pub(super) fn cache_mention(&self, operator: TermId, scan: impl FnOnce() -> bool) -> bool {
        let cached = scope::cache_get(&self.mentions, &operator);
        cached.unwrap_or_else(|| scope::cache_insert(&self.mentions, operator, scan(), usize::MAX))
    }

    /// The program after a commit. `snapshots` are the states before and after it, unless no query
    /// has built a taxonomy yet, in which case nothing is cached either.
    pub fn next(
        &self,
        store: &Store,
        terms: &Terms,
        changes: &Changes,
        snapshots: Option<[Snapshot<'_>; 2]>,
    ) -> Program {
        let mut rules = self.rules.clone();
        let touched = changes.touched(|signature| gives_rules(terms, signature));
        let changed_clauses = rules.update(touched, store, terms, &self.registry);
        let mut next = Program::with_empty_caches(self.registry.clone(), rules);
        if let Some(snapshots) = snapshots {
            let commit = invalidation::Commit { snapshots, terms, changes, changed_clauses };
            commit.carry_caches(self, &mut next);
        }
        next
    }
}

fn gives_rules(terms: &Terms, Signature { predicate, .. }: Signature) -> bool {
    is_rule_operator(predicate) || is_defining(terms, predicate)
}
