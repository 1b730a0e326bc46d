//! What the tree needs from a leaf evaluator.

use super::tree::Edge;
use super::value::Value;
use crate::game::{Game, Move};
use crate::rng::Stream;
use crate::search::{Line, Score};

/// A way to value leaves, with the rules of exploring and backing up that suit its kind of error.
///
/// Each thread has its own. What one answers must not depend on what it was asked before.
pub trait Leaf<G: Game>: Send {
    /// The samples that a leaf gets before its moves join the tree.
    const SAMPLES: u32;
    /// Whether [`Leaf::expand`] values the moves. If so, a simulation ends there.
    const VALUES_MOVES: bool;
    /// The fewest simulations that are worth handing to a thread: some 25 microseconds of work.
    const SMALLEST_BATCH: u32;
    /// The most simulations in a round: a few milliseconds of work, as `stop` waits for them.
    const LARGEST_ROUND: u32;

    /// One random measure of an unfinished position for its mover, within [`Value::SURE`].
    fn sample(&mut self, state: &G, rng: &mut Stream) -> i32;

    /// Gives a position's moves their priors, and first values to those that are open.
    fn expand(&mut self, state: &G, moves: &mut [(Move, Edge)], rng: &mut Stream);

    /// The exploration factor of a position with these visits, whose mover has `lead` more than in the root's best line.
    fn exploration(visits: f32, lead: i32) -> f32;

    /// Selection takes the move with the greatest value + exploration · this bonus.
    fn exploration_bonus(prior: u16, visits: u32) -> f32;

    /// The mover's value of a position that has an open move, within [`Value::SURE`].
    fn backup(moves: &Summary) -> i32;

    /// An open move's value less a margin that shrinks with its visits. The greatest is played.
    fn lower_confidence_bound(edge: Edge) -> f32;

    /// What to report of an open move.
    fn centipawns(edge: Edge) -> i32;

    /// The line of an open move, with its chance of a draw, after so many simulations at the root.
    fn line(&mut self, root: &G, score: Score, pv: Vec<Move>, simulations: u64) -> Line;
}

/// A position's moves, taken together.
pub struct Summary {
    /// The position's own value, from before it had moves.
    pub estimate: Value,
    pub best: Value,
    /// The visits of the open moves.
    pub visits: i64,
    /// The values of the open moves, each times its visits.
    pub total: i64,
}
