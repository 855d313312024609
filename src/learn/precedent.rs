//! The solved case that is most like an open one, and its outcomes carried over.
//!
//! Cases are compared as learning sees them, with values and implied facts. To SME alone a `Daily`
//! is as good a match for a `Monthly` as for another `Daily`.

use std::cell::LazyCell;

use super::align::{self, Alignment, Conclusions, Description};
use super::example::Example;
use super::fact::{self, Fact};
use super::represent::{Hollow, Representation, Stated};
use super::workspace::Workspace;
use crate::analogy::{Case, ContentVector, Library, MatchError, Memory, Selector};
use crate::store::{Statement, Store};
use crate::term::{IdMap, TermId, Terms, known};

/// How many solved cases are matched, of those that the first stage of retrieval calls up.
const CANDIDATES: usize = 16;

/// A case, and the predicate of the outcome that is asked of it.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry {
    pub case: TermId,
    pub predicate: TermId,
}

pub(crate) struct Precedent {
    pub case: TermId,
    /// The share of the open case that it matches.
    pub similarity: f64,
    /// What it states or denies of the conclusion, and the same of the open case.
    pub outcomes: Vec<TermId>,
    pub carried_over: Vec<TermId>,
    /// In content order, each with its counterpart.
    pub entities: Vec<(TermId, TermId)>,
}

impl Inquiry {
    /// What a case states or denies of the conclusion, in content order.
    pub fn outcomes(self, work: &mut Workspace<'_>, case: TermId) -> Vec<TermId> {
        let facts = work.store.statements_in(case).filter(|s| self.is_outcome(&work.terms, *s));
        let facts: Vec<_> = facts.map(|statement| statement.formula()).collect();
        let mut facts = facts.iter().map(|fact| work.terms.compound(fact)).collect();
        work.terms.sort_distinct(&mut facts);
        facts
    }

    fn is_outcome(self, terms: &Terms, statement: Statement<'_>) -> bool {
        match (statement.predicate, statement.arguments) {
            (known::NOT, &[denied]) => fact::predicate(terms, denied) == Some(self.predicate),
            (known::ISA, &[_, predicate]) | (predicate, _) => predicate == self.predicate,
        }
    }

    /// The solved case that matches most of this one. Of several, it is the one with least besides.
    pub fn precedent(
        self,
        work: &mut Workspace<'_>,
        memory: &Memory,
        library: &Library,
    ) -> Result<Option<Precedent>, MatchError> {
        let names = [vec![self.case], self.candidates(work, memory, library)?].concat();
        let read = |&name: &TermId| Stated::read(work, name, &[name], &[self.predicate]);
        let cases: Vec<_> = names.iter().map(read).collect();
        let representation = Representation::enriched(&work.terms, &cases);
        let open = representation.example(&work.terms, &cases[0], None);
        let probe = Description::new(work, &open, Conclusions::Withheld);
        let mut matches = Vec::new();
        for case in &cases[1..] {
            let solved = representation.example(&work.terms, case, None);
            let description = Description::new(work, &solved, Conclusions::Withheld);
            matches
                .extend(align::best(work, &description, &probe, None)?.map(|best| (solved, best)));
        }
        let nearest = matches.into_iter().min_by(|(_, a), (_, b)| {
            b.score().cmp(&a.score()).then(b.similarity.total_cmp(&a.similarity))
        });
        Ok(nearest.map(|(solved, alignment)| {
            let outcomes = self.outcomes(work, solved.name);
            let images = images(&solved, &alignment, &open);
            let carry = |&outcome: &TermId| carry_over(&mut work.terms, outcome, &images);
            let carried_over = outcomes.iter().filter_map(carry).collect();
            let mut entities: Vec<_> =
                images.into_iter().filter_map(|(thing, image)| Some((thing, image?))).collect();
            entities.sort_unstable_by(|a, b| work.terms.compare(a.0, b.0));
            let similarity = alignment.score().share_of(probe.self_score());
            Precedent { case: solved.name, similarity, outcomes, carried_over, entities }
        }))
    }

    /// The first solved cases that MAC calls up.
    fn candidates(
        self,
        work: &Workspace<'_>,
        memory: &Memory,
        library: &Library,
    ) -> Result<Vec<TermId>, MatchError> {
        let Workspace { store, terms, vocabulary, allowance, .. } = work;
        let facts = store.statements_in(self.case).filter(|&fact| !self.is_outcome(terms, fact));
        let probe = ContentVector::of(&Case::new(terms, vocabulary, facts.map(|f| f.formula())));
        // As in learning, silence is an outcome unless some case denies the conclusion.
        let is_denied = LazyCell::new(|| self.is_denied(store, terms, library));
        let is_solved = |&case: &TermId| {
            let mut facts = store.statements_in(case);
            case != self.case && (facts.any(|fact| self.is_outcome(terms, fact)) || !*is_denied)
        };
        let mut selector = Selector { most: CANDIDATES + 1, cutoff: 0.0 };
        loop {
            let called = library.call(allowance, work.knowledge(), memory, &probe, selector)?;
            let solved: Vec<_> =
                called.iter().map(|found| found.0).filter(is_solved).take(CANDIDATES).collect();
            if called.len() < selector.most || solved.len() == CANDIDATES {
                return Ok(solved);
            }
            selector.most *= 4;
        }
    }

    fn is_denied(self, store: &Store, terms: &Terms, library: &Library) -> bool {
        store.statements_with(|s| s.predicate == known::NOT).any(|denial| {
            self.is_outcome(terms, denial) && library.has(store, denial.origin.microtheory)
        })
    }
}

/// The counterpart of each thing that the solved case describes. A value has that of its first
/// mention that has one, and is left out if none has.
fn images(
    solved: &Example,
    alignment: &Alignment,
    open: &Example,
) -> IdMap<TermId, Option<TermId>> {
    let things = solved.things.iter().zip(&alignment.counterparts).rev();
    let described = things.filter(|(thing, counterpart)| counterpart.is_some() || !thing.is_value);
    described.map(|(thing, at)| (thing.term, at.map(|at| open.things[at].term))).collect()
}

/// `None` if the outcome is about an entity with no counterpart. A constant, such as `Guilty`, stays.
fn carry_over(
    terms: &mut Terms,
    outcome: TermId,
    images: &IdMap<TermId, Option<TermId>>,
) -> Option<TermId> {
    let Hollow { relation, things } =
        Hollow::new(terms, outcome, &|_, term| images.contains_key(&term));
    let image = |thing: &TermId| images.get(thing).copied().unwrap_or(Some(*thing));
    let things: Vec<_> = things.iter().map(image).collect::<Option<_>>()?;
    Some(Fact { relation, arguments: (0..things.len()).collect() }.formula(terms, |at| things[at]))
}
