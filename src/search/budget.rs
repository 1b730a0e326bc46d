//! The limits of a running search, and the only place where a search reads the clock.
//!
//! The clock may decide when a search ends and nothing else, or timed play could not be replayed by node count.

use std::time::Duration;

use super::time::{self, Share};
use super::{Control, Limits};
use crate::game::Game;

pub struct Budget<'a> {
    limits: &'a Limits,
    control: &'a Control,
    started: Duration,
    share: Option<Share>,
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
        let share = time::share(limits, root.mover(), root.plies_left(), overhead);
        Self { limits, control, started: control.now(), share }
    }

    pub fn max_depth(&self) -> Option<u32> {
        self.limits.depth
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
            self.limits.movetime.into_iter().chain(self.share.map(|share| share.most)).min();
        self.control.is_stopped() || deadline.is_some_and(|deadline| self.has_used(deadline))
    }

    /// Whether a search on a clock has used `percent` of the time that an ordinary move should take.
    pub fn is_past(&self, percent: u32) -> bool {
        self.share.is_some_and(|share| self.has_used((share.aim / 100).saturating_mul(percent)))
    }

    fn has_used(&self, time: Duration) -> bool {
        let since =
            if self.limits.ponder { self.control.ponderhit_at() } else { Some(self.started) };
        since.is_some_and(|since| self.control.now().saturating_sub(since) >= time)
    }
}
