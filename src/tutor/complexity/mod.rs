//! Word analogies `a:b::c:?` by minimal complexity (Murena et al., 2020).
//!
//! A *program* has a left pattern L and a right pattern R of letters and up to three variables, and
//! two *bindings* u and v, such that L(u) = a, R(u) = b and L(v) = c. It proposes R(v). The search
//! is exact, by branch and bound, and never lists patterns, of which repetitive words have
//! exponentially many: once the bindings are fixed, L and R are shortest paths.
//!
//! 1. [`search`] chooses u, one value at a time, under the bounds of [`bounds`].
//! 2. [`left`] chooses v for each u that could still be best.
//! 3. [`right`] prices R under the length rule.
//! 4. [`programs`] orders and counts the programs of the best bindings.

mod bounds;
mod left;
mod programs;
mod right;
mod search;
mod words;

use search::{Search, Sides};
use words::Words;

pub(super) use programs::Solutions;
pub(super) use search::{Effort, Exhausted};
pub(super) use words::LONGEST;

type Bits = i32;

/// More than any program costs, and safe to add a few times.
const NEVER: Bits = 1 << 24;
const LETTER: Bits = 8;
const VARIABLES: usize = 3;

/// The cost of one occurrence of a variable.
fn mention(variable: usize) -> Bits {
    4 + variable as Bits
}

fn letters(count: usize) -> Bits {
    LETTER * count as Bits
}

/// The cost of a value in a binding.
fn value(length: usize) -> Bits {
    letters(length) + if length > 1 { 4 } else { 0 }
}

/// The three words of an equation, each of 1 to [`LONGEST`] letters.
pub(super) struct Equation<'a>(Words<'a>);

impl<'a> Equation<'a> {
    pub fn new(a: &'a [char], b: &'a [char], c: &'a [char]) -> Equation<'a> {
        Equation(Words::new(a, b, c))
    }

    /// K(a)
    pub fn k_a(&self, effort: &mut Effort<'_>) -> Result<u32, Exhausted> {
        let bare = letters(self.0.a.len()) as u32;
        Ok(self.least(Sides { b: false, c: false }, effort)?.min(bare))
    }

    /// K(a:b)
    pub fn k_ab(&self, effort: &mut Effort<'_>) -> Result<u32, Exhausted> {
        self.least(Sides { b: true, c: false }, effort)
    }

    /// K(a::c)
    pub fn k_ac(&self, effort: &mut Effort<'_>) -> Result<u32, Exhausted> {
        self.least(Sides { b: false, c: true }, effort)
    }

    /// The first `most` minimal solutions, or `None` if there is no solution.
    pub fn solve(
        &self,
        most: usize,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Solutions>, Exhausted> {
        let Words { a, b, c, .. } = self.0;
        // The length rule wants a solution longer than b, and R can hold no variable.
        if c.len() > a.len() && !a.iter().any(|letter| b.contains(letter)) {
            return Ok(None);
        }
        let best = Search::new(&self.0, Sides { b: true, c: true }, effort).run()?;
        programs::solutions(&self.0, best, most, effort).map(Some)
    }

    fn least(&self, sides: Sides, effort: &mut Effort<'_>) -> Result<u32, Exhausted> {
        Ok(Search::new(&self.0, sides, effort).run()?.bits as u32)
    }
}
