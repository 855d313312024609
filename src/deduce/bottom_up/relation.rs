//! A relation: its tuples under each index that some join has asked for.

use std::convert::Infallible;
use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::PARALLEL_TUPLES;
use super::batch::Batch;
use super::map::{SetMap, Shard};
use super::set::SetRef;
use super::sink::{Batches, Sink};
use crate::deduce::{Budget, Stop};

/// The budget is checked once in this many tuples of a new index.
const CHECK_EVERY: usize = 1 << 18;

pub(super) type Tuple = SmallVec<u32, 8>;

/// Which columns make the key of an index, and which its sets. Any others are projected away.
#[derive(Clone, PartialEq, Eq, Default, Debug)]
pub(super) struct Layout {
    pub key: SmallVec<usize, 4>,
    pub value: usize,
}

impl Layout {
    /// Over all the columns.
    pub fn full(arity: usize, value: usize) -> Layout {
        Layout { key: (0..arity).filter(|&column| column != value).collect(), value }
    }
}

pub(super) struct Index {
    pub layout: Layout,
    pub map: SetMap,
    /// Until it is [built](Relation::build_indexes), it is empty.
    is_built: bool,
}

/// Some keys with their sets, for one thread to go through.
#[derive(Clone)]
pub(super) struct Chunk<'a> {
    rows: Rows<'a>,
    width: usize,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
