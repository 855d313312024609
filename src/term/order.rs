//! The order of terms by content, which is the same however they were loaded.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::{Kind, TermId, Terms, View};

/// Up to this many terms are sorted without computing keys.
const MAX_DIRECTLY_COMPARED: usize = 4;

/// Shorter sorts end before another thread wakes.
const MIN_PARALLEL_SORT: usize = 1 << 15;

struct SortEntry {
    /// The order key of `part`, or 0 if that is `NONE`.
    key: u128,
    /// The term itself, or the element of it that is being compared.
    part: TermId,
    id: TermId,
}

impl Terms {
    /// Numbers by value (exact before float), then strings, symbols, variables and compounds.
    pub fn compare(&self, mut a: TermId, mut b: TermId) -> Ordering {
        while a != b {
            if let Some((x, y)) = a.as_small_integer().zip(b.as_small_integer()) {
                return x.cmp(&y);
            }
            match (self.view(a), self.view(b)) {
                (View::Compound(x), View::Compound(y)) => {
                    match x.iter().zip(y).find(|(x, y)| x != y) {
                        Some((&x, &y)) => (a, b) = (x, y),
                        None => return x.len().cmp(&y.len()),
                    }
                }
                (View::Number(x), View::Number(y)) => {
                    return x.compare(&y).then(y.is_exact().cmp(&x.is_exact()));
                }
                (View::Symbol(x), View::Symbol(y))
                | (View::String(x), View::String(y))
                | (View::Variable(x), View::Variable(y)) => return x.cmp(y),
                (View::Slot(x), View::Slot(y)) => return x.cmp(&y),
                (x, y) => return rank(&x).cmp(&rank(&y)),
            }
        }
        Ordering::Equal
    }

    /// Orders rows of terms as [`compare`](Terms::compare) orders compounds.
    pub fn compare_rows(&self, a: &[TermId], b: &[TermId]) -> Ordering {
        match a.iter().zip(b).find(|(x, y)| x != y) {
            Some((&x, &y)) => self.compare(x, y),
            None => a.len().cmp(&b.len()),
        }
    }

    /// Sorts by content. It reads each term once, and most comparisons are of the keys alone.
    pub fn sort(&self, ids: &mut [TermId]) {
        if ids.len() <= MAX_DIRECTLY_COMPARED {
            return ids.sort_unstable_by(|&a, &b| self.compare(a, b));
        }
        let mut entries: Vec<_> = ids
            .iter()
            .map(|&id| SortEntry { key: self.compute_order_key(id), part: id, id })
            .collect();
        self.sort_entries(&mut entries);
        // Compounds come last and share one key. Each range of them agrees before `position`.
        let first_compound = entries.partition_point(|entry| entry.id.kind() != Kind::Compound);
        let mut pending = vec![(first_compound..entries.len(), 0)];
        while let Some((Range { mut start, end }, position)) = pending.pop() {
            let group = &mut entries[start..end];
            if group.len() <= MAX_DIRECTLY_COMPARED {
                group.sort_unstable_by(|a, b| self.compare(a.id, b.id));
                continue;
            }
            for entry in &mut *group {
                let element = self.elements(entry.id).get(position).copied();
                (entry.key, entry.part) =
                    element.map_or((0, TermId::NONE), |own| (self.compute_order_key(own), own));
            }
            group.sort_unstable_by(|a, b| {
                a.key.cmp(&b.key).then_with(|| self.compare(a.part, b.part))
            });
            for run in group.chunk_by(|a, b| a.part == b.part) {
                if run.len() > 1 && run[0].part != TermId::NONE {
                    pending.push((start..start + run.len(), position + 1));
                }
                start += run.len();
            }
        }
        ids.iter_mut().zip(entries).for_each(|(id, entry)| *id = entry.id);
    }

