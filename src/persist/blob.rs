//! Sequences of little-endian 32-bit words, kept in chunks of one redb table.

use redb::{AccessGuard, ReadOnlyTable, ReadableTable, TableDefinition};

use super::error::{DatabaseFault, Failure, Result};

/// The kind of a blob, its number, and the number of one of its chunks.
type Key = (u8, u64, u64);

pub(super) const BLOBS: TableDefinition<Key, &[u8]> = TableDefinition::new("blobs");

/// Whole words that, with redb's header, just fill a run of pages.
const CHUNK: usize = (256 << 10) - 128;

/// The numbers are part of the format.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Head = 0,
    Sources = 1,
    Terms = 2,
    Statements = 3,
    Retractions = 4,
}

fn chunks(kind: Kind, number: u64) -> std::ops::RangeInclusive<Key> {
    (kind as u8, number, 0)..=(kind as u8, number, u64::MAX)
}

pub(super) struct Shelf<'a>(pub redb::Table<'a, Key, &'static [u8]>);

impl Shelf<'_> {
    /// Adds to the end of a blob, at no cost for what it has already.
    pub fn append(&mut self, kind: Kind, number: u64, words: Writer) -> Result<()> {
        let last = self.0.range(chunks(kind, number))?.next_back().transpose()?;
        let next = last.map_or(0, |(key, _)| key.value().2 + 1);
        for (at, chunk) in (next..).zip(words.0.chunks(CHUNK)) {
            self.0.insert((kind as u8, number, at), chunk)?;
        }
        Ok(())
    }

    pub fn remove(&mut self, kind: Kind, number: u64) -> Result<()> {
        Ok(self.0.retain_in(chunks(kind, number), |_, _| false)?)
    }
}

#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    pub fn long(&mut self, value: u64) {
        self.0.extend(value.to_le_bytes());
    }

    /// The words after their number.
    pub fn array(&mut self, words: impl ExactSizeIterator<Item = u32>) {
        self.long(words.len() as u64);
        self.words(words);
    }

    pub fn text(&mut self, text: &str) {
        self.long(text.len() as u64);
        self.0.extend(text.as_bytes());
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }
}

pub(super) type Blobs = ReadOnlyTable<Key, &'static [u8]>;

/// The numbers of the blobs of one kind, in order.
pub(super) fn numbers(blobs: &Blobs, kind: Kind) -> Result<Vec<u64>> {
    let mut found: Vec<u64> = Vec::new();
    loop {
        let from = (kind as u8, found.last().map_or(0, |last| last + 1), 0);
        match blobs.range(from..(kind as u8 + 1, 0, 0))?.next().transpose()? {
            Some((key, _)) => found.push(key.value().1),
            None => return Ok(found),
        }
    }
}

pub(super) struct Reader<'a> {
    rest: redb::Range<'a, Key, &'static [u8]>,
    chunk: Option<AccessGuard<'a, &'static [u8]>>,
    at: usize,
}

pub(super) fn damaged() -> Failure {
    Failure(DatabaseFault::Damaged("a record is malformed".to_owned()))
}

impl<'a> Reader<'a> {
    pub fn new(blobs: &'a Blobs, kind: Kind, number: u64) -> Result<Reader<'a>> {
        Ok(Reader { rest: blobs.range(chunks(kind, number))?, chunk: None, at: 0 })
    }

    /// What is left of the current chunk, which is nothing only at the end of the blob.
    #[inline]
    fn ready(&mut self) -> Result<&[u8]> {
        if self.chunk.as_ref().is_none_or(|chunk| chunk.value().len() == self.at) {
            (self.chunk, self.at) = (self.rest.next().transpose()?.map(|entry| entry.1), 0);
        }
        Ok(self.chunk.as_ref().map_or(&[], |chunk| &chunk.value()[self.at..]))
    }

    pub fn has_more(&mut self) -> Result<bool> {
        Ok(!self.ready()?.is_empty())
    }

    #[inline]
    fn take(&mut self, mut words: usize, mut visit: impl FnMut(&[[u8; 4]])) -> Result<()> {
        while words > 0 {
            let ready = self.ready()?.as_chunks().0;
            let taken = ready.len().min(words);
            if taken == 0 {
                return Err(damaged());
            }
            visit(&ready[..taken]);
            (self.at, words) = (self.at + 4 * taken, words - taken);
        }
        Ok(())
    }

    #[inline]
    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        let mut places = words.iter_mut();
        self.take(N, |taken| {
            taken.iter().zip(&mut places).for_each(|(&word, to)| *to = u32::from_le_bytes(word));
        })?;
        Ok(words)
    }

    pub fn long(&mut self) -> Result<u64> {
        self.words().map(|[low, high]| u64::from(high) << 32 | u64::from(low))
    }

    pub fn count(&mut self) -> Result<usize> {
        self.long()?.try_into().map_err(|_| damaged())
    }

    /// Adds to `list` what [`Writer::array`] wrote.
    #[inline]
    pub fn extend<T>(&mut self, list: &mut Vec<T>, mut make: impl FnMut(u32) -> T) -> Result<()> {
        let count = self.count()?;
        reserve(list, count)?;
        self.take(count, |taken| list.extend(taken.iter().map(|&w| make(u32::from_le_bytes(w)))))
    }

    pub fn array<T>(&mut self, make: impl FnMut(u32) -> T) -> Result<Vec<T>> {
        let mut list = Vec::new();
        self.extend(&mut list, make)?;
        Ok(list)
    }

    pub fn text(&mut self) -> Result<String> {
        let (length, mut bytes) = (self.count()?, Vec::new());
        reserve(&mut bytes, length.saturating_add(3))?;
        self.take(length.div_ceil(4), |taken| bytes.extend_from_slice(taken.as_flattened()))?;
        bytes.truncate(length);
        String::from_utf8(bytes).map_err(|_| damaged())
    }
}

/// A database that does not fit in memory is an error, not an abort.
pub(super) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    list.try_reserve(more).map_err(|error| Failure(DatabaseFault::Io(error.into())))
}
