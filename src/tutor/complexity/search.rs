//! The search over u, the values that the variables take in a.
//!
//! A node is the first few values. It holds every position of a that L can reach with them, so all
//! the patterns that share a binding are searched as one.

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::left::Left;
use super::right;
use super::words::{Places, Span, Words, before, each, first, has};
use super::{Bits, LETTER, NEVER, VARIABLES, letters, mention, value};

/// Which words are spelled beside a.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub b: bool,
    pub c: bool,
}

impl Sides {
    /// 6 for the definition, 4 for each binding and 3 for each separator.
    fn overhead(self) -> Bits {
        10 + 3 * Bits::from(self.b) + 7 * Bits::from(self.c)
    }
}

/// The steps that a search may still take.
pub(in crate::tutor) struct Effort<'a> {
    left: u64,
    until_poll: u64,
    /// Asked every so often whether to give up.
    is_stopped: &'a mut dyn FnMut() -> bool,
}

/// The [`Effort`] ran out, or was stopped.
pub(in crate::tutor) struct Exhausted;

impl<'a> Effort<'a> {
    const POLL: u64 = 1 << 16;

    pub fn new(steps: u64, is_stopped: &'a mut dyn FnMut() -> bool) -> Effort<'a> {
        Effort { left: steps, until_poll: Effort::POLL, is_stopped }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.left = self.left.checked_sub(steps as u64).ok_or(Exhausted)?;
        self.until_poll = self.until_poll.saturating_sub(steps as u64);
        if self.until_poll == 0 {
            self.until_poll = Effort::POLL;
            if (self.is_stopped)() {
                return Err(Exhausted);
            }
        }
        Ok(())
    }
}

/// The values of the variables, as parts of a or of c.
pub(super) type Binding = SmallVec<Span, VARIABLES>;

/// The cheapest programs so far.
pub(super) struct Best {
    pub bits: Bits,
    /// Their u and v, perhaps with repeats, if ties are wanted.
    pub bindings: Vec<(Binding, Binding)>,
    keeps_ties: bool,
}

impl Best {
    /// The most that a program may cost and still matter.
    #[inline]
    pub fn bar(&self) -> Bits {
        self.bits - Bits::from(!self.keeps_ties)
    }

    pub fn offer(&mut self, bits: Bits, u: &[Span], v: &[Span]) {
        if bits < self.bits {
            self.bits = bits;
            self.bindings.clear();
        }
        if self.keeps_ties && bits == self.bits {
            self.bindings.push((u.into(), v.into()));
        }
    }
}

/// The positions of a that L can reach once the variables of a node are all introduced.
struct Frontier {
    places: Places,
    /// For each of them: the least cost of L so far, and the positions of c where it may be.
    reached: Vec<(Bits, Places)>,
}

impl Frontier {
    #[inline]
    fn reach(&mut self, at: usize, bits: Bits, in_c: Places) {
        if in_c != 0 {
            let old = if has(self.places, at) { self.reached[at] } else { (NEVER, 0) };
            self.reached[at] = (old.0.min(bits), old.1 | in_c);
            self.places |= 1 << at;
        }
    }
}

pub(super) struct Search<'s, 'e> {
    words: &'s Words<'s>,
    sides: Sides,
    effort: &'s mut Effort<'e>,
    bounds: Bounds,
    /// One for each length of `u`.
    frontiers: [Frontier; VARIABLES + 1],
    u: Binding,
    /// How many variables the programs of this pass have.
    variables: usize,
    left: Left,
    best: Best,
}

impl<'s, 'e> Search<'s, 'e> {
    pub fn new(words: &'s Words<'s>, sides: Sides, effort: &'s mut Effort<'e>) -> Search<'s, 'e> {
        let frontier = |_| Frontier { places: 0, reached: vec![(0, 0); words.a.len() + 1] };
        Search {
            words,
            sides,
            effort,
            bounds: Bounds::new(words, sides),
            frontiers: std::array::from_fn(frontier),
            u: Binding::new(),
            variables: 0,
            left: Left::default(),
            best: Best { bits: NEVER / 2, bindings: Vec::new(), keeps_ties: sides.b && sides.c },
        }
    }

    /// Programs with fewer variables are quick to search, and bound those with more.
    pub fn run(mut self) -> Result<Best, Exhausted> {
        let spelled = if self.sides.c { self.words.c } else { self.words.a };
        self.frontiers[0].reach(0, 0, 1);
        self.extend()?;
        for variables in 0..=VARIABLES {
            self.variables = variables;
            self.bounds.expect(variables);
            let overhead = self.sides.overhead();
            self.visit(overhead + letters(spelled.len()), overhead)?;
        }
        Ok(self.best)
    }

