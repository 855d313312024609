//! The right pattern R: a shortest path through b.
//!
//! The *length rule* keeps a solution d only if |d| - |b| >= |c| - |a|. The left side is R's
//! *surplus*, to which each occurrence of a variable adds |v| - |u|.

use super::search::{Effort, Exhausted};
use super::words::{LONGEST, Span, Words, has};
use super::{Bits, LETTER, NEVER, letters, mention};

/// The cost of the cheapest R, length rule aside.
pub(super) fn cheapest(words: &Words<'_>, u: &[Span]) -> Bits {
    let width = words.b.len();
    if u.iter().all(|&span| words.a_in_b.of(span) == 0) {
        return letters(width);
    }
    let mut least = [0_i16; LONGEST + 1];
    for at in (0..width).rev() {
        least[at] = least[at + 1] + LETTER as i16;
        for (variable, &span) in u.iter().enumerate() {
            if has(words.a_in_b.of(span), at) {
                least[at] = least[at].min(least[at + span.len()] + mention(variable) as i16);
            }
        }
    }
    least[0].into()
}

/// One item of R.
pub(super) struct Item {
    /// `None` for a letter.
    pub variable: Option<usize>,
    /// Where it ends in b.
    pub end: usize,
    pub bits: Bits,
    pub surplus: i32,
}

/// The items that can stand at a position of b, in the order that ranks solutions.
pub(super) fn items<'a>(
    words: &'a Words<'_>,
    (u, v): (&'a [Span], &'a [Span]),
    at: usize,
) -> impl Iterator<Item = Item> + 'a {
    let variables = (0..u.len()).filter(move |&variable| has(words.a_in_b.of(u[variable]), at));
    let variables = variables.map(move |variable| Item {
        variable: Some(variable),
        end: at + u[variable].len(),
        bits: mention(variable),
        surplus: v[variable].len() as i32 - u[variable].len() as i32,
    });
    variables.chain([Item { variable: None, end: at + 1, bits: LETTER, surplus: 0 }])
}

/// For each position of b, the ways to spell the rest that no other beats in both cost and surplus.
#[derive(Default)]
pub(super) struct Right {
    /// `(cost, -surplus)`, cheapest first within a position.
    ways: Vec<(Bits, i32)>,
    /// Where the ways from each position start and end.
    bounds: Vec<(usize, usize)>,
}

impl Right {
    pub fn surplus_due(words: &Words<'_>) -> i32 {
        words.c.len() as i32 - words.a.len() as i32
    }

    pub fn price(
        &mut self,
        words: &Words<'_>,
        u: &[Span],
        v: &[Span],
        effort: &mut Effort<'_>,
    ) -> Result<(), Exhausted> {
        self.ways.clear();
        self.ways.push((0, 0));
        self.bounds.resize(words.b.len() + 1, (0, 1));
        for at in (0..words.b.len()).rev() {
            let start = self.ways.len();
            for item in items(words, (u, v), at) {
                for way in self.bounds[item.end].0..self.bounds[item.end].1 {
                    let (bits, deficit) = self.ways[way];
                    self.ways.push((bits + item.bits, deficit - item.surplus));
                }
            }
            self.ways[start..].sort_unstable();
            let mut end = start + 1;
            for way in start + 1..self.ways.len() {
                if self.ways[way].1 < self.ways[end - 1].1 {
                    self.ways[end] = self.ways[way];
                    end += 1;
                }
            }
            self.ways.truncate(end);
            self.bounds[at] = (start, end);
        }
        effort.spend(2 * self.ways.len())
    }

    /// The least cost of the rest of R from `at`, with at least this surplus.
    pub fn least(&self, at: usize, surplus: i32) -> Bits {
        let mut ways = self.ways[self.bounds[at].0..self.bounds[at].1].iter();
        ways.find(|(_, deficit)| -deficit >= surplus).map_or(NEVER, |way| way.0)
    }
}
