//! One-to-one correspondences that can be undone, in place of SME's sets of nogoods.

use super::ItemId;

/// A correspondence that a hypothesis commits to.
///
/// Equal forms are one item, so an expression's counterpart follows from those of its predicate
/// and arguments. Hypotheses are therefore consistent if their links are, and links are needed
/// only for entities, for predicates that can change, and for expressions of unordered arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link {
    pub base: ItemId,
    pub target: ItemId,
}

#[derive(Clone, Default)]
pub(super) struct Bindings {
    targets: Vec<ItemId>,
    bases: Vec<ItemId>,
    /// The links in force, oldest first.
    trail: Vec<Link>,
}

impl Bindings {
    pub fn new(base_items: usize, target_items: usize) -> Bindings {
        let mut bindings = Bindings::default();
        bindings.grow(base_items, target_items);
        bindings
    }

    pub fn grow(&mut self, base_items: usize, target_items: usize) {
        self.targets.resize(base_items, ItemId::NONE);
        self.bases.resize(target_items, ItemId::NONE);
    }

    pub fn links(&self) -> &[Link] {
        &self.trail
    }

    #[inline]
    pub fn holds(&self, link: Link) -> bool {
        self.targets[link.base.index()] == link.target
    }

    /// Whether the link is in force, or both its ends are free.
    #[inline]
    pub fn admits(&self, link: Link) -> bool {
        let target = self.targets[link.base.index()];
        target == link.target
            || target == ItemId::NONE && self.bases[link.target.index()] == ItemId::NONE
    }

    /// Adds all the links, or none if one clashes.
    #[inline]
    pub fn bind(&mut self, links: &[Link]) -> bool {
        let mark = self.trail.len();
        for &link in links {
            if !self.admits(link) {
                self.undo(mark);
                return false;
            }
            if !self.holds(link) {
                self.targets[link.base.index()] = link.target;
                self.bases[link.target.index()] = link.base;
                self.trail.push(link);
            }
        }
        true
    }

    /// Keeps the oldest `mark` links.
    #[inline]
    pub fn undo(&mut self, mark: usize) {
        for link in self.trail.drain(mark..) {
            self.targets[link.base.index()] = ItemId::NONE;
            self.bases[link.target.index()] = ItemId::NONE;
        }
    }
}
