//! Many short lists in one allocation.

use std::hash::Hash;
use std::ops::Index;

use crate::term::IdSet;

/// Lists numbered from zero. Only the last can grow.
#[derive(Clone)]
pub(super) struct Lists<T> {
    /// One more than there are closed lists.
    starts: Vec<u32>,
    elements: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub fn with_capacity(lists: usize, elements: usize) -> Lists<T> {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Lists { starts, elements: Vec::with_capacity(elements) }
    }

    /// Puts each value in the list that its key numbers, in the order given.
    pub fn grouped(lists: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Lists<T>
    where
        T: Default,
    {
        let mut starts = vec![0u32; lists + 2];
        entries.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..lists + 2).for_each(|at| starts[at] += starts[at - 1]);
        let mut elements = vec![T::default(); starts[lists + 1] as usize];
        entries.for_each(|(key, value)| {
            let next = &mut starts[key as usize + 1];
            elements[*next as usize] = value;
            *next += 1;
        });
        starts.pop();
        Lists { starts, elements }
    }

    /// Adds to the list that the next [`close`](Lists::close) ends.
    #[inline]
    pub fn push(&mut self, element: T) {
        self.elements.push(element);
    }

    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.elements.len() as u32);
    }

    #[inline]
    pub fn add(&mut self, list: impl IntoIterator<Item = T>) {
        self.elements.extend(list);
        self.close();
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.elements[..])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.elements[ends[0] as usize..ends[1] as usize])
    }

    /// All the lists, end to end.
    pub fn elements(&self) -> &[T] {
        &self.elements
    }

    pub fn elements_mut(&mut self) -> &mut [T] {
        &mut self.elements
    }
}

impl<T: Copy> Default for Lists<T> {
    fn default() -> Lists<T> {
        Lists::with_capacity(0, 0)
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        let ends = &self.starts[list as usize..list as usize + 2];
        &self.elements[ends[0] as usize..ends[1] as usize]
    }
}

/// Ids without their repeats, in the order of their first occurrence.
#[inline]
pub(super) fn distinct<T: Copy + Eq + Hash>(all: &[T]) -> impl Iterator<Item = T> {
    const SHORT: usize = 16;
    let mut seen = IdSet::default();
    let is_new = move |&(at, id): &(usize, &T)| match all.len() <= SHORT {
        true => !all[..at].contains(id),
        false => seen.insert(*id),
    };
    all.iter().enumerate().filter(is_new).map(|(_, &id)| id)
}
