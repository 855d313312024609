//! An immutable inverted index of content vectors.
//!
//! A probe adds up exact dot products, one predicate at a time. A common predicate has a column
//! with a byte for every case, which is added with vector instructions; a rare one lists its cases.
//! Cases lie in *slots* by the length of their vectors, so the greatest product in a run of slots
//! bounds their similarities closely, and nearly every run is passed over.

use std::ops::{AddAssign, Mul};

use super::content::cosine;
use super::{ContentVector, Selector};
use crate::term::{IdMap, TermId};

/// A predicate in one of this many cases, or more, gets a column.
const DENSE: usize = 16;
/// The slots in a run.
const RUN: usize = 64;

enum Counts {
    Column(Box<[u8]>),
    /// Slots, with their counts.
    List(Box<[(u32, u32)]>),
}

struct Posting {
    counts: Counts,
    greatest: u32,
}

impl Posting {
    fn new(entries: Vec<(u32, u32)>, slots: usize) -> Posting {
        let greatest = entries.iter().map(|entry| entry.1).max().unwrap_or(0);
        if entries.len() * DENSE < slots || greatest > u8::MAX.into() {
            return Posting { counts: Counts::List(entries.into()), greatest };
        }
        let mut column = vec![0; slots];
        entries.into_iter().for_each(|(slot, count)| column[slot as usize] = count as u8);
        Posting { counts: Counts::Column(column.into()), greatest }
    }
}

/// An integer that holds a dot product. The narrower it is, the more are added at once.
trait Product: Copy + Ord + From<u8> + Into<u64> + AddAssign + Mul<Output = Self> {
    fn narrowed(count: u32) -> Self;
}

impl Product for u16 {
    fn narrowed(count: u32) -> u16 {
        count as u16
    }
}

impl Product for u64 {
    fn narrowed(count: u32) -> u64 {
        count.into()
    }
}

pub(super) struct Postings {
    by_predicate: IdMap<TermId, Posting>,
    /// For each slot, the square of its vector's length and that vector's position. Sorted.
    slots: Vec<(u64, usize)>,
    /// The first of those squares in each run.
    shortest: Vec<u64>,
}

impl Postings {
    /// Cases are known by their positions in `vectors`.
    pub fn new(vectors: &[ContentVector]) -> Postings {
        let mut slots: Vec<(u64, usize)> =
            vectors.iter().map(|vector| vector.square).zip(0..).collect();
        slots.sort_unstable();
        let mut entries = IdMap::<TermId, Vec<(u32, u32)>>::default();
        for (slot, &(_, at)) in (0..).zip(&slots) {
            for &(predicate, count) in &vectors[at].counts {
                entries.entry(predicate).or_default().push((slot, count));
            }
        }
        let posting = |(predicate, entries)| (predicate, Posting::new(entries, slots.len()));
        let by_predicate = entries.into_iter().map(posting).collect();
        Postings { by_predicate, shortest: slots.chunks(RUN).map(|run| run[0].0).collect(), slots }
    }

    /// What `selector` keeps of the cases that are `wanted`, with their similarities to the probe.
    /// Ties go to the earlier.
    pub fn nearest(
        &self,
        probe: &ContentVector,
        selector: Selector,
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let weighted = |&(predicate, weight)| Some((self.by_predicate.get(&predicate)?, weight));
        let shared: Vec<(&Posting, u32)> = probe.counts.iter().filter_map(weighted).collect();
        let most =
            shared.iter().map(|&(posting, weight)| u64::from(posting.greatest) * u64::from(weight));
        match most.sum::<u64>() <= u16::MAX.into() {
            true => self.select(&self.products::<u16>(&shared), probe, selector, wanted),
            false => self.select(&self.products::<u64>(&shared), probe, selector, wanted),
        }
    }

    fn products<P: Product>(&self, shared: &[(&Posting, u32)]) -> Vec<P> {
        let mut products = vec![P::from(0); self.slots.len()];
        for &(posting, weight) in shared {
            let weight = P::narrowed(weight);
            match &posting.counts {
                Counts::Column(column) => {
                    products
                        .iter_mut()
                        .zip(column)
                        .for_each(|(sum, &count)| *sum += P::from(count) * weight);
                }
                Counts::List(entries) => {
                    for &(slot, count) in entries {
                        products[slot as usize] += P::narrowed(count) * weight;
                    }
                }
            }
        }
        products
    }

    fn select<P: Product>(
        &self,
        products: &[P],
        probe: &ContentVector,
        selector: Selector,
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let (mut kept, mut bar) = (Vec::new(), f64::MIN_POSITIVE);
        let runs = products.chunks(RUN).zip(self.slots.chunks(RUN)).zip(&self.shortest);
        for ((products, slots), &shortest) in runs {
            let greatest = products.iter().fold(P::from(0), |greatest, &one| greatest.max(one));
            if cosine(greatest.into(), probe.square, shortest) < bar {
                continue;
            }
            for (&product, &(square, at)) in products.iter().zip(slots) {
                let similarity = cosine(product.into(), probe.square, square);
                if similarity >= bar && wanted(at) {
                    kept.push((at, similarity));
                }
            }
            if kept.len() / 2 >= selector.most {
                kept = selector.select(kept, usize::cmp);
                bar = bar.max(selector.bar(&kept));
            }
        }
        selector.select(kept, usize::cmp)
    }
}
