//! What a caller asks of one search.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::game::{Move, Player};

/// When a search ends, and what it looks for. Limits combine: the first one reached ends the search.
///
/// With none, the search runs until [`Control::stop`](super::Control::stop), unless it is work that ends by
/// itself: a solve, the classic policy or a lower level.
///
/// ```
/// use std::time::Duration;
/// use ninefold::engine::Limits;
///
/// let limits = Limits::default().nodes(100_000).movetime(Duration::from_millis(50));
/// assert_ne!(limits, Limits::default());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Limits {
    /// The most plies of depth.
    pub depth: Option<u32>,
    /// The most nodes.
    pub nodes: Option<u64>,
    /// The most time.
    pub movetime: Option<Duration>,
    pub(crate) clocks: [Option<Duration>; 2],
    pub(crate) increments: [Duration; 2],
    pub(crate) moves_to_go: Option<u32>,
    /// Whether the answer waits for a stop.
    pub infinite: bool,
    /// Whether the answer and the clock wait for a ponderhit.
    pub ponder: bool,
    /// Whether the exact value is asked for.
    pub solve: bool,
    /// The moves to choose among. An empty list means all.
    pub search_moves: Vec<Move>,
    /// For a solve of one line: a move, beside `search_moves`, that is already proven to draw. Only a win can beat it.
    pub(crate) drawing_move: Option<Move>,
    /// What the clock has been charged for a move beyond its search, once that is known.
    pub(crate) usual_delay: Option<Duration>,
}

impl Limits {
    /// Ends at this depth in plies. For MCTS, that is the length of the principal variation.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after this many nodes. For MCTS, a node is one simulation.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends after this long.
    pub fn movetime(self, time: Duration) -> Self {
        Self { movetime: Some(time), ..self }
    }

    /// Sets the time left on a side's clock, of which the search takes a share.
    pub fn clock(mut self, player: Player, left: Duration) -> Self {
        self.clocks[player.index()] = Some(left);
        self
    }

    /// Sets what a side's clock gains after each move.
    pub fn increment(mut self, player: Player, gain: Duration) -> Self {
        self.increments[player.index()] = gain;
        self
    }

    /// Says that the clock is topped up after this many more moves.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves), ..self }
    }

    /// Holds the answer back until the search is stopped.
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }

    /// Holds the answer back, and the clock still, until [`Control::ponderhit`](super::Control::ponderhit).
    pub fn ponder(self) -> Self {
        Self { ponder: true, ..self }
    }

    /// Asks for the exact value of the position.
    pub fn solve(self) -> Self {
        Self { solve: true, ..self }
    }

    /// Chooses among these moves only. An empty list means all.
    pub fn search_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { search_moves: moves.into_iter().collect(), ..self }
    }

    /// Whether depth, nodes or time will end the search.
    ///
    /// ```
    /// use ninefold::engine::Limits;
    ///
    /// assert!(Limits::default().depth(3).has_bound() && !Limits::default().solve().has_bound());
    /// ```
    pub fn has_bound(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.is_timed()
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.movetime.is_some() || self.clocks != [None; 2]
    }
}

/// A limit that takes a number, by its name in the protocol. Times are in milliseconds.
///
/// ```
/// use ninefold::engine::{LimitSpec, Limits};
///
/// let nodes = LimitSpec::find("nodes").unwrap();
/// assert_eq!(nodes.apply(Limits::default(), 500), Limits::default().nodes(500));
/// assert!(LimitSpec::ALL.iter().any(|limit| limit.name == "movetime"));
/// ```
#[derive(Debug)]
pub struct LimitSpec {
    /// The name.
    pub name: &'static str,
    /// The numbers that it takes. A time may be negative, as an overrun clock is, and then counts as zero.
    pub range: RangeInclusive<i128>,
    apply: fn(Limits, u64) -> Limits,
}

impl LimitSpec {
    /// Every name: UGI's, and UCI's for the clocks.
    pub const ALL: &[Self] = &[
        Self::count("nodes", u64::MAX, Limits::nodes),
        Self::count("depth", u32::MAX as u64, |limits, plies| limits.depth(plies as u32)),
        Self::time("movetime", |limits, ms| limits.movetime(Duration::from_millis(ms))),
        Self::time("p1time", clock::<0>),
        Self::time("wtime", clock::<0>),
        Self::time("p2time", clock::<1>),
        Self::time("btime", clock::<1>),
        Self::time("p1inc", increment::<0>),
        Self::time("winc", increment::<0>),
        Self::time("p2inc", increment::<1>),
        Self::time("binc", increment::<1>),
        Self::count("movestogo", u32::MAX as u64, |limits, moves| limits.moves_to_go(moves as u32)),
    ];

    /// The limit with this name.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|limit| limit.name == name)
    }

    /// The limits with this one set to `number`, or to the nearest number in its range.
    pub fn apply(&self, limits: Limits, number: i128) -> Limits {
        (self.apply)(limits, number.clamp(0, *self.range.end()) as u64)
    }

    const fn count(name: &'static str, max: u64, apply: fn(Limits, u64) -> Limits) -> Self {
        Self { name, range: 0..=max as i128, apply }
    }

    const fn time(name: &'static str, apply: fn(Limits, u64) -> Limits) -> Self {
        Self { name, range: i64::MIN as i128..=u64::MAX as i128, apply }
    }
}

fn clock<const SIDE: usize>(mut limits: Limits, ms: u64) -> Limits {
    limits.clocks[SIDE] = Some(Duration::from_millis(ms));
    limits
}

fn increment<const SIDE: usize>(mut limits: Limits, ms: u64) -> Limits {
    limits.increments[SIDE] = Duration::from_millis(ms);
    limits
}
