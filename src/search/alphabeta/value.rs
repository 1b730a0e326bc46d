//! The search's numbers: centipawns, and proven results beyond them.
//!
//! A mate is never false. A win counts only as a lower bound or an exact value, and a loss only as an upper bound
//! or an exact value; a node skips no move until one has been found that may not lose.

use crate::game::{Outcome, Player};
use crate::search::Score;

/// More plies than any game has.
pub const MAX_PLY: usize = 84;
pub const INFINITE: i32 = 30_001;
const MATE: i32 = 30_000;
/// Values of this size or more are proven.
pub const PROVEN: i32 = MATE - 2 * MAX_PLY as i32;

/// The value of a win that ends the game `ply` plies from the root.
#[inline]
pub const fn mate_in(ply: usize) -> i32 {
    MATE - ply as i32
}

#[inline]
pub fn of_outcome(outcome: Outcome, player: Player, ply: usize) -> i32 {
    outcome.sign_for(player) * mate_in(ply)
}

#[inline]
pub const fn is_proven(value: i32) -> bool {
    value.abs() >= PROVEN
}

/// The plies from the root to the end of the game, if the value is proven.
pub fn plies_to_end(value: i32) -> Option<u32> {
    is_proven(value).then_some((MATE - value.abs()) as u32)
}

/// The table counts a mate from the node, and the search from the root.
#[inline]
pub const fn value_to_tt(value: i32, ply: usize) -> i32 {
    if is_proven(value) { value + value.signum() * ply as i32 } else { value }
}

#[inline]
pub const fn value_from_tt(value: i32, ply: usize) -> i32 {
    if is_proven(value) { value - value.signum() * ply as i32 } else { value }
}

pub fn score(value: i32) -> Score {
    plies_to_end(value).map_or(Score::Centipawns(value), |plies| Score::mate(value > 0, plies))
}
