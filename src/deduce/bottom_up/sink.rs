//! Where joins put what they derive, and its reduction to what is new.

use std::cell::Cell;

use rayon::prelude::*;

use super::PARALLEL_TUPLES;
use super::batch::Batch;
use super::map::{SHARDS, SetMap, Shard, TOUCHED, digest, place_of, shard_of};
use super::set::SetRef;
use super::union::Union;

/// Sets up to this size are copied; larger ones are borrowed.
const COPIED: usize = 8;

/// A log is reduced on the way when it has this many entries, so that repeats cannot fill memory.
const FULL_LOG: usize = 1 << 15;

/// So it is when its borrowed sets have this many words, so that their copies can be foreseen.
const FULL_BORROWED: usize = 1 << 20;

/// In [`Item::len`]: `at` is an index into the borrowed sets, or into the earlier reduction.
const BORROWED: u16 = u16::MAX;
const EARLIER: u16 = u16::MAX - 1;

/// One key with some values.
#[derive(Clone, Copy)]
struct Item {
    digest: u32,
    /// Where a key wider than one id lies.
    key: u32,
    at: u32,
    len: u16,
    log: u16,
}

/// What one thread derived for one shard.
#[derive(Default)]
struct Log<'a> {
    items: Vec<Item>,
    keys: Vec<u32>,
    values: Vec<u32>,
    borrowed: Vec<SetRef<'a>>,
    /// How many words the borrowed sets would take as copies.
    borrowed_words: usize,
    /// The reduction of what came before.
    earlier: Batch,
}

/// One batch for each shard of a map.
pub(super) type Batches = [Batch; SHARDS];

/// One thread's output for one map.
pub(super) struct Sink<'a> {
    known: &'a SetMap,
    width: usize,
    logs: [Log<'a>; SHARDS],
    /// How many tuples it was given, repeats included.
    pub tuples: usize,
    /// Rises when a set turns out to be known already, and falls when not. While that keeps
    /// happening, looking first is cheaper than logging.
    credit: i32,
}

