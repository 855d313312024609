//! Rounds of joins, until nothing is new.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::PARALLEL_TUPLES;
use super::batch::Batch;
use super::columns::follow_sources;
use super::database::Database;
use super::join::{Access, Join};
use super::plan::{Plan, Seed};
use super::planner::{Start, plan};
use super::relation::{Chunk, Relation};
use super::rule::{Condition, RelationId, Rule, Stratum};
use super::sink::{Batches, Sink};
use crate::deduce::backchain::Tables;
use crate::deduce::program::Scope;
use crate::deduce::{Flow, Halt, Session, Stop};
use crate::term::{IdMap, IdSet};

/// Rules that compute values can count for ever into a bitmap that hardly grows. So that the memory
/// budget stops them in seconds, each of their rounds and tuples is charged this many bytes.
const COMPUTED_ROUND: usize = 256;
const COMPUTED_TUPLE: usize = 4;

/// A rule with the atom that it starts from. It is planned when it first has something to do.
pub(super) struct Variant {
    rule: Arc<Rule>,
    start: Start,
    plan: Option<Plan>,
    /// Until a join finds otherwise.
    are_numbers_small: bool,
}

impl Variant {
    pub fn new(rule: Arc<Rule>, start: Start) -> Variant {
        Variant { rule, start, plan: None, are_numbers_small: true }
    }

    /// One for each atom of `rules` on a relation of `members`, starting from its delta.
    pub fn recursive(rules: &[Arc<Rule>], members: &[RelationId]) -> Vec<Variant> {
        let members: IdSet<_> = members.iter().collect();
        let each = rules.iter().flat_map(|rule| {
            rule.positives().map(move |(condition, atom)| (rule, condition, atom))
        });
        let each = each.filter(|(_, _, atom)| members.contains(&atom.relation));
        each.map(|(rule, condition, _)| {
            Variant::new(rule.clone(), Start::At { condition, delta: true })
        })
        .collect()
    }

    /// The relation from whose delta it starts.
    fn delta(&self) -> Option<RelationId> {
        let Start::At { condition, delta: true } = self.start else { return None };
        Some(self.rule.body[condition].atom()?.relation)
    }

    /// Whether its seed has tuples and none of its atoms is empty.
    fn has_work(&self, relations: &[Relation]) -> bool {
        self.rule.positives().all(|(at, atom)| match self.start {
            Start::At { condition, delta: true } if at == condition => {
                relations[atom.relation].delta_len() > 0
            }
            _ => relations[atom.relation].len() > 0,
        })
    }
}

/// A variant's seed rows.
struct Job<'r> {
    rule: &'r Rule,
    plan: &'r Plan,
    chunks: Vec<Chunk<'r>>,
    size: usize,
}

impl Database {
    /// A round that is cut short changes nothing, so this may be called again to go on.
    pub fn compute(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        strata: &[Stratum],
    ) -> Flow {
        while let Some(stratum @ Stratum { members, rules }) = strata.get(self.complete) {
            self.fill(session, scope, std::slice::from_ref(stratum))?;
            let mut first = if members.iter().any(|&id| self.relations[id].len() > 0) {
                Variant::recursive(rules, members)
            } else {
                follow_sources(stratum, &mut self.relations);
                rules.iter().map(|rule| Variant::new(rule.clone(), Start::Anywhere)).collect()
            };
            let mut later = Variant::recursive(rules, members);
            self.saturate(session, scope, members, [&mut first, &mut later], |_| {})?;
            self.complete += 1;
        }
        Ok(())
    }

