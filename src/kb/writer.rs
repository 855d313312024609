//! The lock that writers take turns by.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::database::Storage;
use super::{Error, Watcher};

/// What every commit brings up to date.
#[derive(Default)]
pub(super) struct Followers {
    pub storage: Storage,
    pub watchers: Vec<Watcher>,
}

/// Unlike a mutex's guard, a turn borrows nothing and may move to another thread.
#[derive(Default)]
pub(super) struct Writer {
    desk: Mutex<Desk>,
    freed: Condvar,
}

#[derive(Default)]
struct Desk {
    /// The thread that took the turn, and with it the followers.
    holder: Option<ThreadId>,
    followers: Followers,
}

pub(super) struct Turn {
    writer: Arc<Writer>,
    followers: Followers,
}

impl Writer {
    pub fn new(storage: Storage) -> Arc<Writer> {
        let writer = Writer::default();
        writer.desk().followers.storage = storage;
        Arc::new(writer)
    }

    /// Waits for other threads' transactions. To wait for its own would be to wait for ever.
    pub fn turn(self: &Arc<Writer>) -> Result<Turn, Error> {
        Ok(self.turn_within(Duration::MAX)?.expect("the wait has no end"))
    }

    pub fn turn_within(self: &Arc<Writer>, time: Duration) -> Result<Option<Turn>, Error> {
        let (own, desk) = (Some(thread::current().id()), self.desk());
        if desk.holder == own {
            let message = "this thread is in a transaction already: make the change through that";
            return Err(Error::Argument(message.to_owned()));
        }
        let free = self.freed.wait_timeout_while(desk, time, |desk| desk.holder.is_some());
        let (mut desk, waited) = free.unwrap_or_else(PoisonError::into_inner);
        if waited.timed_out() {
            return Ok(None);
        }
        desk.holder = own;
        Ok(Some(Turn { writer: self.clone(), followers: std::mem::take(&mut desk.followers) }))
    }

    /// A panic in a transaction leaves the committed state whole, so poison means nothing here.
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *self.writer.desk() = Desk { holder: None, followers: std::mem::take(&mut self.followers) };
        self.writer.freed.notify_one();
    }
}

impl Deref for Turn {
    type Target = Followers;

    fn deref(&self) -> &Followers {
        &self.followers
    }
}

impl DerefMut for Turn {
    fn deref_mut(&mut self) -> &mut Followers {
        &mut self.followers
    }
}
