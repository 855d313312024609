//! From the best bindings to their solutions, in order.
//!
//! Programs are ranked by their items, those of L first, and a solution by its earliest program.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::right::{Item, Right, items};
use super::search::{Best, Effort, Exhausted};
use super::words::{Span, Words, has};
use super::{Bits, LETTER, NEVER, mention};

pub(in crate::tutor) struct Solutions {
    pub bits: u32,
    pub words: Vec<String>,
    /// Whether there are more than were asked for.
    pub has_more: bool,
    /// How many programs are minimal. It stops at `u64::MAX`.
    pub programs: u64,
}

pub(super) fn solutions(
    words: &Words<'_>,
    Best { bits, mut bindings, .. }: Best,
    most: usize,
    effort: &mut Effort<'_>,
) -> Result<Solutions, Exhausted> {
    bindings.sort_unstable();
    bindings.dedup();
    let mut ranked = Vec::new();
    for (u, v) in &bindings {
        let mut patterns = LeftPatterns { words, u, v, from: HashMap::default() };
        let count = patterns.cheapest((0, 0, 0)).count;
        effort.spend(8 * patterns.from.len())?;
        ranked.push((patterns.earliest(), count, u, v));
    }
    ranked.sort_unstable();
    let (mut found, mut programs, mut right) = (IndexSet::new(), 0_u64, Right::default());
    for (_, count, u, v) in ranked {
        right.price(words, u, v, effort)?;
        let patterns = RightPatterns { words, u, v, right: &right };
        let start = (0, Right::surplus_due(words));
        let (mut counts, mut met) = (HashMap::default(), HashSet::default());
        programs =
            programs.saturating_add(count.saturating_mul(patterns.count(start, &mut counts)));
        patterns.spell(start, String::new(), &mut met, (&mut found, most.saturating_add(1)));
        effort.spend(8 * counts.len() + 32 * met.len())?;
    }
    let has_more = found.len() > most;
    let words = found.into_iter().take(most).collect();
    Ok(Solutions { bits: bits as u32, words, has_more, programs })
}

/// An item of L. The order is that of the ranking.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LeftItem {
    Letter,
    /// With the lengths of its values.
    New(Reverse<(u8, u8)>),
    Again(u8),
}

/// Positions in a and in c, and the number of variables introduced.
type Place = (usize, usize, usize);

/// The cheapest ways to end L from some place.
#[derive(Clone, Copy)]
struct Endings {
    bits: Bits,
    count: u64,
    earliest: Option<(LeftItem, Place)>,
}

struct LeftPatterns<'a> {
    words: &'a Words<'a>,
    u: &'a [Span],
    v: &'a [Span],
    from: HashMap<Place, Endings>,
}

impl LeftPatterns<'_> {
    fn cheapest(&mut self, place @ (i, j, introduced): Place) -> Endings {
        let (words, u, v) = (self.words, self.u, self.v);
        let mut best = Endings { bits: NEVER, count: 0, earliest: None };
        if i == words.a.len() {
            let is_done = j == words.c.len() && introduced == u.len();
            return if is_done { Endings { bits: 0, count: 1, ..best } } else { best };
        } else if let Some(&known) = self.from.get(&place) {
            return known;
        }
        let letter = (LeftItem::Letter, LETTER, (i + 1, j + 1, introduced));
        let fits = |&x: &usize| has(words.a_in_a.of(u[x]), i) && has(words.c_in_c.of(v[x]), j);
        let variables = (introduced..u.len()).take(1).chain(0..introduced).filter(fits).map(|x| {
            let lengths = (u[x].len() as u8, v[x].len() as u8);
            let is_new = x == introduced;
            let item =
                if is_new { LeftItem::New(Reverse(lengths)) } else { LeftItem::Again(x as u8) };
            (item, mention(x), (i + u[x].len(), j + v[x].len(), introduced + usize::from(is_new)))
        });
        let letter = has(words.letter_in_c[i], j).then_some(letter);
        for (item, bits, next) in letter.into_iter().chain(variables) {
            let rest = self.cheapest(next);
            if bits + rest.bits < best.bits {
                best = Endings { bits: bits + rest.bits, earliest: Some((item, next)), ..rest };
            } else if bits + rest.bits == best.bits {
                best.count = best.count.saturating_add(rest.count);
            }
        }
        self.from.insert(place, best);
        best
    }

    fn earliest(&self) -> Vec<LeftItem> {
        let from = |place: &Place| self.from.get(place)?.earliest;
        let items = std::iter::successors(from(&(0, 0, 0)), |(_, next)| from(next));
        items.map(|(item, _)| item).collect()
    }
}

/// A position in b, and the surplus still due.
type Due = (usize, i32);

struct RightPatterns<'a> {
    words: &'a Words<'a>,
    u: &'a [Span],
    v: &'a [Span],
    right: &'a Right,
}

impl RightPatterns<'_> {
    /// The items that start a cheapest rest of R, each with what is due after it.
    fn cheapest(&self, (at, due): Due) -> impl Iterator<Item = (Option<usize>, Due)> {
        let least = self.right.least(at, due);
        let next = move |Item { variable, end, bits, surplus }| {
            let is_cheapest = bits + self.right.least(end, due - surplus) == least;
            is_cheapest.then_some((variable, (end, due - surplus)))
        };
        items(self.words, (self.u, self.v), at).filter_map(next)
    }

    fn count(&self, from: Due, counts: &mut HashMap<Due, u64>) -> u64 {
        if from.0 == self.words.b.len() {
            return 1;
        } else if let Some(&count) = counts.get(&from) {
            return count;
        }
        let rests = self.cheapest(from).map(|(_, next)| self.count(next, counts));
        let count = rests.fold(0, u64::saturating_add);
        counts.insert(from, count);
        count
    }

    /// Adds the solutions that start with `spelled` to `found`, until there are `most`.
    fn spell(
        &self,
        mut from: Due,
        mut spelled: String,
        met: &mut HashSet<(usize, String)>,
        (found, most): (&mut IndexSet<String>, usize),
    ) {
        while found.len() < most {
            if from.0 == self.words.b.len() {
                found.insert(spelled);
                return;
            }
            let part = |variable: Option<usize>| match variable {
                Some(variable) => self.v[variable].of(self.words.c),
                None => &self.words.b[from.0..=from.0],
            };
            let mut choices = self.cheapest(from).peekable();
            let Some(first) = choices.next() else { return };
            if choices.peek().is_none() {
                spelled.extend(part(first.0));
                from = first.1;
                continue;
            }
            // Patterns that have spelled the same so far go on alike.
            if met.insert((from.0, spelled.clone())) {
                for (variable, next) in std::iter::once(first).chain(choices) {
                    let longer = spelled.chars().chain(part(variable).iter().copied()).collect();
                    self.spell(next, longer, met, (found, most));
                }
            }
            return;
        }
    }
}
