//! Facts by the names that they mention.

use crate::modeling::QUERIES;
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, deep, known};

#[derive(Default)]
pub(super) struct Facts {
    pub rows: Vec<Vec<TermId>>,
    /// For each row, the names that it mentions.
    pub names: Vec<Vec<TermId>>,
    /// For each name, the rows that mention it.
    pub mentions: IdMap<TermId, Vec<usize>>,
    /// The names that have a type, stand first in a fact or lie within a term. Any other is taken
    /// for a *constant*, as `Down-Directly` is.
    pub entities: IdSet<TermId>,
    /// Those with a type. A compound term among them is one name.
    pub typed: IdSet<TermId>,
    /// The rows that are queries.
    pub queries: Vec<usize>,
}

impl Facts {
    pub fn new(terms: &Terms, mut rows: Vec<Vec<TermId>>) -> Facts {
        rows.sort_unstable();
        rows.dedup();
        let subject = |row: &Vec<TermId>| match row[..] {
            [known::ISA, subject, _] => Some(subject),
            [_, subject] if subject.kind() == Kind::Symbol => Some(subject),
            _ => None,
        };
        let mut facts =
            Facts { typed: rows.iter().filter_map(subject).collect(), ..Facts::default() };
        for (at, row) in rows.iter().enumerate() {
            let mut names = Vec::new();
            let arguments = match row[..] {
                [known::ISA, _, _] => &row[1..2],
                [predicate, .., sentence] if is_query(terms, predicate) => {
                    facts.queries.push(at);
                    match terms.elements(sentence) {
                        [operator, quantity, _]
                            if terms.as_symbol(*operator) == Some("valueOf") =>
                        {
                            std::slice::from_ref(quantity)
                        }
                        _ => &row[row.len() - 1..],
                    }
                }
                _ => &row[1..],
            };
            for (place, &argument) in arguments.iter().enumerate() {
                facts.walk(terms, argument, place == 0, &mut names);
            }
            names.sort_unstable();
            names.dedup();
            names.iter().for_each(|&name| facts.mentions.entry(name).or_default().push(at));
            facts.names.push(names);
        }
        Facts { rows, ..facts }
    }

    fn walk(&mut self, terms: &Terms, term: TermId, is_entity: bool, names: &mut Vec<TermId>) {
        if term.kind() == Kind::Symbol || self.typed.contains(&term) {
            names.push(term);
            self.entities.extend(is_entity.then_some(term));
        } else {
            let arguments = terms.elements(term).iter().skip(1);
            arguments.for_each(|&argument| deep(|| self.walk(terms, argument, true, names)));
        }
    }

    pub fn about(&self, name: TermId) -> impl Iterator<Item = usize> {
        self.mentions.get(&name).into_iter().flatten().copied()
    }
}

pub(super) fn is_query(terms: &Terms, predicate: TermId) -> bool {
    terms.as_symbol(predicate).is_some_and(|name| QUERIES.contains(&name))
}
