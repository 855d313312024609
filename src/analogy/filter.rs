//! Constraints on the mappings of a match.

use super::bindings::Link;
use super::items::Items;
use super::network::Network;
use super::{Case, ItemId, Role, Traits};
use crate::term::{IdMap, IdSet, TermId};

/// Items are those of the base and then of the target: entities, expressions or predicates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    /// Every mapping has this correspondence, and so those of its arguments.
    Required(ItemId, ItemId),
    /// No mapping has this correspondence.
    Excluded(ItemId, ItemId),
    /// Every mapping gives this base item some counterpart. If none can, there is no mapping.
    Mapped(ItemId),
    /// The same for an item of the target.
    MappedInTarget(ItemId),
    /// A function corresponds only to itself.
    IdenticalFunctions,
    /// An entity with this attribute corresponds only to another with it.
    WithinPartition(TermId),
    /// Entities that both have some of these attributes correspond only if they have the same.
    CrossPartition(Vec<TermId>),
}

/// For each hypothesis, whether it or one below it goes against a filter.
pub(super) fn banned(
    network: &Network,
    base: &Case,
    target: &Case,
    filters: &[Filter],
) -> Vec<bool> {
    if filters.is_empty() {
        return vec![false; network.ids().len()];
    }
    let rules = Rules::new(base, target, filters);
    let mut banned: Vec<bool> = Vec::with_capacity(network.ids().len());
    for id in network.ids() {
        let pair = network[id].pair;
        let is_banned = network[id].released
            || rules.forbid(pair)
            || rules.forbid(functors(base, target, pair))
            || network.arguments(id).iter().any(|&below| banned[below as usize]);
        banned.push(is_banned);
    }
    banned
}

fn functors(base: &Items, target: &Items, pair: Link) -> Link {
    Link { base: base[pair.base].functor, target: target[pair.target].functor }
}

struct Rules<'a> {
    base: &'a Case,
    target: &'a Case,
    filters: &'a [Filter],
    excluded: IdSet<Link>,
    /// For an item of each side, the counterpart that it must have; `NONE` if there are two.
    required: [IdMap<ItemId, ItemId>; 2],
}

impl<'a> Rules<'a> {
    fn new(base: &'a Case, target: &'a Case, filters: &'a [Filter]) -> Rules<'a> {
        let (excluded, required) = Default::default();
        let mut rules = Rules { base, target, filters, excluded, required };
        for filter in filters {
            match *filter {
                Filter::Excluded(base, target) => {
                    rules.excluded.insert(Link { base, target });
                }
                Filter::Required(b, t) => {
                    rules.require(Link { base: b, target: t });
                    rules.require(functors(base, target, Link { base: b, target: t }));
                }
                _ => {}
            }
        }
        rules
    }

    fn require(&mut self, Link { base, target }: Link) {
        for (required, (own, other)) in
            self.required.iter_mut().zip([(base, target), (target, base)])
        {
            let known = required.entry(own).or_insert(other);
            *known = if *known == other { other } else { ItemId::NONE };
        }
    }

    fn forbid(&self, link: Link) -> bool {
        let (b, t) = (&self.base[link.base], &self.target[link.target]);
        let has = |attribute| {
            let has = |case: &Case, entity| {
                let functor = case.find_predicate(attribute);
                functor.is_some_and(|functor| case.find_expression(functor, &[entity]).is_some())
            };
            (has(self.base, link.base), has(self.target, link.target))
        };
        let differ_in = |attribute| matches!(has(attribute), (true, false) | (false, true));
        self.excluded.contains(&link)
            || self.required[0].get(&link.base).is_some_and(|&other| other != link.target)
            || self.required[1].get(&link.target).is_some_and(|&other| other != link.base)
            || self.filters.iter().any(|filter| match (filter, b.role) {
                (Filter::IdenticalFunctions, Role::Predicate) => {
                    b.name != t.name && b.traits.has(Traits::FUNCTION)
                }
                (Filter::WithinPartition(attribute), Role::Entity) => differ_in(*attribute),
                (Filter::CrossPartition(attributes), Role::Entity) => {
                    attributes.iter().any(|&attribute| has(attribute).0)
                        && attributes.iter().any(|&attribute| has(attribute).1)
                        && attributes.iter().any(|&attribute| differ_in(attribute))
                }
                _ => false,
            })
    }
}
