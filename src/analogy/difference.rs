//! What a mapping leaves out: the differences between two cases.

use super::lists::Lists;
use super::{Case, ItemId, Mapping, Role, Traits};
use crate::term::IdSet;

/// Pairs are the base's and then the target's.
pub(crate) struct Differences {
    /// Unmapped roots with a mapped part.
    pub alignable: [Vec<ItemId>; 2],
    /// Unmapped roots with none.
    pub nonalignable: [Vec<ItemId>; 2],
    pub properties: Vec<PropertyDifference>,
}

/// Corresponding entities that both have attributes left unmapped.
pub(crate) struct PropertyDifference {
    pub entities: (ItemId, ItemId),
    pub attributes: [Vec<ItemId>; 2],
    /// The top of each kernel that has these entities.
    pub kernels: Vec<(ItemId, ItemId)>,
}

impl Mapping {
    pub fn differences(&self, base: &Case, target: &Case) -> Differences {
        let reversed = self.reversed();
        let (of_base, of_target) = (self.unmapped_roots(base), reversed.unmapped_roots(target));
        let attributes = [self.unmapped_attributes(base), reversed.unmapped_attributes(target)];
        let kernels = self.kernels_by_item(base);
        let property = |(b, t): (ItemId, ItemId)| PropertyDifference {
            entities: (b, t),
            attributes: [attributes[0][b.0].to_vec(), attributes[1][t.0].to_vec()],
            kernels: kernels[b.0].to_vec(),
        };
        let mut properties: Vec<_> = self.pairs(base, Role::Entity).map(property).collect();
        properties.retain(|found| found.attributes.iter().all(|own| !own.is_empty()));
        let (alignable, nonalignable) = ([of_base.0, of_target.0], [of_base.1, of_target.1]);
        Differences { alignable, nonalignable, properties }
    }

    /// Those with a mapped part, and those without.
    fn unmapped_roots(&self, base: &Case) -> (Vec<ItemId>, Vec<ItemId>) {
        let mut touched: Vec<bool> = Vec::with_capacity(base.len());
        for id in base.ids() {
            let below = base.arguments(id).iter().any(|argument| touched[argument.index()]);
            touched.push(below || self.target_of(id).is_some());
        }
        let unmapped = base.roots().iter().filter(|&&root| self.target_of(root).is_none());
        unmapped.partition(|root| touched[root.index()])
    }

    /// By the item that they describe.
    fn unmapped_attributes(&self, base: &Case) -> Lists<ItemId> {
        let described = |&fact: &ItemId| {
            let is_attribute = base[fact].spelled_isa || base[fact].traits.has(Traits::ATTRIBUTE);
            let &[item] = base.arguments(fact) else { return None };
            (is_attribute && self.target_of(fact).is_none()).then_some((item.0, fact))
        };
        Lists::grouped(base.len(), base.facts().iter().filter_map(described))
    }

    fn kernels_by_item(&self, base: &Case) -> Lists<(ItemId, ItemId)> {
        let mut entries = Vec::new();
        for &kernel in self.kernels() {
            let (mut pending, mut seen) = (vec![kernel.0], IdSet::default());
            while let Some(item) = pending.pop() {
                entries.push((item.0, kernel));
                pending.extend(base.arguments(item).iter().filter(|&&below| seen.insert(below)));
            }
        }
        Lists::grouped(base.len(), entries.into_iter())
    }
}
