//! The limits of a running search, and the only place where a search reads the clock.
//!
//! The clock may decide when a search ends and nothing else, or timed play could not be replayed by node count.

use std::time::Duration;

use super::time::{self, TimeLimits};
use super::{Control, Limits};
use crate::game::{Game, Move};

pub struct Budget<'a> {
    limits: &'a Limits,
    control: &'a Control,
    started: Duration,
    time: Option<TimeLimits>,
}

impl<'a> Budget<'a> {
    /// A long search reports at least this often.
    pub const REPORT_INTERVAL: Duration = Duration::from_secs(1);

    /// Starts the clock. `overhead` comes off the mover's time.
    pub fn start(
        limits: &'a Limits,
        control: &'a Control,
        root: &impl Game,
        overhead: Duration,
    ) -> Self {
        let time = time::allocate(limits, root.mover(), root.plies_left(), overhead);
        Self { limits, control, started: control.now(), time }
    }

    pub fn max_depth(&self) -> Option<u32> {
        self.limits.depth
    }

    /// See [`Limits::drawing_move`].
    pub fn drawing_move(&self) -> Option<Move> {
        self.limits.drawing_move
    }

    pub fn max_nodes(&self) -> u64 {
        self.limits.nodes.unwrap_or(u64::MAX)
    }

    /// Whether the result must not depend on the number of threads.
    pub fn must_repeat(&self) -> bool {
        self.limits.depth.is_some() || self.limits.nodes.is_some()
    }

    pub fn elapsed(&self) -> Duration {
        self.control.now().saturating_sub(self.started)
    }

    /// Whether the search must end now: it was stopped, or has no time left.
    pub fn is_out(&self) -> bool {
        let deadline =
            self.limits.movetime.into_iter().chain(self.time.map(|time| time.hard)).min();
        self.control.is_stopped() || deadline.is_some_and(|deadline| self.has_used(deadline))
    }

    /// Whether a search on a clock has used `percent` of its soft limit.
    pub fn is_past_soft_limit(&self, percent: u32) -> bool {
        self.time.is_some_and(|time| self.has_used((time.soft / 100).saturating_mul(percent)))
    }

    fn has_used(&self, time: Duration) -> bool {
        let since =
            if self.limits.ponder { self.control.ponderhit_at() } else { Some(self.started) };
        since.is_some_and(|since| self.control.now().saturating_sub(since) >= time)
    }
}
