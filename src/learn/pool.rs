//! Generalization pools, which take one case at a time: SAGE, SEQL and CASI.

use super::align::{Alignment, Conclusions, Description, Remindings};
use super::example::Example;
use super::fact::{Entity, Fact};
use super::generalization::Generalization;
use super::workspace::Workspace;
use crate::analogy::MatchError;
use crate::term::{IdSet, TermId};

/// What a mapping needs, besides the threshold, for a case to be assimilated by it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Criterion {
    /// SAGE: it is the best mapping of the one retrieval.
    Similarity,
    /// CASI's control: likewise, among the mappings that take in a conclusion of the case.
    MapsConclusion,
    /// CASI: with the conclusions of the case withheld, it infers one of them.
    InfersConclusion,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub criterion: Criterion,
    /// The least similarity at which a case is assimilated.
    pub threshold: f64,
    /// The least probability at which a fact takes part in matching.
    pub cutoff: f64,
    /// SEQL keeps only the overlap, where SAGE keeps every fact with its probability.
    pub overlap_only: bool,
}

/// A generalization or an outlier.
#[derive(Clone)]
pub(crate) struct Item {
    pub generalization: Generalization,
    pub schema: Example,
    pub(super) description: Description,
}

impl Item {
    pub fn new(work: &mut Workspace<'_>, generalization: Generalization, cutoff: f64) -> Item {
        let schema = generalization.schema(cutoff);
        Item {
            description: Description::new(work, &schema, Conclusions::Shown),
            generalization,
            schema,
        }
    }

    pub fn is_outlier(&self) -> bool {
        self.generalization.constituents.len() < 2
    }

    /// For each conclusion that the mapping infers, whether `example` states it. An unmapped
    /// constant projects as itself; a conclusion that would need a skolem is not inferred.
    pub(super) fn infers<'a>(
        &'a self,
        alignment: &'a Alignment,
        example: &'a Example,
    ) -> impl Iterator<Item = bool> {
        let project = |entity: Entity| match alignment.counterparts[entity] {
            Some(counterpart) => example.things[counterpart].term,
            None => self.schema.things[entity].term,
        };
        let is_whole = move |fact: &&Fact| fact.entities().all(|e| project(e) != TermId::NONE);
        self.schema.conclusions.iter().filter(is_whole).map(move |inferred| {
            let is_it = |stated: &Fact| {
                let things = stated.entities().map(|entity| example.things[entity].term);
                stated.relation == inferred.relation && things.eq(inferred.entities().map(project))
            };
            example.conclusions.iter().any(is_it)
        })
    }

    /// The mapping's counterparts, with each unmapped constant paired with its namesake.
    fn counterparts(&self, alignment: &Alignment, example: &Example) -> Vec<Option<Entity>> {
        let mut counterparts = alignment.counterparts.clone();
        for entity in self.schema.conclusions.iter().flat_map(Fact::entities) {
            let is_namesake = |&found: &Entity| {
                example.things[found].term == self.schema.things[entity].term
                    && !counterparts.contains(&Some(found))
            };
            let mut stated = example.conclusions.iter().flat_map(Fact::entities);
            counterparts[entity] = counterparts[entity].or_else(|| stated.find(is_namesake));
        }
        counterparts
    }
}

#[derive(Clone)]
pub(crate) struct Pool {
    pub policy: Policy,
    /// In the order in which their first cases came.
    pub items: Vec<Item>,
    cases: IdSet<TermId>,
}

impl Pool {
    pub fn new(work: &mut Workspace<'_>, policy: Policy, start: Vec<Generalization>) -> Pool {
        let cases = start.iter().flat_map(|g| &g.constituents).copied().collect();
        Pool {
            policy,
            cases,
            items: start.into_iter().map(|g| Item::new(work, g, policy.cutoff)).collect(),
        }
    }

    /// Assimilates the case, or keeps it as an outlier. One that is already here changes nothing.
    pub fn add(&mut self, work: &mut Workspace<'_>, example: &Example) -> Result<(), MatchError> {
        if !self.cases.insert(example.name) {
            return Ok(());
        }
        let withholds = self.policy.criterion == Criterion::InfersConclusion;
        let probe = Description::new(
            work,
            example,
            if withholds { Conclusions::Withheld } else { Conclusions::Shown },
        );
        match self.select(work, example, &probe)? {
            Some((at, alignment)) => self.assimilate(work, at, (example, &probe), &alignment),
            None => {
                self.items.push(Item::new(work, Generalization::of(example), self.policy.cutoff))
            }
        }
        Ok(())
    }

    /// The item to generalize with, and the mapping. For CASI these are steps 3 to 11 of Figure 3.
    fn select(
        &self,
        work: &Workspace<'_>,
        example: &Example,
        probe: &Description,
    ) -> Result<Option<(usize, Alignment)>, MatchError> {
        let Policy { criterion, threshold, .. } = self.policy;
        let descriptions = self.items.iter().map(|item| &item.description);
        let mut remindings =
            Remindings::new(probe, descriptions, criterion == Criterion::MapsConclusion);
        while let Some(mappings) = remindings.retrieve(work)? {
            let mut similar =
                mappings.into_iter().filter(|(_, found)| found.similarity >= threshold);
            if criterion != Criterion::InfersConclusion {
                return Ok(similar.next());
            }
            let verified = similar
                .find(|(at, found)| self.items[*at].infers(found, example).any(|stated| stated));
            if verified.is_some() {
                return Ok(verified);
            }
        }
        Ok(None)
    }

    fn assimilate(
        &mut self,
        work: &mut Workspace<'_>,
        at: usize,
        (example, probe): (&Example, &Description),
        alignment: &Alignment,
    ) {
        let item = &mut self.items[at];
        let counterparts = item.counterparts(alignment, example);
        let pairs = alignment.facts(&item.description, probe).into_iter();
        let pairs =
            pairs.map(|(here, there)| (&example.facts[there], item.schema.facts[here].clone()));
        let respelled: Vec<_> =
            pairs.filter(|(found, here)| found.relation == here.relation).collect();
        let mut generalization = std::mem::take(&mut item.generalization);
        generalization.assimilate(example, &counterparts, &respelled);
        match self.policy.overlap_only {
            true => generalization.keep_overlap(),
            false => generalization.wear(self.policy.cutoff),
        }
        *item = Item::new(work, generalization, self.policy.cutoff);
    }
}
