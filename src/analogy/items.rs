//! The entities, predicates and expressions of one case, with equal forms shared.

use std::cmp::Ordering;
use std::ops::Index;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::lists::{Lists, distinct};
use super::{Traits, Vocabulary};
use crate::term::{IdMap, TermId, Terms, deep, hash_ids, known};

/// An item of one case. An expression comes after its predicate and its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId(pub(super) u32);

impl ItemId {
    pub(super) const NONE: ItemId = ItemId(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an item is. A name used both as an operator and as an argument is two items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Entity,
    Predicate,
    Expression,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub role: Role,
    /// The entity or predicate itself, or an expression's predicate: `C` for `(isa x C)`.
    pub name: TermId,
    /// An expression's predicate as an item; otherwise the item itself.
    pub functor: ItemId,
    /// Those of the predicate.
    pub traits: Traits,
    /// Whether it is an attribute that was written `(isa x C)`.
    pub spelled_isa: bool,
    /// Whether it was written with its arguments reversed. Those of a symmetric expression are
    /// held in content order, so that no match depends on which spelling came first.
    spelled_backwards: bool,
}

type Arguments = SmallVec<ItemId, 6>;

/// A table of items that only grows.
#[derive(Clone, Default)]
pub(crate) struct Items {
    items: Vec<Item>,
    arguments: Lists<ItemId>,
    /// The entities, and the expressions that were met as arguments.
    by_term: IdMap<TermId, ItemId>,
    predicates: IdMap<TermId, ItemId>,
    expressions: HashTable<ItemId>,
}

impl Items {
    pub(super) fn for_facts(count: usize) -> Items {
        Items {
            items: Vec::with_capacity(3 * count),
            arguments: Lists::with_capacity(3 * count, 3 * count),
            by_term: IdMap::with_capacity_and_hasher(count, Default::default()),
            predicates: IdMap::with_capacity_and_hasher(count.min(64), Default::default()),
            expressions: HashTable::with_capacity(count + count / 2),
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ItemId> + Clone + use<> {
        (0..self.len() as u32).map(ItemId)
    }

    /// The items that have this role.
    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = ItemId> + Clone {
        self.ids().filter(move |&id| self[id].role == role)
    }

    /// An expression's arguments; nothing for any other item.
    #[inline]
    pub fn arguments(&self, id: ItemId) -> &[ItemId] {
        &self.arguments[id.0]
    }

    /// The arguments without repeats, in the order of their first occurrence.
    #[inline]
    pub(super) fn distinct_arguments(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        distinct(self.arguments(id))
    }

    /// The entity or expression that this term spells.
    pub fn find(&self, terms: &Terms, term: TermId) -> Option<ItemId> {
        let met = self.by_term.get(&term).copied();
        met.or_else(|| deep(|| self.find_formula(terms, terms.elements(term))))
    }

    /// The expression that this predicate and these arguments spell.
    pub fn find_formula(&self, terms: &Terms, formula: &[TermId]) -> Option<ItemId> {
        let (predicate, arguments, _) = as_expression(formula)?;
        let functor = self.find_predicate(predicate)?;
        let arguments: Option<Arguments> = arguments.iter().map(|&a| self.find(terms, a)).collect();
        self.find_expression(functor, &arguments?)
    }

    pub fn find_predicate(&self, predicate: TermId) -> Option<ItemId> {
        self.predicates.get(&predicate).copied()
    }

    pub(super) fn find_entity(&self, entity: TermId) -> Option<ItemId> {
        self.by_term.get(&entity).copied()
    }

    pub(super) fn find_expression(&self, functor: ItemId, arguments: &[ItemId]) -> Option<ItemId> {
        let find = |arguments: &[ItemId]| {
            let same =
                |&id: &ItemId| self[id].functor == functor && self.arguments(id) == arguments;
            self.expressions.find(hash(functor, arguments), same).copied()
        };
        find(arguments).or_else(|| {
            let symmetric = self[functor].traits.has(Traits::SYMMETRIC);
            symmetric.then(|| find(&arguments.iter().rev().copied().collect::<Arguments>()))?
        })
    }

    /// The item as a term, spelled as it was written.
    pub fn term(&self, terms: &mut Terms, id: ItemId) -> TermId {
        if self[id].role != Role::Expression {
            return self[id].name;
        }
        let arguments = self.arguments(id).iter().map(|&a| deep(|| self.term(terms, a))).collect();
        self.spell(terms, id, self[id].name, arguments)
    }

    /// A term in the spelling of the expression `id`, with another predicate and arguments.
    pub(super) fn spell(
        &self,
        terms: &mut Terms,
        id: ItemId,
        predicate: TermId,
        mut arguments: SmallVec<TermId, 6>,
    ) -> TermId {
        if self[id].spelled_backwards {
            arguments.reverse();
        } else if self[id].spelled_isa {
            return terms.compound(&[known::ISA, arguments[0], predicate]);
        }
        arguments.insert(0, predicate);
        terms.compound(&arguments)
    }

    /// Adds a fact and its parts, unless facts of its predicate belong to no case.
    pub(super) fn add_fact(
        &mut self,
        terms: &Terms,
        vocabulary: &Vocabulary,
        formula: &[TermId],
    ) -> Option<ItemId> {
        let (predicate, _, spelled_isa) = as_expression(formula)?;
        let traits = |operator| match self.find_predicate(operator) {
            Some(functor) => self[functor].traits,
            None => vocabulary.traits(terms, operator),
        };
        if traits(predicate).has(Traits::IGNORED)
            || spelled_isa && traits(known::ISA).has(Traits::IGNORED)
        {
            return None;
        }
        self.add_expression(terms, vocabulary, formula)
    }

    fn add_expression(
        &mut self,
        terms: &Terms,
        vocabulary: &Vocabulary,
        formula: &[TermId],
    ) -> Option<ItemId> {
        let (name, arguments, spelled_isa) = as_expression(formula)?;
        let mut arguments: Arguments =
            arguments.iter().map(|&term| self.add_argument(terms, vocabulary, term)).collect();
        let functor = self.find_predicate(name).unwrap_or_else(|| {
            let functor = self.add_atom(Role::Predicate, name, vocabulary.traits(terms, name));
            self.predicates.insert(name, functor);
            functor
        });
        if let Some(id) = self.find_expression(functor, &arguments) {
            return Some(id);
        }
        let spelled_backwards = self[functor].traits.has(Traits::SYMMETRIC)
            && (arguments.iter().zip(arguments.iter().rev()).find(|(a, b)| a != b))
                .is_some_and(|(&a, &b)| self.compare(terms, a, b).is_gt());
        if spelled_backwards {
            arguments.reverse();
        }
        let id = ItemId(self.len() as u32);
        self.items.push(Item {
            role: Role::Expression,
            spelled_isa,
            spelled_backwards,
            ..self[functor]
        });
        self.arguments.add(arguments.iter().copied());
        self.expressions.insert_unique(hash(functor, &arguments), id, |&other| {
            hash(self.items[other.index()].functor, &self.arguments[other.0])
        });
        Some(id)
    }

    /// Orders two entities or expressions by their content.
    fn compare(&self, terms: &Terms, mut a: ItemId, mut b: ItemId) -> Ordering {
        loop {
            let (xs, ys) = (self.arguments(a), self.arguments(b));
            let is_entity = |id: ItemId| self[id].role == Role::Entity;
            let order = (terms.compare(self[a].name, self[b].name))
                .then((xs.len(), is_entity(a)).cmp(&(ys.len(), is_entity(b))));
            match xs.iter().zip(ys).find(|(x, y)| x != y) {
                Some((&x, &y)) if order.is_eq() => (a, b) = (x, y),
                _ => return order,
            }
        }
    }

    fn add_argument(&mut self, terms: &Terms, vocabulary: &Vocabulary, term: TermId) -> ItemId {
        if let Some(&id) = self.by_term.get(&term) {
            return id;
        }
        let formula = terms.elements(term);
        let id = (formula.first().filter(|&&operator| !vocabulary.is_atomic(term, operator)))
            .and_then(|_| deep(|| self.add_expression(terms, vocabulary, formula)))
            .unwrap_or_else(|| self.add_atom(Role::Entity, term, Traits::default()));
        self.by_term.insert(term, id);
        id
    }

    fn add_atom(&mut self, role: Role, name: TermId, traits: Traits) -> ItemId {
        let id = ItemId(self.len() as u32);
        self.items.push(Item {
            role,
            name,
            functor: id,
            traits,
            spelled_isa: false,
            spelled_backwards: false,
        });
        self.arguments.close();
        id
    }
}

impl Index<ItemId> for Items {
    type Output = Item;

    #[inline]
    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

/// The predicate and arguments that a formula is matched as, and whether it is an `isa`.
fn as_expression(formula: &[TermId]) -> Option<(TermId, &[TermId], bool)> {
    match formula {
        [known::ISA, _, collection] => Some((*collection, &formula[1..2], true)),
        [predicate, arguments @ ..] => Some((*predicate, arguments, false)),
        [] => None,
    }
}

#[inline]
fn hash(functor: ItemId, arguments: &[ItemId]) -> u64 {
    hash_ids([functor].iter().chain(arguments).map(|id| TermId::from_raw(id.0)))
}
