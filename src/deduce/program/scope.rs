//! A microtheory as the context of a goal.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use super::catalog::{Catalog, CatalogKey};
use super::declarations::DerivedPairs;
use crate::deduce::Session;
use crate::store::Context;
use crate::taxonomy::{Sources, View};
use crate::term::{IdMap, Kind, TermId, known};

/// The caches of scopes are cleared at this size, which bounds their memory.
const MAX_CACHED_SCOPES: usize = 1 << 14;
/// Each commit copies every catalog, so this also bounds the cost of a commit.
const MAX_CACHED_CATALOGS: usize = 256;

/// How a goal without a handler is evaluated.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(in crate::deduce) enum Approximation {
    /// It interrupts evaluation.
    Exact,
    /// It fails, so every answer is true. Negated goals use `Upper`.
    Lower,
    /// It succeeds, so every answer that is missing is false. Negated goals use `Lower`.
    Upper,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(in crate::deduce) struct ScopeKey {
    pub microtheory: TermId,
    /// Without inheritance.
    pub local: bool,
    /// For deriving declarations such as `genlPreds`, which here count only as stated.
    pub meta: bool,
    pub approximation: Approximation,
}

pub(super) type Scopes = IdMap<ScopeKey, Arc<Scope>>;
/// By microtheory and locality.
pub(super) type Visibilities = IdMap<(TermId, bool), Visibility>;

/// What a microtheory sees. Only `genlMt` links, declarations and the set of microtheories that
/// have rules can change it.
#[derive(Clone)]
pub(super) struct Visibility {
    context: Arc<Context>,
    sources: Option<Arc<Sources>>,
    /// As [`CatalogKey::microtheories`].
    defining_microtheories: Option<Arc<[TermId]>>,
}

pub(in crate::deduce) struct Scope {
    pub key: ScopeKey,
    pub context: Arc<Context>,
    /// As [`Taxonomy::find_visible_sources`](crate::taxonomy::Taxonomy::find_visible_sources).
    pub sources: Option<Arc<Sources>>,
    pub(super) catalog: Arc<Catalog>,
    /// What rules derive for a pattern of a declaration; `None` if they need more of it bound.
    pub(super) declarations: RwLock<IdMap<[TermId; 3], Option<DerivedPairs>>>,
}

impl ScopeKey {
    pub fn new(microtheory: TermId) -> ScopeKey {
        ScopeKey { microtheory, local: false, meta: false, approximation: Approximation::Exact }
    }
}

impl Approximation {
    pub fn negate(self) -> Approximation {
        match self {
            Approximation::Exact => Approximation::Exact,
            Approximation::Lower => Approximation::Upper,
            Approximation::Upper => Approximation::Lower,
        }
    }
}

/// Entries are computed outside the lock and never change, so a poisoned cache is still valid.
pub(super) fn cache_get<K: Hash + Eq, V: Clone>(cache: &RwLock<IdMap<K, V>>, key: &K) -> Option<V> {
    cache.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
}

/// Returns the cached value, which another thread may have inserted first.
pub(super) fn cache_insert<K: Hash + Eq, V: Clone>(
    cache: &RwLock<IdMap<K, V>>,
    key: K,
    value: V,
    capacity: usize,
) -> V {
    let mut cache = cache.write().unwrap_or_else(PoisonError::into_inner);
    if cache.len() >= capacity {
        cache.clear();
    }
    cache.entry(key).or_insert(value).clone()
}

impl Session<'_> {
    pub(in crate::deduce) fn context(&self, key: ScopeKey) -> Context {
        match key.local && key.microtheory != known::EVERYTHING_PSC {
            true => Context::local(key.microtheory),
            false => Context::inherited(self.store, &self.terms, key.microtheory),
        }
    }

    /// The taxonomy links that `scope` sees.
    #[inline]
    pub(in crate::deduce) fn view<'v>(&'v self, scope: &'v Scope) -> View<'v> {
        self.taxonomy.view_with(&self.terms, &scope.context, scope.sources.clone())
    }

    pub(in crate::deduce) fn scope(&mut self, key: ScopeKey) -> Arc<Scope> {
        let shared = &self.program.scopes;
        if let Some(scope) = cache_get(shared, &key).or_else(|| self.scopes.get(&key).cloned()) {
            return scope;
        }
        let Visibility { context, sources, defining_microtheories } = self.get_visibility(key);
        let catalog = self.get_catalog(key, defining_microtheories);
        let scope =
            Arc::new(Scope { key, context, sources, catalog, declarations: RwLock::default() });
        if !self.terms.is_frozen(key.microtheory) {
            self.scopes.insert(key, scope.clone());
            return scope;
        }
        cache_insert(shared, key, scope, MAX_CACHED_SCOPES)
    }

    /// `scope` with another approximation.
    #[inline]
    pub(in crate::deduce) fn approximate(
        &mut self,
        scope: &Arc<Scope>,
        approximation: Approximation,
    ) -> Arc<Scope> {
        match scope.key.approximation == approximation {
            true => scope.clone(),
            false => self.scope(ScopeKey { approximation, ..scope.key }),
        }
    }

    fn get_visibility(&self, key: ScopeKey) -> Visibility {
        let (cache, cache_key) = (&self.program.visibilities, (key.microtheory, key.local));
        // The cache is shared between snapshots, in which one id can be different compound terms.
        let is_cacheable =
            key.microtheory.kind() == Kind::Symbol && self.terms.is_frozen(key.microtheory);
        let cached = is_cacheable.then(|| cache_get(cache, &cache_key)).flatten();
        if let Some(mut visibility) = cached {
            if visibility.context.microtheories().is_none() {
                visibility.context = Arc::new(Context::everything(&self.terms));
            }
            return visibility;
        }
        let context = Arc::new(self.context(key));
        let is_defining = |microtheory: &TermId| {
            self.program.rules.has_rules_in(*microtheory)
                || self.taxonomy.has_declarations_in(*microtheory)
        };
        let visibility = Visibility {
            sources: self.taxonomy.find_visible_sources(&self.terms, &context),
            defining_microtheories: context
                .microtheories()
                .map(|visible| visible.iter().copied().filter(is_defining).collect()),
            context,
        };
        if is_cacheable {
            // The default view holds its snapshot's terms, which the cache must not keep alive.
            let is_default = visibility.context.microtheories().is_none();
            let context =
                if is_default { Arc::new(Context::Anywhere) } else { visibility.context.clone() };
            cache_insert(
                cache,
                cache_key,
                Visibility { context, ..visibility.clone() },
                MAX_CACHED_SCOPES,
            );
        }
        visibility
    }

    fn get_catalog(&self, key: ScopeKey, microtheories: Option<Arc<[TermId]>>) -> Arc<Catalog> {
        let has_owner = !key.meta && self.has_declaring_rules();
        if has_owner && !self.terms.is_frozen(key.microtheory) {
            return Arc::default();
        }
        let owner = has_owner.then_some((key.microtheory, key.local));
        let catalog_key = CatalogKey { microtheories, meta: key.meta, owner };
        let catalogs = &self.program.catalogs;
        cache_get(catalogs, &catalog_key).unwrap_or_else(|| {
            cache_insert(catalogs, catalog_key, Arc::default(), MAX_CACHED_CATALOGS)
        })
    }
}
