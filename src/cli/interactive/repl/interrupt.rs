//! Ctrl-C, which stops the running entry and nothing else.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use analogos::{Cancel, Error};

use crate::outcome::note;

/// The status of a process that SIGINT ended.
const INTERRUPTED: i32 = 130;

#[derive(Clone, Default)]
pub struct Interrupt(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    running: Option<Cancel>,
    was_used: bool,
    last: Option<Instant>,
}

impl Interrupt {
    /// A script has no prompt to come back to, so Ctrl-C also ends it: between entries, or when
    /// pressed twice within a second.
    pub fn catch(is_terminal: bool) -> Result<Interrupt, Error> {
        let interrupt = Interrupt::default();
        let shared = interrupt.clone();
        let handler = move || {
            let mut state = shared.state();
            let last = state.last.replace(Instant::now());
            let is_repeat = last.is_some_and(|last| last.elapsed() < Duration::from_secs(1));
            if !is_terminal && (is_repeat || state.running.is_none()) {
                std::process::exit(INTERRUPTED);
            }
            if is_terminal && state.running.is_some() {
                // The terminal has echoed `^C`.
                note("");
            }
            state.was_used = true;
            state.running.iter().for_each(Cancel::cancel);
        };
        let refused = |error| Error::Argument(format!("cannot catch Ctrl-C: {error}"));
        ctrlc::set_handler(handler).map(|()| interrupt).map_err(refused)
    }

    pub fn during<T>(&self, work: impl FnOnce(&Cancel) -> T) -> T {
        let cancel = Cancel::default();
        let mut state = self.state();
        (state.running, state.was_used) = (Some(cancel.clone()), false);
        drop(state);
        let result = work(&cancel);
        self.state().running = None;
        result
    }

    /// Whether Ctrl-C was pressed since the last entry started.
    pub fn was_used(&self) -> bool {
        self.state().was_used
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