    /// Sorts the atoms by content, and puts the compounds after them in any order.
    fn sort_entries(&self, entries: &mut [SortEntry]) {
        if entries.len() < MIN_PARALLEL_SORT {
            entries.sort_unstable_by_key(|entry| entry.key);
        } else {
            entries.par_sort_unstable_by_key(|entry| entry.key);
        }
        for tied in entries
            .chunk_by_mut(|a, b| a.key == b.key)
            .filter(|run| run.len() > 1 && run[0].id.kind() != Kind::Compound)
        {
            let compare = |a: &SortEntry, b: &SortEntry| self.compare(a.id, b.id);
            if tied.len() < MIN_PARALLEL_SORT {
                tied.sort_unstable_by(compare)
            } else {
                tied.par_sort_unstable_by(compare)
            }
        }
    }

    /// A positive number that never falls as terms rise in order. Most comparisons then read no content.
    #[inline]
    fn compute_order_key(&self, id: TermId) -> u128 {
        let view = self.view(id);
        let prefix = match &view {
            View::Symbol(text) | View::String(text) | View::Variable(text) => {
                read_prefix(text.as_bytes())
            }
            View::Number(number) => {
                let bits = number.to_f64().to_bits();
                u128::from(if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }) << 64
            }
            View::Slot(_) | View::Compound(_) => 0,
        };
        u128::from(rank(&view) + 1) << 120 | prefix >> 8
    }

    /// Sorts by content and drops repeats.
    pub fn sort_distinct(&self, ids: &mut Vec<TermId>) {
        self.sort(ids);
        ids.dedup();
    }
}

/// The first 16 bytes as a big-endian number, padded with zeros. Overlapping reads avoid a copy.
#[inline]
fn read_prefix(bytes: &[u8]) -> u128 {
    let bytes = &bytes[..bytes.len().min(16)];
    let (head, tail) = match (
        bytes.first_chunk::<8>().zip(bytes.last_chunk::<8>()),
        bytes.first_chunk::<4>().zip(bytes.last_chunk::<4>()),
    ) {
        (Some((&head, &tail)), _) => {
            (u128::from(u64::from_be_bytes(head)) << 64, u64::from_be_bytes(tail))
        }
        (_, Some((&head, &tail))) => {
            (u128::from(u32::from_be_bytes(head)) << 96, u32::from_be_bytes(tail).into())
        }
        _ if bytes.is_empty() => return 0,
        _ => (0, bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte))),
    };
    head | u128::from(tail) << (8 * (16 - bytes.len()))
}

fn rank(view: &View<'_>) -> u8 {
    match view {
        View::Number(_) => 0,
        View::String(_) => 1,
        View::Symbol(_) => 2,
        View::Variable(_) => 3,
        View::Slot(_) => 4,
        View::Compound(_) => 5,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate_term(random: &mut fastrand::Rng, terms: &mut Terms, depth: usize) -> TermId {
        let name: String = (0..random.usize(..20))
            .map(|_| ['a', 'a', 'a', 'b', '\0', 'é'][random.usize(..6)])
            .collect();
        match random.usize(..if depth == 0 { 4 } else { 8 }) {
            0 => terms.integer(random.i64(-3..3) << random.u32(..60)),
            1 => terms.string(&name),
            2 => terms.symbol(&name),
            3 => terms.symbol(["f", "g"][random.usize(..2)]),
            _ => {
                let elements: Vec<_> = (0..random.usize(..4))
                    .map(|_| generate_term(random, terms, depth - 1))
                    .collect();
                terms.compound(&elements)
            }
        }
    }

    #[test]
    fn sorting_by_keys_agrees_with_comparing() {
        let (mut random, mut terms) = (fastrand::Rng::with_seed(1), Terms::default());
        for count in [0, 3, 5, 50, 5000] {
            let mut ids: Vec<_> =
                (0..count).map(|_| generate_term(&mut random, &mut terms, 3)).collect();
            let mut expected = ids.clone();
            expected.sort_by(|&a, &b| terms.compare(a, b));
            terms.sort(&mut ids);
            assert_eq!(ids, expected);
        }
    }
}