enum Rows<'a> {
    Shard(&'a Shard),
    Batch(&'a Batch),
    /// Plain tuples, each a key and a set of one.
    Listed(&'a [u32]),
}

impl<'a> Chunk<'a> {
    fn split(rows: Rows<'a>, len: usize, width: usize) -> impl Iterator<Item = Chunk<'a>> {
        let size = (len / 8).clamp(64, 1 << 13);
        (0..len).step_by(size).map(move |start| Chunk {
            rows,
            width,
            range: start..len.min(start + size),
        })
    }

    pub fn of_batches(batches: &'a Batches, width: usize) -> Vec<Chunk<'a>> {
        batches
            .iter()
            .flat_map(|batch| Chunk::split(Rows::Batch(batch), batch.len(), width))
            .collect()
    }

    pub fn of_index(Index { layout, map, .. }: &'a Index) -> Vec<Chunk<'a>> {
        map.shards
            .iter()
            .flat_map(|shard| Chunk::split(Rows::Shard(shard), shard.len(), layout.key.len()))
            .collect()
    }

    /// Their layout is full, with the last column as the value.
    pub fn of_listed(tuples: &'a [u32], arity: usize) -> Vec<Chunk<'a>> {
        Chunk::split(Rows::Listed(tuples), tuples.len() / arity, arity - 1).collect()
    }

    pub fn windows(&self, size: usize) -> impl Iterator<Item = Chunk<'a>> {
        let window = move |start: usize| start..self.range.end.min(start + size);
        self.range.clone().step_by(size).map(move |start| Chunk { range: window(start), ..*self })
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a [u32]> {
        self.range.clone().map(|row| self.get(row).0)
    }

    #[inline(always)]
    fn get(&self, row: usize) -> (&'a [u32], SetRef<'a>) {
        let width = self.width;
        match self.rows {
            Rows::Shard(shard) => shard.get(row, width),
            Rows::Batch(batch) => batch.get(row, width),
            Rows::Listed(tuples) => {
                let (key, value) = tuples[row * (width + 1)..][..width + 1].split_at(width);
                (key, SetRef::Sorted(value))
            }
        }
    }

    #[inline]
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&'a [u32], SetRef<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut rows = self.range.clone().map(|row| self.get(row));
        rows.try_for_each(|(key, set)| if set.len() > 0 { visit(key, set) } else { Ok(()) })
    }

    #[inline]
    fn for_each(&self, mut visit: impl FnMut(&'a [u32], SetRef<'a>)) {
        let Ok(()) = self.try_for_each(|key, set| {
            visit(key, set);
            Ok::<(), Infallible>(())
        });
    }
}

/// A relation without columns is kept with one, which holds [`UNIT`].
pub(super) const UNIT: u32 = 0;

#[derive(Default)]
pub(in crate::deduce) struct Relation {
    /// At least one.
    pub(super) arity: usize,
    /// Whether it really has no columns.
    pub(super) is_nullary: bool,
    /// Input that never changes: tuples, perhaps repeated. All its indexes are built from these.
    pub(super) listed: Option<Vec<u32>>,
    /// Without `listed`, the first is the primary index: it is full, and the others follow it.
    pub(super) indexes: Vec<Index>,
    /// What the last round added, laid out as the primary index.
    pub(super) delta: Batches,
    /// For each column, the term of each of its ids, if they were renumbered.
    pub(super) originals: Vec<std::sync::Arc<[u32]>>,
    len: usize,
}

impl Relation {
    pub(super) fn new(columns: usize) -> Relation {
        Relation { arity: columns.max(1), is_nullary: columns == 0, ..Relation::default() }
    }

    /// Adds a column, before it has any tuple or index.
    pub(super) fn widen(&mut self) {
        (self.arity, self.is_nullary) = (self.arity + 1, false);
    }

    /// The number of tuples, counting repeats while they are only listed.
    pub fn len(&self) -> usize {
        self.listed.as_ref().map_or(self.len, |tuples| tuples.len() / self.arity)
    }

    /// How many tuples there are to a key, as they are kept.
    pub(super) fn mean_set(&self) -> f64 {
        let keys = self.indexes.iter().take(1).flat_map(|index| &index.map.shards).map(Shard::len);
        self.len as f64 / keys.sum::<usize>().max(1) as f64
    }

    pub(super) fn delta_len(&self) -> usize {
        self.delta.iter().map(|batch| batch.tuples).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        let shards = self.indexes.iter().flat_map(|index| &index.map.shards);
        let listed = self.listed.as_ref().map_or(0, |tuples| 4 * tuples.len());
        listed + shards.map(Shard::bytes).chain(self.delta.iter().map(Batch::bytes)).sum::<usize>()
    }

    /// Gives it a primary index, and moves any listed tuples there.
    pub(super) fn key_by(&mut self, value: usize) {
        self.indexes = vec![Index::new(Layout::full(self.arity, value), true)];
        if let Some(tuples) = self.listed.take() {
            self.insert(&tuples);
        }
    }

    /// Empties it, but keeps its layouts, which plans refer to.
    pub(super) fn clear(&mut self) {
        if self.len > 0 || self.indexes[0].map.shards.iter().any(|shard| shard.len() > 0) {
            self.indexes.iter_mut().for_each(|index| index.map = SetMap::default());
            (self.delta, self.len) = Default::default();
        }
    }

    /// An empty relation with the same columns and primary layout.
    pub(super) fn emptied(&self) -> Relation {
        let mut empty =
            Relation { arity: self.arity, is_nullary: self.is_nullary, ..Relation::default() };
        empty.key_by(self.layout().value);
        empty
    }

    /// The tuples that it has in common with another relation.
    pub(super) fn shared_with(&self, other: &Relation) -> Relation {
        let (mut shared, mut tuples) = (self.emptied(), Vec::new());
        if other.len() > 0 {
            self.for_each(|tuple| {
                if other.contains(tuple) {
                    tuples.extend_from_slice(if self.is_nullary { &[UNIT] } else { tuple });
                }
            });
            shared.insert(&tuples);
        }
        shared
    }

    /// How its tuples are kept.
    pub(super) fn layout(&self) -> Layout {
        match (&self.listed, self.indexes.first()) {
            (None, Some(primary)) => primary.layout.clone(),
            _ => Layout::full(self.arity, self.arity.saturating_sub(1)),
        }
    }

    /// All the tuples, and their layout.
    pub(super) fn chunks(&self) -> (Vec<Chunk<'_>>, Layout) {
        let chunks = match &self.listed {
            Some(tuples) => Chunk::of_listed(tuples, self.arity),
            None => self.indexes.first().map(Chunk::of_index).unwrap_or_default(),
        };
        (chunks, self.layout())
    }

    /// The position of the index with this layout, which is added if need be.
    pub(super) fn index(&mut self, layout: &Layout) -> usize {
        self.indexes.iter().position(|index| index.layout == *layout).unwrap_or_else(|| {
            self.indexes.push(Index::new(layout.clone(), false));
            self.indexes.len() - 1
        })
    }

    /// Fills the indexes that were added, unless a query that holds `bytes` runs out of budget.
    pub(super) fn build_indexes(&mut self, budget: &Budget, bytes: usize) -> Result<(), Stop> {
        while let Some(at) = self.indexes.iter().position(|index| !index.is_built) {
            let _span = tracing::debug_span!("index", tuples = self.len()).entered();
            let (chunks, from) = self.chunks();
            let check = |own: usize| budget.check(bytes + own * rayon::current_num_threads());
            let batches = self.indexes[at].try_missing(&chunks, &from, self.len(), &check)?;
            self.indexes[at].add(&batches);
            self.indexes[at].is_built = true;
        }
        Ok(())
    }

    /// Adds tuples that the primary index lacks, and makes them the delta.
    pub(super) fn absorb(&mut self, new: Batches) {
        self.delta = new;
        let count = self.delta_len();
        let Some((primary, others)) = self.indexes.split_first_mut().filter(|_| count > 0) else {
            return;
        };
        self.len += count;
        primary.add(&self.delta);
        if !others.is_empty() {
            let chunks = Chunk::of_batches(&self.delta, primary.layout.key.len());
            for index in others {
                let batches = index.missing(&chunks, &primary.layout, count);
                index.add(&batches);
            }
        }
    }

    /// Adds plain tuples.
    pub(super) fn insert(&mut self, tuples: &[u32]) {
        let (chunks, layout) =
            (Chunk::of_listed(tuples, self.arity), Layout::full(self.arity, self.arity - 1));
        self.absorb(self.indexes[0].missing(&chunks, &layout, tuples.len() / self.arity));
    }

    /// Adds the tuples of a relation with the same columns, or only its delta.
    pub(super) fn insert_from(&mut self, other: &Relation, only_delta: bool) {
        let (mut chunks, layout) = other.chunks();
        if only_delta {
            chunks = Chunk::of_batches(&other.delta, layout.key.len());
        }
        let count = if only_delta { other.delta_len() } else { other.len() };
        self.absorb(self.indexes[0].missing(&chunks, &layout, count));
    }

    /// Takes out the tuples of another relation, all of which it has.
    ///
    /// An index that projects columns away keeps its entries. They only narrow a search that a
    /// full index ends, unless the join's plan was told that it may drop columns.
    pub(super) fn remove(&mut self, gone: &Relation) {
        if gone.len() == 0 {
            return;
        }
        let (chunks, from) = gone.chunks();
        self.len -= gone.len();
        for index in
            self.indexes.iter_mut().filter(|index| index.layout.key.len() + 1 == self.arity)
        {
            let empty = Index::new(index.layout.clone(), true);
            let regrouped = empty.missing(&chunks, &from, gone.len());
            for chunk in Chunk::of_batches(&regrouped, self.arity - 1) {
                chunk.for_each(|key, set| index.map.remove(key, set));
            }
        }
    }

    pub(super) fn contains(&self, tuple: &[u32]) -> bool {
        let Index { layout, map, .. } = &self.indexes[0];
        let tuple = if self.is_nullary { &[UNIT] } else { tuple };
        map.find(&layout.key.iter().map(|&column| tuple[column]).collect::<Tuple>())
            .contains(tuple[layout.value])
    }

    /// Visits each tuple, with its real columns only.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&[u32]) -> Result<(), E>) -> Result<(), E> {
        let (chunks, layout) = self.chunks();
        let mut tuple: Tuple = smallvec::from_elem(UNIT, self.arity);
        let columns = if self.is_nullary { 0 } else { self.arity };
        let term =
            |column: usize, id: u32| self.originals.get(column).map_or(id, |all| all[id as usize]);
        chunks.iter().try_for_each(|chunk| {
            chunk.try_for_each(|key, set| {
                layout.key.iter().zip(key).for_each(|(&at, &id)| tuple[at] = term(at, id));
                set.try_for_each(|id| {
                    tuple[layout.value] = term(layout.value, id);
                    visit(&tuple[..columns])
                })
            })
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u32])) {
        let Ok(()) = self.try_for_each(|tuple| {
            visit(tuple);
            Ok::<(), Infallible>(())
        });
    }
}

impl Index {
    fn new(layout: Layout, is_built: bool) -> Index {
        Index { layout, map: SetMap::default(), is_built }
    }

    /// Of `count` tuples in the full layout `from`, those that this index lacks, in its own layout.
    fn missing(&self, chunks: &[Chunk<'_>], from: &Layout, count: usize) -> Batches {
        let Ok(batches) = self.try_missing(chunks, from, count, &|_| Ok::<(), Infallible>(()));
        batches
    }

    /// As [`missing`](Index::missing). Each thread now and then has `check` pass the bytes it holds.
    fn try_missing<E: Send>(
        &self,
        chunks: &[Chunk<'_>],
        from: &Layout,
        count: usize,
        check: &(dyn Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Batches, E> {
        let position = |column| from.key.iter().position(|&own| own == column);
        // For each column of the new key, its place in the old key; nothing for the old value.
        let key_from: SmallVec<_, 4> =
            self.layout.key.iter().map(|&column| position(column)).collect();
        let value_from = position(self.layout.value);
        let mut sinks: Vec<_> = if count >= PARALLEL_TUPLES {
            let share = chunks.len().div_ceil(rayon::current_num_threads()).max(1);
            chunks
                .par_chunks(share)
                .map(|part| regroup(self, part, &key_from, value_from, check))
                .collect::<Result<_, _>>()?
        } else {
            vec![regroup(self, chunks, &key_from, value_from, check)?]
        };
        Ok(Sink::finish(&mut sinks))
    }

    fn add(&mut self, batches: &Batches) {
        let width = self.layout.key.len();
        if batches.iter().map(|batch| batch.bytes() / 16).sum::<usize>() >= PARALLEL_TUPLES {
            self.map
                .shards
                .par_iter_mut()
                .zip(batches)
                .for_each(|(shard, batch)| shard.add(batch, width));
        } else {
            let filled =
                self.map.shards.iter_mut().zip(batches).filter(|(_, batch)| batch.len() > 0);
            filled.for_each(|(shard, batch)| shard.add(batch, width));
        }
    }
}

fn regroup<'a, E>(
    into: &'a Index,
    chunks: &[Chunk<'a>],
    key_from: &[Option<usize>],
    value_from: Option<usize>,
    check: &(dyn Fn(usize) -> Result<(), E> + Sync),
) -> Result<Sink<'a>, E> {
    let mut sink = Sink::new(&into.map, key_from.len());
    let mut new_key: Tuple = smallvec::from_elem(0, key_from.len());
    let new_key = &mut new_key[..];
    let mut checked = 0;
    for chunk in chunks {
        chunk.try_for_each(|key, set| {
            if sink.tuples > checked + CHECK_EVERY {
                checked = sink.tuples;
                check(sink.bytes())?;
            }
            let mut fill = |id: u32| {
                new_key
                    .iter_mut()
                    .zip(key_from)
                    .for_each(|(to, from)| *to = from.map_or(id, |at| key[at]));
                match value_from {
                    Some(at) => sink.push(new_key, &key[at..=at]),
                    None => sink.push_set(new_key, set),
                }
            };
            if key_from.contains(&None) {
                set.for_each(fill)
            } else {
                fill(0)
            }
            Ok(())
        })?;
    }
    Ok(sink)
}
