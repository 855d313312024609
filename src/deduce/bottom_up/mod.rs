//! Semi-naive evaluation, a set at a time.
//!
//! An index maps a key to a *set* of values, and a join binds one variable at a time, intersecting
//! the sets that each atom offers for it (generic join, which is worst-case optimal). The last
//! variable is never enumerated: its set goes to the head whole. Each relation is keyed so that
//! this is the variable its recursion carries along unchanged.
//!
//! A round has three phases, each parallel: joins log `(key, set)` pairs by shard; each shard's
//! log is sorted and reduced to what is new; and that is merged in, to be the next round's delta.

mod batch;
mod columns;
mod database;
mod fixpoint;
mod group;
mod join;
mod lift;
mod maintain;
mod map;
mod plan;
mod planner;
mod relation;
mod renumber;
mod rule;
mod select;
mod set;
mod sink;
mod small;
mod translate;
mod union;
mod unread;

use std::sync::Arc;

use database::Database;
pub(super) use maintain::Maintained;
pub(super) use relation::Relation;
use rule::{RelationId, Stratum};
use translate::Translator;

use super::program::{Callee, Scope};
use super::rule::Clause;
use super::{Flow, Halt, Session};

/// Work on fewer tuples than this stays on one thread.
const PARALLEL_TUPLES: usize = 1 << 12;

/// A query that has wasted this many attempts on errors only backchains from then on.
const MOST_FAULTS: usize = 8;

/// What to compute. Its traits must say that it is stratified.
#[derive(Clone, Copy)]
pub(super) enum Goal<'q> {
    Predicate(Callee),
    Clauses(&'q [Arc<Clause>]),
}

/// Computes a relation, as [`Evaluation::resume`] does. Goals with constants are backchained.
pub(super) fn evaluate(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    goal: Goal<'_>,
    limit: Option<usize>,
) -> Option<(Relation, Flow)> {
    Evaluation { may_backchain: true, ..Evaluation::new(scope, goal, limit) }.resume(session)
}

/// The computing of a relation, which can go on after its allowance of steps was spent.
pub(super) struct Evaluation<'q> {
    scope: &'q Arc<Scope>,
    goal: Goal<'q>,
    limit: Option<usize>,
    may_backchain: bool,
    database: Database,
    program: Option<(Vec<Stratum>, RelationId)>,
    /// The bytes that it keeps while it waits.
    pub held: usize,
}

impl<'q> Evaluation<'q> {
    pub fn new(scope: &'q Arc<Scope>, goal: Goal<'q>, limit: Option<usize>) -> Evaluation<'q> {
        let (may_backchain, database, program, held) = Default::default();
        Evaluation { scope, goal, limit, may_backchain, database, program, held }
    }

    /// Stops early once there are more than `limit` tuples. If the outcome is a stop, the relation
    /// has some of them.
    ///
    /// Gives nothing if a rule met an error. Bottom-up tries rows that no caller would have asked
    /// for, so only backchaining can tell whether the error is real.
    pub fn resume(&mut self, session: &mut Session<'_>) -> Option<(Relation, Flow)> {
        let _span = tracing::debug_span!("bottom-up").entered();
        let outcome = session.nest(|session| {
            let outer = session.held;
            session.held += self.held;
            let (strata, _) = match &self.program {
                Some(program) => program,
                None => {
                    let program = self.prepare(session)?;
                    self.program.insert(program)
                }
            };
            let ended = self.database.compute(session, self.scope, strata);
            self.held = session.held.saturating_sub(outer);
            ended
        });
        match (&outcome, &self.program) {
            (Err(Halt::Fault(_) | Halt::Undefined(_)), _) => {
                session.bottom_up_faults += 1;
                session.may_run_bottom_up &= session.bottom_up_faults < MOST_FAULTS;
                None
            }
            (Err(Halt::Spent), _) | (_, None) => Some((Relation::default(), outcome)),
            (_, Some((_, root))) => {
                Some((std::mem::take(&mut self.database.relations[*root]), outcome))
            }
        }
    }

    /// The strata and the relation that answers, after each pass over them.
    fn prepare(&mut self, session: &mut Session<'_>) -> Flow<(Vec<Stratum>, RelationId)> {
        let (scope, mut database) = (self.scope, Database::default());
        let (strata, root) = Translator::new(session, scope, &mut database, self.may_backchain)
            .translate(self.goal)?;
        let mut strata = select::push_constants(strata, &mut database, root);
        unread::drop_columns(&mut strata, &mut database.relations, root);
        columns::choose(&strata, &mut database.relations);
        if renumber::applies(&strata) {
            database.fill(session, scope, &strata)?;
            if (session.evaluator.min_renumbered_ids()..renumber::MAX_IDS).contains(&database.ids())
            {
                renumber::renumber(&mut strata, &mut database.relations);
            }
        }
        self.database = Database { limit: self.limit.map(|limit| (root, limit)), ..database };
        Ok((strata, root))
    }
}
