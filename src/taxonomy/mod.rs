//! Reachability in `genls` and `genlPreds`, membership by `isa`, and disjointness.
//!
//! A [`Taxonomy`] indexes the stated links of one snapshot, one [`Layer`] for each segment of the
//! store, so a commit indexes only its own links. A [`View`] filters them by microtheory and
//! answers by graph search; no closure is stored. Links that rules derive are the evaluators' job.
//!
//! Two kinds of link are *computed* rather than stated: from a function term to the `resultIsa` and
//! `resultGenl` collections of its function, and from a number or string to its type. A search
//! that is given the term starts with them. A search that lists terms returns only those whose
//! path starts with a stated link.

mod disjointness;
mod layer;
mod literal;
mod node_set;
mod path;
mod properties;
mod relation;
mod search;
mod sources;
#[cfg(test)]
mod tests;
mod view;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use disjointness::DisjointnessCache;
use layer::{Layer, LinkTable};
pub(crate) use node_set::{NodeSet, traverse};
pub(crate) use path::Link;
use properties::Properties;
pub(crate) use properties::Property;
pub(crate) use relation::{Direction, Relation};
pub(crate) use search::{Extent, Reachability};
pub(crate) use sources::{Source, Sources, Specialization};
pub(crate) use view::View;

use crate::store::{Changes, Context, Part, Segment, Signature, Statement, Store};
use crate::term::{IdMap, TermId, Terms};

/// The cache of [`Taxonomy::find_visible_sources`] is cleared at this size.
const MAX_CACHED_SOURCES: usize = 256;

/// A part of the store that has links, with its layer of each relation.
#[derive(Clone)]
struct IndexedPart {
    part: Part,
    layers: [Option<Arc<Layer>>; Relation::COUNT],
}

/// By the visible subset of [`Properties::microtheories`].
type SourcesCache = Mutex<IdMap<Vec<TermId>, Arc<Sources>>>;

/// The link index of one snapshot.
#[derive(Clone)]
pub(crate) struct Taxonomy {
    parts: Vec<IndexedPart>,
    /// The segments that have no links, so that later snapshots need not read their tables again.
    unindexed_segments: Vec<Arc<Segment>>,
    /// The sources if every microtheory is visible.
    sources: Arc<Sources>,
    properties: Arc<Properties>,
    visible_sources: Arc<SourcesCache>,
}

impl Taxonomy {
    pub fn new(store: &Store, terms: &Terms) -> Taxonomy {
        Taxonomy::build(store, terms, &[])
    }

    /// The index after a commit. It shares the layers of the segments that remain.
    pub fn next(&self, store: &Store, terms: &Terms, changes: &Changes) -> Taxonomy {
        if self.touched_declarations(terms, changes).next().is_some() {
            return Taxonomy::build(store, terms, &self.parts);
        }
        let mut next = Taxonomy {
            parts: Vec::with_capacity(self.parts.len() + 1),
            unindexed_segments: Vec::with_capacity(store.parts.len()),
            sources: self.sources.clone(),
            properties: self.properties.clone(),
            visible_sources: self.visible_sources.clone(),
        };
        for part in &store.parts {
            let is_same = |segment: &Arc<Segment>| Arc::ptr_eq(segment, &part.segment);
            match self.parts.iter().find(|old| is_same(&old.part.segment)) {
                Some(old) => {
                    next.parts.push(IndexedPart { part: part.clone(), layers: old.layers.clone() })
                }
                None if self.unindexed_segments.iter().any(is_same) => {
                    next.unindexed_segments.push(part.segment.clone());
                }
                None => next.index_part(part, &[]),
            }
        }
        next
    }

    /// Sources and properties determine the layers and are read from them, so this iterates to a
    /// fixpoint. Both only grow. Properties come last, because they index the large relations.
    fn build(store: &Store, terms: &Terms, reusable: &[IndexedPart]) -> Taxonomy {
        let _span = tracing::info_span!("taxonomy").entered();
        let mut taxonomy = Taxonomy {
            parts: Vec::new(),
            unindexed_segments: Vec::new(),
            sources: Arc::new(Sources::minimal()),
            properties: Arc::default(),
            visible_sources: Arc::default(),
        };
        let (mut reusable, mut has_current_properties) = (reusable.to_vec(), false);
        loop {
            reusable.append(&mut taxonomy.parts);
            taxonomy.unindexed_segments.clear();
            store.parts.iter().for_each(|part| taxonomy.index_part(part, &reusable));
            let view = taxonomy.view_all(terms);
            let sources = Sources::infer(&view);
            if !sources.has_same_members(&taxonomy.sources) {
                has_current_properties = false;
            } else if std::mem::replace(&mut has_current_properties, true) {
                return taxonomy;
            } else {
                taxonomy.properties = Arc::new(Properties::read(&view));
            }
            taxonomy.sources = Arc::new(sources);
        }
    }

