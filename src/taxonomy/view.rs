//! The stated links that a set of microtheories sees.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::layer::Layer;
use super::{Direction, Relation, Source, Sources, Taxonomy, orient_link};
use crate::store::{Context, Part, Statement};
use crate::term::{TermId, Terms};

/// Reading this many edges costs about as much as one lookup in the store's hash indexes.
const EDGES_PER_LOOKUP: usize = 8;

pub(crate) struct View<'a> {
    pub(super) taxonomy: &'a Taxonomy,
    pub(super) terms: &'a Terms,
    pub(super) context: &'a Context,
    /// `None` if all of the taxonomy's sources apply.
    pub(super) sources: Option<Arc<Sources>>,
}

impl<'a> View<'a> {
    pub fn sources(&self) -> &Sources {
        self.sources.as_ref().unwrap_or(&self.taxonomy.sources)
    }

    #[inline]
    pub(super) fn layers(
        &self,
        relation: Relation,
    ) -> impl Iterator<Item = (&'a Part, &'a Layer)> + use<'a> {
        let parts = self.taxonomy.parts.iter();
        parts.filter_map(move |own| Some((&own.part, own.layers[relation as usize].as_deref()?)))
    }

    #[inline]
    fn is_active(&self, relation: Relation, source: Source) -> bool {
        self.sources.as_ref().is_none_or(|sources| sources.contains(relation, source))
    }

    /// Visits the other end of each stated link of `node`. A link stated twice is visited twice.
    #[inline]
    pub fn for_each_neighbor(
        &self,
        relation: Relation,
        direction: Direction,
        node: TermId,
        mut visit: impl FnMut(TermId),
    ) {
        for (part, layer) in self.layers(relation) {
            let bucket = layer.get_bucket(&part.segment, direction, node);
            // Most of a large bucket may belong to other microtheories, as in a case library.
            if self.context.microtheories().is_some_and(|visible| {
                bucket.len() > EDGES_PER_LOOKUP * (visible.len() + layer.tables.len())
            }) {
                let mut pattern = [TermId::NONE; 2];
                pattern[direction as usize] = node;
                self.select_links(relation, (part, layer), pattern, &mut |link, _| {
                    visit(link[1 - direction as usize]);
                });
                continue;
            }
            let is_unfiltered = self.sources.is_none() && part.retracted.is_empty();
            let is_live = |link| {
                let (source, place) = layer.locate_link(link);
                self.is_active(relation, source) && part.has(place)
            };
            for edge in bucket {
                if edge.from == node
                    && self.context.sees(edge.microtheory)
                    && (is_unfiltered || is_live(edge.link))
                {
                    visit(edge.to);
                }
            }
        }
    }

    /// The distinct neighbors of `node`, in content order.
    pub fn list_neighbors(
        &self,
        relation: Relation,
        direction: Direction,
        node: TermId,
    ) -> Vec<TermId> {
        let mut neighbors = Vec::new();
        self.for_each_neighbor(relation, direction, node, |neighbor| neighbors.push(neighbor));
        self.terms.sort_distinct(&mut neighbors);
        neighbors
    }

    pub fn has_neighbor(&self, relation: Relation, direction: Direction, node: TermId) -> bool {
        let mut is_found = false;
        self.for_each_neighbor(relation, direction, node, |_| is_found = true);
        is_found
    }

    /// Visits every stated link with its microtheory.
    pub fn for_each_link(&self, relation: Relation, mut visit: impl FnMut([TermId; 2], TermId)) {
        for layer in self.layers(relation) {
            self.select_links(relation, layer, [TermId::NONE; 2], &mut |link, statement| {
                visit(link, statement.origin.microtheory);
            });
        }
    }

    /// The statement of a link. One with the relation's own predicate is preferred.
    pub fn find_statement(
        &self,
        relation: Relation,
        link: [TermId; 2],
    ) -> Option<(Source, Statement<'a>)> {
        let mut found = Vec::new();
        for (part, layer) in self.layers(relation) {
            for edge in layer.get_bucket(&part.segment, Direction::Up, link[0]) {
                let (source, place) = layer.locate_link(edge.link);
                if [edge.from, edge.to] == link
                    && self.context.sees(edge.microtheory)
                    && self.is_active(relation, source)
                    && part.has(place)
                {
                    found.push((source, part.segment.statement(place)));
                }
            }
        }
        found.into_iter().min_by_key(|(source, _)| self.sources().trace(relation, *source).len())
    }

    /// Reads the links that match `pattern` through the store's own indexes.
    fn select_links(
        &self,
        relation: Relation,
        (part, layer): (&'a Part, &'a Layer),
        pattern: [TermId; 2],
        visit: &mut impl FnMut([TermId; 2], Statement<'a>),
    ) {
        let sources = layer.tables.iter().map(|table| table.source);
        for source in sources.filter(|&source| self.is_active(relation, source)) {
            let pattern = if source.is_reversed { [pattern[1], pattern[0]] } else { pattern };
            let _ =
                part.matching::<()>(self.context, source.predicate, &pattern, |_, statement| {
                    visit(orient_link(statement, source), statement);
                    ControlFlow::Continue(())
                });
        }
    }
}
