//! Call subsumption: answering a bound call from its predicate's open table.
//!
//! Following bindings usually saves work, but in a tangle of rules it can ask for every pair of
//! terms, each with a table of its own. One open table for each predicate is then far cheaper.
//! Which it is cannot be told beforehand, so a query that has done more work than its facts
//! explain tries both ways by turns, with growing allowances.

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::Solver;
use super::resolve::{Run, Site};
use super::table::{Answering, TableId};
use super::tasks::Task;
use crate::deduce::frame::Row;
use crate::deduce::program::{Approximation, Callee};
use crate::deduce::{Flow, Halt, Session, Stop};
use crate::taxonomy::Relation;
use crate::term::{TermId, Terms};

/// The first turn may take this many steps for each statement in the store.
const STEPS_PER_STATEMENT: u64 = 32;

/// Whether calls are subsumed in the present turn.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(in crate::deduce) enum Turn {
    #[default]
    None,
    Bound,
    /// With whether any call has been.
    Open(bool),
}

/// An open table's answers and consumers, by the values of their bound columns.
#[derive(Default)]
pub(super) struct Router {
    /// The sets of columns that some call has bound.
    shapes: Vec<u64>,
    buckets: HashMap<(u64, Row), Bucket, RandomState>,
    /// The answers that are not ground, which any call may match.
    loose: Vec<usize>,
}

#[derive(Default)]
struct Bucket {
    answers: Vec<usize>,
    consumers: Vec<usize>,
}

fn key(shape: u64, row: &[TermId]) -> (u64, Row) {
    (
        shape,
        row.iter()
            .take(64)
            .enumerate()
            .filter(|(at, _)| shape >> at & 1 == 1)
            .map(|(_, &term)| term)
            .collect(),
    )
}

fn is_loose(terms: &Terms, answer: &[TermId]) -> bool {
    answer.iter().any(|&value| terms.has_slots(value))
}

impl Session<'_> {
    /// Runs `attempt` until a turn lets it finish. It must start afresh each time.
    pub(in crate::deduce) fn by_turns<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        if self.turn != Turn::None {
            return attempt(self);
        }
        let (outer, held) = (self.allowance, self.held);
        let mut steps = STEPS_PER_STATEMENT * (self.store.len() as u64 + 4096);
        let mut is_open = false;
        loop {
            self.turn = if is_open { Turn::Open(false) } else { Turn::Bound };
            (self.held, self.allowance) = (held, outer.min(self.steps.saturating_add(steps)));
            let outcome = attempt(self);
            let turn = std::mem::take(&mut self.turn);
            self.allowance = outer;
            match (outcome, turn) {
                (Err(Halt::Spent), _) if self.steps > outer => return Err(Halt::Spent),
                (Err(Halt::Spent), Turn::Bound) => {}
                (Err(Halt::Spent), Turn::Open(true)) => steps = steps.saturating_mul(8),
                // Open calls do not help, or meet rows that nobody asked about.
                (
                    Err(
                        Halt::Spent
                        | Halt::Fault(_)
                        | Halt::Undefined(_)
                        | Halt::Stop(Stop::Memory),
                    ),
                    Turn::Open(_),
                ) => steps = u64::MAX,
                (outcome, _) => return outcome,
            }
            is_open = !is_open;
        }
    }
}

impl Solver<'_, '_> {
    /// Continues a body from the open table of a call's predicate, if this turn is for that and
    /// the predicate's rules allow it. Says whether it did.
    #[inline]
    pub(super) fn subsume(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        callee: Callee,
        call: &[TermId],
    ) -> Flow<bool> {
        if !matches!(self.session.turn, Turn::Open(_))
            || Relation::from_signature(callee.signature).is_some()
            || site.scope.key.approximation != Approximation::Exact
            || !self.session.may_abstract(site.scope.key, callee)?
        {
            return Ok(false);
        }
        // An open call to a predicate that builds values as it recurs could only be worse.
        let traits = self.session.traits_of(&site.scope, callee)?;
        if traits.stratified && !traits.finite {
            return Ok(false);
        }
        self.session.turn = Turn::Open(true);
        let open = std::iter::once(call[0]).chain((0..call.len() - 1).map(TermId::slot)).collect();
        let (id, _) = self.table(&site.scope, Answering::Predicate(callee.part), open)?;
        // Each column is a slot that holds the call's argument, so unifying does the filtering.
        let mark = run.frame.mark();
        let columns = call[1..].iter().map(|&argument| {
            let slot = run.frame.add_slot();
            run.frame.bind(slot, argument);
            slot
        });
        let columns: super::table::Columns = columns.collect();
        let bound = call[1..]
            .iter()
            .take(64)
            .enumerate()
            .filter(|(_, argument)| !self.session.terms.has_slots(**argument));
        let key = key(bound.fold(0, |shape, (at, _)| shape | 1 << at), &call[1..]);
        let matching = self.matching(id, &key);
        if self.at(id).is_settled() {
            self.with_answers(site, run, step, (id, &columns), matching)?;
        } else {
            let consumer = self.suspend(run, step, (id, columns), Some(matching));
            let router = self.at(id).router.as_mut().expect("matching made it");
            router.buckets.entry(key).or_default().consumers.push(consumer);
            self.demand(id, run.owner)?;
        }
        run.frame.undo(mark);
        Ok(true)
    }

    /// The answers so far that may agree with `wanted`.
    fn matching(&mut self, id: TableId, wanted: &(u64, Row)) -> Vec<usize> {
        let (table, terms) = (&mut self.tables.all[id.index()], &self.session.terms);
        let router = table.router.get_or_insert_default();
        if !router.shapes.contains(&wanted.0) {
            router.shapes.push(wanted.0);
            router.loose.clear();
            for (index, answer) in table.answers.iter().enumerate() {
                match is_loose(terms, answer) {
                    true => router.loose.push(index),
                    false => {
                        router.buckets.entry(key(wanted.0, answer)).or_default().answers.push(index)
                    }
                }
            }
            self.session.held += 64 * table.answers.count;
        }
        let own = router.buckets.get(wanted).map(|bucket| &bucket.answers[..]);
        [own.unwrap_or_default(), &router.loose].concat()
    }

    /// Files a table's newest answer, and hands it to the subsumed calls that it may match.
    pub(super) fn route(&mut self, id: TableId) {
        let table = &mut self.tables.all[id.index()];
        let Some(router) = &mut table.router else { return };
        let index = table.answers.count - 1;
        let answer = table.answers.row(index);
        let mut deliver = |consumers: &[usize]| {
            self.session.held += 64 + 8 * consumers.len();
            for &at in consumers {
                let consumer = &mut table.consumers[at];
                consumer.inbox.as_mut().expect("it is subsumed").push(index);
                if !std::mem::replace(&mut consumer.is_queued, true) {
                    self.tables.tasks.push(Task::Feed(id, at));
                }
            }
        };
        if is_loose(&self.session.terms, answer) {
            router.loose.push(index);
            let mut all: Vec<_> =
                router.buckets.values().flat_map(|bucket| &bucket.consumers).copied().collect();
            all.sort_unstable();
            return deliver(&all);
        }
        for &shape in &router.shapes {
            let bucket = router.buckets.entry(key(shape, answer)).or_default();
            bucket.answers.push(index);
            deliver(&bucket.consumers);
        }
    }
}
