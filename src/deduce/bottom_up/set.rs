//! Sets of ids: inline, then sorted, then a bitmap, or hashed if large and scattered.

type Hashed = hashbrown::HashSet<u32, foldhash::fast::RandomState>;

const INLINE: usize = 5;

/// Whether `len` members over `words` words of 32 ids are better off as a bitmap.
#[inline]
pub(super) fn is_dense(len: usize, words: usize) -> bool {
    len > INLINE && words <= len || len >= 24 && words <= 2 * len
}

/// Whether a set that is slow to grow in any other form can afford to be a bitmap.
fn is_affordable(len: usize, words: usize) -> bool {
    words <= 16 * len
}

/// A borrowed set.
#[derive(Clone, Copy)]
pub(super) enum SetRef<'a> {
    Sorted(&'a [u32]),
    /// Word `i` holds the ids from `32 * (base + i)`.
    Bits {
        base: u32,
        len: u32,
        words: &'a [u32],
    },
    Hashed(&'a Hashed),
}

impl SetRef<'_> {
    pub const EMPTY: SetRef<'static> = SetRef::Sorted(&[]);

    #[inline]
    pub fn len(self) -> usize {
        match self {
            SetRef::Sorted(members) => members.len(),
            SetRef::Bits { len, .. } => len as usize,
            SetRef::Hashed(members) => members.len(),
        }
    }

    /// The size of a copy.
    #[inline]
    pub fn words(self) -> usize {
        if let SetRef::Bits { words, .. } = self { words.len() } else { self.len() }
    }

    #[inline]
    pub fn contains(self, id: u32) -> bool {
        match self {
            SetRef::Sorted(members) if members.len() <= 8 => {
                members.iter().fold(false, |any, &m| any | (m == id))
            }
            SetRef::Sorted(members) => members.binary_search(&id).is_ok(),
            SetRef::Bits { base, words, .. } => has_bit(words, base, id),
            SetRef::Hashed(members) => members.contains(&id),
        }
    }

    /// Whether `other` has all its members. It may say no where finding out would be slow.
    #[inline]
    pub fn is_plainly_within(self, other: SetRef<'_>) -> bool {
        match (self, other) {
            _ if self.len() > other.len() => false,
            (SetRef::Sorted(members), SetRef::Bits { base, words, .. }) => {
                members.iter().all(|&id| has_bit(words, base, id))
            }
            (SetRef::Sorted(members), _) => {
                members.len() <= 8 && members.iter().all(|&id| other.contains(id))
            }
            (SetRef::Bits { base, words, .. }, SetRef::Bits { base: start, words: all, .. }) => {
                let held = |at: u32| all.get(at.wrapping_sub(start) as usize).unwrap_or(&0);
                words.iter().zip(base..).all(|(word, at)| word & !held(at) == 0)
            }
            _ => false,
        }
    }

    /// In ascending order, unless hashed.
    #[inline]
    pub fn try_for_each<E>(self, mut visit: impl FnMut(u32) -> Result<(), E>) -> Result<(), E> {
        match self {
            SetRef::Sorted(members) => members.iter().try_for_each(|&id| visit(id)),
            SetRef::Bits { base, words, .. } => {
                for (at, mut word) in words.iter().copied().enumerate() {
                    while word != 0 {
                        visit((base + at as u32) << 5 | word.trailing_zeros())?;
                        word &= word - 1;
                    }
                }
                Ok(())
            }
            SetRef::Hashed(members) => members.iter().try_for_each(|&id| visit(id)),
        }
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(u32)) {
        let Ok(()) = self.try_for_each(|id| {
            visit(id);
            Ok::<(), std::convert::Infallible>(())
        });
    }

    /// The first and last word that a bitmap of this set needs. It must not be empty.
    #[inline]
    pub fn word_range(self) -> (u32, u32) {
        match self {
            SetRef::Sorted(members) => (members[0] >> 5, members[members.len() - 1] >> 5),
            SetRef::Bits { base, words, .. } => (base, base + words.len() as u32 - 1),
            SetRef::Hashed(members) => members
                .iter()
                .fold((u32::MAX, 0), |(low, high), id| (low.min(id >> 5), high.max(id >> 5))),
        }
    }

    /// Sets this set's bits in `into`, which starts at word `start` and covers it.
    #[inline]
    pub fn mark(self, into: &mut [u32], start: u32) {
        match self {
            SetRef::Bits { base, words, .. } => {
                into[(base - start) as usize..]
                    .iter_mut()
                    .zip(words)
                    .for_each(|(word, more)| *word |= more);
            }
            _ => self.for_each(|id| into[((id >> 5) - start) as usize] |= 1 << (id & 31)),
        }
    }

    /// Clears this set's bits in `from`, which starts at word `start`.
    pub fn unmark(self, from: &mut [u32], start: u32) {
        match self {
            SetRef::Bits { base, words, .. } => {
                let shared = base.max(start);
                let own = words.get((shared - base) as usize..).unwrap_or_default();
                let other = from.get_mut((shared - start) as usize..).unwrap_or_default();
                other.iter_mut().zip(own).for_each(|(word, less)| *word &= !less);
            }
            _ => self.for_each(|id| {
                if let Some(word) = from.get_mut((id >> 5).wrapping_sub(start) as usize) {
                    *word &= !(1 << (id & 31));
                }
            }),
        }
    }
}

