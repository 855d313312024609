//! Standing queries.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use serde::Serialize;

use super::query::Prepared;
use super::{Error, KnowledgeBase, Limits, Query, State};
use crate::deduce::{Rows, View};
use crate::store::Changes;
use crate::term::{Term, Terms};

/// How one transaction changed the answers of a standing query. Each answer has a value for each
/// of [`Watch::variables`]; both lists are in content order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The answers that now hold and did not.
    pub added: Vec<Vec<Term>>,
    /// The answers that held and no longer do.
    pub removed: Vec<Vec<Term>>,
}

/// A standing query; see [`KnowledgeBase::watch`]. Dropping it ends the query.
pub struct Watch {
    variables: Vec<String>,
    changes: Mutex<Receiver<Result<Change, Error>>>,
    _alive: Arc<()>,
}

impl Watch {
    /// The query's variables, each with its `?`.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The oldest change not yet taken. A transaction that leaves the answers alone has none.
    ///
    /// An error means that the query failed or ran out of budget after some transaction. The
    /// transaction stands, and the next change is relative to the last one reported.
    pub fn next_change(&self) -> Option<Result<Change, Error>> {
        self.wait(Duration::ZERO)
    }

    /// As [`next_change`](Self::next_change), waiting up to `time` for one.
    pub fn wait(&self, time: Duration) -> Option<Result<Change, Error>> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time).ok()
    }
}

/// The writer's side of a [`Watch`].
pub(super) struct Watcher {
    query: Query,
    view: View,
    changes: Sender<Result<Change, Error>>,
    alive: Weak<()>,
}

impl KnowledgeBase {
    /// Starts a standing query. Its first change adds the answers that hold now, if there are any;
    /// each later one is ready when its transaction returns. A timeout applies to each anew.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(<== (alarm ?room) (smoke ?room))")?;
    /// let watch = kb.watch("(alarm ?room)")?;
    /// kb.tell("(smoke Attic)")?;
    /// assert_eq!(watch.next_change().unwrap()?.added, [[Term::symbol("Attic")]]);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn watch(&self, query: impl Into<Query>) -> Result<Watch, Error> {
        let query = query.into();
        if query.limit.is_some() {
            return Err(Error::Argument(
                "a standing query follows all its answers, so it takes no limit".to_owned(),
            ));
        }
        let mut turn = self.writer.turn()?;
        let (state, alive, (sender, receiver)) = (self.state(), Arc::new(()), channel());
        let Prepared { session, asked, .. } = query.prepare(&state, self.limits)?;
        let variables = asked
            .question
            .variables
            .iter()
            .map(|&name| session.terms.show(name).to_string())
            .collect();
        let mut watcher = Watcher {
            query,
            view: View::default(),
            changes: sender,
            alive: Arc::downgrade(&alive),
        };
        let first = watcher.update(&state, self.limits, None)?;
        watcher.report(Ok(first));
        turn.watchers.push(watcher);
        Ok(Watch { variables, changes: Mutex::new(receiver), _alive: alive })
    }
}

impl Watcher {
    /// Follows a commit. Says whether anyone is still watching.
    pub fn follow(&mut self, state: &State, limits: Limits, changes: &Changes) -> bool {
        self.alive.strong_count() > 0 && {
            let change = self.update(state, limits, Some(changes));
            self.report(change);
            true
        }
    }

    fn report(&self, change: Result<Change, Error>) {
        if !change.as_ref().is_ok_and(|change| *change == Change::default()) {
            // The receiver may have gone just now, and then nobody wants it.
            let _ = self.changes.send(change);
        }
    }

    fn update(
        &mut self,
        state: &State,
        limits: Limits,
        changes: Option<&Changes>,
    ) -> Result<Change, Error> {
        let _span = tracing::info_span!("standing query").entered();
        let Prepared { session, asked, .. } = self.query.prepare(state, limits)?;
        let report = |terms: &Terms, difference: [Rows; 2]| {
            let [added, removed] = difference.map(|mut rows| {
                rows.sort(terms);
                rows.iter().map(|row| row.iter().map(|&id| terms.to_term(id)).collect()).collect()
            });
            Change { added, removed }
        };
        self.view.update(session, &asked, changes, report).map_err(|halt| {
            Error::from_halt(halt, |stop| format!("the standing query was stopped: {stop}"))
        })
    }
}
