//! Disjointness tests in bulk, for a caller that tests most terms of a knowledge base.
//!
//! Only the ancestors that have a `disjointWith` link matter. Each distinct set of those is a
//! *profile*. Many terms share one, so a result is cached for each pair of profiles.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{Direction, Relation, View};
use crate::term::{IdMap, TermId};

/// An index into [`DisjointnessCache::profiles`].
type ProfileId = u32;

const EMPTY_PROFILE: ProfileId = 0;

/// Marks a collection whose ancestors are being searched, in order to detect cycles.
const PENDING: ProfileId = ProfileId::MAX;

pub(crate) struct DisjointnessCache<'a> {
    view: View<'a>,
    /// The collections that have a `disjointWith` link, in content order.
    linked: IndexSet<TermId, foldhash::fast::RandomState>,
    /// Each link, as indexes into `linked`, under the end that has fewer links.
    partners: Vec<Vec<u32>>,
    /// Sorted indexes into `linked`.
    profiles: IndexSet<Arc<[u32]>, foldhash::fast::RandomState>,
    by_collection: IdMap<TermId, ProfileId>,
    by_instance: IdMap<TermId, ProfileId>,
    /// The union of each set of profiles seen so far.
    unions: IdMap<SmallVec<ProfileId, 4>, ProfileId>,
    conflicts: IdMap<[ProfileId; 2], Option<[u32; 2]>>,
    /// Scratch space, clear between calls.
    marks: FixedBitSet,
}

impl<'a> DisjointnessCache<'a> {
    pub fn new(view: View<'a>) -> DisjointnessCache<'a> {
        let mut links = Vec::new();
        view.for_each_link(Relation::DisjointWith, |link, _| links.push(link));
        let mut linked = links.as_flattened().to_vec();
        view.terms.sort_distinct(&mut linked);
        let linked: IndexSet<_, _> = linked.into_iter().collect();
        let get_index = |collection| linked.get_index_of(&collection).unwrap_or_default();
        let links: Vec<_> = links.into_iter().map(|link| link.map(get_index)).collect();
        let mut degrees = vec![0; linked.len()];
        links.iter().for_each(|link| degrees[link[0]] += 1);
        // The relation is symmetric, so each link is listed in both directions.
        let mut partners = vec![Vec::new(); linked.len()];
        for [first, second] in links {
            if (degrees[first], first) <= (degrees[second], second) {
                partners[first].push(second as u32);
            }
        }
        DisjointnessCache {
            view,
            marks: FixedBitSet::with_capacity(linked.len()),
            linked,
            partners,
            profiles: IndexSet::from_iter([Arc::default()]),
            by_collection: IdMap::default(),
            by_instance: IdMap::default(),
            unions: IdMap::default(),
            conflicts: IdMap::default(),
        }
    }

    /// The first stated disjoint pair, in content order, with one collection at or above
    /// `collection` and one that `term` is an instance of (for `Isa`) or at or below (for `Genls`).
    pub fn find_conflict(
        &mut self,
        relation: Relation,
        term: TermId,
        collection: TermId,
    ) -> Option<[TermId; 2]> {
        if self.linked.is_empty() {
            return None;
        }
        let second = Some(self.get_profile(collection)).filter(|&own| own != EMPTY_PROFILE)?;
        let first = match relation {
            Relation::Isa => self.get_instance_profile(term),
            _ => self.get_profile(term),
        };
        let Self { profiles, partners, marks, .. } = self;
        let conflict = self.conflicts.entry([first, second]).or_insert_with(|| {
            let pairs = [[first, second], [second, first]].into_iter().filter_map(|ids| {
                let [searched, marked] = ids.map(|id| &profiles[id as usize][..]);
                marked.iter().for_each(|&index| marks.insert(index as usize));
                let pairs = searched.iter().flat_map(|&own| {
                    let others = partners[own as usize].iter();
                    let marked_others = others.filter(|&&other| marks[other as usize]);
                    marked_others.map(move |&other| [own.min(other), own.max(other)])
                });
                let least = pairs.min();
                marked.iter().for_each(|&index| marks.remove(index as usize));
                least
            });
            pairs.min()
        });
        conflict.map(|pair| pair.map(|index| self.linked[index as usize]))
    }

    fn list_parents(&self, relation: Relation, term: TermId) -> SmallVec<TermId, 8> {
        let mut parents = SmallVec::new();
        self.view.for_each_parent(relation, term, |parent| parents.push(parent));
        parents
    }

    fn get_instance_profile(&mut self, term: TermId) -> ProfileId {
        if let Some(&profile) = self.by_instance.get(&term) {
            return profile;
        }
        let types = self.list_parents(Relation::Isa, term);
        let profiles = types.into_iter().map(|own| self.get_profile(own)).collect();
        let profile = self.unite_profiles(profiles);
        self.by_instance.insert(term, profile);
        profile
    }

    /// A depth-first search that unites the profiles of each collection's parents.
    fn get_profile(&mut self, root: TermId) -> ProfileId {
        if let Some(&profile) = self.by_collection.get(&root) {
            return profile;
        }
        let mut stack = vec![(root, None)];
        while let Some((collection, parents)) = stack.pop() {
            let Some(parents) = parents else {
                if let Entry::Vacant(entry) = self.by_collection.entry(collection) {
                    entry.insert(PENDING);
                    let parents = self.list_parents(Relation::Genls, collection);
                    stack.push((collection, Some(parents.clone())));
                    stack.extend(parents.into_iter().map(|parent| (parent, None)));
                }
                continue;
            };
            let mut profiles: SmallVec<_, 4> =
                parents.iter().map(|parent| self.by_collection[parent]).collect();
            let is_in_cycle = profiles.contains(&PENDING);
            let own_profile = if is_in_cycle {
                profiles.clear();
                let ancestors = self.view.close_collections([collection], Direction::Up);
                self.intern_profile(self.list_indexes(ancestors.as_slice()))
            } else {
                self.intern_profile(self.list_indexes(&[collection]))
            };
            profiles.push(own_profile);
            let profile = self.unite_profiles(profiles);
            self.by_collection.insert(collection, profile);
        }
        self.by_collection[&root]
    }

    fn list_indexes(&self, collections: &[TermId]) -> Vec<u32> {
        collections.iter().filter_map(|own| Some(self.linked.get_index_of(own)? as u32)).collect()
    }

    fn unite_profiles(&mut self, mut profiles: SmallVec<ProfileId, 4>) -> ProfileId {
        profiles.retain(|profile| *profile != EMPTY_PROFILE);
        profiles.sort_unstable();
        profiles.dedup();
        if profiles.len() <= 1 {
            return profiles.first().copied().unwrap_or(EMPTY_PROFILE);
        }
        if let Some(&union) = self.unions.get(&profiles) {
            return union;
        }
        let members = profiles.iter().flat_map(|&own| &self.profiles[own as usize][..]).copied();
        let indexes: Vec<_> = members.filter(|&index| !self.marks.put(index as usize)).collect();
        indexes.iter().for_each(|&index| self.marks.remove(index as usize));
        let union = self.intern_profile(indexes);
        self.unions.insert(profiles, union);
        union
    }

    fn intern_profile(&mut self, mut indexes: Vec<u32>) -> ProfileId {
        if indexes.is_empty() {
            return EMPTY_PROFILE;
        }
        indexes.sort_unstable();
        self.profiles.insert_full(indexes.into()).0 as ProfileId
    }
}
