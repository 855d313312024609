//! Backchaining with tables: SLG resolution (Chen and Warren), without delayed negation.
//!
//! Each call pattern has one table of answers, so left recursion and cycles end. A body that calls
//! an unfinished table is suspended as a *consumer* and fed answers as they come. A negation or an
//! aggregate *waits* until its table is complete; if tables wait only for each other, that is an
//! error. Work is kept on a heap stack, so the depth of a proof is not limited.

mod complete;
mod control;
mod lookup;
mod record;
mod resolve;
mod subsume;
mod table;
mod tasks;
mod undefined;

use std::sync::Arc;

use hashbrown::HashTable;
pub(super) use record::{AnswerId, Derivation, Premise};
pub(super) use subsume::Turn;
use table::{Answering, Columns, Table, TableId};
use tasks::Task;

use super::frame::{Frame, Row, canonicalize};
use super::program::{Approximation, Scope};
use super::rule::{Clause, Compiler, Part, Provenance, Question};
use super::{FaultKind, Flow, Halt, Rows, Session};
use crate::term::{IdMap, TermId};

/// The tables of one evaluation.
#[derive(Default)]
pub(super) struct Tables {
    all: Vec<Table>,
    by_call: HashTable<TableId>,
    tasks: Vec<Task>,
    /// The started tables that are not complete, oldest first.
    incomplete: Vec<TableId>,
    /// The ages of those that, as far as is known, depend on nothing older.
    leaders: Vec<u32>,
    started: u32,
    /// How many task loops and consumers are running within one another.
    depth: usize,
    /// The owner, clause, step and live values of derivations that have passed a projection.
    passed: hashbrown::HashSet<(TableId, (u64, usize), Row), foldhash::fast::RandomState>,
    /// Goals that came as the values of variables.
    compiled: IdMap<(TermId, Part), Arc<Question>>,
    /// The query's own table, once it has one.
    root: Option<TableId>,
    /// After this many answers of the root, only a little more work is allowed.
    limit: Option<usize>,
    /// Whether to go on with a goal that is already known to hold.
    is_exhaustive: bool,
    /// In the order found, so the first for an answer rests only on earlier answers.
    record: Option<Vec<Derivation>>,
}

/// Tables at work.
pub(super) struct Solver<'s, 'a> {
    session: &'s mut Session<'a>,
    tables: &'s mut Tables,
}

impl Tables {
    pub fn new(is_exhaustive: bool, records: bool) -> Tables {
        Tables { is_exhaustive, record: records.then(Vec::new), ..Tables::default() }
    }

    /// Forgets every table and derivation.
    pub fn reset(&mut self) {
        *self = Tables::new(self.is_exhaustive, self.record.is_some());
    }

    /// Runs a query until it is complete or has more than `limit` answers. Whatever the outcome,
    /// [`Tables::take_answers`] then has answers that hold.
    pub fn ask(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        question: &Question,
        limit: Option<usize>,
    ) -> Flow {
        let mut solver = Solver { session, tables: self };
        let root = match question.only_call() {
            Some((goal, part)) => {
                let frame = Frame::new(goal.slots.end());
                let call = frame.instantiate_all(&mut solver.session.terms, &goal.atom);
                solver.table(scope, Answering::Predicate(part), call)?.0
            }
            None => solver.open_table(scope, &question.clauses)?,
        };
        (solver.tables.root, solver.tables.limit) = (Some(root), limit);
        if let Some(limit) = limit {
            let wanted = &mut solver.tables.all[root.index()].wanted;
            *wanted = limit.saturating_add(1).min(*wanted);
            solver.note_progress(0);
        }
        match solver.finish(root) {
            Err(Halt::Spent)
                if limit.is_some_and(|limit| solver.at(root).answers.count >= limit) =>
            {
                Err(Halt::Enough)
            }
            ended => ended,
        }
    }

    pub fn answer_count(&self) -> usize {
        self.root.map_or(0, |root| self.all[root.index()].answers.count)
    }

    /// The query's answers. Tables that record keep them too.
    pub fn take_answers(&mut self) -> Rows {
        let Some(root) = self.root else { return Rows::default() };
        let answers = &mut self.all[root.index()].answers;
        if self.record.is_some() { answers.clone() } else { std::mem::take(answers) }
    }

