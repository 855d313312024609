//! A deadline and a switch for all the work done through one handle.

use std::time::{Duration, Instant};

use super::{Error, KnowledgeBase, Query};
use crate::analogy::Allowance;
use crate::deduce::{Budget, Cancel};

#[derive(Clone, Default)]
pub(super) struct Bounds {
    pub deadline: Option<Instant>,
    pub cancel: Option<Cancel>,
}

impl KnowledgeBase {
    /// A handle on the same knowledge, whose calls stop once `time` has passed or `cancel` is used.
    ///
    /// A query then gives the answers found so far. Matching, retrieval, learning and prediction
    /// give an [`Error::Limit`], as does a transaction, which changes nothing.
    ///
    /// ```
    /// let (kb, cancel) = (analogos::KnowledgeBase::new(), analogos::Cancel::default());
    /// let bounded = kb.bounded(None, &cancel);
    /// bounded.tell("(on Lamp)")?;
    /// cancel.cancel();
    /// assert!(bounded.tell("(on Stove)").is_err());
    /// assert_eq!(kb.ask("(on ?what)")?.len(), 1);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn bounded(&self, time: Option<Duration>, cancel: &Cancel) -> KnowledgeBase {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let bounds = Bounds { deadline, cancel: Some(cancel.clone()) };
        let (current, writer) = (self.current.clone(), self.writer.clone());
        KnowledgeBase { current, writer, limits: self.limits, bounds }
    }
}

impl Bounds {
    /// A query's own shorter timeout stands, and so does its own switch.
    pub fn apply(&self, mut query: Query) -> Query {
        let left = self.deadline.map(|at| at.saturating_duration_since(Instant::now()));
        query.timeout = left.into_iter().chain(query.timeout).min();
        query.cancel = query.cancel.or_else(|| self.cancel.clone());
        query
    }

    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.budget(), 0)
    }

    pub fn check(&self) -> Result<(), Error> {
        self.budget().check(0).map_err(|stop| Error::Limit(stop.to_string()))
    }

    fn budget(&self) -> Budget {
        let Bounds { deadline, cancel } = self.clone();
        Budget { deadline, cancel, memory: u64::MAX, nesting: usize::MAX, hypotheses: usize::MAX }
    }
}
