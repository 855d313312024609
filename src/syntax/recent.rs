//! A cache of the names in a large source.
//!
//! Finding a name in the interner takes three reads of memory, each waiting for the last. Here a
//! short one takes one and a long one two, and those of a batch overlap.

use std::hash::BuildHasher;
use std::hint::black_box;

use foldhash::fast::FixedState;

use super::form::{Forms, Node, NodeKind};
use crate::term::{TermId, Terms, hash_ids};

/// A short name padded with zeros, which no plain symbol holds. A long name has [`LONG`] under its
/// length, then its hash, then its offset in the text.
#[derive(Clone, Copy, Default, PartialEq)]
struct Key([u32; 3]);

/// No plain symbol starts with this byte.
const LONG: u8 = 0xff;

/// The newer first.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bucket([(Key, TermId); 2]);

pub(crate) struct RecentNames(Vec<Bucket>);

impl RecentNames {
    /// The names of a small text stay in the processor's cache anyway, so it gets no buckets.
    pub fn for_text(text: &str) -> RecentNames {
        let count = if text.len() < 1 << 18 { 0 } else { (text.len() / 96).next_power_of_two() };
        RecentNames(vec![Bucket([(Key::default(), TermId::NONE); 2]); count.min(1 << 23)])
    }

    /// Interns the plain symbols of a batch, in order, and leaves their ids in it.
    pub fn resolve(&mut self, forms: &mut Forms, text: &str, terms: &mut Terms) {
        const WINDOW: usize = 64;
        let Some(mask) = self.0.len().checked_sub(1) else { return };
        for nodes in forms.nodes.chunks_mut(WINDOW) {
            let mut sought = [(Key::default(), 0); WINDOW];
            for (node, sought) in nodes.iter().zip(&mut sought) {
                if let Some(key) = Key::of(node, text) {
                    *sought = (key, key.hash() as usize & mask);
                }
            }
            black_box(sought.iter().fold(0, |all, &(_, at)| all ^ self.0[at].0[0].0.0[0]));
            for &(key, at) in sought.iter().filter(|(key, _)| key.is_long()) {
                let like = self.0[at].0.iter().find(|(other, _)| other.0[1] == key.0[1]);
                black_box(like.map(|(other, _)| text.as_bytes().get(other.0[2] as usize).copied()));
            }
            for (node, (key, at)) in
                nodes.iter_mut().zip(sought).filter(|(_, (key, _))| key.0[0] != 0)
            {
                let [newer, older] = &mut self.0[at].0;
                if older.0.is(key, text) {
                    node.id = older.1;
                    continue;
                }
                if !newer.0.is(key, text) {
                    let id = terms.symbol(&text[node.start..node.start + node.size]);
                    *older = std::mem::replace(newer, (key, id));
                }
                node.id = newer.1;
            }
        }
    }
}

impl Key {
    #[inline]
    fn of(node: &Node, text: &str) -> Option<Key> {
        if node.kind != NodeKind::Symbol {
            return None;
        }
        let rest = &text.as_bytes()[node.start..];
        if node.size > size_of::<Key>() {
            let length = u32::from(u16::try_from(node.size).ok()?) << 8 | u32::from(LONG);
            let hash = FixedState::default().hash_one(&rest[..node.size]) as u32;
            return Some(Key([length, hash, node.start.try_into().ok()?]));
        }
        let name = u128::from_le_bytes(*rest.first_chunk()?) & ((1 << (8 * node.size)) - 1);
        Some(Key([name as u32, (name >> 32) as u32, (name >> 64) as u32]))
    }

    #[inline]
    fn is_long(self) -> bool {
        self.0[0] as u8 == LONG
    }

    #[inline]
    fn hash(self) -> u64 {
        if self.is_long() { self.0[1].into() } else { hash_ids(self.0.map(TermId::from_raw)) }
    }

    /// Whether the two stand for the same name.
    #[inline]
    fn is(self, other: Key, text: &str) -> bool {
        if !other.is_long() {
            return self == other;
        }
        let name = |key: Key| &text.as_bytes()[key.0[2] as usize..][..key.0[0] as usize >> 8];
        self.0[..2] == other.0[..2] && name(self) == name(other)
    }
}