    /// Runs the first variants once, and the later ones until `heads` stop growing.
    /// `after_round` sees each round's deltas.
    pub fn saturate(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        heads: &[RelationId],
        [first, later]: [&mut [Variant]; 2],
        mut after_round: impl FnMut(&mut [Relation]),
    ) -> Flow {
        let mut tables = Tables::default();
        // A round costs nothing for the heads that did not grow, however many there are.
        let mut by_seed: IdMap<Option<RelationId>, Vec<usize>> = IdMap::default();
        let members: IdSet<_> = heads.iter().collect();
        for (at, variant) in later.iter().enumerate() {
            by_seed.entry(variant.delta().filter(|id| members.contains(id))).or_default().push(at);
        }
        let all = (0..first.len()).collect();
        let mut grown = self.round(session, scope, &mut tables, heads.to_vec(), (first, all))?;
        while !grown.is_empty() {
            after_round(&mut self.relations);
            if self.limit.is_some_and(|(relation, limit)| self.relations[relation].len() > limit) {
                return Err(Halt::Enough);
            }
            session.budget.check(session.bytes())?;
            let seeds = grown.iter().copied().map(Some).chain([None]);
            let due = seeds.filter_map(|seed| by_seed.get(&seed)).flatten().copied().collect();
            grown = self.round(session, scope, &mut tables, grown, (later, due))?;
        }
        Ok(())
    }

    /// Runs the variants that are `due`. `stale` has every head with a delta, and so has the result.
    fn round(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        tables: &mut Tables,
        stale: Vec<RelationId>,
        (variants, mut due): (&mut [Variant], Vec<usize>),
    ) -> Flow<Vec<RelationId>> {
        due.retain(|&at| variants[at].has_work(&self.relations));
        let new = loop {
            for &at in &due {
                if variants[at].plan.is_none() {
                    variants[at].plan = Some(self.plan(session, &variants[at])?);
                }
            }
            match self.join(session, scope, tables, due.iter().map(|&at| &variants[at])) {
                Err(Halt::Enough) if due.iter().any(|&at| variants[at].are_numbers_small) => {
                    due.iter().for_each(|&at| {
                        (variants[at].plan, variants[at].are_numbers_small) = (None, false)
                    })
                }
                new => break new?,
            }
        };
        let computes = due.iter().flat_map(|&at| &variants[at].plan).any(|plan| plan.computes);
        self.absorb(session, new, stale, computes)
    }

    /// What planned variants derive that is new, by head.
    fn join<'v>(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        tables: &mut Tables,
        variants: impl Iterator<Item = &'v Variant>,
    ) -> Flow<IdMap<RelationId, Batches>> {
        let relations = &self.relations;
        let mut sinks: IdMap<RelationId, Vec<Sink<'_>>> = IdMap::default();
        for (rule, plan) in variants.filter_map(|v| Some((&*v.rule, v.plan.as_ref()?))) {
            let job = Job::new(rule, plan, relations);
            let sinks = sinks.entry(rule.head.relation).or_default();
            let given =
                |sinks: &[Sink<'_>]| sinks.iter().map(|sink| sink.tuples as u64).sum::<u64>();
            let (timer, before) = (session.start_timer(), given(sinks));
            let steps = if job.size < PARALLEL_TUPLES || plan.needs_session {
                let made_terms = &mut self.has_private_terms;
                job.run_alone(
                    relations,
                    sinks,
                    Access::Exclusive { session, scope, tables, made_terms },
                )?
            } else {
                job.run_shared(relations, sinks, session)?
            };
            session.spend(1 + steps)?;
            if let Some(clause) = &rule.clause {
                session.stop_timer(timer, clause, given(sinks) - before);
            }
        }
        Ok(sinks.into_iter().map(|(head, mut sinks)| (head, Sink::finish(&mut sinks))).collect())
    }

    /// Makes `new` the deltas in place of those of `stale`, and gives the heads that grew.
    fn absorb(
        &mut self,
        session: &mut Session<'_>,
        mut new: IdMap<RelationId, Batches>,
        mut stale: Vec<RelationId>,
        computes: bool,
    ) -> Flow<Vec<RelationId>> {
        // What is new is kept as the delta, and again in each index.
        let copies = |(&head, batches): (&RelationId, &Batches)| {
            (1 + self.relations[head].indexes.len())
                * batches.iter().map(Batch::bytes).sum::<usize>()
        };
        let more: usize = new.iter().map(copies).sum();
        if session.bytes().saturating_add(more) as u64 > session.budget.memory {
            return Err(Stop::Memory.into());
        }
        stale.extend(new.keys());
        stale.sort_unstable();
        stale.dedup();
        for head in &stale {
            let relation = &mut self.relations[*head];
            if new.contains_key(head) || relation.delta_len() > 0 {
                let before = relation.bytes();
                relation.absorb(new.remove(head).unwrap_or_default());
                session.held = (session.held + relation.bytes()).saturating_sub(before);
                if computes {
                    session.held += COMPUTED_ROUND + COMPUTED_TUPLE * relation.delta_len();
                }
            }
        }
        stale.retain(|&head| self.relations[head].delta_len() > 0);
        Ok(stale)
    }

    fn plan(&mut self, session: &mut Session<'_>, variant: &Variant) -> Flow<Plan> {
        let Variant { ref rule, start, are_numbers_small, .. } = *variant;
        let plan = plan(rule, start, &mut self.relations, !self.is_maintained, are_numbers_small);
        for atom in rule.body.iter().filter_map(Condition::atom) {
            let relation = &mut self.relations[atom.relation];
            let before = relation.bytes();
            relation.build_indexes(&session.budget, session.bytes())?;
            session.held += relation.bytes() - before;
        }
        if let Some(clause) = &rule.clause {
            session.note_plan(clause, |session| plan.describe(&session.terms, clause));
        }
        Ok(plan)
    }
}

