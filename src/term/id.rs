//! The 32-bit id of a term: three bits of kind above an index.

const INDEX_BITS: u32 = 29;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const INTEGER_BIAS: i64 = 1 << (INDEX_BITS - 1);

/// What an id stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    Symbol,
    /// A named variable as written. Stored formulas hold these as plain data.
    Variable,
    String,
    Compound,
    /// An integer held in the id itself.
    SmallInteger,
    Number,
    /// A numbered logic variable, made only while a query runs.
    Slot,
}

/// A term in a [`Terms`](super::Terms) table. Equal terms have equal ids.
///
/// Ids vary with loading, so their order must never decide anything that a user sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct TermId(u32);

impl TermId {
    /// The id of no term: an unbound place.
    pub const NONE: TermId = TermId(u32::MAX);
    /// How many terms of one kind a table holds.
    pub const CAPACITY: usize = INDEX_MASK as usize;

    #[inline]
    pub(super) const fn new(kind: Kind, index: usize) -> TermId {
        assert!(index <= Self::CAPACITY, "writers check the table's capacity");
        TermId((kind as u32) << INDEX_BITS | index as u32)
    }

    #[inline]
    pub const fn slot(index: usize) -> TermId {
        TermId::new(Kind::Slot, index)
    }

    #[inline]
    pub fn small_integer(value: i64) -> Option<TermId> {
        (-INTEGER_BIAS..INTEGER_BIAS)
            .contains(&value)
            .then(|| TermId::new(Kind::SmallInteger, (value + INTEGER_BIAS) as usize))
    }

    #[inline]
    pub fn as_small_integer(self) -> Option<i64> {
        (self.kind() == Kind::SmallInteger).then(|| self.index() as i64 - INTEGER_BIAS)
    }

    #[inline]
    pub fn as_slot(self) -> Option<usize> {
        (self.kind() == Kind::Slot).then(|| self.index())
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 >> INDEX_BITS {
            0 => Kind::Symbol,
            1 => Kind::Variable,
            2 => Kind::String,
            3 => Kind::Compound,
            4 => Kind::SmallInteger,
            5 => Kind::Number,
            _ => Kind::Slot,
        }
    }

    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self.kind(), Kind::SmallInteger | Kind::Number)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & INDEX_MASK) as usize
    }

    #[inline]
    pub const fn raw(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn from_raw(raw: u32) -> TermId {
        TermId(raw)
    }
}
