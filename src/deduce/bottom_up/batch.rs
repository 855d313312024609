//! Keys with their sets, packed without an allocation for each.

use super::set::SetRef;

struct Entry {
    start: usize,
    len: u32,
    /// A bitmap's first word, or [`SORTED`].
    base: u32,
}

const SORTED: u32 = u32::MAX;

/// No set is empty, and no key comes twice.
#[derive(Default)]
pub(super) struct Batch {
    keys: Vec<u32>,
    entries: Vec<Entry>,
    /// The sets, one after another. The next is built in place at the end.
    pub data: Vec<u32>,
    pub tuples: usize,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        4 * (self.keys.len() + self.data.len()) + size_of_val(&self.entries[..])
    }

    pub fn keys(&self) -> &[u32] {
        &self.keys
    }

    #[inline]
    pub fn get(&self, index: usize, width: usize) -> (&[u32], SetRef<'_>) {
        let Entry { start, len, base } = self.entries[index];
        let set = match base {
            SORTED => SetRef::Sorted(&self.data[start..start + len as usize]),
            _ => {
                let end = self.entries.get(index + 1).map_or(self.data.len(), |next| next.start);
                SetRef::Bits { base, len, words: &self.data[start..end] }
            }
        };
        (&self.keys[index * width..(index + 1) * width], set)
    }

    /// Files the members from `start` on, if there are any, under `key`.
    #[inline]
    pub fn close_sorted(&mut self, key: &[u32], start: usize) {
        if self.data.len() > start {
            self.close_bits(key, start, SORTED, self.data.len() - start);
        }
    }

    /// Files the words from `start` on under `key`.
    #[inline]
    pub fn close_bits(&mut self, key: &[u32], start: usize, base: u32, len: usize) {
        key.iter().for_each(|&id| self.keys.push(id));
        self.entries.push(Entry { start, len: len as u32, base });
        self.tuples += len;
    }
}
