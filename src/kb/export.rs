//! The whole knowledge base as KRF.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use std::iter::once;

use rayon::slice::ParallelSliceMut;
use smallvec::SmallVec;

use super::KnowledgeBase;
use crate::store::{Statement, is_directive};
use crate::term::{IdMap, Kind, TermId, Terms};

impl KnowledgeBase {
    /// Writes every fact and rule as KRF that loads back to the same knowledge, learned rules and
    /// pools included. A Common Lisp reader that preserves case reads it too. The same knowledge gives the same text, whatever its sources, which are left
    /// out.
    ///
    /// ```
    /// let kb = analogos::KnowledgeBase::new();
    /// kb.tell_in("Zoo", "(bird Kiwi) (bird Gull)")?;
    /// let mut text = Vec::new();
    /// kb.export(&mut text)?;
    /// assert_eq!(String::from_utf8(text)?, "(in-microtheory Zoo)\n(bird Gull)\n(bird Kiwi)\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, out: impl Write) -> io::Result<()> {
        let (state, mut out) = (self.state(), BufWriter::with_capacity(1 << 16, out));
        let (store, terms) = (&state.store, &state.terms);
        for (at, microtheory) in store.microtheories(terms).into_iter().enumerate() {
            let (gap, place) = (if at > 0 { "\n" } else { "" }, terms.show(microtheory));
            writeln!(out, "{gap}(in-microtheory {place:#})")?;
            let Ranked { rows, ids } = Ranked::new(store.statements_in(microtheory), terms);
            let spellings = Spellings::new(&ids, terms);
            for row in &rows {
                let is_wrapped = spellings.directives.contains(&row[0]);
                if is_wrapped {
                    write!(out, "(ist-Information {place:#} ")?;
                }
                for (at, &rank) in row.iter().enumerate() {
                    out.write_all(if at == 0 { b"(" } else { b" " })?;
                    match spellings.of_atom(rank) {
                        b"|.|" if at > 0 && at + 2 == row.len() => out.write_all(b"."),
                        [] => write!(out, "{:#}", terms.show(ids[rank as usize])),
                        text => out.write_all(text),
                    }?;
                }
                out.write_all(if is_wrapped { b"))\n" } else { b")\n" })?;
            }
        }
        out.flush()
    }
}

/// Formulas in content order, without repeats. Each term is ranked once, so that rows compare as
/// numbers.
struct Ranked {
    rows: Vec<SmallVec<u32, 4>>,
    /// The term of each rank.
    ids: Vec<TermId>,
}

impl Ranked {
    fn new<'a>(statements: impl Iterator<Item = Statement<'a>>, terms: &Terms) -> Ranked {
        let (mut numbers, mut ids) = (IdMap::default(), Vec::new());
        let mut number = |&id: &TermId| {
            *numbers.entry(id).or_insert_with(|| {
                ids.push(id);
                ids.len() as u32 - 1
            })
        };
        let mut rows: Vec<SmallVec<u32, 4>> = statements
            .map(|s| once(&s.predicate).chain(s.arguments).map(&mut number).collect())
            .collect();
        terms.sort(&mut ids);
        let mut ranks = vec![0; ids.len()];
        (0..).zip(&ids).for_each(|(rank, id)| ranks[numbers[id] as usize] = rank);
        rows.iter_mut().flatten().for_each(|number| *number = ranks[*number as usize]);
        rows.par_sort_unstable();
        rows.dedup();
        Ranked { rows, ids }
    }
}

/// The text of each atom, by rank. A compound shares its parts, so its text could be vast, and
/// is not kept.
struct Spellings {
    text: String,
    starts: Vec<usize>,
    /// The ranks of the operators that a load would obey, rather than state.
    directives: Vec<u32>,
}

impl Spellings {
    fn new(ids: &[TermId], terms: &Terms) -> Spellings {
        let (mut text, mut starts, mut directives) = (String::new(), vec![0], Vec::new());
        for (rank, &id) in (0..).zip(ids) {
            if id.kind() != Kind::Compound {
                write!(text, "{:#}", terms.show(id)).expect("a string takes any text");
            }
            starts.push(text.len());
            directives.extend(is_directive(terms, id).then_some(rank));
        }
        Spellings { text, starts, directives }
    }

    /// Empty for a compound.
    fn of_atom(&self, rank: u32) -> &[u8] {
        &self.text.as_bytes()[self.starts[rank as usize]..self.starts[rank as usize + 1]]
    }
}
