//! A set of small numbers that is emptied at no cost.

pub(super) struct Marks {
    stamps: Vec<u32>,
    now: u32,
}

impl Marks {
    pub fn new(size: usize) -> Marks {
        Marks { stamps: vec![0; size], now: 1 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.now += 1;
    }

    #[inline]
    pub fn has(&self, number: u32) -> bool {
        self.stamps[number as usize] == self.now
    }

    /// Says whether it is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        std::mem::replace(&mut self.stamps[number as usize], self.now) != self.now
    }
}
