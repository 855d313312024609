//! Which items may be paired as arguments, and in what order their own arguments go.

use super::allowance::Meter;
use super::items::Items;
use super::score::{ASCENSION, DIFFERENT, SAME};
use super::{ItemId, Knowledge, Role, Traits};
use crate::taxonomy::Relation;
use crate::term::{IdMap, TermId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Positional,
    /// By position, forwards or backwards.
    Symmetric,
    /// In any one-to-one way.
    Commutative,
}

impl Order {
    /// The base's predicate decides, but a symmetric target has no one order to go by.
    #[inline]
    fn of(base: Traits, target: Traits) -> Order {
        match (base.has(Traits::SYMMETRIC), base.has(Traits::COMMUTATIVE)) {
            (true, _) => Order::Symmetric,
            (_, true) => Order::Commutative,
            _ if target.has(Traits::SYMMETRIC) => Order::Symmetric,
            _ => Order::Positional,
        }
    }
}

/// How two items align.
#[derive(Clone, Copy)]
pub(super) struct Alignment {
    pub order: Order,
    pub local: f64,
    /// Scales the local score and all that trickles down to the pair.
    pub factor: f64,
}

/// The two cases, and the rule of tiered identicality between them.
pub(super) struct Sides<'a> {
    pub base: &'a Items,
    pub target: &'a Items,
    pub meter: &'a Meter<'a>,
    knowledge: Knowledge<'a>,
    /// The most links that minimal ascension climbs.
    pub ascension: usize,
    /// For two predicates, their nearest common ancestor's distance and traits.
    ancestors: IdMap<(TermId, TermId), Option<(usize, Traits)>>,
}

impl<'a> Sides<'a> {
    pub fn new(
        knowledge: Knowledge<'a>,
        base: &'a Items,
        target: &'a Items,
        ascension: usize,
        meter: &'a Meter<'a>,
    ) -> Sides<'a> {
        Sides { base, target, meter, knowledge, ascension, ancestors: IdMap::default() }
    }

    /// `None` if the items may not be paired as arguments.
    #[inline]
    pub fn align(&mut self, base: ItemId, target: ItemId) -> Option<Alignment> {
        let plain = self.force(base, target)?;
        let (b, t) = (&self.base[base], &self.target[target]);
        if b.role != Role::Expression || b.name == t.name || plain.local == DIFFERENT {
            return Some(plain);
        }
        if self.ascension == 0 {
            return None;
        }
        let (distance, traits) = self.common_ancestor(b.name, t.name)?;
        let order = if traits.has(Traits::SYMMETRIC) { Order::Symmetric } else { plain.order };
        Some(Alignment { order, factor: ASCENSION.powi(distance as i32), ..plain })
    }

    /// The alignment of two items whatever their predicates, if they have the same form.
    #[inline]
    pub fn force(&self, base: ItemId, target: ItemId) -> Option<Alignment> {
        let (b, t) = (&self.base[base], &self.target[target]);
        let functions = b.traits.has(Traits::FUNCTION) && t.traits.has(Traits::FUNCTION);
        let local = match b.role {
            role if role != t.role => return None,
            Role::Entity | Role::Predicate => 0.0,
            _ if self.base.arguments(base).len() != self.target.arguments(target).len() => {
                return None;
            }
            _ if functions && b.name != t.name => DIFFERENT,
            _ => SAME,
        };
        Some(Alignment { order: Order::of(b.traits, t.traits), local, factor: 1.0 })
    }

    /// The distance to an ancestor is the longer of the two climbs.
    #[inline(never)]
    fn common_ancestor(&mut self, a: TermId, b: TermId) -> Option<(usize, Traits)> {
        let Knowledge { taxonomy, terms, vocabulary, .. } = self.knowledge;
        let (view, most) = (taxonomy.view_all(terms), self.ascension);
        let nearest = |link| {
            let above = |start| {
                let all = view.list_ancestors(link, start).into_iter();
                all.take_while(|found| found.1 <= most)
            };
            let from_a: IdMap<_, _> = above(a).collect();
            above(b).filter_map(move |(id, far)| Some((far.max(*from_a.get(&id)?), id)))
        };
        *self.ancestors.entry((a, b)).or_insert_with(|| {
            let common = [Relation::GenlPreds, Relation::Genls].into_iter().flat_map(nearest);
            let best = common.min_by(|x, y| x.0.cmp(&y.0).then_with(|| terms.compare(x.1, y.1)))?;
            Some((best.0, vocabulary.traits(terms, best.1)))
        })
    }
}
