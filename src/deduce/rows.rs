//! Rows of terms of one width, packed together.

use rayon::prelude::*;

use crate::term::{IdMap, TermId, Terms};

/// Up to this many rows are compared as they are; more are first turned into ranks.
const FEW: usize = 256;

/// `count` rows, one after another.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    pub terms: Vec<TermId>,
    pub count: usize,
}

impl Rows {
    fn width(&self) -> usize {
        self.terms.len().checked_div(self.count).unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[TermId]> {
        let width = self.width();
        (0..self.count).map(move |index| &self.terms[index * width..][..width])
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[TermId] {
        let width = self.width();
        &self.terms[index * width..][..width]
    }

    pub fn truncate(&mut self, count: usize) {
        let count = count.min(self.count);
        self.terms.truncate(count * self.width());
        self.count = count;
    }

    /// The rows that `others` lacks.
    pub fn subtract(&self, others: &Rows) -> Rows {
        let others: hashbrown::HashSet<_, foldhash::fast::RandomState> = others.iter().collect();
        let kept: Vec<_> = self.iter().filter(|row| !others.contains(row)).collect();
        Rows { count: kept.len(), terms: kept.concat() }
    }

    /// The indexes of the rows in content order.
    pub fn order(&self, terms: &Terms) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.count).collect();
        order.sort_unstable_by(|&a, &b| terms.compare_rows(self.row(a), self.row(b)));
        order
    }

    /// Puts the rows in content order.
    pub fn sort(&mut self, terms: &Terms) {
        match (self.width(), self.count) {
            (1, _) => terms.sort(&mut self.terms),
            (_, ..=FEW) => {
                self.terms =
                    self.order(terms).into_iter().flat_map(|at| self.row(at)).copied().collect()
            }
            _ => self.sort_by_rank(terms),
        }
    }

    /// Compares each distinct term's content once, and the rows only as numbers.
    fn sort_by_rank(&mut self, terms: &Terms) {
        let _span = tracing::info_span!("sort").entered();
        let mut ranks: IdMap<TermId, u32> = IdMap::default();
        for &id in &self.terms {
            ranks.insert(id, 0);
        }
        let mut distinct: Vec<_> = ranks.keys().copied().collect();
        terms.sort(&mut distinct);
        ranks.extend(distinct.iter().copied().zip(0..));
        self.terms.par_iter_mut().for_each(|id| *id = TermId::from_raw(ranks[id]));
        match self.width() {
            2 => {
                self.terms.as_chunks_mut::<2>().0.par_sort_unstable_by_key(|[a, b]| {
                    u64::from(a.raw()) << 32 | u64::from(b.raw())
                })
            }
            3 => self.terms.as_chunks_mut::<3>().0.par_sort_unstable(),
            width => {
                let mut rows: Vec<_> = self.terms.chunks(width).collect();
                rows.par_sort_unstable();
                self.terms = rows.concat();
            }
        }
        self.terms.par_iter_mut().for_each(|rank| *rank = distinct[rank.raw() as usize]);
    }
}
