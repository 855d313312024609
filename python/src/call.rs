//! Running the library without the GIL, in a way that Ctrl-C can stop.
//!
//! Python runs signal handlers only on the main thread, and only when asked. So work on that
//! thread carries a switch that asks, each time the library checks its budget. If a handler raises,
//! the work is cancelled and the call raises the same. Work that checks no budget goes [`aside`].

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use analogos::Error;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::classes::imported;
use crate::errors::raise;
use crate::fork::with_threads;

/// Between two looks for a signal. Each takes the GIL, which a busy thread yields only in 5 ms.
pub const PATIENCE: Duration = Duration::from_millis(50);

/// Whether the main thread's call is to stop. The threads that help it read this too.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_MAIN: Cell<Option<bool>> = const { Cell::new(None) };
    static LOOKED: Cell<Instant> = Cell::new(Instant::now());
    /// What a signal handler raised, and else what a callback last did.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// A switch that stops the calls of `kb.bounded(cancel=...)`, from any thread.
#[pyclass(module = "analogos", frozen)]
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

#[pymethods]
impl Cancel {
    #[new]
    fn new() -> Cancel {
        Cancel::default()
    }

    /// Stops every call under this switch, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether `cancel` has been called.
    #[getter]
    pub fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    fn __repr__(&self) -> &str {
        if self.cancelled() { "<Cancel: cancelled>" } else { "<Cancel: not cancelled>" }
    }
}

/// A panic reaches Python as an exception, and what it left behind is still safe to use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// After a fork, the thread that made it is the main one.
pub fn forget_main() {
    IS_MAIN.set(None);
}

/// A loop over Python's values holds the GIL and runs no bytecode. It calls this with each index,
/// to run some now and then: that is when Python handles signals and lets other threads in.
pub fn breathe(py: Python<'_>, index: usize) -> PyResult<()> {
    const EVERY: usize = 1 << 12;
    if index % EVERY == EVERY - 1 {
        imported!(py, "analogos.rows", "pause")?.call0()?;
    }
    Ok(())
}

pub fn is_main() -> bool {
    IS_MAIN.get() == Some(true)
}

/// Whether the main thread's call is to stop. On that thread it runs any pending signal handlers.
pub fn is_interrupted() -> bool {
    if is_main() && !IS_INTERRUPTED.load(Relaxed) && LOOKED.get().elapsed() >= PATIENCE {
        if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            interrupt(error);
        }
        LOOKED.set(Instant::now());
    }
    IS_INTERRUPTED.load(Relaxed)
}

fn interrupt(error: PyErr) {
    RAISED.set(Some(error));
    IS_INTERRUPTED.fetch_or(is_main(), Relaxed);
}

/// Fails if this thread's call is to stop. [`run`] raises the cause in place of this error.
pub fn go_on() -> Result<(), Error> {
    if is_main() && is_interrupted() { Err(Error::Limit("interrupted".to_owned())) } else { Ok(()) }
}

/// Calls Python from within [`run`]. What it raises is kept, to be raised again if the call fails.
pub fn call_back<T>(function: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, String> {
    go_on().map_err(|error| error.to_string())?;
    let attached = Python::try_attach(|py| {
        function(py).map_err(|error| {
            let message = error.to_string();
            // A query may try another plan after an error, but must not after Ctrl-C.
            match error.is_instance_of::<PyException>(py) {
                true => RAISED.set(Some(error)),
                false => interrupt(error),
            }
            message
        })
    });
    attached.unwrap_or_else(|| Err("Python is shutting down".to_owned()))
}

/// Runs `work` on this thread, without the GIL.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    if IS_MAIN.get().is_none() {
        let threading = py.import("threading")?;
        let main = threading.call_method0("main_thread")?.getattr("ident")?;
        IS_MAIN.set(Some(main.eq(threading.call_method0("get_ident")?)?));
    }
    LOOKED.set(Instant::now());
    let result = py.detach(|| with_threads(work));
    let is_interrupted = is_main() && IS_INTERRUPTED.swap(false, Relaxed);
    match (result, RAISED.take()) {
        (_, Some(raised)) if is_interrupted => Err(raised),
        (Err(error), Some(raised)) if error.to_string().contains(&raised.to_string()) => {
            if let Error::Query(analogos::Fault { rule: Some(rule), .. }) = error {
                raised.add_note(py, format!("in the rule at {rule}"))?;
            }
            Err(raised)
        }
        (result, _) => result.map_err(|error| raise(py, error)),
    }
}

/// Within [`run`], waits for `work` on another thread. After Ctrl-C the work ends unheeded, so it
/// must change nothing that outlives it.
pub fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    if !is_main() {
        return work();
    }
    let (sender, receiver) = channel();
    let thread = std::thread::spawn(move || drop(sender.send(with_threads(work))));
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => go_on()?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("it ended without sending"))
            }
        }
    }
}
