//! What reaches a search from outside: the signals of other threads, and the time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Stops one search, or starts its clock, from any thread. Clones share their signals.
///
/// A signal is never taken back, so each search needs a new `Control`. One sent before the search starts counts.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

/// Gives the time since some fixed moment.
type Clock = fn() -> Duration;

/// Bare WebAssembly has no clock, and no second thread that could send a signal.
const IS_BARE: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

fn system_clock() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    /// The caller's, in place of the system's.
    clock: Option<Clock>,
    ponderhit: OnceLock<Duration>,
    waiting: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// A control whose search reads `clock`, the time since any fixed moment, in place of the system's clock.
    ///
    /// WebAssembly has no clock of its own, so a timed search there needs this.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    /// use std::time::Duration;
    /// use ninefold::engine::{Control, Engine, Limits, Options};
    ///
    /// // Each look at this clock takes an hour.
    /// static HOURS: AtomicU64 = AtomicU64::new(0);
    /// let control = Control::with_clock(|| Duration::from_secs(3600 * HOURS.fetch_add(1, Relaxed)));
    /// let limits = Limits::default().movetime(Duration::from_secs(600));
    /// let report = Engine::new(Options::default())?.search_with(&limits, &control, |_| {})?;
    /// assert!(report.time >= Duration::from_secs(3600) && !control.is_stopped());
    /// # Ok::<(), ninefold::engine::Error>(())
    /// ```
    pub fn with_clock(clock: fn() -> Duration) -> Self {
        Self(Arc::new(Signals { clock: Some(clock), ..Signals::default() }))
    }

    /// Ends the search. It still answers.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.wake();
    }

    /// Starts the clock of a pondering search.
    pub fn ponderhit(&self) {
        self.0.ponderhit.get_or_init(|| self.now());
        self.wake();
    }

    /// Whether [`Control::stop`] has been called.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn has_clock(&self) -> bool {
        self.clock().is_some()
    }

    /// The time, which stands still where there is no clock.
    pub(crate) fn now(&self) -> Duration {
        self.clock().map_or(Duration::ZERO, |clock| clock())
    }

    fn clock(&self) -> Option<Clock> {
        self.0.clock.or((!IS_BARE).then_some(system_clock))
    }

    pub(crate) fn ponderhit_at(&self) -> Option<Duration> {
        self.0.ponderhit.get().copied()
    }

    /// Sleeps until the search is stopped, or until a signal makes `holding` false.
    pub(crate) fn wait_while(&self, holding: impl Fn() -> bool) {
        if IS_BARE {
            return;
        }
        let guard = self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(guard, |()| !self.is_stopped() && holding()));
    }

    fn wake(&self) {
        // Under the lock, so that a signal cannot fall between a waiter's check and its sleep.
        let _guard = self.0.waiting.lock();
        self.0.changed.notify_all();
    }
}
