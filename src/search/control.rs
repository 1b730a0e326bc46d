//! What reaches a search from outside: the signals of other threads, and the time.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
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
    stop_when: OnceLock<Condition>,
    /// The caller's, in place of the system's.
    clock: Option<Clock>,
    ponderhit: OnceLock<Duration>,
    waiting: Mutex<()>,
    changed: Condvar,
}

struct Condition(Box<dyn Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe>);

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Condition")
    }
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

    /// Ends the search once `condition` holds, for a caller that has no second thread to call [`Control::stop`].
    ///
    /// The search asks about every millisecond while it works, and not while it holds an answer back. Once true, the
    /// condition must stay true. Only the first one given counts.
    ///
    /// ```
    /// use ninefold::engine::{Control, Engine, Limits, Options};
    ///
    /// let (control, start) = (Control::default(), std::time::Instant::now());
    /// control.stop_when(move || start.elapsed().as_millis() > 5);
    /// let report = Engine::new(Options::default())?.search_with(&Limits::default().depth(81), &control, |_| {})?;
    /// assert!(control.is_stopped() && report.best_move().is_some());
    /// # Ok::<(), ninefold::engine::Error>(())
    /// ```
    pub fn stop_when(
        &self,
        condition: impl Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) {
        self.0.stop_when.get_or_init(|| Condition(Box::new(condition)));
    }

    /// Starts the clock of a pondering search.
    pub fn ponderhit(&self) {
        self.0.ponderhit.get_or_init(|| self.now());
        self.wake();
    }

    /// Whether [`Control::stop`] has been called, or the condition of [`Control::stop_when`] holds.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
            || self.0.stop_when.get().is_some_and(|Condition(holds)| holds())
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
