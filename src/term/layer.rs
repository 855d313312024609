//! One generation of a term table: the terms that one transaction or query made.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use indexmap::IndexSet;
use lasso::{Key, Rodeo, Spur};

use super::{Image, Number, Packed, TermId, hash_ids, packed};

/// What a term takes beside its text or its elements, with its share of a hash table.
const NAME_BYTES: usize = 32;
const COMPOUND_BYTES: usize = 40;

/// How many names, numbers and compounds come before some point of a table.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub names: usize,
    pub numbers: usize,
    pub compounds: usize,
}

/// What a compound's elements come to, so that nothing has to walk them.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub depth: u32,
    /// The atoms and lists that it prints as, or `u32::MAX` if more.
    pub size: u32,
    pub has_slots: bool,
    pub has_variables: bool,
}

/// Indexes in and out of a layer count from the start of the whole table.
pub(crate) struct Layer {
    pub(super) start: Counts,
    /// Absent until needed, because most queries make no names and an empty one allocates.
    names: Option<Rodeo<Spur, RandomState>>,
    numbers: IndexSet<Number, RandomState>,
    elements: Vec<TermId>,
    /// Each compound's end in `elements`, and its shape.
    compounds: Vec<(usize, Shape)>,
    by_elements: HashTable<u32>,
    /// Present in a layer that was read back, which is frozen and has no hash tables.
    packed: Option<Box<Packed>>,
    pub(super) bytes: usize,
}

impl Layer {
    pub(super) fn new(start: Counts) -> Layer {
        Layer {
            start,
            names: None,
            numbers: IndexSet::default(),
            elements: Vec::new(),
            compounds: Vec::new(),
            by_elements: HashTable::new(),
            packed: None,
            bytes: 0,
        }
    }

    /// A layer that was read back. Its compounds exist once each has been given its shape.
    pub(super) fn unpacked(start: Counts, packed: Packed, elements: Vec<TermId>) -> Layer {
        let compounds = packed.by_elements.rows.len();
        let bytes = packed.text.len()
            + NAME_BYTES * (packed.bounds.len() - 1)
            + COMPOUND_BYTES * compounds
            + packed.numbers.iter().map(|number| number.bytes() + 32).sum::<usize>()
            + size_of_val(&elements[..]);
        let (compounds, packed) = (Vec::with_capacity(compounds), Some(Box::new(packed)));
        Layer { elements, compounds, packed, bytes, ..Layer::new(start) }
    }

    /// The elements of the next compound that has no shape yet.
    pub(super) fn unshaped(&self, length: usize) -> &[TermId] {
        &self.elements[self.compounds.last().map_or(0, |last| last.0)..][..length]
    }

    pub(super) fn give_shape(&mut self, length: usize, shape: Shape) {
        self.compounds.push((self.compounds.last().map_or(0, |last| last.0) + length, shape));
    }

    pub fn image(&self) -> Image {
        let (start, end) = (self.start, self.end());
        Image::new(
            (start.names..end.names).map(|index| self.name(index)),
            (start.numbers..end.numbers).map(|index| self.number(index).clone()).collect(),
            (start.compounds..end.compounds).map(|index| self.elements(index)),
        )
    }

    pub(super) fn end(&self) -> Counts {
        let (names, numbers) = match &self.packed {
            Some(packed) => (packed.bounds.len() - 1, packed.numbers.len()),
            None => (self.names.as_ref().map_or(0, Rodeo::len), self.numbers.len()),
        };
        Counts {
            names: self.start.names + names,
            numbers: self.start.numbers + numbers,
            compounds: self.start.compounds + self.compounds.len(),
        }
    }

    #[inline]
    pub(super) fn name(&self, index: usize) -> &str {
        let local = index - self.start.names;
        match (&self.names, &self.packed) {
            (Some(names), _) => names.resolve(&Spur::try_from_usize(local).expect("ids fit a key")),
            (None, packed) => packed.as_ref().expect("the layer holds this name").name(local),
        }
    }

    #[inline]
    pub(super) fn find_name(&self, name: &str) -> Option<usize> {
        let local = match &self.names {
            Some(names) => names.get(name)?.into_usize(),
            None => self.packed.as_ref()?.find_name(name)?,
        };
        Some(self.start.names + local)
    }

    pub(super) fn intern_name(&mut self, name: &str) -> usize {
        let names = self.names.get_or_insert_with(|| Rodeo::with_hasher(RandomState::default()));
        let (count, local) = (names.len(), names.get_or_intern(name).into_usize());
        self.bytes += if local == count { name.len() + NAME_BYTES } else { 0 };
        self.start.names + local
    }

    pub(super) fn number(&self, index: usize) -> &Number {
        let local = index - self.start.numbers;
        self.packed.as_ref().map_or_else(|| &self.numbers[local], |packed| &packed.numbers[local])
    }

    pub(super) fn find_number(&self, number: &Number) -> Option<usize> {
        let local = match &self.packed {
            Some(packed) => packed.find_number(number),
            None => self.numbers.get_index_of(number),
        };
        Some(self.start.numbers + local?)
    }

    pub(super) fn add_number(&mut self, number: Number) -> usize {
        self.bytes += number.bytes() + 32;
        self.start.numbers + self.numbers.insert_full(number).0
    }

    #[inline]
    pub(super) fn elements(&self, index: usize) -> &[TermId] {
        slice(&self.elements, &self.compounds, index - self.start.compounds)
    }

    #[inline]
    pub(super) fn shape(&self, index: usize) -> Shape {
        self.compounds[index - self.start.compounds].1
    }

    #[inline]
    pub(super) fn find_compound(&self, hash: u64, elements: &[TermId]) -> Option<usize> {
        let same = |local| slice(&self.elements, &self.compounds, local) == elements;
        let local = match &self.packed {
            Some(packed) => packed::find(&packed.by_elements, hash, same)?,
            None => *self.by_elements.find(hash, |&local| same(local as usize))? as usize,
        };
        Some(self.start.compounds + local)
    }

    pub(super) fn add_compound(&mut self, hash: u64, elements: &[TermId], shape: Shape) -> usize {
        let local = self.compounds.len();
        self.bytes += size_of_val(elements) + COMPOUND_BYTES;
        self.elements.extend_from_slice(elements);
        self.compounds.push((self.elements.len(), shape));
        self.by_elements.insert_unique(hash, local as u32, |&other| {
            hash_ids(slice(&self.elements, &self.compounds, other as usize).iter().copied())
        });
        self.start.compounds + local
    }

    /// Appends the layer that follows this one. Every id keeps its meaning.
    pub(super) fn absorb(&mut self, next: &Layer) {
        for index in next.start.names..next.end().names {
            self.intern_name(next.name(index));
        }
        for index in next.start.numbers..next.end().numbers {
            self.add_number(next.number(index).clone());
        }
        for index in next.start.compounds..next.end().compounds {
            let elements = next.elements(index);
            self.add_compound(hash_ids(elements.iter().copied()), elements, next.shape(index));
        }
    }
}

#[inline]
fn slice<'a>(elements: &'a [TermId], compounds: &[(usize, Shape)], local: usize) -> &'a [TermId] {
    let start = local.checked_sub(1).map_or(0, |before| compounds[before].0);
    &elements[start..compounds[local].0]
}
