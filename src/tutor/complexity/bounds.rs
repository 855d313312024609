//! A lower bound on the cost of a program, as a sum over its variables.
//!
//! Start from the cost of spelling b, and c (or a, if there is no c), letter by letter. A letter of
//! L is then paid for. Each variable adds its value in u, and takes off the most that it could save
//! by recurring in L and in R, as if no other variable stood in its way.

use super::search::Sides;
use super::words::{Places, Words, apart, before};
use super::{Bits, NEVER, VARIABLES, letters, mention, value};

pub(super) struct Bounds {
    sides: Sides,
    width: usize,
    /// For each part of a: how often it can recur later in a, and how often it can occur in b.
    counts: Vec<(u8, u8)>,
    /// By variable and number of recurrences: the most that they can save in c.
    saved_in_c: Vec<[Bits; VARIABLES]>,
    /// By position in a and variables introduced: the least that the other variables add.
    rest: Vec<[Bits; VARIABLES + 1]>,
    /// The positions in a from which L may end with no new variable.
    ends: Places,
    /// The letters of a that may lie outside the first occurrence of a variable.
    passable: Places,
}

impl Bounds {
    pub fn new(words: &Words<'_>, sides: Sides) -> Bounds {
        let width = words.a.len();
        let mut counts = vec![(0, 0); width * width];
        for start in 0..width {
            for length in 1..=width - start {
                let later = words.a_in_a.at(start, length) & !before(start + length);
                let in_b = if sides.b { words.a_in_b.at(start, length) } else { 0 };
                counts[start * width + length - 1] =
                    (apart(later, length) as u8, apart(in_b, length) as u8);
            }
        }
        let (ends, passable, saved_in_c) = match sides.c {
            true => (ends(words), passable(words), saved_in_c(words)),
            false => (Places::MAX, Places::MAX, Vec::new()),
        };
        let rest = vec![[NEVER; VARIABLES + 1]; width + 1];
        Bounds { sides, width, counts, saved_in_c, rest, ends, passable }
    }

    /// What a variable first met here adds through L and the bindings, at least.
    #[inline]
    pub fn left(&self, variable: usize, start: usize, length: usize) -> Bits {
        let recurrences = self.counts[start * self.width + length - 1].0;
        let saved = match self.sides.c {
            true => self.saved_in_c[usize::from(recurrences)][variable],
            false => letters(length) + Bits::from(recurrences) * saving(variable, length),
        };
        mention(variable) + value(length) - saved
    }

    /// What it saves in R, at most.
    #[inline]
    pub fn right(&self, variable: usize, start: usize, length: usize) -> Bits {
        Bits::from(self.counts[start * self.width + length - 1].1) * saving(variable, length)
    }

    /// The least that the variables from `variable` on add, if they come after `start`.
    #[inline]
    pub fn rest(&self, variable: usize, start: usize) -> Bits {
        self.rest[start][variable]
    }

    /// Makes [`Bounds::rest`] hold for programs with exactly this many variables.
    pub fn expect(&mut self, variables: usize) {
        for start in (0..=self.width).rev() {
            self.rest[start] = [NEVER; VARIABLES + 1];
            self.rest[start][variables] = if self.ends >> start & 1 == 1 { 0 } else { NEVER };
            let may_pass = start < self.width && self.passable >> start & 1 == 1;
            for variable in 0..variables {
                let passed = if may_pass { self.rest(variable, start + 1) } else { NEVER };
                let taken = (1..=self.width - start).map(|length| {
                    self.left(variable, start, length) - self.right(variable, start, length)
                        + self.rest(variable + 1, start + length)
                });
                self.rest[start][variable] = taken.fold(passed, Bits::min);
            }
        }
    }
}

/// What a variable saves over spelling its value.
#[inline]
fn saving(variable: usize, length: usize) -> Bits {
    letters(length) - mention(variable)
}

fn saved_in_c(words: &Words<'_>) -> Vec<[Bits; VARIABLES]> {
    let mut saved = vec![[0; VARIABLES]; words.a.len()];
    for length in 1..=words.repeats_in_c.len() {
        let counts =
            (0..=words.c.len() - length).map(|at| apart(words.c_in_c.at(at, length), length));
        let most = counts.max().unwrap_or(1) - 1;
        for (recurrences, saved) in saved.iter_mut().enumerate() {
            for (variable, saved) in saved.iter_mut().enumerate() {
                let gross = recurrences.min(most) as Bits * saving(variable, length);
                *saved = (*saved).max(gross + letters(length) - value(length));
            }
        }
    }
    saved
}

fn ends(words: &Words<'_>) -> Places {
    let width = words.a.len();
    let mut in_c: Vec<Places> = vec![0; width + 1];
    in_c[width] = 1 << words.c.len();
    for start in (0..width).rev() {
        let lengths = (1..).take_while(|&length| words.a_in_a.is_repeat(start, length));
        let after_repeats = lengths.fold(0, |places, length| places | in_c[start + length]);
        in_c[start] =
            in_c[start + 1] >> 1 & words.letter_in_c[start] | words.before_repeat(after_repeats);
    }
    in_c.iter().rev().fold(0, |ends, &places| ends << 1 | Places::from(places != 0))
}

fn passable(words: &Words<'_>) -> Places {
    let may_repeat = |at| !words.repeats_in_c.is_empty() && words.a_in_a.is_repeat(at, 1);
    let passable = (0..words.a.len()).filter(|&at| words.letter_in_c[at] != 0 || may_repeat(at));
    passable.fold(0, |places, at| places | 1 << at)
}
