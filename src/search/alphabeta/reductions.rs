//! Extensions, late move reductions (LMR) and late move pruning (LMP).
//!
//! They follow from a move's *LMR weight*, which grows with its place in the order and its distance from the policy's
//! best, and from a node's *margin*: (static eval − bound) / the eval's uncertainty.

use super::{params, value};
use crate::game::Game;

/// The depth of one ply. Reductions come in finer steps.
pub const PLY: i32 = 16;
/// The depth of a search that reaches every end of the game and prunes nothing, so that its values are exact.
pub const EXHAUSTIVE: i32 = 127 * PLY;

const LOGIT: i32 = 100;
const UNCERTAINTY: i32 = 16;

/// The depth that the move from `state` to `child` costs: one ply, less its extensions.
#[inline]
pub fn move_cost<G: Game>(state: &G, child: &G) -> i32 {
    let move_cost = match state.move_count() {
        1 => params::SINGLE_REPLY_COST,
        10.. => params::FREE_MOVE_COST,
        _ => PLY,
    };
    // Winning a board takes its other empty cells out of play.
    let takes = child.plies_left() + 1 < state.plies_left();
    move_cost - params::BOARD_WIN_EXTENSION * i32::from(takes)
}

/// (value − bound) / uncertainty, in sixteenths. A distance from a proven result says nothing.
#[inline]
pub fn margin(value: i32, uncertainty: i32, bound: i32) -> i32 {
    if value::is_proven(bound) {
        0
    } else {
        (value - bound) * UNCERTAINTY / (uncertainty + params::MIN_UNCERTAINTY)
    }
}

/// The LMR weight of a move that has `tried` before it, and whose logit is `gap` below the best.
#[inline]
pub fn lmr_weight(tried: usize, gap: i32) -> i32 {
    if tried == 0 {
        return 0;
    }
    params::LMR_BASE + params::LMR_PER_MOVE * tried as i32 + params::LMR_PER_POLICY_GAP * gap / 16
}

pub fn root_lmr_weight(tried: usize) -> i32 {
    match tried {
        0 => 0,
        _ => params::ROOT_LMR_BASE + params::ROOT_LMR_PER_MOVE * tried.min(12) as i32,
    }
}

/// The reduction of an expected cut node: a term for the LMR weight of the move to it, and one for its margin.
#[inline]
pub fn reduction(depth: i32, lmr_weight: i32, margin: i32) -> i32 {
    let at_depth = |fixed: i32, deep: i32| fixed * PLY + deep * depth / 16;
    let margin = if margin < 0 { margin * params::NEGATIVE_MARGIN_WEIGHT / 16 } else { margin };
    let late_move = lmr_weight * at_depth(params::LMR_SCALE, params::LMR_SCALE_PER_DEPTH) / LOGIT;
    let by_margin =
        margin * at_depth(params::MARGIN_SCALE, params::MARGIN_SCALE_PER_DEPTH) / UNCERTAINTY;
    (late_move + by_margin) / PLY
}

/// The LMR weight past which a node's moves are pruned.
#[inline]
pub fn lmp_limit(depth: i32, margin: i32) -> i32 {
    params::LMP_BASE
        + params::LMP_PER_PLY * depth / PLY
        + params::LMP_PER_MARGIN * margin.min(0) / UNCERTAINTY
}
