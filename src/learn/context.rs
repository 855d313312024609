//! A generalization context of SEQL, for cases that are each about one entity, their *focus*.

use std::sync::{Mutex, PoisonError};

use super::align::{self, Conclusions, Description};
use super::example::Example;
use super::fact::Entity;
use super::pool::{Criterion, Policy, Pool};
use super::represent::{Hollow, Numbering, Representation};
use super::workspace::Workspace;
use crate::analogy::{MatchError, Score};
use crate::term::{IdMap, IdSet, TermId, Terms};

pub(crate) struct EntityCase {
    example: Example,
    /// Without the conclusion.
    probe: Description,
    /// By the constituents of each item that it has met. The trials of an experiment share many.
    compared: Mutex<IdMap<Vec<TermId>, Option<Likeness>>>,
}

impl EntityCase {
    /// The first argument of `conclusion` is the focus.
    pub fn new(
        work: &mut Workspace<'_>,
        name: TermId,
        facts: &[TermId],
        conclusion: TermId,
    ) -> EntityCase {
        let (terms, mut numbering) = (&mut work.terms, Numbering::default());
        let mut number = |&formula: &TermId| {
            let hollow = Hollow::new(terms, formula, &|_, _| false);
            numbering.fact(&hollow, |term| Representation::Literal.thing(terms, term), false)
        };
        let (conclusions, facts) = (vec![number(&conclusion)], facts.iter().map(number).collect());
        let example = Example::new(name, numbering.things, facts, conclusions);
        let probe = Description::new(work, &example, Conclusions::Withheld);
        EntityCase { example, probe, compared: Mutex::default() }
    }
}

/// The conclusion is numbered first, in a case and so in each generalization.
const FOCUS: Entity = 0;

/// A relation, and the place in it that the focus fills.
type Role = (TermId, usize);

fn roles(case: &EntityCase) -> impl Iterator<Item = Role> {
    case.example.facts.iter().flat_map(|fact| {
        let places = fact.entities().enumerate().filter(|&(_, entity)| entity == FOCUS);
        places.map(|(place, _)| (fact.relation.term, place))
    })
}

/// How well a generalization or exemplar matches a case.
#[derive(Clone, Copy)]
pub(crate) struct Likeness {
    /// Its position in the context.
    pub item: usize,
    pub score: Score,
    /// Whether the mapping pairs the two foci, so that it infers the conclusion of the right entity.
    pub infers: bool,
    /// The score over that of the item's match with itself.
    pub share_of_item: f64,
    /// The score over that of the case's match with itself.
    pub share_of_case: f64,
}

#[derive(Clone)]
pub(crate) struct GeneralizationContext {
    pool: Pool,
    /// How many of its cases have each role.
    roles: IdMap<Role, usize>,
    cases: usize,
}

impl GeneralizationContext {
    pub fn new(work: &mut Workspace<'_>, threshold: f64) -> GeneralizationContext {
        let criterion = Criterion::MapsConclusion;
        let policy = Policy { criterion, threshold, cutoff: 1.0, overlap_only: true };
        let pool = Pool::new(work, policy, Vec::new());
        GeneralizationContext { pool, roles: IdMap::default(), cases: 0 }
    }

    pub fn add(&mut self, work: &mut Workspace<'_>, case: &EntityCase) -> Result<(), MatchError> {
        let own: IdSet<_> = roles(case).collect();
        own.into_iter().for_each(|role| *self.roles.entry(role).or_default() += 1);
        self.cases += 1;
        self.pool.add(work, &case.example)
    }

    /// How many of the case's roles a case of this context has, on average.
    pub fn typicality(&self, case: &EntityCase) -> f64 {
        let counts = roles(case).filter_map(|role| self.roles.get(&role));
        counts.sum::<usize>() as f64 / self.cases as f64
    }

    /// For each role of the case that this context has and none of `others` has, the share of
    /// the cases here that have it.
    pub fn evidence_against(
        &self,
        others: &[&GeneralizationContext],
        case: &EntityCase,
    ) -> Vec<f64> {
        let own =
            roles(case).filter(|role| others.iter().all(|other| !other.roles.contains_key(role)));
        own.filter_map(|role| Some(*self.roles.get(&role)? as f64 / self.cases as f64)).collect()
    }

    /// The best mapping from each item that has one. If `is_focused`, it must pair the foci, and
    /// the facts must be flat.
    pub fn compare(
        &self,
        work: &Workspace<'_>,
        case: &EntityCase,
        is_focused: bool,
    ) -> Result<Vec<Likeness>, MatchError> {
        let mut found = Vec::new();
        if is_focused && !roles(case).any(|role| self.roles.contains_key(&role)) {
            return Ok(found);
        }
        let mut compared = case.compared.lock().unwrap_or_else(PoisonError::into_inner);
        for (at, item) in self.pool.items.iter().enumerate() {
            let name = &item.generalization.constituents;
            if !compared.contains_key(name) {
                let required = is_focused.then_some([FOCUS; 2]);
                let best = align::best(work, &item.description, &case.probe, required)?;
                let likeness = best.map(|best| Likeness {
                    item: at,
                    score: best.score(),
                    infers: best.counterparts[FOCUS] == Some(FOCUS),
                    share_of_item: best.score().share_of(item.description.self_score()),
                    share_of_case: best.score().share_of(case.probe.self_score()),
                });
                compared.insert(name.clone(), likeness);
            }
            found.extend(compared[name].map(|likeness| Likeness { item: at, ..likeness }));
        }
        Ok(found)
    }

    pub fn len(&self) -> usize {
        self.pool.items.len()
    }

    /// The names of an item's cases.
    pub fn constituents(&self, item: usize) -> &[TermId] {
        &self.pool.items[item].generalization.constituents
    }

    /// An item's facts, with slots for its entities. The focus is slot 0.
    pub fn facts(&self, terms: &mut Terms, item: usize) -> Vec<TermId> {
        self.pool.items[item]
            .schema
            .facts
            .iter()
            .map(|fact| fact.formula(terms, TermId::slot))
            .collect()
    }
}
