//! The stack of work: starting tables, and feeding answers to their consumers.

use std::sync::Arc;

use super::resolve::{Run, Site};
use super::table::{Columns, Consumer, Source, State, TableId, Waiter};
use super::{Premise, Solver};
use crate::deduce::frame::{Frame, row_of};
use crate::deduce::program::{Approximation, Definition, FactSource, Scope};
use crate::deduce::rule::Clause;
use crate::deduce::{Flow, Halt, bottom_up};
use crate::term::{TermId, deep};

/// Deeper than this, work is left on the task stack rather than done at once.
const MOST_NESTED: usize = 48;

/// Deeper than this in evaluations within evaluations, none is handed to bottom-up.
const MOST_HANDOVERS: usize = 16;

pub(super) enum Task {
    /// Start a table, unless the one that called it no longer needs it.
    Start {
        table: TableId,
        caller: TableId,
    },
    /// Give one consumer the answers that it has not had.
    Feed(TableId, usize),
    Resume(Box<Waiter>),
    /// Lies under all the work of a table and of those younger than it.
    Finish(TableId),
}

impl Solver<'_, '_> {
    pub(super) fn may_nest(&self) -> bool {
        self.tables.depth < MOST_NESTED
    }

    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.tables.depth += 1;
        let result = deep(|| work(self));
        self.tables.depth -= 1;
        result
    }

    /// Starts a table if it is new, and does all the work that comes of that.
    pub(super) fn finish(&mut self, table: TableId) -> Flow {
        let base = self.tables.tasks.len();
        self.start(table)?;
        while self.tables.tasks.len() > base {
            match self.tables.tasks.pop().expect("the stack is not empty") {
                Task::Start { caller, .. } if self.at(caller).is_settled() => {}
                Task::Start { table, .. } => self.start(table)?,
                Task::Feed(table, consumer) => {
                    if let Some(queued) = self.at(table).consumers.get_mut(consumer) {
                        queued.is_queued = false;
                        self.feed(table, consumer)?;
                    }
                }
                Task::Resume(mut waiter) => {
                    let step = waiter.step;
                    self.within(&mut waiter.run, |solver, site, run| solver.goal(site, run, step))?;
                }
                Task::Finish(table) => self.complete(table)?,
            }
        }
        Ok(())
    }

    /// Sees to it that a new table is started: now, or else before `caller` can be complete.
    pub(super) fn demand(&mut self, table: TableId, caller: TableId) -> Flow {
        if self.at(table).state == State::New {
            if self.may_nest() {
                return self.nested(|solver| solver.finish(table));
            }
            self.tables.tasks.push(Task::Start { table, caller });
        }
        Ok(())
    }

    fn start(&mut self, id: TableId) -> Flow {
        if self.at(id).state != State::New {
            return Ok(());
        }
        let age = self.tables.started;
        self.tables.started += 1;
        self.tables.incomplete.push(id);
        self.tables.leaders.push(age);
        self.tables.tasks.push(Task::Finish(id));
        let table = self.at(id);
        table.state = State::Started(age);
        let (scope, call, source) = (table.scope.clone(), table.call.clone(), table.source.clone());
        let (clauses, selected) = match &source {
            Source::Clauses(clauses) => (&clauses[..], None),
            Source::Predicate(definition) if self.hand_over(id, &scope, definition)? => {
                return Ok(());
            }
            Source::Predicate(definition) => {
                if definition.facts != FactSource::None {
                    self.answer_from_facts(id, &scope, definition.facts, &call)?;
                }
                if self.at(id).is_settled() {
                    return self.session.spend(4);
                }
                (&definition.clauses[..], self.session.select_clauses(&scope, definition, &call)?)
            }
        };
        let clause_count = selected.as_ref().map_or(clauses.len(), Vec::len);
        self.session.spend(4 + clause_count / 4)?;
        for index in 0..clause_count {
            if self.at(id).is_settled() {
                break;
            }
            let index = selected.as_ref().map_or(index, |selected| selected[index] as usize);
            self.try_clause(id, &scope, &call, &clauses[index])?;
        }
        Ok(())
    }

    /// Answers an open call bottom-up, if its predicate allows. Says whether it did.
    fn hand_over(
        &mut self,
        id: TableId,
        scope: &Arc<Scope>,
        definition: &Definition,
    ) -> Flow<bool> {
        let table = &self.tables.all[id.index()];
        let (width, arguments) =
            (table.width, definition.callee.strip_collection(&table.call[1..]));
        let is_open = width == arguments.len()
            && arguments.iter().all(|argument| argument.as_slot().is_some());
        let may = is_open
            && !definition.clauses.is_empty()
            && self.session.may_run_bottom_up
            && self.session.nested < MOST_HANDOVERS;
        if !may || !self.session.traits(scope, definition)?.finite {
            return Ok(false);
        }
        let goal = bottom_up::Goal::Predicate(definition.callee);
        let scope = &self.session.approximate(scope, Approximation::Exact);
        let Some((relation, outcome)) = bottom_up::evaluate(self.session, scope, goal, None) else {
            return Ok(false);
        };
        outcome?;
        relation.try_for_each(|row| {
            self.session.spend(1)?;
            self.add_answer(id, &mut row_of(width, |at| TermId::from_raw(row[at])))?;
            self.announce(id)
        })?;
        Ok(true)
    }

    fn answer_from_facts(
        &mut self,
        id: TableId,
        scope: &Scope,
        source: FactSource,
        call: &[TermId],
    ) -> Flow {
        let mut frame = Frame::new(self.at(id).width);
        self.lookup(scope, source, &mut frame, call, |solver, frame, fact| {
            let (index, is_new) = solver.add_answer(id, &mut frame.values)?;
            if is_new {
                solver.record(id, index, None, |solver| vec![(0, solver.cite_fact(scope, fact))]);
                solver.announce(id)?;
            }
            Ok(!solver.at(id).is_settled())
        })
    }

    fn try_clause(
        &mut self,
        owner: TableId,
        scope: &Arc<Scope>,
        call: &[TermId],
        clause: &Arc<Clause>,
    ) -> Flow {
        let terms = &mut self.session.terms;
        let Some(frame) = Frame::for_call(terms, clause, call) else { return Ok(()) };
        let mode = frame.compute_call_mode(terms, clause.slots);
        let plan = self.session.plan(scope, clause, mode)?;
        self.session.note_plan(clause, |session| {
            let atoms = plan.steps.iter().map(|step| &clause.body[step.goal].atom);
            let atoms: Vec<_> = atoms.map(|atom| clause.show(&session.terms, atom)).collect();
            format!("backchaining: {}", atoms.join(", then "))
        });
        self.within(&mut Run::new(owner, plan, frame), Self::advance)
    }

    /// Does some work on a body, charging its time and its faults to its clause.
    #[inline]
    fn within(
        &mut self,
        run: &mut Run,
        work: impl FnOnce(&mut Self, &Site, &mut Run) -> Flow,
    ) -> Flow {
        let site = Site { plan: run.plan.clone(), scope: self.at(run.owner).scope.clone() };
        let timer = self.session.start_timer();
        let result = work(self, &site, run);
        self.session.stop_timer(timer, &site.plan.clause, 0);
        result.map_err(|halt| self.session.blame(&site.plan.clause, halt))
    }

    /// Continues a body with each answer of a table, now or as they come.
    pub(super) fn consume(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        (id, columns): (TableId, Columns),
    ) -> Flow {
        if self.at(id).is_settled() {
            let count = self.at(id).answers.count;
            return self.with_answers(site, run, step, (id, &columns), 0..count);
        }
        let consumer = self.suspend(run, step, (id, columns), None);
        self.at(id).unrouted.push(consumer);
        self.demand(id, run.owner)
    }

    /// Makes a body a consumer of a table, and gives its index there.
    pub(super) fn suspend(
        &mut self,
        run: &Run,
        step: usize,
        (id, columns): (TableId, Columns),
        inbox: Option<Vec<usize>>,
    ) -> usize {
        self.depend(run.owner, id);
        self.session.held += size_of::<(Consumer, Run)>() + 8 * run.frame.values.len();
        let table = &mut self.tables.all[id.index()];
        let is_queued = inbox.as_ref().map_or(table.answers.count, Vec::len) > 0;
        if is_queued {
            self.tables.tasks.push(Task::Feed(id, table.consumers.len()));
        }
        let body = Some(Box::new((run.clone(), step, columns)));
        table.consumers.push(Consumer { owner: run.owner, cursor: 0, inbox, is_queued, body });
        table.consumers.len() - 1
    }

    pub(super) fn feed(&mut self, id: TableId, index: usize) -> Flow {
        // A consumer that is running further down the native stack will queue itself again.
        let Some(mut body) = self.at(id).consumers[index].body.take() else { return Ok(()) };
        let (run, step, columns) = &mut *body;
        self.within(run, |solver, site, run| {
            loop {
                let table = solver.at(id);
                let (consumer, count) = (&mut table.consumers[index], table.answers.count);
                match &mut consumer.inbox {
                    Some(inbox) => {
                        let routed = std::mem::take(inbox);
                        return solver.with_answers(site, run, *step, (id, columns), routed);
                    }
                    None => {
                        let fresh = std::mem::replace(&mut consumer.cursor, count)..count;
                        solver.with_answers(site, run, *step, (id, columns), fresh)?;
                    }
                }
                // With no other consumer to starve, it can go straight on to what it derived.
                let table = solver.at(id);
                if table.consumers.len() > 1 || table.answers.count == count {
                    return Ok(());
                }
            }
        })?;
        let table = &mut self.tables.all[id.index()];
        let consumer = &mut table.consumers[index];
        consumer.body = Some(body);
        let is_behind = consumer
            .inbox
            .as_ref()
            .map_or(consumer.cursor < table.answers.count, |inbox| !inbox.is_empty());
        if is_behind && !std::mem::replace(&mut consumer.is_queued, true) {
            self.tables.tasks.push(Task::Feed(id, index));
        }
        Ok(())
    }

    pub(super) fn with_answers(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        (id, columns): (TableId, &[usize]),
        indexes: impl IntoIterator<Item = usize>,
    ) -> Result<(), Halt> {
        let mark = run.frame.mark();
        for index in indexes {
            if self.at(run.owner).is_settled() {
                break;
            }
            let table = &self.tables.all[id.index()];
            let answer = &table.answers.terms[index * table.width..][..table.width];
            if run.frame.take_answer(&mut self.session.terms, columns, answer, table.has_slots) {
                self.proceed(site, run, step, |solver, frame| {
                    Premise::Answer(
                        (id, index),
                        solver.tables.is_anonymous(id).then(|| solver.written(site, step, frame)),
                    )
                })?;
            }
            run.frame.undo(mark);
        }
        Ok(())
    }
}
