//! Symbols, numbers and hash-consed compound terms as 32-bit ids, and their printing.

mod id;
mod index;
pub(crate) mod known;
mod layer;
mod number;
mod order;
mod owned;
mod packed;
mod print;
mod table;
mod walk;

pub(crate) use id::{Kind, TermId};
pub(crate) use index::Index;
pub(crate) use layer::Layer;
pub use number::Number;
pub(crate) use number::NumberError;
pub use owned::Term;
pub(crate) use packed::{Image, Packed, conventions};
pub(crate) use print::{ends_name, write_list};
pub(crate) use table::{Terms, View};

/// A map keyed by dense ids or small tuples of them. Text and numbers need a seeded hasher.
pub(crate) type IdMap<K, V> = fxhash::FxHashMap<K, V>;
/// The set counterpart of [`IdMap`].
pub(crate) type IdSet<K> = fxhash::FxHashSet<K>;

/// Runs one level of a recursion whose depth the input decides, growing the stack if it must.
#[inline]
pub(crate) fn deep<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}

/// Hashes a row of ids so that both the low and the high bits are usable.
#[inline]
pub(crate) fn hash_ids(ids: impl IntoIterator<Item = TermId>) -> u64 {
    ids.into_iter().fold(0x243f_6a88_85a3_08d3, |hash, id| {
        let product = u128::from(hash ^ u64::from(id.raw())) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// Where the run of layers to merge starts, given the layers' sizes from oldest to newest.
///
/// It is the longest suffix whose largest layer is at most two thirds of it. Every copied entry
/// so lands in a layer half as large again, which bounds copies and layers by a logarithm.
pub(crate) fn mergeable_suffix(
    sizes: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
) -> Option<usize> {
    let (mut total, mut largest, mut start) = (0, 0, None);
    for (index, size) in sizes.enumerate().rev() {
        total += size;
        largest = largest.max(size);
        if 3 * largest <= 2 * total {
            start = Some(index);
        }
    }
    start
}
