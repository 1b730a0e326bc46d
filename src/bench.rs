//! A fixed set of searches. Its speed measures the machine, and its node count is the version's signature.
//!
//! ```
//! use ninefold::engine::{Control, Search};
//!
//! let nodes = |threads| ninefold::bench::run(Search::Mcts, 2, threads, &Control::default()).map(|tally| tally.nodes);
//! assert_eq!(nodes(1)?, nodes(2)?);
//! # Ok::<(), ninefold::engine::Error>(())
//! ```

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use crate::engine::{Control, Engine, Error, Limits, Options, Search};
use crate::game::Tiebreak;

/// From the first move to the endgame, with free moves and forced ones.
const POSITIONS: [&str; 8] = [
    "9/9/9/9/9/9/9/9/9 x 1 0000",
    "9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2",
    "ox1o5/2x2o3/1o7/1x4x2/3o3x1/3o3o1/x8/3xx4/9 o 8 d2",
    "9/5o3/1ox3o2/6o2/1x2ox2x/3x1o1o1/3x1x1x1/ox7/2o2xxo1 o 11 c7",
    "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8",
    "x1oo2x1x/xxo5o/1o4xx1/x5o1o/o1x1x1x2/1o3ox1x/4x1o1o/o1o1ox3/1o3xx2 o 17 b8",
    "2x1x2o1/1x1o2x1o/x2o1o3/ox1o1o3/x1xo3x1/1oo2x2o/x2o1x1x1/xo5x1/1oox1oxxo x 19 i4",
    "1x1o1xx1o/xxxox2xo/1oo5x/oxooo2ox/x1x1o1ox1/o2o1xo2/5o3/3x1xo1o/xxxo2ox1 x 22 a4",
];

/// Each search and its depth. A node limit would give the same count whatever the search did.
pub const SEARCHES: &[(Search, u32)] = &[(Search::AlphaBeta, 18), (Search::Mcts, 9)];

/// Work done, which prints as `N nodes R nps`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// The nodes searched.
    pub nodes: u64,
    /// The time of the searches.
    pub time: Duration,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.time += other.time;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speed = u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1);
        write!(f, "{} nodes {speed} nps", self.nodes)
    }
}

/// Searches every position under both tiebreaks, each from a new game.
///
/// # Errors
/// As [`Engine::new`] and [`Engine::search`].
#[expect(clippy::missing_panics_doc, reason = "the positions are constants")]
pub fn run(search: Search, depth: u32, threads: usize, control: &Control) -> Result<Tally, Error> {
    let mut tally = Tally::default();
    for tiebreak in [Tiebreak::Draw, Tiebreak::Count] {
        let mut engine = Engine::new(Options { tiebreak, search, threads, ..Options::default() })?;
        for fen in POSITIONS {
            engine.new_game();
            engine.set_position(fen.parse().expect("the FEN is valid"));
            let report = engine.search_with(&Limits::default().depth(depth), control, |_| {})?;
            tally += Tally { nodes: report.nodes, time: report.time };
        }
    }
    Ok(tally)
}