    /// `hoped` is the bound of [`Bounds`] without R, and `paid` the overhead and the cost of `u`.
    fn visit(&mut self, hoped: Bits, paid: Bits) -> Result<(), Exhausted> {
        let (words, variable) = (self.words, self.u.len());
        let right = if self.sides.b { right::cheapest(words, &self.u) } else { 0 };
        self.effort.spend(if self.sides.b { words.b.len() } else { 1 })?;
        if variable == self.variables {
            return self.finish(hoped + right, paid, right);
        }
        let starts = self.frontiers[variable].places & before(words.a.len());
        for start in each(starts) {
            self.effort.spend(words.a.len() - start)?;
            for length in (1..=words.a.len() - start).rev() {
                let places = words.a_in_a.at(start, length);
                if first(places & starts) != start {
                    continue;
                }
                let paid = paid + value(length);
                if let Some(left) = self.introduce(places & starts, length, hoped + right, paid) {
                    self.u.push(Span::new(first(places), length));
                    self.extend()?;
                    let frontier = &self.frontiers[variable + 1];
                    if variable + 1 < self.variables || has(frontier.places, words.a.len()) {
                        self.visit(hoped + left, paid)?;
                    }
                    self.u.pop();
                }
            }
        }
        Ok(())
    }

    /// Starts the next frontier after a new variable at those of `starts` that the bounds allow.
    /// Gives the least that the variable adds to the bound, if there are any.
    #[inline]
    fn introduce(
        &mut self,
        starts: Places,
        length: usize,
        hoped: Bits,
        paid: Bits,
    ) -> Option<Bits> {
        let (variable, bounds, bar) = (self.u.len(), &self.bounds, self.best.bar());
        let mut least = None;
        for start in each(starts) {
            let left = bounds.left(variable, start, length);
            let rest = bounds.rest(variable + 1, start + length);
            if hoped + left - bounds.right(variable, start, length) + rest > bar {
                continue;
            }
            let (bits, in_c) = self.frontiers[variable].reached[start];
            if paid + bits + self.still_due(start + length) > bar {
                continue;
            }
            let next = &mut self.frontiers[variable + 1];
            if least.is_none() {
                (least, next.places) = (Some(left), 0);
            }
            let ends = match self.sides.c {
                true => !before(first(in_c)) << 1 & (Places::MAX >> (127 - self.words.c.len())),
                false => 1,
            };
            next.reach(start + length, bits + mention(variable), ends);
        }
        least
    }

    /// What any program pays beyond u and L so far, if its next variable ends at `end`. Repetitive
    /// words need this bound, because their variables compete for the same savings.
    #[inline]
    fn still_due(&self, end: usize) -> Bits {
        let (variable, c) = (self.u.len(), usize::from(self.sides.c));
        let later = self.variables - variable - 1;
        let tail = Bits::from(later == 0 && end < self.words.a.len());
        let mentions = (variable..self.variables).map(mention).sum::<Bits>();
        mentions
            + letters(later + c * self.variables)
            + mention(0) * (tail + Bits::from(self.sides.b))
    }

    /// Extends the last frontier by letters and by the variables already introduced.
    fn extend(&mut self) -> Result<(), Exhausted> {
        let (words, frontier) = (self.words, &mut self.frontiers[self.u.len()]);
        let (mut done, mut steps) = (!before(words.a.len()), 1);
        while frontier.places & !done != 0 {
            let at = first(frontier.places & !done);
            let (bits, in_c) = frontier.reached[at];
            let after = if self.sides.c { (in_c & words.letter_in_c[at]) << 1 } else { 1 };
            frontier.reach(at + 1, bits + LETTER, after);
            for (variable, &span) in self.u.iter().enumerate() {
                if has(words.a_in_a.of(span), at) {
                    let after = if self.sides.c { words.after_repeat(in_c) } else { 1 };
                    frontier.reach(at + span.len(), bits + mention(variable), after);
                }
            }
            done |= 1 << at;
            steps += 2;
        }
        self.effort.spend(steps)
    }

    /// Prices the programs with exactly this u.
    fn finish(&mut self, hoped: Bits, paid: Bits, right: Bits) -> Result<(), Exhausted> {
        let (words, frontier) = (self.words, &self.frontiers[self.u.len()]);
        let (left, in_c) = frontier.reached[words.a.len()];
        if !has(frontier.places, words.a.len()) || hoped > self.best.bar() {
            return Ok(());
        }
        if !self.sides.c {
            self.best.offer(paid + left + right, &self.u, &[]);
        } else if has(in_c, words.c.len())
            && paid + left + right + letters(self.u.len()) <= self.best.bar()
        {
            let right = self.sides.b.then_some(right);
            self.left.search(words, &self.u, (paid, right), &mut self.best, self.effort)?;
        }
        Ok(())
    }
}