    /// The complete answers of `clauses` for one call: values for its unbound places, in order.
    pub fn answers(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        clauses: &Arc<[Arc<Clause>]>,
        call: Row,
    ) -> Flow<&Rows> {
        let mut solver = Solver { session, tables: self };
        let (table, _) = solver.table(scope, Answering::Clauses(clauses), call)?;
        solver.finish(table)?;
        Ok(&self.all[table.index()].answers)
    }
}

impl Solver<'_, '_> {
    /// The table of anonymous clauses called with nothing bound.
    fn open_table(&mut self, scope: &Arc<Scope>, clauses: &Arc<[Arc<Clause>]>) -> Flow<TableId> {
        let frame = Frame::new(clauses[0].slots);
        let call = frame.instantiate_all(&mut self.session.terms, &clauses[0].head);
        Ok(self.table(scope, Answering::Clauses(clauses), call)?.0)
    }

    /// Compiles a goal that is only known at run time. Its slots must be canonical.
    fn compile(&mut self, goal: TermId, part: Part) -> Flow<Arc<Question>> {
        if let Some(question) = self.tables.compiled.get(&(goal, part)) {
            return Ok(question.clone());
        }
        let compiler =
            Compiler::new(&self.session.terms, &self.session.program.registry, Provenance::Query);
        let question =
            compiler.question(goal, part).map_err(|why| Halt::fault(FaultKind::Malformed, why))?;
        self.session.held += 512;
        Ok(self.tables.compiled.entry((goal, part)).or_insert(Arc::new(question)).clone())
    }
}

impl Session<'_> {
    fn nest_by_turns<T>(&mut self, attempt: impl FnMut(&mut Self) -> Flow<T>) -> Flow<T> {
        self.nest(|session| session.by_turns(attempt))
    }
}

/// The instances of `goal` that hold, in content order. It halts if the goal may be undefined.
pub(super) fn instances(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    goal: TermId,
) -> Flow<Vec<TermId>> {
    let exact = session.approximate(scope, Approximation::Exact);
    match find_instances(session, &exact, goal, Part::Whole) {
        Err(Halt::Undefined(missing)) if scope.key.approximation != Approximation::Exact => {
            let mut approximate = |approximation| {
                let scope = session.approximate(scope, approximation);
                find_instances(session, &scope, goal, Part::Whole)
            };
            let lower = approximate(Approximation::Lower)?;
            if lower == approximate(Approximation::Upper)? {
                Ok(lower)
            } else {
                Err(Halt::Undefined(missing))
            }
        }
        found => found,
    }
}

/// The instances of `goal` in the approximation of `scope`, found with tables of their own.
pub(super) fn find_instances(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    goal: TermId,
    part: Part,
) -> Flow<Vec<TermId>> {
    session.nest_by_turns(|session| {
        let mut goal = [goal];
        canonicalize(&mut session.terms, &mut goal);
        let mut tables = Tables::default();
        let mut solver = Solver { session, tables: &mut tables };
        let question = solver.compile(goal[0], part)?;
        let table = solver.open_table(scope, &question.clauses)?;
        solver.finish(table)?;
        let terms = &mut session.terms;
        let instance = |row: &[TermId]| terms.substitute(goal[0], &question.variables, row);
        let mut found = tables.all[table.index()].answers.iter().map(instance).collect();
        session.terms.sort_distinct(&mut found);
        Ok(found)
    })
}

/// Some answer of `clauses` for one call, and the call's slots that it has values for.
pub(super) fn first_answer(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    clauses: &Arc<[Arc<Clause>]>,
    call: Row,
) -> Flow<Option<(Row, Columns)>> {
    session.nest_by_turns(|session| {
        let mut tables = Tables::default();
        let mut solver = Solver { session, tables: &mut tables };
        let (table, columns) = solver.table(scope, Answering::Clauses(clauses), call.clone())?;
        (solver.tables.root, solver.at(table).wanted) = (Some(table), 1);
        match solver.finish(table) {
            Ok(()) | Err(Halt::Enough) => {
                Ok(tables.take_answers().iter().next().map(|row| (Row::from(row), columns)))
            }
            Err(halt) => Err(halt),
        }
    })
}
