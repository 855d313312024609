//! A case as a learner sees it: numbered entities, facts, and conclusions kept apart.

use std::ops::Range;

use super::fact::{Entity, Fact, Relation};
use crate::term::{IdMap, TermId, Terms};

/// Up to this many facts are scanned rather than searched.
const SCANNED: usize = 8;

/// What an entity stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thing {
    /// `NONE` for a generalized entity that differs among the constituents.
    pub term: TermId,
    /// NaN unless the term is a number.
    pub number: f64,
    /// A *value* is a number, a string, or a name like `Red` that cases share and say nothing
    /// about. Each mention of one is an entity of its own, so it aligns by the fact that holds it
    /// and never links one fact to another.
    pub is_value: bool,
}

impl Thing {
    pub fn new(terms: &Terms, term: TermId, is_value: bool) -> Thing {
        let number = terms.as_number(term).map_or(f64::NAN, |number| number.to_f64());
        Thing { term, number, is_value }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub name: TermId,
    pub things: Vec<Thing>,
    /// Sorted and distinct. None mentions a conclusion predicate.
    pub facts: Vec<Fact>,
    /// None in a negative case.
    pub conclusions: Vec<Fact>,
    runs: IdMap<TermId, Range<usize>>,
}

impl Example {
    pub fn new(
        name: TermId,
        things: Vec<Thing>,
        mut facts: Vec<Fact>,
        conclusions: Vec<Fact>,
    ) -> Example {
        facts.sort_unstable();
        facts.dedup();
        let mut runs = IdMap::<TermId, Range<usize>>::default();
        for (at, fact) in facts.iter().enumerate() {
            runs.entry(fact.relation.term).or_insert(at..at).end = at + 1;
        }
        Example { name, things, facts, conclusions, runs }
    }

    pub fn is_positive(&self) -> bool {
        !self.conclusions.is_empty()
    }

    pub fn has(&self, fact: &Fact) -> bool {
        self.facts.binary_search(fact).is_ok()
    }

    /// Whether two entities are the same term, as two mentions of one value are.
    #[inline]
    pub fn same(&self, a: Entity, b: Entity) -> bool {
        self.things[a].term == self.things[b].term
    }

    /// The positions in `facts` of those of one relation.
    #[inline]
    pub fn run(&self, relation: Relation) -> Option<Range<usize>> {
        self.runs.get(&relation.term).cloned()
    }

    /// The facts of a run, or at least all whose first argument is the same as `subject`.
    #[inline]
    pub fn narrow(&self, run: Range<usize>, subject: Option<Entity>) -> &[Fact] {
        let facts = &self.facts[run];
        match subject.filter(|&entity| facts.len() > SCANNED && !self.things[entity].is_value) {
            Some(subject) => {
                let from = &facts[facts.partition_point(|fact| fact.arguments[0] < subject)..];
                &from[..from.iter().take_while(|fact| fact.arguments[0] == subject).count()]
            }
            None => facts,
        }
    }
}
