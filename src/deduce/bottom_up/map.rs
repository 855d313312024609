//! A map from keys of fixed width to sets, in shards that threads fill apart.

use hashbrown::HashTable;

use super::batch::Batch;
use super::set::{Set, SetRef};
use crate::term::{TermId, hash_ids};

const SHARD_BITS: u32 = 3;
pub(super) const SHARDS: usize = 1 << SHARD_BITS;

/// How many keys are [touched](Shard::touch) together.
pub(super) const TOUCHED: usize = 32;

/// A shard smaller than this stays in cache.
const CACHED_BYTES: usize = 1 << 17;

const ABSENT: u32 = u32::MAX;

/// A key in 32 bits: the id itself, or the hash of several. The low bits choose the shard.
#[inline]
pub(super) fn digest(key: &[u32]) -> u32 {
    match key {
        [id] => *id,
        _ => hash_ids(key.iter().map(|&id| TermId::from_raw(id))) as u32,
    }
}

#[inline]
pub(super) fn shard_of(digest: u32) -> usize {
    digest as usize % SHARDS
}

#[inline]
pub(super) fn place_of(digest: u32) -> u32 {
    digest >> SHARD_BITS
}

#[inline]
fn spread(digest: u32) -> u64 {
    hash_ids([TermId::from_raw(digest)])
}

#[derive(Default)]
pub(super) struct Shard {
    keys: Vec<u32>,
    sets: Vec<Set>,
    /// The rows of single ids from `base` on, while those lie close enough together.
    direct: Vec<u32>,
    base: u32,
    /// The rows of all other keys.
    hashed: HashTable<u32>,
    /// `direct` is not laid out again before there are this many rows.
    next_layout: usize,
    heap_bytes: usize,
}

impl Shard {
    pub fn len(&self) -> usize {
        self.sets.len()
    }

    pub fn bytes(&self) -> usize {
        let words = self.keys.capacity() + self.direct.len() + self.hashed.capacity();
        4 * words + size_of::<Set>() * self.sets.capacity() + self.heap_bytes
    }

    /// The set may be empty, if its members were removed.
    #[inline]
    pub fn get(&self, row: usize, width: usize) -> (&[u32], SetRef<'_>) {
        (&self.keys[row * width..(row + 1) * width], self.sets[row].view())
    }

    #[inline(always)]
    fn row(&self, key: &[u32], digest: u32) -> u32 {
        match self.direct.get(place_of(digest).wrapping_sub(self.base) as usize) {
            Some(&row) => row,
            None => self.hashed_row(key, digest),
        }
    }

    fn hashed_row(&self, key: &[u32], digest: u32) -> u32 {
        let same =
            |&row: &u32| self.keys[row as usize * key.len()..].iter().zip(key).all(|(a, b)| a == b);
        self.hashed.find(spread(digest), same).map_or(ABSENT, |&row| row)
    }

