//! The queue and visited set of a breadth-first search.

use std::cell::RefCell;

use crate::term::{IdSet, Kind, TermId};

/// A bitmap has two bits for each index below this: one for the symbol and one for the compound.
/// It takes 1 MiB of address space, of which only the touched pages are resident.
const BITMAP_INDEX_LIMIT: usize = 1 << 22;

const MAX_SPARE_BITMAPS: usize = 4;

thread_local! {
    /// Cleared bitmaps, so that a search costs only what it visits.
    static SPARE_BITMAPS: RefCell<Vec<Vec<u64>>> = const { RefCell::new(Vec::new()) };
}

/// Distinct terms in order of insertion.
#[derive(Default)]
pub(crate) struct NodeSet {
    pub(super) nodes: Vec<TermId>,
    /// Empty unless the set was made [`for_search`](Self::for_search).
    bitmap: Vec<u64>,
    /// The members that have no bit in `bitmap`.
    others: IdSet<TermId>,
}

/// The index of the word that holds the bit of `node`, and its mask.
#[inline]
fn locate_bit(node: TermId) -> (usize, u64) {
    let bit = match node.kind() {
        Kind::Symbol => 2 * node.index(),
        Kind::Compound => 2 * node.index() + 1,
        _ => usize::MAX,
    };
    (bit / 64, 1 << (bit % 64))
}

impl NodeSet {
    /// A faster set, for short-lived use: few may exist at once.
    pub(super) fn for_search() -> NodeSet {
        let spare = SPARE_BITMAPS.try_with(|spares| spares.borrow_mut().pop()).ok().flatten();
        let bitmap = spare.unwrap_or_else(|| vec![0; 2 * BITMAP_INDEX_LIMIT / 64]);
        NodeSet { nodes: Vec::with_capacity(128), bitmap, others: IdSet::default() }
    }

    /// Returns whether `node` is new.
    #[inline]
    pub fn insert(&mut self, node: TermId) -> bool {
        let (word_index, mask) = locate_bit(node);
        let is_new = match self.bitmap.get_mut(word_index) {
            Some(word) => std::mem::replace(word, *word | mask) & mask == 0,
            None => self.others.insert(node),
        };
        if is_new {
            self.nodes.push(node);
        }
        is_new
    }

    #[inline]
    pub fn contains(&self, node: TermId) -> bool {
        let (word_index, mask) = locate_bit(node);
        self.bitmap
            .get(word_index)
            .map_or_else(|| self.others.contains(&node), |word| word & mask != 0)
    }

    pub fn as_slice(&self) -> &[TermId] {
        &self.nodes
    }

    pub fn into_vec(mut self) -> Vec<TermId> {
        self.release_bitmap();
        std::mem::take(&mut self.nodes)
    }

    /// Calls `expand` on each member, including those that it inserts.
    #[inline]
    pub(super) fn saturate(&mut self, mut expand: impl FnMut(TermId, &mut NodeSet)) {
        let mut index = 0;
        while let Some(&node) = self.nodes.get(index) {
            expand(node, self);
            index += 1;
        }
    }

    fn release_bitmap(&mut self) {
        let mut bitmap = std::mem::take(&mut self.bitmap);
        if bitmap.is_empty() {
            return;
        }
        for &node in &self.nodes {
            bitmap.get_mut(locate_bit(node).0).into_iter().for_each(|word| *word = 0);
        }
        let _ = SPARE_BITMAPS.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MAX_SPARE_BITMAPS {
                spares.push(bitmap);
            }
        });
    }
}

impl Drop for NodeSet {
    fn drop(&mut self) {
        self.release_bitmap();
    }
}

impl Extend<TermId> for NodeSet {
    fn extend<I: IntoIterator<Item = TermId>>(&mut self, nodes: I) {
        nodes.into_iter().for_each(|node| _ = self.insert(node));
    }
}

impl FromIterator<TermId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = TermId>>(nodes: I) -> NodeSet {
        let mut set = NodeSet::default();
        set.extend(nodes);
        set
    }
}

impl IntoIterator for NodeSet {
    type Item = TermId;
    type IntoIter = std::vec::IntoIter<TermId>;

    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}

/// `roots` and all that `expand` inserts, breadth first. The result is for short-lived use.
pub(crate) fn traverse(
    roots: impl IntoIterator<Item = TermId>,
    expand: impl FnMut(TermId, &mut NodeSet),
) -> NodeSet {
    let mut reached = NodeSet::for_search();
    reached.extend(roots);
    reached.saturate(expand);
    reached
}
