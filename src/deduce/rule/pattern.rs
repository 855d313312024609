//! Terms with numbered variables, and sets of those numbers.

use smallvec::SmallVec;

use crate::term::{TermId, Terms, deep};

/// A term of a rule. It makes no terms of its own, so it stays valid from commit to commit.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Pattern {
    Const(TermId),
    Slot(usize),
    List(Box<[Pattern]>),
}

impl Pattern {
    pub fn as_const(&self) -> Option<TermId> {
        match *self {
            Pattern::Const(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_slot(&self) -> Option<usize> {
        match *self {
            Pattern::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    /// The first element, if this is a compound term and that element is ground.
    pub fn get_operator(&self, terms: &Terms) -> Option<TermId> {
        match self {
            Pattern::Const(term) => terms.elements(*term).first().copied(),
            Pattern::Slot(_) => None,
            Pattern::List(elements) => elements[0].as_const(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Pattern::List(_))
    }

    /// Visits each occurrence of a slot, from left to right.
    pub fn each_slot(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Pattern::Const(_) => {}
            Pattern::Slot(slot) => visit(*slot),
            Pattern::List(elements) => deep(|| elements.iter().for_each(|e| e.each_slot(visit))),
        }
    }

    pub fn is_within(&self, bound: &Slots) -> bool {
        let mut within = true;
        self.each_slot(&mut |slot| within &= bound.contains(slot));
        within
    }
}

/// A set of slots. Its last word is never zero, so equal sets compare equal.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Slots(SmallVec<u64, 2>);

impl Slots {
    pub fn of<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Slots {
        let mut slots = Slots::default();
        patterns.into_iter().for_each(|pattern| pattern.each_slot(&mut |slot| slots.insert(slot)));
        slots
    }

    #[inline]
    pub fn insert(&mut self, slot: usize) {
        if self.0.len() <= slot / 64 {
            self.0.resize(slot / 64 + 1, 0);
        }
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// One more than the highest slot.
    pub fn end(&self) -> usize {
        self.0.last().map_or(0, |word| self.0.len() * 64 - word.leading_zeros() as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0).map(move |w| at * 64 + w.trailing_zeros() as usize)
        })
    }

    pub fn add(&mut self, other: &Slots) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn is_subset(&self, other: &Slots) -> bool {
        self.iter().all(|slot| other.contains(slot))
    }

    pub fn meets(&self, other: &Slots) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn within(&self, other: &Slots) -> Slots {
        self.iter().filter(|&slot| other.contains(slot)).collect()
    }

    pub fn without(&self, other: &Slots) -> Slots {
        self.iter().filter(|&slot| !other.contains(slot)).collect()
    }
}

impl FromIterator<usize> for Slots {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Slots {
        let mut set = Slots::default();
        slots.into_iter().for_each(|slot| set.insert(slot));
        set
    }
}

/// The list of these patterns as KRF, with each slot as `name` gives it.
pub(super) fn show(terms: &Terms, elements: &[Pattern], name: &impl Fn(usize) -> String) -> String {
    let each = elements.iter().map(|element| match element {
        Pattern::Const(id) => terms.show(*id).to_string(),
        Pattern::Slot(slot) => name(*slot),
        Pattern::List(inner) => deep(|| show(terms, inner, name)),
    });
    format!("({})", each.collect::<Vec<_>>().join(" "))
}
