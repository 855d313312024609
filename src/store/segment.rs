//! An immutable batch of statements, as one table for each predicate.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::index::Indexes;
use crate::term::{IdMap, Index, TermId, hash_ids};

/// A predicate and a number of arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Signature {
    pub predicate: TermId,
    pub arity: usize,
}

/// A file or other source of statements. [`Store::source_name`](super::Store) names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct SourceId(pub u32);

/// Where a statement was made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Origin {
    pub microtheory: TermId,
    pub source: SourceId,
    /// From 1; 0 if the source has no lines.
    pub line: u32,
}

/// One stored formula.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    pub predicate: TermId,
    pub arguments: &'a [TermId],
    pub origin: &'a Origin,
}

impl Statement<'_> {
    pub fn signature(&self) -> Signature {
        Signature { predicate: self.predicate, arity: self.arguments.len() }
    }

    /// The predicate and then the arguments.
    pub fn formula(&self) -> Vec<TermId> {
        [&[self.predicate], self.arguments].concat()
    }

    pub fn located(&self) -> super::Located {
        (self.formula(), self.origin.microtheory)
    }
}

/// In a set of columns, the bit that stands for the microtheory. Those below are arguments.
pub(super) const MICROTHEORY: u64 = 1 << 63;

pub(crate) struct Table {
    pub signature: Signature,
    pub arguments: Vec<TermId>,
    pub origins: Vec<Origin>,
    /// The microtheory of all its rows, if they have the same. It saves reading theirs.
    pub only_microtheory: Option<TermId>,
    indexes: Indexes,
    /// How many lookups have found no index.
    misses: AtomicUsize,
}

impl Table {
    pub fn new(signature: Signature, arguments: Vec<TermId>, origins: Vec<Origin>) -> Table {
        let first = origins.first().map(|origin| origin.microtheory);
        let only_microtheory = first.filter(|&only| origins.iter().all(|o| o.microtheory == only));
        let (indexes, misses) = Default::default();
        Table { signature, arguments, origins, only_microtheory, indexes, misses }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    #[inline]
    pub fn statement(&self, row: usize) -> Statement<'_> {
        let Signature { predicate, arity } = self.signature;
        let arguments = &self.arguments[row * arity..(row + 1) * arity];
        Statement { predicate, arguments, origin: &self.origins[row] }
    }

    /// An index costs as much as dozens of scans, so a large table gets one only when lookups
    /// keep coming.
    #[inline]
    pub fn is_better_scanned(&self, columns: u64) -> bool {
        self.len() > 1 << 14
            && !self.indexes.has(columns)
            && self.misses.fetch_add(1, Ordering::Relaxed) < 6
    }

    /// The rows that have `value` as this argument.
    pub fn scan(&self, column: usize, value: TermId) -> impl Iterator<Item = u32> {
        let values = self.arguments[column..].iter().step_by(self.signature.arity);
        (0..).zip(values).filter(move |(_, found)| **found == value).map(|(row, _)| row)
    }

    /// The rows that may agree with `arguments` and `microtheory` on `columns`.
    #[inline]
    pub fn candidates(&self, columns: u64, arguments: &[TermId], microtheory: TermId) -> &[u32] {
        let build = || {
            Index::build(self.len(), |row| {
                let statement = self.statement(row);
                hash_key(columns, statement.arguments, statement.origin.microtheory)
            })
        };
        self.indexes.get(columns, build).bucket(hash_key(columns, arguments, microtheory))
    }
}

#[inline]
fn hash_key(columns: u64, arguments: &[TermId], microtheory: TermId) -> u64 {
    let mut left = columns;
    hash_ids(std::iter::from_fn(|| {
        let column = (left != 0).then(|| left.trailing_zeros() as usize)?;
        left &= left - 1;
        Some(if 1 << column == MICROTHEORY { microtheory } else { arguments[column] })
    }))
}

/// A statement's table and row within its segment.
pub(crate) type Place = (u32, u32);

/// Rows `start..end` of one table.
type Run = (u32, std::ops::Range<u32>);

#[derive(Default)]
pub(crate) struct Segment {
    pub tables: Vec<Table>,
    by_signature: IdMap<Signature, u32>,
    last_table: usize,
    pub len: usize,
    by_microtheory: OnceLock<Runs<TermId>>,
    by_source: OnceLock<Runs<SourceId>>,
    by_argument: OnceLock<TablesByArgument>,
}

/// Tables with more rows are few, so they are candidates for every argument and are not indexed.
const MAX_INDEXED_ROWS: usize = 1 << 12;

/// Which tables have a term as an argument.
struct TablesByArgument {
    /// Sorted, without repeats.
    pairs: Vec<(TermId, u32)>,
    large_tables: Vec<u32>,
}

