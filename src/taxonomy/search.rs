//! Graph searches over a [`View`].

use super::literal::{LITERAL_TYPES, list_literal_types};
use super::{Direction, NodeSet, Relation, View, traverse};
use crate::store::Changes;
use crate::term::{IdMap, Kind, TermId};

/// For one target collection and one view, whether each collection seen so far is at or below it.
pub(crate) type Reachability = IdMap<TermId, bool>;

/// The pairs of a [queryable](Relation::QUERYABLE) relation that a goal reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Extent {
    pub relation: Relation,
    /// Whether it has the pairs that follow through `genls` or by transitivity, or single links only.
    pub is_closed: bool,
}

impl Extent {
    pub const TYPES: Extent = Extent { relation: Relation::Isa, is_closed: true };
}

impl View<'_> {
    /// Visits the targets of the computed links of `node` in `relation`.
    #[inline]
    pub(super) fn for_each_computed(
        &self,
        relation: Relation,
        node: TermId,
        visit: impl FnMut(TermId),
    ) {
        let result_relation = match (node.kind(), relation) {
            (Kind::Symbol, _) => return,
            (Kind::Compound, Relation::Isa) => Relation::ResultIsa,
            (Kind::Compound, Relation::Genls) => Relation::ResultGenl,
            (_, Relation::Isa) => {
                return list_literal_types(self.terms, node).into_iter().for_each(visit);
            }
            _ => return,
        };
        if let Some(&function) = self.terms.elements(node).first() {
            self.for_each_neighbor(result_relation, Direction::Up, function, visit);
        }
    }

    /// Visits the targets of the stated and computed links of `node`.
    #[inline]
    pub fn for_each_parent(&self, relation: Relation, node: TermId, mut visit: impl FnMut(TermId)) {
        self.for_each_neighbor(relation, Direction::Up, node, &mut visit);
        self.for_each_computed(relation, node, visit);
    }

    /// Visits the function terms below `collection` by `resultGenl` that some link leads to.
    #[inline]
    fn for_each_function_subtype(&self, collection: TermId, mut visit: impl FnMut(TermId)) {
        self.for_each_neighbor(Relation::ResultGenl, Direction::Down, collection, |function| {
            for (part, layer) in self.layers(Relation::Genls).chain(self.layers(Relation::Isa)) {
                let function_terms = layer.get_function_terms(&part.segment, self.terms, function);
                function_terms.iter().copied().for_each(&mut visit);
            }
        });
    }

    /// `collections` and all above or below them.
    pub fn close_collections(
        &self,
        collections: impl IntoIterator<Item = TermId>,
        direction: Direction,
    ) -> NodeSet {
        traverse(collections, |collection, reached| match direction {
            Direction::Up => {
                self.for_each_parent(Relation::Genls, collection, |up| _ = reached.insert(up))
            }
            Direction::Down => {
                let mut insert = |below| _ = reached.insert(below);
                self.for_each_neighbor(Relation::Genls, Direction::Down, collection, &mut insert);
                self.for_each_function_subtype(collection, insert);
            }
        })
    }

    /// The collections that a computed link can give an instance, with all above them.
    pub fn list_computed_types(&self) -> NodeSet {
        let mut types = LITERAL_TYPES.to_vec();
        self.for_each_link(Relation::ResultIsa, |[_, collection], _| types.push(collection));
        self.close_collections(types, Direction::Up).into_iter().collect()
    }

    /// `start` and all above it in `relation`, nearest first, each with its distance in links.
    pub fn list_ancestors(&self, relation: Relation, start: TermId) -> Vec<(TermId, usize)> {
        let (mut distances, mut index) = (vec![0], 0);
        let reached = traverse([start], |node, reached| {
            self.for_each_parent(relation, node, |parent| _ = reached.insert(parent));
            distances.resize(reached.nodes.len(), distances[index] + 1);
            index += 1;
        });
        reached.into_iter().zip(distances).collect()
    }

    /// The second arguments that go with `first`. Unless `is_bound`, `first` has no computed links.
    pub fn list_seconds(&self, extent: Extent, first: TermId, is_bound: bool) -> NodeSet {
        let Extent { relation, is_closed } = extent;
        let mut reached = NodeSet::for_search();
        if relation == Relation::DisjointWith && is_closed {
            let mut ancestors =
                self.list_seconds(Extent { relation: Relation::Genls, is_closed }, first, is_bound);
            ancestors.insert(first);
            for &ancestor in ancestors.as_slice() {
                self.for_each_neighbor(relation, Direction::Up, ancestor, |other| {
                    _ = reached.insert(other)
                });
            }
            return self.add_subtypes(reached, usize::MAX);
        }
        self.for_each_neighbor(relation, Direction::Up, first, |second| _ = reached.insert(second));
        if is_bound {
            self.for_each_computed(relation, first, |second| _ = reached.insert(second));
        }
        if is_closed {
            let closure = if relation == Relation::Isa { Relation::Genls } else { relation };
            reached.saturate(|node, reached| {
                self.for_each_parent(closure, node, |parent| _ = reached.insert(parent));
            });
        }
        reached
    }

    /// The first arguments that go with `second`. The search may stop once it has `limit` of them.
    pub fn list_firsts(&self, extent: Extent, second: TermId, limit: usize) -> NodeSet {
        let Extent { relation, is_closed } = extent;
        if relation == Relation::DisjointWith {
            return self.list_seconds(extent, second, true);
        }
        let mut firsts = NodeSet::for_search();
        let add_links = |node, firsts: &mut NodeSet| {
            if firsts.nodes.len() < limit {
                self.for_each_neighbor(relation, Direction::Down, node, |first| {
                    _ = firsts.insert(first)
                });
            }
        };
        match relation {
            _ if !is_closed => add_links(second, &mut firsts),
            Relation::GenlPreds => {
                add_links(second, &mut firsts);
                firsts.saturate(add_links);
            }
            Relation::Genls => self.search_subtypes(&[second], &mut firsts, limit),
            _ => {
                for collection in self.close_collections([second], Direction::Down) {
                    add_links(collection, &mut firsts);
                }
            }
        }
        firsts
    }

    /// `collections` and those below them whose path starts with a stated link.
    fn add_subtypes(&self, mut collections: NodeSet, limit: usize) -> NodeSet {
        let roots = collections.nodes.clone();
        self.search_subtypes(&roots, &mut collections, limit);
        collections
    }

    /// Adds to `subtypes` the collections below `roots` whose path starts with a stated link.
    fn search_subtypes(&self, roots: &[TermId], subtypes: &mut NodeSet, limit: usize) {
        // These are searched through, but are no answers unless a stated link reaches them too.
        let mut unlisted = NodeSet::from_iter(roots.iter().copied());
        let (mut subtype_index, mut unlisted_index) = (subtypes.nodes.len(), 0);
        while subtypes.nodes.len() < limit {
            let node = if let Some(&node) = subtypes.nodes.get(subtype_index) {
                subtype_index += 1;
                node
            } else if let Some(&node) = unlisted.nodes.get(unlisted_index) {
                unlisted_index += 1;
                node
            } else {
                return;
            };
            self.for_each_neighbor(Relation::Genls, Direction::Down, node, |below| {
                _ = subtypes.insert(below)
            });
            self.for_each_function_subtype(node, |below| _ = unlisted.insert(below));
        }
    }

    /// A superset of the terms that are argument `position` of some pair of the extent.
    pub fn list_candidates(&self, extent: Extent, position: usize) -> NodeSet {
        let mut candidates = NodeSet::default();
        let mut add_links = |relation| {
            self.for_each_link(relation, |link, _| _ = candidates.insert(link[position]));
        };
        add_links(extent.relation);
        match extent.relation {
            _ if !extent.is_closed => candidates,
            Relation::DisjointWith => self.add_subtypes(candidates, usize::MAX),
            Relation::Isa | Relation::Genls if position == 1 => {
                self.close_collections(candidates, Direction::Up)
            }
            _ => candidates,
        }
    }

    /// At least the first arguments of this view's pairs whose path has a link that `changes` touched.
    pub fn list_affected(&self, extent: Extent, changes: &Changes) -> NodeSet {
        let list_starts =
            |relation| self.taxonomy.touched_links(changes, relation).map(|link| link[0]);
        let Extent { relation, is_closed } = extent;
        let is_touched = |relation| list_starts(relation).next().is_some();
        let mut affected: NodeSet = list_starts(relation).collect();
        match relation {
            _ if !is_closed => {}
            Relation::GenlPreds => affected.saturate(|node, reached| {
                self.for_each_neighbor(relation, Direction::Down, node, |below| {
                    _ = reached.insert(below)
                });
            }),
            _ if is_touched(Relation::ResultGenl) => return self.list_candidates(extent, 0),
            Relation::Genls => return self.close_collections(affected, Direction::Down),
            Relation::Isa => {
                for collection in
                    self.close_collections(list_starts(Relation::Genls), Direction::Down)
                {
                    self.for_each_neighbor(relation, Direction::Down, collection, |own| {
                        _ = affected.insert(own)
                    });
                }
            }
            _ if is_touched(relation) || is_touched(Relation::Genls) => {
                return self.list_candidates(extent, 0);
            }
            _ => {}
        }
        affected
    }

    /// Whether the extent has the pair. `memo` belongs to this view and to `pair[1]`.
    pub fn has_pair(
        &self,
        extent: Extent,
        [first, second]: [TermId; 2],
        memo: Option<&mut Reachability>,
    ) -> bool {
        let Extent { relation, is_closed } = extent;
        match relation {
            _ if !is_closed => self.list_seconds(extent, first, true).contains(second),
            Relation::Isa => self.reaches([relation, Relation::Genls], first, second, memo),
            Relation::DisjointWith => self.find_disjoint_ancestors(first, second).is_some(),
            _ => self.reaches([relation, relation], first, second, memo),
        }
    }

    pub fn is_instance(
        &self,
        term: TermId,
        collection: TermId,
        memo: Option<&mut Reachability>,
    ) -> bool {
        self.reaches([Relation::Isa, Relation::Genls], term, collection, memo)
    }

    /// Whether one link of `first_step` and any number of `closure` lead from `start` to `target`.
    fn reaches(
        &self,
        [first_step, closure]: [Relation; 2],
        start: TermId,
        target: TermId,
        mut memo: Option<&mut Reachability>,
    ) -> bool {
        let mut reached = NodeSet::for_search();
        self.for_each_parent(first_step, start, |parent| _ = reached.insert(parent));
        // With a memo: for each node, the index of the node that it was reached from.
        let (mut predecessors, mut index) = (Vec::new(), 0);
        while let Some(&node) = reached.nodes.get(index) {
            let known = memo.as_ref().and_then(|memo| memo.get(&node).copied());
            if memo.is_some() {
                predecessors.resize(reached.nodes.len(), index.checked_sub(1));
            }
            if node == target || known == Some(true) {
                if let Some(memo) = &mut memo {
                    let path = std::iter::successors(Some(index), |&index| predecessors[index]);
                    memo.extend(path.map(|index| (reached.nodes[index], true)));
                }
                return true;
            }
            if known.is_none() {
                self.for_each_parent(closure, node, |parent| _ = reached.insert(parent));
            }
            index += 1;
        }
        if let Some(memo) = memo {
            memo.extend(reached.into_iter().map(|node| (node, false)));
        }
        false
    }

    /// A stated disjoint pair with one collection at or above each of the two, nearest first.
    pub fn find_disjoint_ancestors(&self, first: TermId, second: TermId) -> Option<[TermId; 2]> {
        if !self.taxonomy.has_links(Relation::DisjointWith) {
            return None;
        }
        let [firsts, seconds] = [first, second].map(|collection| {
            let mut ancestors = NodeSet::for_search();
            ancestors.insert(collection);
            ancestors.saturate(|node, reached| {
                self.for_each_parent(Relation::Genls, node, |parent| _ = reached.insert(parent));
            });
            ancestors
        });
        firsts.into_iter().find_map(|first| {
            let mut pair = None;
            self.for_each_neighbor(Relation::DisjointWith, Direction::Up, first, |second| {
                pair = pair.or_else(|| seconds.contains(second).then_some([first, second]));
            });
            pair
        })
    }
}
