//! The indexes of one table, each built when a lookup first needs it.

use crate::term::Index;

/// The indexes built so far for one table, by the columns they cover. Readers take no lock.
#[derive(Default)]
pub(super) struct Indexes(std::sync::OnceLock<Box<(u64, Index, Indexes)>>);

impl Indexes {
    #[inline]
    pub fn has(&self, columns: u64) -> bool {
        std::iter::successors(self.0.get(), |link| link.2.0.get()).any(|link| link.0 == columns)
    }

    #[inline]
    pub fn get(&self, columns: u64, build: impl Fn() -> Index) -> &Index {
        let mut link = self;
        loop {
            let (covered, index, next) =
                &**link.0.get_or_init(|| Box::new((columns, build(), Indexes::default())));
            if *covered == columns {
                return index;
            }
            link = next;
        }
    }
}