    fn index_part(&mut self, part: &Part, reusable: &[IndexedPart]) {
        let mut link_tables: [Vec<LinkTable>; Relation::COUNT] = Default::default();
        let mut link_counts = [0; Relation::COUNT];
        for (table_index, table) in (0..).zip(&part.segment.tables) {
            for (relation, source) in self.classify(table.signature) {
                let first_link = link_counts[relation as usize];
                link_tables[relation as usize].push(LinkTable { source, table_index, first_link });
                link_counts[relation as usize] += table.len() as u32;
            }
        }
        if link_tables.iter().all(Vec::is_empty) {
            return self.unindexed_segments.push(part.segment.clone());
        }
        let layers = Relation::ALL.map(|relation| {
            let tables = std::mem::take(&mut link_tables[relation as usize]);
            let same_segment =
                reusable.iter().filter(|old| Arc::ptr_eq(&old.part.segment, &part.segment));
            let mut old_layers =
                same_segment.filter_map(|old| old.layers[relation as usize].as_ref());
            let reused = old_layers.find(|layer| layer.tables == tables).cloned();
            reused.or_else(|| (!tables.is_empty()).then(|| Arc::new(Layer::new(tables))))
        });
        self.parts.push(IndexedPart { part: part.clone(), layers });
    }

    /// The relations of which facts with this signature are links in some microtheory.
    fn classify(&self, signature: Signature) -> impl Iterator<Item = (Relation, Source)> {
        let relations = Relation::ALL.into_iter().filter(move |_| signature.arity == 2);
        relations.flat_map(move |relation| {
            self.sources.find(relation, signature.predicate).map(move |source| (relation, source))
        })
    }

    /// The links of `relation` that a commit added or removed, in any microtheory.
    pub fn touched_links<'a>(
        &'a self,
        changes: &'a Changes,
        relation: Relation,
    ) -> impl Iterator<Item = [TermId; 2]> {
        let is_source = move |signature: Signature| {
            signature.arity == 2 && self.sources.has_predicate(relation, signature.predicate)
        };
        changes.touched(is_source).flat_map(move |statement| {
            let sources = self.sources.find(relation, statement.predicate);
            sources.map(move |source| orient_link(statement, source))
        })
    }

    /// The touched links that can change which predicates imply which, or their properties.
    pub fn touched_declarations<'a>(
        &'a self,
        terms: &'a Terms,
        changes: &'a Changes,
    ) -> impl Iterator<Item = (Relation, [TermId; 2])> {
        let relations = Relation::ALL.into_iter().filter(|&r| r != Relation::DisjointWith);
        relations.flat_map(move |relation| {
            let is_declaration = move |&[_, second]: &[TermId; 2]| {
                Relation::PREDICATE_LINKS.contains(&relation)
                    || self.properties.collections.contains_key(&second)
                    || terms
                        .elements(second)
                        .first()
                        .is_some_and(|f| self.properties.functions.contains(f))
            };
            self.touched_links(changes, relation)
                .filter(is_declaration)
                .map(move |link| (relation, link))
        })
    }

    /// Whether the two snapshots have the same predicate links and properties.
    pub fn shares_declarations(&self, other: &Taxonomy) -> bool {
        Arc::ptr_eq(&self.properties, &other.properties)
    }

    /// Whether a statement of `microtheory` is a predicate link or confers a property.
    pub fn has_declarations_in(&self, microtheory: TermId) -> bool {
        self.properties.microtheories.contains(&microtheory)
    }

    /// Whether any microtheory may have a link of `relation`.
    pub fn has_links(&self, relation: Relation) -> bool {
        self.parts.iter().any(|part| part.layers[relation as usize].is_some())
    }

    /// The sources in `context`, or `None` if it sees every declaration.
    pub fn find_visible_sources(&self, terms: &Terms, context: &Context) -> Option<Arc<Sources>> {
        let declaring = &self.properties.microtheories;
        let mut visible: Vec<_> = match context.microtheories() {
            Some(all) => all.iter().copied().filter(|own| declaring.contains(own)).collect(),
            None => declaring.iter().copied().filter(|&own| context.sees(own)).collect(),
        };
        if visible.len() == declaring.len() {
            return None;
        }
        visible.sort_unstable();
        let lock_cache = || self.visible_sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sources) = lock_cache().get(&visible) {
            return Some(sources.clone());
        }
        let mut sources = Arc::new(Sources::minimal());
        loop {
            let next = Sources::infer(&self.view_with(terms, context, Some(sources.clone())));
            if next.has_same_members(&sources) {
                break;
            }
            sources = Arc::new(next);
        }
        let mut cache = lock_cache();
        if cache.len() >= MAX_CACHED_SOURCES {
            cache.clear();
        }
        Some(cache.entry(visible).or_insert(sources).clone())
    }

    pub fn view<'a>(&'a self, terms: &'a Terms, context: &'a Context) -> View<'a> {
        self.view_with(terms, context, self.find_visible_sources(terms, context))
    }

    /// The links of every microtheory.
    pub fn view_all<'a>(&'a self, terms: &'a Terms) -> View<'a> {
        self.view_with(terms, &Context::Anywhere, None)
    }

    /// `sources` is the result of [`find_visible_sources`](Self::find_visible_sources).
    #[inline]
    pub fn view_with<'a>(
        &'a self,
        terms: &'a Terms,
        context: &'a Context,
        sources: Option<Arc<Sources>>,
    ) -> View<'a> {
        View { taxonomy: self, terms, context, sources }
    }
}

fn orient_link(statement: Statement<'_>, source: Source) -> [TermId; 2] {
    let first_column = usize::from(source.is_reversed);
    [statement.arguments[first_column], statement.arguments[1 - first_column]]
}
