//! A case: a set of facts, ready to be matched.

use std::ops::Deref;

use datafrog::Relation;

use super::items::Items;
use super::lists::Lists;
use super::score::{SAME, reach};
use super::{ItemId, Role, Score, Traits, Vocabulary};
use crate::term::{TermId, Terms, deep};

/// The expressions that can start a match, keyed by predicate and number of arguments.
pub(super) type Starters = Relation<((TermId, u32), ItemId)>;

pub(super) fn starters(items: &Items, among: impl Iterator<Item = ItemId>) -> Starters {
    let starts = |&id: &ItemId| {
        items[id].role == Role::Expression && !items[id].traits.has(Traits::UBIQUITOUS)
    };
    let keyed = |id| ((items[id].name, items.arguments(id).len() as u32), id);
    let mut elements = Vec::with_capacity(among.size_hint().0);
    elements.extend(among.filter(starts).map(keyed));
    Relation::from_vec(elements)
}

/// How many have this predicate and number of arguments.
pub(super) fn count_starters(starters: &Starters, key: (TermId, u32)) -> usize {
    let from = &starters[starters.partition_point(|other| other.0 < key)..];
    from.iter().take_while(|other| other.0 == key).count()
}

/// Facts as a graph of [`Items`].
///
/// Items are numbered by reading the facts deepest first and then in content order. So their ids
/// depend only on the set of facts, and a tie that goes to the lower id goes to the item that is
/// part of more structure.
#[derive(Clone)]
pub(crate) struct Case {
    items: Items,
    facts: Vec<ItemId>,
    roots: Vec<ItemId>,
    pub(super) starters: Starters,
    self_score: Score,
}

impl Case {
    /// The case of these formulas, each a predicate followed by its arguments. Repeats, and facts
    /// that belong to no case, are dropped.
    pub fn new(
        terms: &Terms,
        vocabulary: &Vocabulary,
        formulas: impl IntoIterator<Item = impl AsRef<[TermId]>>,
    ) -> Case {
        let mut rows = Lists::default();
        formulas.into_iter().for_each(|formula| rows.add(formula.as_ref().iter().copied()));
        Case::of_rows(terms, vocabulary, &rows)
    }

    pub(super) fn of_rows(terms: &Terms, vocabulary: &Vocabulary, rows: &Rows) -> Case {
        let depth = |row: &[TermId]| row.iter().map(|&term| terms.depth(term)).max();
        let mut rows: Vec<_> = rows.iter().map(|row| (depth(row), row)).collect();
        rows.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| terms.compare_rows(a.1, b.1)));
        let mut items = Items::for_facts(rows.len());
        let mut facts = Vec::with_capacity(rows.len());
        deep(|| {
            facts.extend(rows.iter().filter_map(|row| items.add_fact(terms, vocabulary, row.1)))
        });
        facts.sort_unstable();
        facts.dedup();
        let mut nested = vec![false; items.len()];
        items.ids().flat_map(|id| items.arguments(id)).for_each(|a| nested[a.index()] = true);
        let mut roots = facts.clone();
        roots.retain(|fact| !nested[fact.index()]);
        let (starters, self_score) = (starters(&items, items.ids()), self_score(&items));
        Case { items, facts, roots, starters, self_score }
    }

    /// The facts, in the order of their ids.
    pub fn facts(&self) -> &[ItemId] {
        &self.facts
    }

    /// The facts that are an argument of nothing.
    pub fn roots(&self) -> &[ItemId] {
        &self.roots
    }

    /// The score of mapping every item to itself.
    pub fn self_score(&self) -> Score {
        self.self_score
    }
}

impl Deref for Case {
    type Target = Items;

    #[inline]
    fn deref(&self) -> &Items {
        &self.items
    }
}

/// Formulas, each a predicate followed by its arguments.
pub(super) type Rows = Lists<TermId>;

fn self_score(items: &Items) -> Score {
    let mut reaches: Vec<Score> = Vec::with_capacity(items.len());
    for id in items.ids() {
        reaches.push(reach(items.distinct_arguments(id).map(|argument| reaches[argument.index()])));
    }
    items.with_role(Role::Expression).map(|id| reaches[id.index()] * SAME).sum()
}
