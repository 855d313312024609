//! The facts of a problem, by the entities that they mention.

use std::rc::Rc;
use std::sync::Arc;

use super::AbstractionMethod;
use super::facts::Facts;
use super::reader::Global;
use super::represent::{self, Background};
use crate::modeling::Synonyms;
use crate::taxonomy::Taxonomy;
use crate::term::{IdMap, IdSet, Term, TermId, Terms, known};

pub(crate) struct Scenario {
    pub(super) own: Arc<Facts>,
    pub(super) global: Global,
    pub(super) synonyms: Rc<Synonyms>,
    /// Whether its own facts include those of `BaseKB`, most of which are about other things.
    pub(super) is_mixed: bool,
}

impl Scenario {
    /// Every name that a visible fact mentions, in content order, once all are covered.
    pub fn names(&self, terms: &Terms) -> Vec<TermId> {
        let mut names =
            self.own.mentions.keys().chain(self.global.facts.mentions.keys()).copied().collect();
        terms.sort_distinct(&mut names);
        names
    }

    /// As [`names`](Self::names), less those of `BaseKB` that no chain of facts links to the rest.
    pub fn linked_names(&self, terms: &Terms) -> Vec<TermId> {
        let mut found: indexmap::IndexSet<_> = self.own.mentions.keys().copied().collect();
        let mut next = 0;
        while let Some(&name) = found.get_index(next) {
            found.extend(
                self.global.facts.about(name).flat_map(|row| &self.global.facts.names[row]),
            );
            next += 1;
        }
        let mut names = Vec::from_iter(found);
        terms.sort(&mut names);
        names
    }

    /// The entities of the problem itself, in content order.
    pub fn entities(&self, terms: &Terms) -> Vec<TermId> {
        let mut entities = match self.is_mixed {
            true => self.distances(self.queried().flatten().copied()).into_keys().collect(),
            false => self.own.entities.iter().copied().collect(),
        };
        terms.sort_distinct(&mut entities);
        entities
    }

    /// Whether the problem gives the name a type or asks about it.
    pub fn introduces(&self, name: TermId) -> bool {
        self.own.typed.contains(&name) && !self.is_mixed
            || self.queried().any(|names| names.contains(&name))
    }

    /// The names in each query.
    pub(super) fn queried(&self) -> impl Iterator<Item = &[TermId]> {
        self.own.queries.iter().map(|&row| &self.own.names[row][..])
    }

    /// For each entity that a chain of facts links to one of `starts`, the length of the shortest.
    pub(super) fn distances(&self, starts: impl Iterator<Item = TermId>) -> IdMap<TermId, usize> {
        let mut found: indexmap::IndexMap<_, _> = starts.map(|start| (start, 0)).collect();
        let mut next = 0;
        while let Some((&name, &distance)) = found.get_index(next) {
            let neighbours = self.own.about(name).flat_map(|row| &self.own.names[row]);
            for &neighbour in neighbours.filter(|name| self.own.entities.contains(name)) {
                found.entry(neighbour).or_insert(distance + 1);
            }
            next += 1;
        }
        found.into_iter().collect()
    }

    /// The entity's case: each fact that mentions it, as `method` represents that.
    pub fn case(
        &self,
        taxonomy: &Taxonomy,
        terms: &Terms,
        entity: TermId,
        method: AbstractionMethod,
    ) -> Vec<Term> {
        let mut rows = Vec::new();
        for facts in [&self.own, &self.global.facts] {
            rows.extend(facts.about(entity).map(|row| &facts.rows[row][..]));
        }
        rows.sort_unstable_by(|a, b| terms.compare_rows(a, b));
        rows.dedup();
        let is_in = |set: fn(&Facts) -> &IdSet<TermId>, name| {
            set(&self.own).contains(&name) || set(&self.global.facts).contains(&name)
        };
        let background = Background {
            taxonomy,
            terms,
            synonyms: &self.synonyms,
            is_individual: &|term| term == entity || is_in(|facts| &facts.typed, term),
            is_constant: &|name| name != entity && !self.own.entities.contains(&name),
        };
        represent::case(&background, &rows, entity, method)
    }

    /// The collections that the entity is stated to be in, in either spelling.
    pub fn types(&self, entity: TermId) -> impl Iterator<Item = TermId> {
        let rows = [&self.own, &self.global.facts].into_iter();
        rows.flat_map(move |facts| facts.about(entity).map(|row| &facts.rows[row])).filter_map(
            move |row| match row[..] {
                [known::ISA, subject, collection] | [collection, subject] => {
                    (subject == entity).then_some(collection)
                }
                _ => None,
            },
        )
    }
}