/// Runs of rows that share a key, sorted by it.
type Runs<K> = Vec<(K, Run)>;

impl Segment {
    /// Each table has a signature of its own.
    pub fn new(tables: Vec<Table>) -> Segment {
        let by_signature = tables.iter().map(|table| table.signature).zip(0..).collect();
        let len = tables.iter().map(Table::len).sum();
        Segment { tables, by_signature, len, ..Segment::default() }
    }

    #[inline]
    pub fn push(&mut self, Statement { predicate, arguments, origin }: Statement<'_>) {
        let signature = Signature { predicate, arity: arguments.len() };
        if self.tables.get(self.last_table).is_none_or(|table| table.signature != signature) {
            self.last_table = *self.by_signature.entry(signature).or_insert_with(|| {
                let only_microtheory = Some(origin.microtheory);
                let empty = Table::new(signature, Vec::new(), Vec::new());
                self.tables.push(Table { only_microtheory, ..empty });
                self.tables.len() as u32 - 1
            }) as usize;
        }
        let table = &mut self.tables[self.last_table];
        table.arguments.extend(arguments.iter().copied());
        table.origins.push(*origin);
        table.only_microtheory.take_if(|only| *only != origin.microtheory);
        self.len += 1;
    }

    #[inline]
    pub fn table(&self, signature: Signature) -> Option<(u32, &Table)> {
        self.by_signature.get(&signature).map(|&at| (at, &self.tables[at as usize]))
    }

    /// At least the tables that have `argument` in some row.
    pub fn find_tables(&self, argument: TermId) -> impl Iterator<Item = &Table> {
        let TablesByArgument { pairs, large_tables } = self.by_argument.get_or_init(|| {
            let (mut pairs, mut large_tables) = (Vec::new(), Vec::new());
            for (index, table) in (0..).zip(&self.tables) {
                match table.len() > MAX_INDEXED_ROWS {
                    true => large_tables.push(index),
                    false => pairs.extend(table.arguments.iter().map(|&term| (term, index))),
                }
            }
            radsort::sort_by_key(&mut pairs, |pair| pair.0.raw());
            pairs.dedup();
            TablesByArgument { pairs, large_tables }
        });
        let following = &pairs[pairs.partition_point(|pair| pair.0 < argument)..];
        let small_tables =
            following.iter().take_while(move |pair| pair.0 == argument).map(|pair| &pair.1);
        small_tables.chain(large_tables).map(|&index| &self.tables[index as usize])
    }

    pub fn statement(&self, (table, row): Place) -> Statement<'_> {
        self.tables[table as usize].statement(row as usize)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..).zip(&self.tables).flat_map(|(at, t)| (0..t.len() as u32).map(move |row| (at, row)))
    }

    pub fn places_with(&self, signature: Signature) -> impl Iterator<Item = Place> {
        let table = self.table(signature).into_iter();
        table.flat_map(|(at, table)| (0..table.len() as u32).map(move |row| (at, row)))
    }

    pub fn places_in(&self, microtheory: TermId) -> impl Iterator<Item = Place> {
        places_of(self.microtheory_runs(), microtheory)
    }

    pub fn places_from(&self, source: SourceId) -> impl Iterator<Item = Place> {
        places_of(self.by_source.get_or_init(|| self.runs(|origin| origin.source)), source)
    }

    /// Every microtheory that has a row here, once.
    pub fn microtheories(&self) -> impl Iterator<Item = TermId> {
        self.microtheory_runs().chunk_by(|a, b| a.0 == b.0).map(|runs| runs[0].0)
    }

    fn microtheory_runs(&self) -> &Runs<TermId> {
        self.by_microtheory.get_or_init(|| self.runs(|origin| origin.microtheory))
    }

    fn runs<K: Ord + Copy>(&self, key: impl Fn(&Origin) -> K) -> Runs<K> {
        let mut runs = Vec::new();
        for (at, table) in (0..).zip(&self.tables) {
            let mut start = 0;
            for run in table.origins.chunk_by(|a, b| key(a) == key(b)) {
                let end = start + run.len() as u32;
                runs.push((key(&run[0]), (at, start..end)));
                start = end;
            }
        }
        runs.sort_by_key(|run| run.0);
        runs
    }
}

fn places_of<K: Ord + Copy>(runs: &Runs<K>, key: K) -> impl Iterator<Item = Place> {
    let from = &runs[runs.partition_point(|run| run.0 < key)..];
    let own = from.iter().take_while(move |run| run.0 == key);
    own.flat_map(|(_, (table, rows))| rows.clone().map(|row| (*table, row)))
}