impl<'a> Sink<'a> {
    pub fn new(known: &'a SetMap, width: usize) -> Sink<'a> {
        Sink { known, width, logs: Default::default(), tuples: 0, credit: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.logs.iter().map(|log| 4 * log.words() + log.earlier.bytes()).sum()
    }

    #[inline]
    pub fn push_set(&mut self, key: &[u32], set: SetRef<'a>) {
        self.credit += 1;
        if self.credit > 0 {
            let is_known = set.is_plainly_within(self.known.find(key));
            self.credit = (self.credit + if is_known { 32 } else { -32 }).min(1 << 10);
            if is_known {
                self.tuples += set.len();
                return;
            }
        }
        match set {
            SetRef::Sorted(members) if members.len() <= COPIED => self.push(key, members),
            _ => {
                self.tuples += set.len();
                let digest = digest(key);
                let log = self.log(digest);
                log.open(digest, key, log.borrowed.len(), BORROWED);
                log.borrowed.push(set);
                log.borrowed_words += set.words();
            }
        }
    }

    /// `values` may be in any order.
    #[inline]
    pub fn push(&mut self, key: &[u32], values: &[u32]) {
        const MOST: usize = EARLIER as usize - 1;
        if values.len() > MOST {
            return values.chunks(MOST).for_each(|chunk| self.push(key, chunk));
        }
        self.tuples += values.len();
        let digest = digest(key);
        let log = self.log(digest);
        let same_key = |last: &Item| key.len() <= 1 || log.keys[last.key as usize..].iter().eq(key);
        match log.items.last_mut() {
            Some(last)
                if last.digest == digest
                    && last.len as usize + values.len() <= MOST
                    && same_key(last) =>
            {
                last.len += values.len() as u16;
            }
            _ => log.open(digest, key, log.values.len(), values.len() as u16),
        }
        match values {
            [only] => log.values.push(*only),
            _ => log.values.extend_from_slice(values),
        }
    }

    #[inline]
    fn log(&mut self, digest: u32) -> &mut Log<'a> {
        let shard = shard_of(digest);
        let log = &mut self.logs[shard];
        // The bound grows with the earlier reduction, which is gone through again each time.
        let (entries, earlier) = (log.items.len() + log.values.len() / 4, log.earlier.data.len());
        if entries > FULL_LOG + earlier || log.borrowed_words > FULL_BORROWED + 2 * earlier {
            log.earlier = reduce(&mut [&mut *log], &self.known.shards[shard], self.width);
            log.keys.clear();
            log.values.clear();
            log.borrowed.clear();
            log.borrowed_words = 0;
        }
        log
    }

    /// What the sinks of one map hold that the map does not.
    pub fn finish(sinks: &mut [Sink<'a>]) -> Batches {
        let Some(&Sink { known, width, .. }) = sinks.first() else { return Batches::default() };
        let is_large = sinks.iter().map(|sink| sink.tuples).sum::<usize>() >= PARALLEL_TUPLES;
        let mut by_shard: [smallvec::SmallVec<&mut Log<'a>, 2>; SHARDS] = Default::default();
        for (shard, log) in sinks.iter_mut().flat_map(|sink| sink.logs.iter_mut().enumerate()) {
            if !log.items.is_empty() {
                by_shard[shard].push(log);
            }
        }
        let mut batches = Batches::default();
        let work = |shard: usize, logs: &mut [&mut Log<'a>], batch: &mut Batch| {
            if !logs.is_empty() {
                *batch = reduce(logs, &known.shards[shard], width);
                logs.iter_mut().for_each(|log| **log = Log::default());
            }
        };
        if is_large {
            let pairs = by_shard.par_iter_mut().zip(&mut batches).enumerate();
            pairs.for_each(|(shard, (logs, batch))| work(shard, logs, batch));
        } else {
            let pairs = by_shard.iter_mut().zip(&mut batches).enumerate();
            pairs.for_each(|(shard, (logs, batch))| work(shard, logs, batch));
        }
        batches
    }
}

impl Log<'_> {
    /// What it holds and what its reduction may take, in words.
    fn words(&self) -> usize {
        let entries = size_of_val(&self.items[..]) + size_of_val(&self.borrowed[..]);
        entries / 4 + self.keys.len() + self.values.len() + self.borrowed_words
    }

    #[inline]
    fn open(&mut self, digest: u32, key: &[u32], at: usize, len: u16) {
        self.items.push(Item { digest, key: self.keys.len() as u32, at: at as u32, len, log: 0 });
        if key.len() > 1 {
            key.iter().for_each(|&id| self.keys.push(id));
        }
    }
}

thread_local! {
    /// The marks of [`Union`], which are costly to clear and so outlive it.
    static MARKS: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

/// Groups the items of one shard's logs by key, in ascending order for single ids.
fn reduce(logs: &mut [&mut Log<'_>], known: &Shard, width: usize) -> Batch {
    let mut items = gather(logs, width);
    if items.len() < 256 {
        items.sort_unstable_by_key(|item| item.digest);
    } else if !items.is_sorted_by_key(|item| item.digest) {
        radsort::sort_by_key(&mut items, |item| place_of(item.digest));
    }
    let logs = &*logs;
    let mut out = Batch::default();
    let mut union = Union { marks: MARKS.take(), ..Union::default() };
    let mut close = |group: &[Item], key: &[u32]| {
        for item in group {
            let (log, at) = (&*logs[item.log as usize], item.at as usize);
            match item.len {
                1 => union.loose.push(log.values[at]),
                BORROWED => union.sets.push(log.borrowed[at]),
                EARLIER => union.sets.push(log.earlier.get(at, width).1),
                len => union.loose.extend_from_slice(&log.values[at..at + len as usize]),
            }
        }
        union.close(key, known.find(key, group[0].digest), &mut out);
    };
    if width > 1 {
        // Different keys may share a digest.
        for group in items.chunk_by_mut(|a, b| a.digest == b.digest) {
            group.sort_unstable_by(|a, b| key_of(logs, a, width).cmp(key_of(logs, b, width)));
        }
    }
    let is_same = |a: &Item, b: &Item| {
        a.digest == b.digest && (width <= 1 || key_of(logs, a, width) == key_of(logs, b, width))
    };
    let mut groups = items.chunk_by(is_same);
    let mut window = Vec::with_capacity(TOUCHED.min(items.len()));
    loop {
        window.extend(groups.by_ref().take(TOUCHED));
        if window.is_empty() {
            break;
        }
        known.touch(window.iter().map(|group| (key_of(logs, &group[0], width), group[0].digest)));
        window.drain(..).for_each(|group| close(group, key_of(logs, &group[0], width)));
    }
    MARKS.set(union.marks);
    out
}

#[inline]
fn key_of<'k>(logs: &'k [&mut Log<'_>], item: &'k Item, width: usize) -> &'k [u32] {
    match item.len {
        _ if width <= 1 => &std::slice::from_ref(&item.digest)[..width],
        EARLIER => logs[item.log as usize].earlier.get(item.at as usize, width).0,
        _ => &logs[item.log as usize].keys[item.key as usize..][..width],
    }
}

/// Takes the items of all the logs, with one for each key of their earlier reductions.
fn gather(logs: &mut [&mut Log<'_>], width: usize) -> Vec<Item> {
    let mut items = std::mem::take(&mut logs[0].items);
    for (index, log) in (0..).zip(logs) {
        items.extend(log.items.drain(..).map(|item| Item { log: index, ..item }));
        items.extend((0..log.earlier.len()).map(|at| {
            let digest = digest(log.earlier.get(at, width).0);
            Item { digest, key: 0, at: at as u32, len: EARLIER, log: index }
        }));
    }
    items
}
