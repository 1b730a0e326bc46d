//! Extensions, late move reductions (LMR) and late move pruning (LMP).
//!
//! They follow from a move's *LMR weight*, which grows with its place in the order and its distance from the policy's
//! best, and from a node's *margin*: (static eval − bound) / the eval's uncertainty.

use super::value;
use crate::game::Game;
use crate::search::params;

/// The depth of one ply. Reductions come in finer steps.
pub const PLY: i32 = 16;
/// The depth of a search that reaches every end of the game and prunes nothing, so that its values are exact.
pub const EXHAUSTIVE: i32 = 127 * PLY;

/// LMR weights are in hundredths.
const LMR_WEIGHT_ONE: i32 = 100;
/// A margin of one uncertainty.
const MARGIN_ONE: i32 = 16;
/// The plies left in a middle game.
const MIDDLE_GAME: i32 = 45;
const USUAL_MOVES: i32 = 5;

/// The depth that the move from `state` to `child`, one of `moves`, costs: the more, the more moves there are.
#[inline]
pub fn move_cost<G: Game>(state: &G, child: &G, moves: usize) -> i32 {
    let move_cost = match moves {
        1 => params::single_reply_cost(),
        2 => params::two_reply_cost(),
        3..=4 => params::few_reply_cost(),
        5..=9 => params::many_reply_cost(),
        _ => params::free_move_cost(),
    };
    // Winning a board takes its other empty cells out of play.
    let takes = child.plies_left() + 1 < state.plies_left();
    move_cost - params::board_win_extension() * i32::from(takes)
}

/// How much deeper a node is searched for the uncertainty of its static eval, after a move that cost `cost`.
/// It never gives back all of that, or forcing lines would make the search explode.
#[inline]
pub fn extension(uncertainty: i32, cost: i32) -> i32 {
    let extension =
        params::uncertainty_extension() * uncertainty.min(params::max_uncertainty()) / 64;
    extension.min(cost - params::min_move_cost())
}

/// (value − bound) / uncertainty, in sixteenths. A distance from a proven result says nothing.
#[inline]
pub fn margin(value: i32, uncertainty: i32, bound: i32) -> i32 {
    if value::is_proven(bound) {
        0
    } else {
        (value - bound) * MARGIN_ONE / (uncertainty + params::min_uncertainty())
    }
}

/// The LMR weight of a move that has `tried` before it, and whose logit is `gap` below the best.
#[inline]
pub fn lmr_weight(tried: usize, gap: i32) -> i32 {
    if tried == 0 {
        return 0;
    }
    params::lmr_base()
        + params::lmr_per_move() * tried as i32
        + params::lmr_per_policy_gap() * gap / 16
}

pub fn root_lmr_weight(tried: usize) -> i32 {
    match tried {
        0 => 0,
        _ => params::root_lmr_base() + params::root_lmr_per_move() * tried.min(12) as i32,
    }
}

/// The reduction of an expected cut node: a term for the LMR weight of the move to it, and one for its margin,
/// which counts for more early in the game.
#[inline]
pub fn reduction(depth: i32, lmr_weight: i32, margin: i32, plies_left: u8) -> i32 {
    let phase = i32::from(plies_left) - MIDDLE_GAME;
    let margin = margin + margin * params::margin_per_phase() * phase / 1024;
    let at_depth = |fixed: i32, deep: i32| fixed * PLY + deep * depth / 16;
    let margin = if margin < 0 { margin * params::negative_margin_weight() / 16 } else { margin };
    let late_move =
        lmr_weight * at_depth(params::lmr_scale(), params::lmr_scale_per_depth()) / LMR_WEIGHT_ONE;
    let by_margin =
        margin * at_depth(params::margin_scale(), params::margin_scale_per_depth()) / MARGIN_ONE;
    (late_move + by_margin) / PLY
}

/// What a positive margin adds to the reduction by the node's legal `moves`: with many, one is likelier to hold it.
#[inline]
pub fn reduction_by_moves(margin: i32, moves: u8) -> i32 {
    let beyond_usual = i32::from(moves.min(9)) - USUAL_MOVES;
    margin.clamp(0, 2 * MARGIN_ONE) * params::margin_per_move() * beyond_usual / (4 * MARGIN_ONE)
}

/// How much deeper than its own search an upper bound is trusted, for its negative margin.
#[inline]
pub fn upper_bound_reach(margin: i32) -> i32 {
    -margin * params::upper_bound_reach() / MARGIN_ONE
}

/// The LMR weight past which a node's moves are pruned.
#[inline]
pub fn lmp_limit(depth: i32, margin: i32) -> i32 {
    params::lmp_base()
        + params::lmp_per_ply() * depth / PLY
        + params::lmp_per_margin() * margin.min(0) / MARGIN_ONE
}
