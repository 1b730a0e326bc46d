//! What a caller asks of one search.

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
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) movetime: Option<Duration>,
    pub(crate) clocks: [Option<Duration>; 2],
    pub(crate) increments: [Duration; 2],
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    pub(crate) solve: bool,
    pub(crate) search_moves: Vec<Move>,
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

    /// Chooses among these moves only. None means all.
    pub fn search_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { search_moves: moves.into_iter().collect(), ..self }
    }

    /// Whether depth, nodes or time will end the search.
    pub(crate) fn has_bound(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.movetime.is_some()
            || self.clocks != [None; 2]
    }
}
