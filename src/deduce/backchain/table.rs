//! A call pattern and its answers.

use std::sync::Arc;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::resolve::Run;
use super::subsume::Router;
use super::tasks::Task;
use super::{Rows, Solver};
use crate::deduce::frame::{Row, canonicalize};
use crate::deduce::program::{Callee, Definition, Scope};
use crate::deduce::rule::{Clause, Part};
use crate::deduce::{Flow, Halt};
use crate::term::{Kind, TermId, hash_ids};

/// Up to this many answers are searched rather than hashed.
const SCAN_ANSWERS: usize = 16;

/// The steps that a query may take past its last wanted answer, to learn that there are no more.
const GRACE: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(in crate::deduce) struct TableId(u32);

impl TableId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a call is put to.
#[derive(Clone, Copy)]
pub(super) enum Answering<'c> {
    /// The predicate that the call starts with.
    Predicate(Part),
    Clauses(&'c Arc<[Arc<Clause>]>),
}

#[derive(Clone)]
pub(super) enum Source {
    Predicate(Arc<Definition>),
    Clauses(Arc<[Arc<Clause>]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    New,
    /// With its age: how many tables were started before it.
    Started(u32),
    Complete,
}

/// The frame's slots that stand for the columns of a table.
pub(in crate::deduce) type Columns = SmallVec<usize, 4>;

/// A body that stands at a call, and how many of its answers it has had.
pub(super) struct Consumer {
    pub owner: TableId,
    pub cursor: usize,
    /// In place of `cursor` if its call is subsumed: the answers routed to it and not yet had.
    pub inbox: Option<Vec<usize>>,
    pub is_queued: bool,
    /// Taken out while it runs.
    pub body: Option<Box<(Run, usize, Columns)>>,
}

/// A body that stands at a step which needs a table to be complete.
pub(super) struct Waiter {
    pub run: Run,
    pub step: usize,
    /// Whether any answer makes the step fail.
    pub is_negation: bool,
}

pub(super) struct Table {
    pub scope: Arc<Scope>,
    pub source: Source,
    /// The operator and arguments, with canonical slots. An answer gives each slot a value.
    pub call: Row,
    pub width: usize,
    pub answers: Rows,
    by_answer: HashTable<u32>,
    /// Whether some answer is not ground.
    pub has_slots: bool,
    /// With this many answers, no more are looked for.
    pub wanted: usize,
    pub state: State,
    pub consumers: Vec<Consumer>,
    /// The consumers that take every answer.
    pub unrouted: SmallVec<usize, 2>,
    pub router: Option<Box<Router>>,
    pub waiters: Vec<Waiter>,
    /// The value of the aggregate or negation that it was made for, once that is known.
    pub value: Option<Option<TermId>>,
}

impl Table {
    /// Whether it will get no more answers.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.state == State::Complete || self.answers.count >= self.wanted
    }

    fn is_for(&self, scope: &Scope, answering: Answering<'_>, call: &[TermId]) -> bool {
        let same_source = match (&self.source, answering) {
            (Source::Predicate(definition), Answering::Predicate(part)) => {
                definition.callee.part == part
            }
            (Source::Clauses(own), Answering::Clauses(other)) => Arc::ptr_eq(own, other),
            _ => false,
        };
        same_source && self.call[..] == *call && self.scope.key == scope.key
    }

    /// The answer's index, and whether it is new.
    #[inline]
    fn insert(&mut self, answer: &[TermId]) -> (usize, bool) {
        let Table { answers: Rows { terms, count }, by_answer, width, .. } = self;
        let row = |index: u32| &terms[index as usize * *width..][..*width];
        let hash = |row: &[TermId]| hash_ids(row.iter().copied());
        let same = |&index: &u32| row(index).iter().zip(answer).all(|(a, b)| a == b);
        if *count < SCAN_ANSWERS {
            let found = match answer {
                [only] => terms.iter().position(|value| value == only),
                _ => (0..*count as u32).position(|index| same(&index)),
            };
            if let Some(index) = found {
                return (index, false);
            }
        } else {
            for index in by_answer.len() as u32..*count as u32 {
                by_answer.insert_unique(hash(row(index)), index, |&other| hash(row(other)));
            }
            if let Some(&index) = by_answer.find(hash(answer), same) {
                return (index as usize, false);
            }
        }
        if *count == 0 && !answer.is_empty() {
            terms.reserve(14);
        }
        answer.iter().for_each(|&value| terms.push(value));
        *count += 1;
        (*count - 1, true)
    }
}

