//! The links of one relation in one segment of the store.
//!
//! Segments are immutable, so a layer is never updated: a commit adds a layer for its own segment,
//! and the store's retraction marks apply to the edges of older layers.

use std::sync::OnceLock;

use super::{Direction, Source};
use crate::store::{Place, Segment};
use crate::term::{IdMap, Kind, TermId, Terms};

/// A table of the segment whose rows are links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LinkTable {
    pub source: Source,
    pub table_index: u32,
    /// The number of links in the layer's earlier tables.
    pub first_link: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: TermId,
    pub to: TermId,
    pub microtheory: TermId,
    /// The index of the link within the layer.
    pub link: u32,
}

/// Edges in compressed sparse row form, bucketed by `from`. Nodes may share a bucket.
struct Adjacency {
    offsets: Vec<u32>,
    edges: Vec<Edge>,
}

/// Each index is built on first use.
pub(super) struct Layer {
    pub tables: Vec<LinkTable>,
    adjacency: [OnceLock<Adjacency>; 2],
    /// The function terms that are the second argument of a link, by their function.
    function_terms: OnceLock<IdMap<TermId, Vec<TermId>>>,
}

impl Layer {
    pub fn new(tables: Vec<LinkTable>) -> Layer {
        Layer { tables, adjacency: Default::default(), function_terms: OnceLock::new() }
    }

    /// A superset of the edges that leave `node` in `direction`.
    #[inline]
    pub fn get_bucket(&self, segment: &Segment, direction: Direction, node: TermId) -> &[Edge] {
        let Adjacency { offsets, edges } = self.adjacency[direction as usize]
            .get_or_init(|| self.build_adjacency(segment, direction));
        let bucket = compute_bucket(node, offsets.len() - 1);
        &edges[offsets[bucket] as usize..offsets[bucket + 1] as usize]
    }

    #[inline]
    pub fn locate_link(&self, link: u32) -> (Source, Place) {
        let table = self.tables[self.tables.partition_point(|table| table.first_link <= link) - 1];
        (table.source, (table.table_index, link - table.first_link))
    }

    pub fn get_function_terms(
        &self,
        segment: &Segment,
        terms: &Terms,
        function: TermId,
    ) -> &[TermId] {
        let by_function = self.function_terms.get_or_init(|| {
            let mut targets = Vec::new();
            self.for_each_edge(segment, Direction::Up, |edge| {
                targets.extend((edge.to.kind() == Kind::Compound).then_some(edge.to));
            });
            targets.sort_unstable();
            targets.dedup();
            let mut by_function = IdMap::<_, Vec<_>>::default();
            for target in targets {
                if let Some(&function) = terms.elements(target).first() {
                    by_function.entry(function).or_default().push(target);
                }
            }
            by_function
        });
        by_function.get(&function).map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn for_each_edge(&self, segment: &Segment, direction: Direction, mut visit: impl FnMut(Edge)) {
        for LinkTable { source, table_index, first_link } in &self.tables {
            let table = &segment.tables[*table_index as usize];
            let from_column = usize::from(source.is_reversed != (direction == Direction::Down));
            let rows = table.arguments.as_chunks::<2>().0.iter().zip(&table.origins);
            for (link, (pair, origin)) in (*first_link..).zip(rows) {
                let (from, to) = (pair[from_column], pair[1 - from_column]);
                visit(Edge { from, to, microtheory: origin.microtheory, link });
            }
        }
    }

    /// A counting sort.
    #[cold]
    fn build_adjacency(&self, segment: &Segment, direction: Direction) -> Adjacency {
        let count_rows = |table: &LinkTable| segment.tables[table.table_index as usize].len();
        let edge_count: usize = self.tables.iter().map(count_rows).sum();
        tracing::debug!(edge_count, ?direction, "building taxonomy adjacency");
        let bucket_count = edge_count.next_power_of_two();
        let mut offsets = vec![0u32; bucket_count + 1];
        self.for_each_edge(segment, direction, |edge| {
            offsets[compute_bucket(edge.from, bucket_count) + 1] += 1;
        });
        // Shifted by one, so that filling a bucket leaves its end in the next bucket's offset.
        let mut total = 0;
        for offset in &mut offsets[1..] {
            total += std::mem::replace(offset, total);
        }
        let none = TermId::from_raw(0);
        let mut edges = vec![Edge { from: none, to: none, microtheory: none, link: 0 }; edge_count];
        self.for_each_edge(segment, direction, |edge| {
            let offset = &mut offsets[compute_bucket(edge.from, bucket_count) + 1];
            edges[*offset as usize] = edge;
            *offset += 1;
        });
        Adjacency { offsets, edges }
    }
}

/// Consecutive ids get consecutive buckets, which keeps construction cache-friendly. The bits
/// above the bucket number select a pseudorandom rotation, so strided ids do not collide.
#[inline]
fn compute_bucket(node: TermId, bucket_count: usize) -> usize {
    let high_bits = u64::from(node.raw()) >> bucket_count.trailing_zeros();
    let rotation = high_bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    (node.raw() as usize).wrapping_add(rotation as usize) & (bucket_count - 1)
}
