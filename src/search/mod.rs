//! The searches, and what they share: limits, time, memory and reports.

pub mod alphabeta;
mod budget;
mod busy;
mod control;
mod helpers;
mod limits;
pub mod mcts;
pub mod mirror;
pub mod params;
pub mod policy;
mod report;
pub mod skill;
pub mod solve;
mod table;
mod time;
mod wdl;

use rayon::ThreadPool;

pub use crate::memory::Memory;
pub use crate::solution::Solution;
pub use budget::Budget;
pub use control::Control;
pub use limits::{LimitSpec, Limits};
pub use report::{Line, Report, Score, Wdl};
pub use wdl::WdlModel;

use crate::game::Move;

/// One search to do. Every search takes one, and returns its final [`Report`].
pub struct Job<'a, G> {
    /// An unfinished position.
    pub root: G,
    /// The root moves to choose from: legal, distinct, sorted and at least one.
    pub moves: &'a [Move],
    /// How many lines to report: from 1 to the number of moves.
    pub lines: usize,
    pub seed: u64,
    pub budget: &'a Budget<'a>,
    /// The table's or tree's memory. A new search finds it holding anything; after that it is as the search left it.
    pub memory: &'a mut [u8],
    /// The threads to use, if more than the caller's.
    pub pool: Option<&'a ThreadPool>,
    /// Takes the reports before the final one.
    pub progress: &'a mut (dyn FnMut(&Report) + Send),
}

impl<G> Job<'_, G> {
    pub fn threads(&self) -> usize {
        self.pool.map_or(1, ThreadPool::current_num_threads)
    }
}
