//! The limits that keep bad input from exhausting the machine.

use crate::analogy::DEFAULT_HYPOTHESES;
use crate::syntax::DEFAULT_NESTING;

/// Input past a limit is refused with a message that names it.
///
/// ```
/// use analogos::{KnowledgeBase, Limits};
/// let mut limits = Limits::default();
/// limits.nesting = 2;
/// assert!(KnowledgeBase::with_limits(limits).load_text("deep", "(p (f (g a)))").is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deeply lists may nest, whether read or derived. The default is 1,000.
    #[doc(alias = "max-nesting")]
    pub nesting: usize,
    /// The bytes that one query may hold in derived facts and terms. The default is 2 GiB, or an
    /// eighth of the cap on the process's address space (`ulimit -v`) if that is less.
    #[doc(alias = "max-memory")]
    pub memory: u64,
    /// The match hypotheses that one analogy may hold. The default is 4,000,000.
    #[doc(alias = "max-hypotheses")]
    pub hypotheses: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            nesting: DEFAULT_NESTING,
            memory: default_memory(),
            hypotheses: DEFAULT_HYPOTHESES,
        }
    }
}

/// The budget is an estimate, and tables that grow reserve more than they hold. Past the cap an
/// allocation would abort the process, so the budget must be met well before.
fn default_memory() -> u64 {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    let cap = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    let cap = None;
    (cap.unwrap_or(u64::MAX) / 8).min(2 << 30)
}
