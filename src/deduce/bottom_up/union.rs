//! The union of many sets, less one: what a round has newly derived for one key.

use super::batch::Batch;
use super::set::{SetRef, count_bits, has_bit, is_dense};

/// Up to this many members are sorted outright.
const FEW: usize = 12;

/// The marks cover at most this many words.
const MOST_MARKS: usize = 1 << 20;

/// Working space, kept from key to key.
#[derive(Default)]
pub(super) struct Union<'a> {
    /// Members in any order, perhaps repeated.
    pub loose: Vec<u32>,
    pub sets: Vec<SetRef<'a>>,
    /// All zero between keys.
    pub marks: Vec<u32>,
}

impl Union<'_> {
    /// Files the union less `known` under `key`, and starts afresh.
    #[inline]
    pub fn close(&mut self, key: &[u32], known: SetRef<'_>, out: &mut Batch) {
        let start = out.data.len();
        if let ([], &[only]) = (&self.sets[..], &self.loose[..]) {
            if !known.contains(only) {
                out.data.push(only);
            }
        } else if self.sets.is_empty() && self.loose.len() <= FEW {
            self.by_sorting(known, &mut out.data);
        } else if let Some((base, len)) = self.close_many(known, &mut out.data) {
            out.close_bits(key, start, base, len);
            return self.clear();
        }
        out.close_sorted(key, start);
        self.clear();
    }

    #[inline]
    fn clear(&mut self) {
        self.loose.clear();
        self.sets.clear();
    }

    /// Appends members, or else a bitmap whose base and size it gives.
    fn close_many(&mut self, known: SetRef<'_>, out: &mut Vec<u32>) -> Option<(u32, usize)> {
        let ranges = self.sets.iter().map(|set| set.word_range());
        let all = ranges.chain(self.loose.iter().map(|id| (id >> 5, id >> 5)));
        let (low, high) = all.fold((u32::MAX, 0), |(low, high), (a, b)| (low.min(a), high.max(b)));
        let total = self.loose.len() + self.sets.iter().map(|set| set.len()).sum::<usize>();
        let words = (high - low + 1) as usize;
        if words <= 2 * total {
            return self.by_bitmap(low, words, total, known, out);
        }
        if words <= MOST_MARKS {
            self.by_marking(low, words, total, known, out);
        } else {
            self.sets.iter().for_each(|set| set.for_each(|id| self.loose.push(id)));
            self.by_sorting(known, out);
        }
        None
    }

    #[inline]
    fn by_sorting(&mut self, known: SetRef<'_>, out: &mut Vec<u32>) {
        self.loose.sort_unstable();
        self.loose.dedup();
        out.extend(self.loose.iter().filter(|&&id| !known.contains(id)));
    }

    fn by_bitmap(
        &mut self,
        base: u32,
        words: usize,
        total: usize,
        known: SetRef<'_>,
        out: &mut Vec<u32>,
    ) -> Option<(u32, usize)> {
        let start = out.len();
        out.resize(start + words, 0);
        let bits = &mut out[start..];
        self.sets.iter().for_each(|set| set.mark(bits, base));
        self.loose.iter().for_each(|id| bits[((id >> 5) - base) as usize] |= 1 << (id & 31));
        let is_cheap = matches!(known, SetRef::Bits { .. }) || known.len() <= 8 * total;
        if is_cheap {
            known.unmark(bits, base);
        }
        let len = count_bits(bits);
        if is_cheap && is_dense(len, words) {
            return Some((base, len));
        }
        self.loose.clear();
        SetRef::Bits { base, len: len as u32, words: bits }.for_each(|id| self.loose.push(id));
        out.truncate(start);
        out.extend(self.loose.iter().filter(|&&id| is_cheap || !known.contains(id)));
        None
    }

    /// Drops repeats with a bitmap too wide to scan, and sorts only what is left.
    fn by_marking(
        &mut self,
        base: u32,
        words: usize,
        total: usize,
        known: SetRef<'_>,
        out: &mut Vec<u32>,
    ) {
        if self.marks.len() < words {
            self.marks.resize(words.next_power_of_two(), 0);
        }
        let marks = &mut self.marks[..words];
        let premarked = match known {
            SetRef::Sorted(members) if members.len() <= 4 * total => members,
            _ => &[],
        };
        for &id in premarked {
            if let Some(word) = marks.get_mut((id >> 5).wrapping_sub(base) as usize) {
                *word |= 1 << (id & 31);
            }
        }
        let start = out.len();
        let mut take = |id: u32| {
            if !has_bit(marks, base, id) {
                marks[((id >> 5) - base) as usize] |= 1 << (id & 31);
                out.push(id);
            }
        };
        self.sets.iter().for_each(|set| set.for_each(&mut take));
        self.loose.iter().for_each(|&id| take(id));
        SetRef::Sorted(premarked).unmark(marks, base);
        SetRef::Sorted(&out[start..]).unmark(marks, base);
        if premarked.len() < known.len() {
            let mut kept = start;
            for at in start..out.len() {
                out[kept] = out[at];
                kept += usize::from(!known.contains(out[at]));
            }
            out.truncate(kept);
        }
        out[start..].sort_unstable();
    }
}
