//! How deeply each move is worth searching.
//!
//! Two things decide it: a move's *lateness*, which is how unlikely the policy finds it, and a node's *lead*, which
//! is how far its estimate lies above the window, in units of the estimate's own doubt.

use super::{tuning, value};
use crate::game::Game;

/// The depth of one ply. Reductions come in finer steps.
pub const PLY: i32 = 16;
/// The depth of a search that reaches every end of the game and prunes nothing, so that its values are exact.
pub const EXHAUSTIVE: i32 = 127 * PLY;

const LOGIT: i32 = 100;
const DOUBT: i32 = 16;

/// The depth that the move from `state` to `child` costs.
#[inline]
pub fn step<G: Game>(state: &G, child: &G) -> i32 {
    let step = match state.move_count() {
        1 => tuning::LONE_STEP,
        10.. => tuning::FREE_STEP,
        _ => PLY,
    };
    // Winning a board takes its other empty cells out of play.
    let takes = child.plies_left() + 1 < state.plies_left();
    step - tuning::TAKING_EXTENSION * i32::from(takes)
}

/// A value's lead over `bound`, in sixteenths of its doubt. A distance from a proven result says nothing.
#[inline]
pub fn lead(value: i32, doubt: i32, bound: i32) -> i32 {
    if value::is_proven(bound) {
        0
    } else {
        (value - bound) * DOUBT / (doubt + tuning::LEAST_DOUBT)
    }
}

/// The lateness of a move that has `tried` before it, and is rated `gap` below the best.
#[inline]
pub fn lateness(tried: usize, gap: i32) -> i32 {
    if tried == 0 {
        return 0;
    }
    tuning::LATE_BASE + tuning::LATE_PER_MOVE * tried as i32 + tuning::LATE_PER_GAP * gap / 16
}

pub fn root_lateness(tried: usize) -> i32 {
    match tried {
        0 => 0,
        _ => tuning::ROOT_LATE_BASE + tuning::ROOT_LATE_PER_MOVE * tried.min(12) as i32,
    }
}

/// How much less depth should do to refute the move that led to a node.
#[inline]
pub fn reduction(depth: i32, lateness: i32, lead: i32) -> i32 {
    let at_depth = |fixed: i32, deep: i32| fixed * PLY + deep * depth / 16;
    let lead = if lead < 0 { lead * tuning::DEFICIT_WEIGHT / 16 } else { lead };
    let for_lateness =
        lateness * at_depth(tuning::LATE_REDUCTION, tuning::LATE_REDUCTION_DEEP) / LOGIT;
    let for_lead = lead * at_depth(tuning::LEAD_REDUCTION, tuning::LEAD_REDUCTION_DEEP) / DOUBT;
    (for_lateness + for_lead) / PLY
}

/// The lateness past which a node's moves are not searched at all.
#[inline]
pub fn latest(depth: i32, lead: i32) -> i32 {
    tuning::SKIP_MARGIN
        + tuning::SKIP_MARGIN_PER_PLY * depth / PLY
        + tuning::SKIP_PER_DEFICIT * lead.min(0) / DOUBT
}