    #[inline(always)]
    pub fn find(&self, key: &[u32], digest: u32) -> SetRef<'_> {
        self.sets.get(self.row(key, digest) as usize).map_or(SetRef::EMPTY, Set::view)
    }

    /// Reads the sets of some keys, to bring them into cache. These reads do not wait for each
    /// other, as those of the real work do.
    #[inline]
    pub fn touch<'k>(&self, keys: impl Iterator<Item = (&'k [u32], u32)>) {
        if self.bytes() < CACHED_BYTES {
            return;
        }
        let mut sets = [SetRef::EMPTY; TOUCHED];
        sets.iter_mut().zip(keys).for_each(|(set, (key, digest))| *set = self.find(key, digest));
        for set in sets {
            if let SetRef::Sorted(members) = set {
                // A cache line holds 16, and these five cover the sets that are worth it.
                let last = members.len().saturating_sub(1);
                std::hint::black_box(
                    [0, 1, 2, 3, 4].map(|quarter| members.get(last * quarter / 4).copied()),
                );
            }
        }
    }

    /// Adds tuples that it does not have.
    pub fn add(&mut self, batch: &Batch, width: usize) {
        if width == 1 && batch.len() > 0 {
            self.make_room(batch.keys());
        }
        if self.sets.is_empty() {
            self.sets.reserve_exact(batch.len());
            self.keys.reserve_exact(batch.len() * width);
        }
        if self.direct.is_empty() {
            self.reserve_hashed(batch.len().saturating_sub(self.len()), width);
        }
        let is_new = self.sets.is_empty();
        for index in 0..batch.len() {
            if index % TOUCHED == 0 && !is_new {
                self.touch(
                    (index..batch.len())
                        .map(|at| batch.get(at, width).0)
                        .map(|key| (key, digest(key))),
                );
            }
            let (key, new) = batch.get(index, width);
            let mut row = self.row(key, digest(key)) as usize;
            if row >= self.sets.len() {
                row = self.sets.len();
                key.iter().for_each(|&id| self.keys.push(id));
                self.sets.push(Set::default());
                self.locate(row, width);
            }
            let set = &mut self.sets[row];
            self.heap_bytes -= set.heap_bytes();
            set.add(new);
            self.heap_bytes += set.heap_bytes();
        }
    }

    /// Takes out tuples that it has.
    pub fn remove(&mut self, key: &[u32], gone: SetRef<'_>) {
        let row = self.row(key, digest(key)) as usize;
        let set = &mut self.sets[row];
        self.heap_bytes -= set.heap_bytes();
        set.remove(gone);
        if set.view().len() == 0 {
            *set = Set::default();
        }
        self.heap_bytes += set.heap_bytes();
    }

    fn reserve_hashed(&mut self, more: usize, width: usize) {
        let keys = &self.keys;
        self.hashed.reserve(more, |&row| spread(digest(&keys[row as usize * width..][..width])));
    }

    #[inline]
    fn locate(&mut self, row: usize, width: usize) {
        let digest_of = |row: usize| digest(&self.keys[row * width..][..width]);
        match self.direct.get_mut(place_of(digest_of(row)).wrapping_sub(self.base) as usize) {
            Some(place) => *place = row as u32,
            None => {
                self.hashed.insert_unique(spread(digest_of(row)), row as u32, |&r| {
                    spread(digest_of(r as usize))
                });
            }
        }
    }

    /// Widens `direct` for these ascending ids, if that does not leave it too empty.
    fn make_room(&mut self, ids: &[u32]) {
        let (low, high) = (place_of(ids[0]), place_of(ids[ids.len() - 1]));
        let covers = low >= self.base && ((high - self.base) as usize) < self.direct.len();
        let rows = self.len() + ids.len();
        if covers || rows < self.next_layout {
            return;
        }
        let places = self.keys.iter().map(|&id| place_of(id));
        let (low, high) =
            places.fold((low, high), |(low, high), place| (low.min(place), high.max(place)));
        let span = (high - low + 1) as usize;
        self.next_layout = rows + rows / 8;
        if span <= 16 * rows + 64 {
            let slack = if self.sets.is_empty() { 0 } else { span / 4 };
            self.base = low.saturating_sub(slack as u32);
            self.direct = vec![ABSENT; (low - self.base) as usize + span + slack];
            self.hashed = HashTable::new();
            (0..self.len()).for_each(|row| self.locate(row, 1));
        }
    }
}

#[derive(Default)]
pub(super) struct SetMap {
    pub shards: [Shard; SHARDS],
}

impl SetMap {
    #[inline(always)]
    pub fn find(&self, key: &[u32]) -> SetRef<'_> {
        let digest = digest(key);
        self.shards[shard_of(digest)].find(key, digest)
    }

    /// As [`Shard::touch`], for keys of any shard.
    #[inline]
    pub fn touch<'k>(&self, keys: impl Iterator<Item = &'k [u32]>) {
        if self.shards[0].bytes() * SHARDS >= CACHED_BYTES {
            std::hint::black_box(keys.map(|key| self.find(key).len()).sum::<usize>());
        }
    }

    pub fn remove(&mut self, key: &[u32], gone: SetRef<'_>) {
        self.shards[shard_of(digest(key))].remove(key, gone);
    }
}
