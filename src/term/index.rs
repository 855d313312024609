//! An immutable hash index: row numbers grouped by bucket, built in two passes.

/// Rows with one key share a bucket, in their order. Other keys may share it too.
pub(crate) struct Index {
    pub starts: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Index {
    pub fn build(len: usize, hash: impl Fn(usize) -> u64) -> Index {
        let buckets = (len - len / 3).next_power_of_two();
        let bucket = |row| hash(row) as usize & (buckets - 1);
        let mut starts = vec![0u32; buckets + 1];
        (0..len).for_each(|row| starts[bucket(row)] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut rows = vec![0; len];
        for row in (0..len).rev() {
            let start = &mut starts[bucket(row)];
            *start -= 1;
            rows[*start as usize] = row as u32;
        }
        Index { starts, rows }
    }

    #[inline]
    pub fn bucket(&self, hash: u64) -> &[u32] {
        let bucket = hash as usize & (self.starts.len() - 2);
        &self.rows[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}