impl<'r> Job<'r> {
    fn new(rule: &'r Rule, plan: &'r Plan, relations: &'r [Relation]) -> Job<'r> {
        let (chunks, size) = match plan.seed {
            Seed::Nothing => (Vec::new(), 0),
            Seed::Delta(id) => (
                Chunk::of_batches(&relations[id].delta, plan.seed_key.len()),
                relations[id].delta_len(),
            ),
            Seed::All(id) => (relations[id].chunks().0, relations[id].len()),
            Seed::Index(id, index) => {
                (Chunk::of_index(&relations[id].indexes[index]), relations[id].len())
            }
        };
        Job { rule, plan, chunks, size }
    }

    fn provide(&self, relations: &'r [Relation], sinks: &mut Vec<Sink<'r>>, count: usize) {
        let head = &relations[self.rule.head.relation].indexes[0];
        sinks.resize_with(count.max(sinks.len()), || Sink::new(&head.map, head.layout.key.len()));
    }

    fn run_alone(
        &self,
        relations: &'r [Relation],
        sinks: &mut Vec<Sink<'r>>,
        mut access: Access<'_, '_>,
    ) -> Flow<usize> {
        self.provide(relations, sinks, 1);
        let mut join = Join::new((self.rule, self.plan), relations, &mut sinks[0], &mut access);
        match self.plan.seed {
            Seed::Nothing => join.run(None)?,
            _ => self.chunks.iter().try_for_each(|chunk| join.run(Some(chunk)))?,
        }
        Ok(join.steps_taken())
    }

    fn run_shared(
        &self,
        relations: &'r [Relation],
        sinks: &mut Vec<Sink<'r>>,
        session: &Session<'_>,
    ) -> Flow<usize> {
        let threads = rayon::current_num_threads();
        self.provide(relations, sinks, threads);
        let (terms, budget, held) = (&session.terms, &session.budget, session.bytes());
        let next = AtomicUsize::new(0);
        let allowance = session.steps_left();
        let work = sinks.par_iter_mut().map(|sink| {
            let mut access = Access::Shared { terms, budget, held, threads, allowance };
            let mut join = Join::new((self.rule, self.plan), relations, sink, &mut access);
            let mut taken =
                std::iter::from_fn(|| self.chunks.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.try_for_each(|chunk| join.run(Some(chunk))).map(|()| join.steps_taken())
        });
        budget.attend(|| work.sum())
    }
}
