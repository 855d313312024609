//! Staying safe in a forked process, such as a worker of `multiprocessing`.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use analogos::{Error, KnowledgeBase};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// How many forks lie between this process and the one that imported the module.
static GENERATION: AtomicUsize = AtomicUsize::new(0);

pub fn notice(module: &Bound<'_, PyModule>) -> PyResult<()> {
    #[pyfunction]
    fn forked() {
        GENERATION.fetch_add(1, Relaxed);
        crate::call::forget_main();
    }
    let py = module.py();
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let hook = [("after_in_child", wrap_pyfunction!(forked, module)?)];
        register.call((), Some(&hook.into_py_dict(py)?))?;
    }
    Ok(())
}

/// A fork copies the pool of threads without its threads, and whatever waited for them would hang.
/// There, each thread becomes a pool of one.
pub fn with_threads<T>(work: impl FnOnce() -> T) -> T {
    if GENERATION.load(Relaxed) > 0 && rayon::current_thread_index().is_none() {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        std::mem::forget(alone.build());
    }
    work()
}

/// A knowledge base whose database, if it has one, only the process that opened it may write.
/// A fork shares the file's lock, so that would not keep two writers apart.
pub struct Owned {
    kb: KnowledgeBase,
    opened_in: Option<usize>,
}

impl Owned {
    pub fn new(kb: KnowledgeBase, has_file: bool) -> Arc<Owned> {
        Arc::new(Owned { kb, opened_in: has_file.then(|| GENERATION.load(Relaxed)) })
    }

    pub fn may_write(&self) -> Result<(), Error> {
        let message = "a forked process can only read the database that its parent opened";
        match self.opened_in.is_some_and(|generation| generation != GENERATION.load(Relaxed)) {
            true => Err(Error::Argument(message.to_owned())),
            false => Ok(()),
        }
    }
}

impl Deref for Owned {
    type Target = KnowledgeBase;

    fn deref(&self) -> &KnowledgeBase {
        &self.kb
    }
}

/// Closing a database writes to it.
impl Drop for Owned {
    fn drop(&mut self) {
        if self.may_write().is_err() {
            std::mem::forget(std::mem::take(&mut self.kb));
        }
    }
}
