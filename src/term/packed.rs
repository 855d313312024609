//! A layer as flat arrays, which can be stored and read back without hashing anything again.

use xxhash_rust::xxh3::xxh3_64;

use super::{Index, Number, TermId, hash_ids, known};

/// The terms of one layer, in the order of their ids.
pub(crate) struct Image {
    pub packed: Packed,
    pub elements: Vec<TermId>,
    /// How many of `elements` each compound has.
    pub lengths: Vec<u32>,
}

/// What a layer that was read back has in place of its hash tables.
pub(crate) struct Packed {
    /// All the names, end to end.
    pub text: String,
    /// Where each name starts in `text`, and then where the last one ends.
    pub bounds: Vec<usize>,
    pub numbers: Vec<Number>,
    pub by_name: Index,
    pub by_number: Index,
    pub by_elements: Index,
}

impl Image {
    pub(super) fn new<'a>(
        names: impl Iterator<Item = &'a str>,
        numbers: Vec<Number>,
        compounds: impl Iterator<Item = &'a [TermId]>,
    ) -> Image {
        let index = |hashes: Vec<u64>| Index::build(hashes.len(), |at| hashes[at]);
        let (mut text, mut bounds, mut hashes) = (String::new(), vec![0], Vec::new());
        for name in names {
            text.push_str(name);
            bounds.push(text.len());
            hashes.push(hash_name(name));
        }
        let (by_name, by_number) =
            (index(hashes), index(numbers.iter().map(hash_number).collect()));
        let (mut elements, mut lengths, mut hashes) = (Vec::new(), Vec::new(), Vec::new());
        for compound in compounds {
            elements.extend_from_slice(compound);
            lengths.push(compound.len() as u32);
            hashes.push(hash_ids(compound.iter().copied()));
        }
        let by_elements = index(hashes);
        let packed = Packed { text, bounds, numbers, by_name, by_number, by_elements };
        Image { packed, elements, lengths }
    }
}

impl Packed {
    #[inline]
    pub(super) fn name(&self, local: usize) -> &str {
        &self.text[self.bounds[local]..self.bounds[local + 1]]
    }

    pub(super) fn find_name(&self, name: &str) -> Option<usize> {
        find(&self.by_name, hash_name(name), |local| self.name(local) == name)
    }

    pub(super) fn find_number(&self, number: &Number) -> Option<usize> {
        find(&self.by_number, hash_number(number), |local| self.numbers[local] == *number)
    }
}

#[inline]
pub(super) fn find(index: &Index, hash: u64, is_it: impl Fn(usize) -> bool) -> Option<usize> {
    index.bucket(hash).iter().map(|&local| local as usize).find(|&local| is_it(local))
}

fn hash_name(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

fn hash_number(number: &Number) -> u64 {
    match (number.as_i64(), number.is_exact()) {
        (Some(small), _) => xxh3_64(&small.to_le_bytes()),
        (None, false) => xxh3_64(&number.to_f64().to_le_bytes()),
        (None, true) => hash_name(&number.to_string()),
    }
}

/// A digest of what an [`Image`] takes for granted: the ids of the known symbols, and the hash
/// functions. The terms of an image made under other conventions must be interned again.
pub(crate) fn conventions() -> u64 {
    let samples = [hash_number(&1.into()), hash_ids([known::ISA, known::GENLS])];
    hash_name(&format!("{:?} {samples:?}", known::NAMES))
}
