//! Deciding when tables are complete.
//!
//! Tables that depend on each other are completed together. They are found on the way by Gabow's
//! path-based method: a dependency on an older table strikes out the leaders in between.

use super::Solver;
use super::table::{Source, State, TableId, Waiter};
use super::tasks::Task;
use crate::deduce::frame::Frame;
use crate::deduce::{FaultKind, Flow, Halt};
use crate::term::IdMap;

impl Solver<'_, '_> {
    /// Notes that `owner` cannot be complete before `table` is.
    #[inline]
    pub(super) fn depend(&mut self, owner: TableId, table: TableId) {
        // A table that is not started yet will be younger than `owner`, and complete first anyway.
        if let (State::Started(young), State::Started(old)) =
            (self.at(owner).state, self.at(table).state)
            && old < young
        {
            let leaders = &mut self.tables.leaders;
            let [from, to] =
                [old, young].map(|age| leaders.partition_point(|&leader| leader <= age));
            leaders.drain(from..to);
        }
    }

    /// All the work of `id` and of younger tables is done. If it is a leader, completes them.
    pub(super) fn complete(&mut self, id: TableId) -> Flow {
        let State::Started(age) = self.at(id).state else { return Ok(()) };
        if self.tables.leaders.last() != Some(&age) {
            return Ok(());
        }
        let incomplete = &self.tables.incomplete;
        let first = incomplete.iter().rposition(|&other| other == id).expect("it is started");
        let blocked = self.blocked(first, age);
        if blocked.is_empty() {
            self.tables.leaders.pop();
        } else {
            self.tables.tasks.push(Task::Finish(id));
        }
        let pending = self.tables.tasks.len();
        let mut kept = first;
        for at in first..self.tables.incomplete.len() {
            let member = self.tables.incomplete[at];
            let table = &mut self.tables.all[member.index()];
            let is_blocked = blocked.contains_key(&member);
            if !is_blocked {
                self.tables
                    .tasks
                    .extend(table.waiters.drain(..).map(|waiter| Task::Resume(Box::new(waiter))));
                table.consumers = Vec::new();
            }
            // The leader keeps its place and its age until the last round.
            if is_blocked || member == id && !blocked.is_empty() {
                table.wanted = if is_blocked { table.wanted } else { table.answers.count };
                self.tables.incomplete[kept] = member;
                kept += 1;
            } else {
                table.state = State::Complete;
            }
        }
        self.tables.incomplete.truncate(kept);
        self.session.spend(blocked.len())?;
        match blocked.keys().min_by_key(|table| table.index()) {
            Some(&from) if self.tables.tasks.len() == pending => {
                Err(self.negative_cycle(from, &blocked))
            }
            _ => Ok(()),
        }
    }

    /// The tables from `first` on that may yet get answers, because they wait or depend on one
    /// that does. Each is given with the table that holds it up, and whether it waits for that.
    fn blocked(&self, first: usize, age: u32) -> IdMap<TableId, (TableId, bool)> {
        let all = &self.tables.all;
        let is_member = |id: TableId| {
            let table = &all[id.index()];
            !table.is_settled() && matches!(table.state, State::Started(own) if own >= age)
        };
        let (mut blocked, mut found) = (IdMap::default(), Vec::new());
        let mut block = |owner, cause, found: &mut Vec<_>| {
            if is_member(owner) && !blocked.contains_key(&owner) {
                blocked.insert(owner, cause);
                found.push(owner);
            }
        };
        for &id in &self.tables.incomplete[first..] {
            for Waiter { run, .. } in &all[id.index()].waiters {
                block(run.owner, (id, true), &mut found);
            }
        }
        while let Some(id) = found.pop() {
            all[id.index()]
                .consumers
                .iter()
                .for_each(|consumer| block(consumer.owner, (id, false), &mut found));
        }
        blocked
    }

    /// Follows what holds each table up until it comes round.
    fn negative_cycle(&mut self, from: TableId, blocked: &IdMap<TableId, (TableId, bool)>) -> Halt {
        const MOST_SHOWN: usize = 12;
        let mut first_seen = IdMap::default();
        let walk = std::iter::successors(Some(from), |id| blocked.get(id).map(|cause| cause.0));
        let path: Vec<_> = walk
            .enumerate()
            .take_while(|&(at, id)| *first_seen.entry(id).or_insert(at) == at)
            .collect();
        let again = blocked[&path[path.len() - 1].1].0;
        let cycle: Vec<_> = path[first_seen[&again]..].iter().map(|step| step.1).collect();
        let mut message =
            "a goal depends on its own negation, or on an aggregate over itself:".to_owned();
        for &id in cycle.iter().take(MOST_SHOWN) {
            let (next, waits) = blocked[&id];
            let verb = if waits { "negates or aggregates" } else { "depends on" };
            message += &format!("\n  {} {verb} {}", self.describe(id), self.describe(next));
            if let Some(waiter) =
                self.tables.all[next.index()].waiters.iter().find(|w| w.run.owner == id)
            {
                message.extend(
                    waiter
                        .run
                        .plan
                        .clause
                        .origin()
                        .map(|o| format!(", at {}", self.session.store.place(&o))),
                );
            }
        }
        if cycle.len() > MOST_SHOWN {
            message += &format!("\n  and so on, through {} goals", cycle.len());
        }
        Halt::fault(FaultKind::NegativeCycle, message)
    }

    fn describe(&mut self, id: TableId) -> String {
        let table = &self.tables.all[id.index()];
        let (Source::Clauses(clauses), crate::term::known::AND) = (&table.source, table.call[0])
        else {
            return self.session.show_brief(&table.call);
        };
        let (terms, clause) = (&mut self.session.terms, &clauses[0]);
        let frame =
            Frame::for_call(terms, clause, &table.call).expect("an anonymous head is all slots");
        let goals = clause.body.iter().map(|goal| frame.instantiate_list(terms, &goal.atom));
        let goals: Vec<_> = std::iter::once(crate::term::known::AND).chain(goals).collect();
        let goals: Vec<_> =
            goals.into_iter().map(|goal| self.session.with_names(clause, goal)).collect();
        self.session.show_brief(&goals)
    }
}