#[inline]
pub(super) fn has_bit(words: &[u32], base: u32, id: u32) -> bool {
    words.get((id >> 5).wrapping_sub(base) as usize).is_some_and(|word| word >> (id & 31) & 1 == 1)
}

pub(super) fn count_bits(words: &[u32]) -> usize {
    words.iter().map(|word| word.count_ones()).sum::<u32>() as usize
}

pub(super) enum Set {
    Inline {
        len: u8,
        members: [u32; INLINE],
    },
    Sorted {
        len: u32,
        members: Box<[u32]>,
    },
    /// The base, and then the words.
    Bits {
        len: u32,
        bitmap: Box<[u32]>,
    },
    Hashed(Box<Hashed>),
}

impl Default for Set {
    fn default() -> Set {
        Set::Inline { len: 0, members: [0; INLINE] }
    }
}

impl Set {
    #[inline]
    pub fn view(&self) -> SetRef<'_> {
        match self {
            Set::Inline { len, members } => SetRef::Sorted(&members[..*len as usize]),
            Set::Sorted { len, members } => SetRef::Sorted(&members[..*len as usize]),
            Set::Bits { len, bitmap } => {
                SetRef::Bits { base: bitmap[0], len: *len, words: &bitmap[1..] }
            }
            Set::Hashed(members) => SetRef::Hashed(members),
        }
    }

    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match self {
            Set::Inline { .. } => 0,
            Set::Sorted { members, .. } => 4 * members.len(),
            Set::Bits { bitmap, .. } => 4 * bitmap.len(),
            Set::Hashed(members) => 5 * members.capacity(),
        }
    }

    /// Adds members that it does not have. `new` is neither empty nor hashed.
    #[inline]
    pub fn add(&mut self, new: SetRef<'_>) {
        match (&mut *self, new) {
            (Set::Inline { len, members }, SetRef::Sorted(new))
                if *len as usize + new.len() <= INLINE =>
            {
                merge(members, *len as usize, new);
                *len += new.len() as u8;
            }
            (Set::Sorted { len, members }, SetRef::Sorted(new))
                if *len as usize + new.len() <= members.len()
                    && !is_slow_merge(*len as usize, new.len()) =>
            {
                merge(members, *len as usize, new);
                *len += new.len() as u32;
            }
            (Set::Bits { len, bitmap }, _) if covers(bitmap, new.word_range()) => {
                let base = bitmap[0];
                new.mark(&mut bitmap[1..], base);
                *len += new.len() as u32;
            }
            (Set::Hashed(members), _) => new.for_each(|id| {
                members.insert(id);
            }),
            _ => *self = self.grown(new),
        }
    }

    /// The union, in the form that suits it and with room to grow.
    fn grown(&self, new: SetRef<'_>) -> Set {
        let old = self.view();
        let len = old.len() + new.len();
        let (mut low, mut high) = new.word_range();
        let own = (old.len() > 0).then(|| old.word_range());
        if let Some((own_low, own_high)) = own {
            (low, high) = (low.min(own_low), high.max(own_high));
        }
        let words = (high - low + 1) as usize;
        let is_bitmap = matches!(old, SetRef::Bits { .. });
        let is_slow = is_slow_merge(old.len(), new.len());
        if is_dense(len, words) || (is_bitmap || is_slow) && is_affordable(len, words) {
            // A bitmap that had to grow is likely to grow the same way again.
            let slack = if is_bitmap { words.div_ceil(4) as u32 } else { 0 };
            let base =
                if own.is_some_and(|own| low < own.0) { low.saturating_sub(slack) } else { low };
            let end = if own.is_some_and(|own| high > own.1) {
                (high + slack).min(u32::MAX >> 5)
            } else {
                high
            };
            let mut bitmap = vec![0; (end - base + 2) as usize];
            bitmap[0] = base;
            [old, new]
                .into_iter()
                .filter(|set| set.len() > 0)
                .for_each(|set| set.mark(&mut bitmap[1..], base));
            return Set::Bits { len: len as u32, bitmap: bitmap.into() };
        }
        if is_slow {
            let mut members = Hashed::with_capacity_and_hasher(2 * len, Default::default());
            [old, new].into_iter().for_each(|set| {
                set.for_each(|id| {
                    members.insert(id);
                })
            });
            return Set::Hashed(Box::new(members));
        }
        let capacity = if old.len() == 0 { len } else { len + len / 2 + 2 };
        let mut members = Vec::with_capacity(capacity);
        match (old, new) {
            (SetRef::Sorted(old), SetRef::Sorted(new)) => {
                members.extend_from_slice(old);
                members.resize(capacity, 0);
                merge(&mut members, old.len(), new);
            }
            _ => {
                [old, new].into_iter().for_each(|set| set.for_each(|id| members.push(id)));
                members.sort();
                members.resize(capacity, 0);
            }
        }
        Set::Sorted { len: len as u32, members: members.into() }
    }

    /// Takes out members that it has.
    pub fn remove(&mut self, gone: SetRef<'_>) {
        let retain = |members: &mut [u32]| {
            let mut kept = 0;
            for at in 0..members.len() {
                members[kept] = members[at];
                kept += usize::from(!gone.contains(members[at]));
            }
            kept
        };
        match self {
            Set::Inline { len, members } => *len = retain(&mut members[..*len as usize]) as u8,
            Set::Sorted { len, members } => *len = retain(&mut members[..*len as usize]) as u32,
            Set::Bits { len, bitmap } => {
                let base = bitmap[0];
                gone.unmark(&mut bitmap[1..], base);
                *len -= gone.len() as u32;
            }
            Set::Hashed(members) => gone.for_each(|id| {
                members.remove(&id);
            }),
        }
    }
}