fn hash_call(scope: &Scope, clauses: Option<&Arc<[Arc<Clause>]>>, call: &[TermId]) -> u64 {
    let source = TermId::from_raw(clauses.map_or(0, |clauses| clauses[0].id as u32));
    hash_ids(call.iter().copied().chain([scope.key.microtheory, source]))
}

impl Solver<'_, '_> {
    #[inline]
    pub(super) fn at(&mut self, table: TableId) -> &mut Table {
        &mut self.tables.all[table.index()]
    }

    /// The table of a call, made if need be, and the call's own slots in the order of its columns.
    pub(super) fn table(
        &mut self,
        scope: &Arc<Scope>,
        answering: Answering<'_>,
        mut call: Row,
    ) -> Flow<(TableId, Columns)> {
        let columns = canonicalize(&mut self.session.terms, &mut call);
        let clauses = match answering {
            Answering::Clauses(clauses) => Some(clauses),
            Answering::Predicate(_) => None,
        };
        let (hash, all) = (hash_call(scope, clauses, &call), &mut self.tables.all);
        let is_it = |id: &TableId| all[id.index()].is_for(scope, answering, &call);
        if let Some(&id) = self.tables.by_call.find(hash, is_it) {
            return Ok((id, columns));
        }
        call.iter().try_for_each(|&argument| self.session.check_depth(argument))?;
        let source = match answering {
            Answering::Clauses(clauses) => Source::Clauses(clauses.clone()),
            Answering::Predicate(part) => Source::Predicate(
                self.session
                    .definition(scope, Callee::for_call(&self.session.terms, &call, part))?,
            ),
        };
        let id = TableId(all.len() as u32);
        all.push(Table {
            scope: scope.clone(),
            source,
            call,
            width: columns.len(),
            answers: Rows::default(),
            by_answer: HashTable::new(),
            has_slots: false,
            wanted: if columns.is_empty() && !self.tables.is_exhaustive { 1 } else { usize::MAX },
            state: State::New,
            consumers: Vec::new(),
            unrouted: SmallVec::new(),
            router: None,
            waiters: Vec::new(),
            value: None,
        });
        self.tables.by_call.insert_unique(hash, id, |other| {
            let other = &all[other.index()];
            let clauses = match &other.source {
                Source::Clauses(clauses) => Some(clauses),
                Source::Predicate(_) => None,
            };
            hash_call(&other.scope, clauses, &other.call)
        });
        self.session.held += 2 * size_of::<Table>();
        Ok((id, columns))
    }

    /// Adds an answer unless the table has it. Gives its index, and whether it is new.
    /// A new one must then be [announced](Solver::announce).
    #[inline]
    pub(super) fn add_answer(
        &mut self,
        table: TableId,
        answer: &mut [TermId],
    ) -> Flow<(usize, bool)> {
        if answer.iter().any(|value| matches!(value.kind(), Kind::Compound | Kind::Slot)) {
            self.at(table).has_slots |= !canonicalize(&mut self.session.terms, answer).is_empty();
            answer.iter().try_for_each(|&value| self.session.check_depth(value))?;
        }
        let table = self.at(table);
        let (index, is_new) = table.insert(answer);
        self.session.held += if is_new { 48 + 2 * size_of_val(answer) } else { 0 };
        Ok((index, is_new))
    }

    /// Tells those who depend on a table that it has a new answer.
    pub(super) fn announce(&mut self, id: TableId) -> Flow {
        if self.at(id).router.is_some() {
            self.route(id);
        }
        let table = &mut self.tables.all[id.index()];
        let count = table.answers.count;
        if count == 1 {
            table.waiters.retain(|waiter| !waiter.is_negation);
        }
        // The oldest consumer, which is the caller, ends up on top.
        for &index in table.unrouted.iter().rev() {
            if !std::mem::replace(&mut table.consumers[index].is_queued, true) {
                self.tables.tasks.push(Task::Feed(id, index));
            }
        }
        if self.tables.root == Some(id) {
            self.note_progress(count);
            return if count >= self.at(id).wanted { Err(Halt::Enough) } else { Ok(()) };
        }
        // A long task must not keep its answers from a caller that may need only a few.
        if count.is_power_of_two() && !table.consumers.is_empty() && self.may_nest() {
            self.nested(|solver| solver.feed(id, 0))?;
        }
        Ok(())
    }

    /// Notes how many answers the query has.
    pub(super) fn note_progress(&mut self, count: usize) {
        if self.tables.limit == Some(count) {
            self.session.allowance = self.session.steps.saturating_add(GRACE);
        }
    }
}
