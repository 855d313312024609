//! The hypotheses between two microtheories, kept up to date as the store changes.
//!
//! Each side counts the uses of its items. An expression that gains its first use is joined with
//! the other side, and one that loses its last takes its pairs with it. Item ids here follow the
//! order of telling, so they are exchanged for those of fresh cases before any tie is settled.

use super::alignment::Sides;
use super::allowance::{Meter, UNLIMITED};
use super::case::{Starters, starters};
use super::items::Items;
use super::network::Network;
use super::{Case, Filter, ItemId, Knowledge, MatchError, Matched, Role, Settings, sme};
use crate::store::{Signature, Statement, Store};
use crate::taxonomy::Relation;
use crate::term::TermId;

struct Side {
    microtheory: TermId,
    items: Items,
    /// For each item: its statements, and its occurrences in expressions that are in use.
    uses: Vec<u32>,
    starters: Starters,
}

impl Side {
    fn new(microtheory: TermId) -> Side {
        let (items, uses) = Default::default();
        Side { microtheory, items, uses, starters: Vec::new().into() }
    }

    /// Follows the store from `older`. Gives the starters that came, and those that went.
    fn follow(&mut self, knowledge: Knowledge<'_>, older: &Store) -> (Starters, Starters) {
        let difference = knowledge.store.difference_in(older, self.microtheory);
        let came = self.count(knowledge, &difference.added, 1);
        let went = self.count(knowledge, &difference.removed, -1);
        if !went.is_empty() {
            self.starters.elements.retain(|starter| self.uses[starter.1.index()] > 0);
        }
        if !came.is_empty() {
            self.starters = std::mem::replace(&mut self.starters, came.clone()).merge(came.clone());
        }
        (came, went)
    }

    /// Adds `step` to the uses of these facts. Gives the starters that this brings or takes.
    fn count(&mut self, knowledge: Knowledge<'_>, facts: &[Statement<'_>], step: i32) -> Starters {
        let Knowledge { terms, vocabulary, .. } = knowledge;
        let item = |fact: &Statement<'_>| self.items.add_fact(terms, vocabulary, &fact.formula());
        let mut pending: Vec<ItemId> = facts.iter().filter_map(item).collect();
        self.uses.resize(self.items.len(), 0);
        let mut turned = Vec::new();
        while let Some(id) = pending.pop() {
            let before = self.uses[id.index()];
            self.uses[id.index()] = before.strict_add_signed(step);
            if before == 0 || self.uses[id.index()] == 0 {
                turned.push(id);
                pending.extend(self.items.arguments(id));
            }
        }
        starters(&self.items, turned.into_iter())
    }

    fn is_wasteful(&self) -> bool {
        self.items.len() > 64 + 16 * self.starters.len()
            && self.uses.iter().filter(|&&uses| uses > 0).count() < self.items.len() / 4
    }

    /// For each item, its id in a case of the same facts.
    fn ids_in(&self, case: &Case) -> Vec<ItemId> {
        let mut ids: Vec<ItemId> = Vec::with_capacity(self.items.len());
        for id in self.items.ids() {
            let item = self.items[id];
            let found = match item.role {
                Role::Predicate => case.find_predicate(item.name),
                _ if self.uses[id.index()] == 0 => None,
                Role::Entity => case.find_entity(item.name),
                Role::Expression => {
                    let arguments = self.items.arguments(id).iter().map(|a| ids[a.index()]);
                    case.find_expression(ids[item.functor.index()], &arguments.collect::<Vec<_>>())
                }
            };
            ids.push(found.unwrap_or(ItemId::NONE));
        }
        ids
    }
}

pub(crate) struct LiveNetwork {
    base: Side,
    target: Side,
    network: Network,
    settings: Settings,
    /// The state that it stands for.
    store: Store,
}

impl LiveNetwork {
    pub fn new(
        knowledge: Knowledge<'_>,
        (base, target): (TermId, TermId),
        settings: Settings,
    ) -> Result<LiveNetwork, MatchError> {
        let (base, target) = (Side::new(base), Side::new(target));
        let network = Network::new(settings.max_hypotheses);
        LiveNetwork { base, target, network, settings, store: Store::default() }.joined(knowledge)
    }

    /// Moves to a later state of the store, which has the same vocabulary.
    pub fn follow(self, knowledge: Knowledge<'_>) -> Result<LiveNetwork, MatchError> {
        let (names, settings) = ((self.base.microtheory, self.target.microtheory), self.settings);
        let changed =
            |predicate| knowledge.store.may_differ(&self.store, Signature { predicate, arity: 2 });
        let view = knowledge.taxonomy.view_all(knowledge.terms);
        let relations =
            [Relation::GenlPreds, Relation::GenlInverse, Relation::Genls, Relation::ResultGenl];
        let mut sources = relations.into_iter().flat_map(|relation| view.sources().iter(relation));
        let is_stale = settings.ascension > 0 && sources.any(|source| changed(source.predicate));
        let is_wasteful =
            self.network.is_wasteful() || self.base.is_wasteful() || self.target.is_wasteful();
        // Released hypotheses count towards the limit, so only a fresh network may be refused.
        let followed = (!is_stale && !is_wasteful).then(|| self.joined(knowledge).ok()).flatten();
        followed.map_or_else(|| LiveNetwork::new(knowledge, names, settings), Ok)
    }

    fn joined(mut self, knowledge: Knowledge<'_>) -> Result<LiveNetwork, MatchError> {
        let LiveNetwork { base, target, network, settings, store } = &mut self;
        let meter = Meter::new(&UNLIMITED);
        let (came, went) = base.follow(knowledge, store);
        let mut sides =
            Sides::new(knowledge, &base.items, &target.items, settings.ascension, &meter);
        network.retract(&mut sides, &went, &target.starters);
        network.extend(&mut sides, &came, &target.starters)?;
        let (came, went) = target.follow(knowledge, store);
        let mut sides =
            Sides::new(knowledge, &base.items, &target.items, settings.ascension, &meter);
        network.retract(&mut sides, &base.starters, &went);
        network.extend(&mut sides, &base.starters, &came)?;
        store.clone_from(knowledge.store);
        Ok(self)
    }

    pub fn hypotheses(&self) -> usize {
        self.network.pair_count()
    }

    /// The mappings. `cases` are those of the two microtheories in the state last followed.
    pub fn merge(
        &self,
        knowledge: Knowledge<'_>,
        cases: (&Case, &Case),
        filters: &[Filter],
    ) -> Result<Matched, MatchError> {
        let mut network = self.network.clone();
        network.renumber(&self.base.ids_in(cases.0), &self.target.ids_in(cases.1));
        let meter = Meter::new(&UNLIMITED);
        let sides = Sides::new(knowledge, cases.0, cases.1, self.settings.ascension, &meter);
        sme::merge(network, sides, cases, &self.settings, filters)
    }
}
