//! The signals that reach a search from other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::Instant;

/// Stops one search, or starts its clock, from any thread. Clones share their signals.
///
/// A signal is never taken back, so each search needs a new `Control`. One sent before the search starts counts.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    ponderhit: OnceLock<Instant>,
    waiting: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// Ends the search. It still answers.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.wake();
    }

    /// Starts the clock of a pondering search.
    pub fn ponderhit(&self) {
        self.0.ponderhit.get_or_init(Instant::now);
        self.wake();
    }

    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn ponderhit_at(&self) -> Option<Instant> {
        self.0.ponderhit.get().copied()
    }

    /// Sleeps until the search is stopped, or until a signal makes `holding` false.
    pub(crate) fn wait_while(&self, holding: impl Fn() -> bool) {
        let guard = self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(guard, |()| !self.is_stopped() && holding()));
    }

    fn wake(&self) {
        // Under the lock, so that a signal cannot fall between a waiter's check and its sleep.
        let _guard = self.0.waiting.lock();
        self.0.changed.notify_all();
    }
}
