//! A SAGE generalization: facts about generalized entities, each with its frequency.

use std::collections::BTreeMap;

use super::example::{Example, Thing};
use super::fact::{Entity, Fact};
use crate::term::{IdMap, IdSet, TermId};

#[derive(Clone, Debug)]
pub(crate) struct GeneralizedEntity {
    pub is_value: bool,
    /// What it stood for, by the constituent's position. Some constituents may be missing.
    pub bindings: Vec<(usize, Thing)>,
}

/// Facts, each with the number of constituents that have it.
pub(crate) type Counts = BTreeMap<Fact, usize>;

/// With one constituent it is an outlier: that case, not yet generalized.
#[derive(Clone, Debug, Default)]
pub(crate) struct Generalization {
    pub constituents: Vec<TermId>,
    pub entities: Vec<GeneralizedEntity>,
    pub facts: Counts,
    pub conclusions: Counts,
    /// Facts about entities that have left the schema. Nothing can align with those again, so
    /// these are kept aside, and assimilation takes no longer as they pile up.
    pub worn: Counts,
}

impl Generalization {
    pub fn of(example: &Example) -> Generalization {
        let mut generalization = Generalization::default();
        generalization.assimilate(example, &[], &[]);
        generalization
    }

    pub fn probability(&self, count: usize) -> f64 {
        count as f64 / self.constituents.len() as f64
    }

    /// Every fact and conclusion, with the number of constituents that have it.
    pub fn counts(&self) -> impl Iterator<Item = (&Fact, usize)> {
        self.conclusions
            .iter()
            .chain(&self.facts)
            .chain(&self.worn)
            .map(|(fact, &count)| (fact, count))
    }

    /// The facts at or above the cutoff.
    pub fn likely<'a>(&'a self, counts: &'a Counts, cutoff: f64) -> impl Iterator<Item = &'a Fact> {
        counts.iter().filter(move |&(_, &n)| self.probability(n) >= cutoff).map(|entry| entry.0)
    }

    /// The term that an entity is in every constituent, if there is one.
    pub fn constant(&self, entity: Entity) -> Option<Thing> {
        let bindings = &self.entities[entity].bindings;
        let first = bindings.first().filter(|_| bindings.len() == self.constituents.len())?.1;
        bindings.iter().all(|binding| binding.1.term == first.term).then_some(first)
    }

    /// What is matched in its place: the likely facts, with the entities numbered as they are here.
    pub fn schema(&self, cutoff: f64) -> Example {
        let facts: Vec<Fact> = self.likely(&self.facts, cutoff).cloned().collect();
        let conclusions: Vec<Fact> = self.likely(&self.conclusions, cutoff).cloned().collect();
        let highest = facts.iter().chain(&conclusions).flat_map(Fact::entities).max();
        let thing = |entity: Entity| {
            let is_value = self.entities[entity].is_value;
            self.constant(entity).unwrap_or(Thing {
                term: TermId::NONE,
                number: f64::NAN,
                is_value,
            })
        };
        let things = (0..highest.map_or(0, |entity| entity + 1)).map(thing).collect();
        Example::new(TermId::NONE, things, facts, conclusions)
    }

    /// Adds a case, given the counterparts of entities. `respelled` pairs a fact of the case with
    /// one here that it matches in another order of arguments.
    pub fn assimilate(
        &mut self,
        example: &Example,
        counterparts: &[Option<Entity>],
        respelled: &[(&Fact, Fact)],
    ) {
        let mut generalized = vec![None; example.things.len()];
        for (entity, counterpart) in counterparts.iter().enumerate() {
            if let Some(counterpart) = *counterpart {
                generalized[counterpart] = Some(entity);
            }
        }
        self.align_values(example, &mut generalized);
        let generalized: Vec<Entity> = example
            .things
            .iter()
            .zip(generalized)
            .map(|(&thing, entity)| self.bind(entity, thing))
            .collect();
        let respelled: IdMap<_, _> = respelled.iter().map(|(found, here)| (*found, here)).collect();
        let lift = |fact: &Fact| {
            respelled.get(fact).map_or_else(|| fact.map(|e| generalized[e]), |&f| f.clone())
        };
        tally(&mut self.facts, example.facts.iter().map(lift));
        tally(&mut self.conclusions, example.conclusions.iter().map(lift));
        self.constituents.push(example.name);
    }

    fn bind(&mut self, entity: Option<Entity>, thing: Thing) -> Entity {
        let entity = entity.unwrap_or_else(|| {
            self.entities.push(GeneralizedEntity { is_value: thing.is_value, bindings: vec![] });
            self.entities.len() - 1
        });
        self.entities[entity].bindings.push((self.constituents.len(), thing));
        entity
    }

    /// The mapping covers only the schema. A value in a rarer fact aligns by the fact that holds it.
    fn align_values(&self, example: &Example, generalized: &mut [Option<Entity>]) {
        let mut taken: IdSet<Entity> = generalized.iter().flatten().copied().collect();
        for fact in
            example.facts.iter().filter(|f| f.entities().any(|e| example.things[e].is_value))
        {
            let fits = |(entity, here): (Entity, Entity)| match generalized[entity] {
                Some(counterpart) => counterpart == here,
                None => {
                    example.things[entity].is_value
                        && self.entities[here].is_value
                        && !taken.contains(&here)
                }
            };
            let first = Fact { relation: fact.relation, arguments: Default::default() };
            let mut alike =
                self.facts.range(first..).map(|e| e.0).take_while(|f| f.relation == fact.relation);
            if let Some(found) = alike.find(|here| fact.entities().zip(here.entities()).all(fits)) {
                for (entity, here) in fact.entities().zip(found.entities()) {
                    generalized[entity] = Some(here);
                    taken.insert(here);
                }
            }
        }
    }

    /// Sets aside the facts that mention an entity, other than a value, that no likely fact does.
    pub fn wear(&mut self, cutoff: f64) {
        let likely = self.likely(&self.facts, cutoff).chain(self.likely(&self.conclusions, cutoff));
        let alive: IdSet<Entity> = likely.flat_map(Fact::entities).collect();
        let is_gone = |entity: Entity| !alive.contains(&entity) && !self.entities[entity].is_value;
        self.worn.extend(self.facts.extract_if(.., |fact, _| fact.entities().any(is_gone)));
    }

    /// Forgets each fact that some constituent lacks, as SEQL does.
    pub fn keep_overlap(&mut self) {
        let all = self.constituents.len();
        self.facts.retain(|_, count| *count == all);
        self.conclusions.retain(|_, count| *count == all);
        self.worn.clear();
    }
}

/// Counts one more constituent for each of these facts, however often it comes.
pub(super) fn tally(counts: &mut Counts, facts: impl Iterator<Item = Fact>) {
    let mut facts: Vec<Fact> = facts.collect();
    facts.sort_unstable();
    facts.dedup();
    facts.into_iter().for_each(|fact| *counts.entry(fact).or_default() += 1);
}
