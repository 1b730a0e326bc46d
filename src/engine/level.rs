//! What holds the lower levels back.

use super::Level;
use crate::eval::Noisy;
use crate::search::Limits;

/// A lower level is alpha-beta with a short sight and an evaluation that errs, whatever `Search` is.
#[derive(Clone, Copy)]
pub struct Handicap {
    depth: u32,
    nodes: u64,
    /// The largest error of judgement, in centipawns.
    error: i32,
}

impl Handicap {
    pub fn of(level: Level) -> Option<Self> {
        match level {
            Level::Expert => None,
            Level::Normal => Some(Self { depth: 3, nodes: 1000, error: 40 }),
            Level::Easy => Some(Self { depth: 1, nodes: 200, error: 1000 }),
        }
    }

    pub fn cap(self, limits: Limits) -> Limits {
        let depth = limits.depth.map_or(self.depth, |depth| depth.min(self.depth));
        let nodes = limits.nodes.map_or(self.nodes, |nodes| nodes.min(self.nodes));
        limits.depth(depth).nodes(nodes)
    }

    pub fn with_noise<E>(self, inner: E, seed: u64) -> Noisy<E> {
        Noisy { inner, seed, error: self.error }
    }
}
