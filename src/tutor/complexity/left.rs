//! The search over v and L for one u: a walk through a and c together.

use foldhash::HashMap;

use super::right::Right;
use super::search::{Best, Binding, Effort, Exhausted};
use super::words::{Places, Span, Words, before, each, first, has};
use super::{Bits, LETTER, NEVER, VARIABLES, letters, mention, value};

/// What is known of the rest of L from a position of a, whatever v is.
#[derive(Clone, Copy)]
struct Rest {
    /// The positions of c from which it may end.
    in_c: Places,
    /// Its least cost, with one letter for each value of v still to come.
    plain: Bits,
    /// Its least cost with those values, less the cost of spelling the rest of c.
    relative: Bits,
}

impl Rest {
    const NONE: Rest = Rest { in_c: 0, plain: NEVER, relative: NEVER };

    #[inline]
    fn allow(&mut self, in_c: Places, plain: Bits, relative: Bits) {
        if in_c != 0 {
            self.in_c |= in_c;
            self.plain = self.plain.min(plain);
            self.relative = self.relative.min(relative);
        }
    }
}

/// Room that one search leaves to the next.
#[derive(Default)]
pub(super) struct Left {
    /// By position in a and number of variables introduced.
    rest: Vec<[Rest; VARIABLES + 1]>,
    /// The least cost at which each pair of positions has been met with each start of v.
    met: HashMap<(u8, u8, [Span; VARIABLES]), Bits>,
    right: Right,
}

struct Walk<'w, 'e> {
    room: &'w mut Left,
    words: &'w Words<'w>,
    u: &'w [Span],
    v: Binding,
    /// The cost of the cheapest R, length rule aside, if b is spelled.
    right: Option<Bits>,
    /// Whether two patterns can meet, which takes a value that recurs.
    may_meet: bool,
    best: &'w mut Best,
    effort: &'w mut Effort<'e>,
}

impl Left {
    /// Offers `best` the programs with this u. `paid` is the overhead and the cost of u.
    pub fn search(
        &mut self,
        words: &Words<'_>,
        u: &[Span],
        (paid, right): (Bits, Option<Bits>),
        best: &mut Best,
        effort: &mut Effort<'_>,
    ) -> Result<(), Exhausted> {
        effort.spend(words.a.len() * (u.len() + 1))?;
        self.look_ahead(words, u);
        self.met.clear();
        let may_meet = u.iter().any(|&span| words.a_in_a.of(span).count_ones() > 1);
        let v = Binding::new();
        Walk { room: self, words, u, v, right, may_meet, best, effort }.step(0, 0, paid)
    }

    fn look_ahead(&mut self, words: &Words<'_>, u: &[Span]) {
        let (width, longest_repeat) = (words.a.len(), letters(words.repeats_in_c.len()));
        self.rest.clear();
        self.rest.resize(width + 1, [Rest::NONE; VARIABLES + 1]);
        self.rest[width][u.len()].allow(1 << words.c.len(), 0, 0);
        for at in (0..width).rev() {
            let mut here = [Rest::NONE; VARIABLES + 1];
            for (here, next) in here.iter_mut().zip(&self.rest[at + 1]).take(u.len() + 1) {
                let in_c = next.in_c >> 1 & words.letter_in_c[at];
                here.allow(in_c, next.plain + LETTER, next.relative);
            }
            for (variable, &span) in u.iter().enumerate() {
                if !has(words.a_in_a.of(span), at) {
                    continue;
                }
                let (after, bits) = (&self.rest[at + span.len()], mention(variable));
                let next = after[variable + 1];
                let in_c = next.in_c.checked_ilog2().map_or(0, |last| before(last as usize));
                here[variable].allow(in_c, next.plain + bits + LETTER, next.relative + bits);
                for (here, next) in here.iter_mut().zip(after).skip(variable + 1) {
                    let in_c = words.before_repeat(next.in_c);
                    here.allow(in_c, next.plain + bits, next.relative + bits - longest_repeat);
                }
            }
            self.rest[at] = here;
        }
    }
}

impl Walk<'_, '_> {
    /// Goes on from position `i` of a and `j` of c, where all but R has cost `bits`.
    fn step(&mut self, i: usize, j: usize, bits: Bits) -> Result<(), Exhausted> {
        let (words, introduced) = (self.words, self.v.len());
        self.effort.spend(1)?;
        let rest = self.room.rest[i][introduced];
        let least = rest.plain.max(rest.relative + letters(words.c.len() - j));
        if !has(rest.in_c, j) || bits + least + self.right.unwrap_or(0) > self.best.bar() {
            return Ok(());
        } else if i == words.a.len() {
            return self.finish(bits);
        } else if self.may_meet && !self.is_cheapest_yet(i, j, bits)? {
            return Ok(());
        }
        for variable in 0..introduced {
            let (u, v) = (self.u[variable], self.v[variable]);
            if has(words.a_in_a.of(u), i) && has(words.c_in_c.of(v), j) {
                self.step(i + u.len(), j + v.len(), bits + mention(variable))?;
            }
        }
        if let Some(&u) = self.u.get(introduced).filter(|&&u| has(words.a_in_a.of(u), i)) {
            for end in each(self.room.rest[i + u.len()][introduced + 1].in_c & !before(j + 1)) {
                self.v.push(Span::new(first(words.c_in_c.at(j, end - j)), end - j));
                self.step(i + u.len(), end, bits + mention(introduced) + value(end - j))?;
                self.v.pop();
            }
        }
        if has(words.letter_in_c[i], j) {
            self.step(i + 1, j + 1, bits + LETTER)?;
        }
        Ok(())
    }

    fn is_cheapest_yet(&mut self, i: usize, j: usize, bits: Bits) -> Result<bool, Exhausted> {
        /// Forgetting costs only time, so the table stays small enough for the cache.
        const MOST: usize = 1 << 17;
        self.effort.spend(4)?;
        if self.room.met.len() == MOST {
            self.room.met.clear();
        }
        let v = std::array::from_fn(|variable| self.v.get(variable).copied().unwrap_or_default());
        let least = self.room.met.entry((i as u8, j as u8, v)).or_insert(NEVER);
        let is_cheapest = bits < *least;
        *least = bits.min(*least);
        Ok(is_cheapest)
    }

    fn finish(&mut self, mut bits: Bits) -> Result<(), Exhausted> {
        if self.right.is_some() {
            self.room.right.price(self.words, self.u, &self.v, self.effort)?;
            bits += self.room.right.least(0, Right::surplus_due(self.words));
        }
        self.best.offer(bits, self.u, &self.v);
        Ok(())
    }
}