#[inline]
fn covers(bitmap: &[u32], (low, high): (u32, u32)) -> bool {
    low >= bitmap[0] && ((high - bitmap[0]) as usize) < bitmap.len() - 1
}

/// Whether merging would move far more members than it adds.
#[inline]
fn is_slow_merge(old: usize, new: usize) -> bool {
    old > 1024 && old > 64 * new
}

/// Merges `new` into the first `len` of `members`, from the back.
#[inline]
fn merge(members: &mut [u32], mut len: usize, new: &[u32]) {
    for (before, &id) in new.iter().enumerate().rev() {
        while len > 0 && members[len - 1] > id {
            members[len + before] = members[len - 1];
            len -= 1;
        }
        members[len + before] = id;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_form_holds_what_a_plain_set_would() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut forms = BTreeSet::new();
        for spread in [40, 3_000, 300_000, u32::MAX] {
            let (mut set, mut model) = (Set::default(), BTreeSet::new());
            for round in 0..300 {
                let count = random.usize(1..if round % 50 == 49 { 600 } else { 4 });
                let drawn: BTreeSet<u32> = (0..count).map(|_| random.u32(..spread)).collect();
                let (had, new): (Vec<u32>, Vec<u32>) =
                    drawn.iter().partition(|id| model.contains(*id));
                if !new.is_empty() {
                    set.add(SetRef::Sorted(&new));
                }
                set.remove(SetRef::Sorted(&had));
                model = &model ^ &drawn;
                let mut members = BTreeSet::new();
                set.view().for_each(|id| assert!(members.insert(id) && set.view().contains(id)));
                assert_eq!((&members, set.view().len()), (&model, model.len()));
                assert!(had.iter().all(|&id| !set.view().contains(id)));
                forms.insert(format!("{:?}", std::mem::discriminant(&set)));
            }
        }
        assert_eq!(forms.len(), 4);
    }
}
