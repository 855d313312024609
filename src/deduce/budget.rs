//! What a query may spend, and the ways it can be cut short.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Serialize;

/// Why the answers of a query are incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// The timeout passed.
    Time,
    /// Derived facts and terms outgrew the memory budget.
    Memory,
    /// As many answers were found as were asked for.
    Limit,
    /// A [`Cancel`] handle was used.
    Cancelled,
    /// Some answers depend on a predicate or function that has no handler.
    Undefined,
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Stop::Time => "the time budget ran out (the option `timeout` or `withTimeout` sets it)",
            Stop::Memory => "the memory budget ran out (the option `max-memory` raises it)",
            Stop::Limit => "the answer limit was reached (the option `limit` raises it)",
            Stop::Cancelled => "the query was cancelled",
            Stop::Undefined => "some answers are undefined",
        })
    }
}

/// Stops queries from another thread. Clones share one switch.
#[derive(Clone, Default)]
pub struct Cancel {
    is_used: Arc<AtomicBool>,
    is_due: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Cancel {
    /// A handle that also stops work whenever `is_due` says so.
    ///
    /// It is asked often, by every thread that does the work. During a query, a match or a
    /// retrieval, that always includes the caller's own, which alone may know of a signal.
    ///
    /// ```
    /// use analogos::{Cancel, KnowledgeBase, Query, Stop};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(n 0) (<== (n ?next) (n ?last) (evaluate ?next (PlusFn ?last 1)))")?;
    /// let endless = Query::new("(n ?any)").cancellable(&Cancel::when(|| true));
    /// assert_eq!(kb.ask(endless)?.stop(), Some(Stop::Cancelled));
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn when(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
        Cancel { is_due: Some(Arc::new(is_due)), ..Cancel::default() }
    }

    /// Stops every query that holds this handle, now or later.
    pub fn cancel(&self) {
        self.is_used.store(true, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_used.load(Ordering::Relaxed) || self.is_due.as_ref().is_some_and(|is_due| is_due())
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cancel").field("is_used", &self.is_used).finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub(crate) struct Budget {
    pub deadline: Option<Instant>,
    pub cancel: Option<Cancel>,
    pub memory: u64,
    pub nesting: usize,
    /// For each match that a built-in makes.
    pub hypotheses: usize,
}

impl Budget {
    /// Whether a query that holds `bytes` may go on. It reads the clock, so call it sparingly.
    pub fn check(&self, bytes: usize) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Err(Stop::Cancelled)
        } else if bytes as u64 > self.memory {
            Err(Stop::Memory)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Runs parallel work, while this thread, which would only wait, asks [`Cancel::when`].
    pub fn attend<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let is_due = self.cancel.as_ref().and_then(|cancel| cancel.is_due.as_ref());
        let Some(is_due) = is_due.filter(|_| rayon::current_thread_index().is_none()) else {
            return work();
        };
        let (sender, receiver) = mpsc::channel();
        let result = rayon::in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(Duration::from_millis(5)) {
                    Err(RecvTimeoutError::Timeout) => _ = is_due(),
                    ended => return ended,
                }
            }
        });
        result.expect("the scope passes on a panic")
    }

    /// Runs work that cannot be interrupted on a thread of its own, and gives up waiting for it
    /// when time runs out or the query is cancelled. The work then ends unheeded.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Stop> {
        if self.deadline.is_none() && self.cancel.is_none() {
            return Ok(work());
        }
        self.check(0)?;
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::spawn(move || drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(Duration::from_millis(5)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.check(0)?,
                Err(RecvTimeoutError::Disconnected) => {
                    std::panic::resume_unwind(thread.join().expect_err("it ended without sending"))
                }
            }
        }
    }
}
