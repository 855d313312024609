//! The links by which a pair holds, for proofs.

use super::{Direction, Relation, View};
use crate::term::{IdMap, TermId};

/// A stated or computed link.
pub(crate) type Link = (Relation, [TermId; 2]);

impl View<'_> {
    /// The fewest links by which `(relation first second)` holds; none if it does not.
    pub fn find_links(&self, relation: Relation, [first, second]: [TermId; 2]) -> Vec<Link> {
        let climb = |from, to| match from == to {
            true => Vec::new(),
            false => self.find_path([Relation::Genls; 2], from, to),
        };
        match relation {
            Relation::Isa => self.find_path([relation, Relation::Genls], first, second),
            Relation::DisjointWith => {
                self.find_disjoint_ancestors(first, second).map_or_default(|pair| {
                    [vec![(relation, pair)], climb(first, pair[0]), climb(second, pair[1])].concat()
                })
            }
            _ => self.find_path([relation; 2], first, second),
        }
    }

    /// Of the shortest paths, the first in content order, so that it does not depend on loading.
    fn find_path(
        &self,
        [first_step, closure]: [Relation; 2],
        start: TermId,
        target: TermId,
    ) -> Vec<Link> {
        // For each node, the index in `queue` of the entry that it was reached from.
        let mut predecessors = IdMap::<TermId, usize>::default();
        let (mut queue, mut index) = (vec![(first_step, start)], 0);
        while let Some(&(relation, node)) =
            queue.get(index).filter(|_| !predecessors.contains_key(&target))
        {
            let mut parents = self.list_neighbors(relation, Direction::Up, node);
            self.for_each_computed(relation, node, |parent| parents.push(parent));
            for parent in parents {
                predecessors.entry(parent).or_insert_with(|| {
                    queue.push((closure, parent));
                    index
                });
            }
            index += 1;
        }
        let (mut links, mut node) = (Vec::new(), target);
        while let Some(&index) = predecessors.get(&node) {
            let (relation, previous) = queue[index];
            links.push((relation, [previous, node]));
            if index == 0 {
                break;
            }
            node = previous;
        }
        links.reverse();
        links
    }
}
