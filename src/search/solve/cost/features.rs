//! The cost model's sparse input features. Each active feature picks one row of weights.
//!
//! No feature names a place, so the model treats all reflections and rotations alike.

#![expect(
    clippy::inline_always,
    reason = "the model's pass over these is one piece of vector code"
)]

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::threats::{STAKES, Threats, URGENCIES};
use crate::game::Game;
use crate::game::grid::{self, FULL, Mask};
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::UltimateNode;

/// The first row of each group of features.
const STAKE: usize = 0;
const CHOICE: usize = STAKE + STAKES * STAKES;
/// The board that the mover is sent to has both its features a second time, this many rows on.
const TARGET: usize = CHOICE + 5 * 3 * 3 * URGENCIES * 3;
const EFFECT: usize = 2 * TARGET;
const CANDIDATES: usize = EFFECT + 8 * 32;
const EMPTY_CELLS: usize = CANDIDATES + 2 * 32;
const LINES: usize = EMPTY_CELLS + 82;
const LEAD: usize = LINES + 2 * 9 * 9;
const LOGIT: usize = LEAD + 19 * 10;
const VALUE: usize = LOGIT + 64;
pub const ROWS: usize = VALUE + 64;
/// Rows of which every node has one, so that they serve as a bias.
#[cfg(any(test, feature = "cost-training"))]
pub const BIAS: std::ops::Range<usize> = EMPTY_CELLS..LINES;

/// Gives the active features of a node with no static result.
#[inline(always)]
pub fn of_node<S: Simd>(simd: S, node: &UltimateNode, mut add: impl FnMut(usize)) {
    let (state, mover) = (node.state(), node.mover());
    let view = View { node, own: Threats::new(node, mover), other: Threats::new(node, 1 - mover) };
    for board in grid::places(state.open()) {
        let [stake, choice] = view.board_rows(board);
        add(stake);
        add(choice);
    }
    let is_sent = state.target().is_some();
    if let Some(target) = state.target() {
        let [stake, choice] = view.board_rows(target);
        add(TARGET + stake);
        add(TARGET + choice);
    }
    let (effects, candidates) = view.effects(simd);
    for effect in effects {
        add(EFFECT + usize::from(effect));
    }
    add(CANDIDATES + 2 * candidates.min(31) + usize::from(is_sent));
    add(EMPTY_CELLS + usize::from(state.plies_left()));
    add(LINES + 9 * view.own.near_lines + view.own.lines);
    add(LINES + 81 + 9 * view.other.near_lines + view.other.lines);
    let won = |side| if node.counts_boards() { count(node.won(side)) } else { 0 };
    add(LEAD + 10 * (9 + won(mover) - won(1 - mover)) + count(state.open()));
}

#[inline(always)]
fn count(set: Mask) -> usize {
    grid::count(set).into()
}

/// A node from its mover's side.
struct View<'a> {
    node: &'a UltimateNode,
    own: Threats,
    other: Threats,
}

impl View<'_> {
    /// The two features of an open board: its worth to each side, and how many safe and quiet moves the mover has there.
    #[inline(always)]
    fn board_rows(&self, board: usize) -> [usize; 2] {
        let Self { node, own, other } = self;
        let (pattern, mover) = (node.pattern(board), node.mover());
        let stakes = own.stake(board, pattern.needs[mover]) * STAKES
            + other.stake(board, pattern.needs[1 - mover]);
        let safe = node.state().empty(board) & !other.fatal;
        let quiet = safe & node.state().open() & !other.threats;
        let gains = |cells: Mask| usize::from(pattern.progress[mover] & cells != 0);
        let cells = (count(safe).min(4) * 3 + count(quiet).min(2)) * 3 + gains(safe) + gains(quiet);
        let choice = (cells * URGENCIES + own.urgency(board)) * 3 + other.urgency(board) / 2;
        [STAKE + stakes, CHOICE + choice]
    }

    /// For each of eight effects: its number × 32, plus five bits for the kinds of board that a candidate move with it sends to.
    /// Also the number of candidates.
    #[inline(always)]
    fn effects<S: Simd>(&self, simd: S) -> ([u16; 8], usize) {
        let Self { node, own, other } = self;
        let (mut cells, mut candidates, mover) = (u16x8::splat(simd, 0), 0, node.mover());
        for (board, moves) in node.candidates() {
            let progress = node.pattern(board).progress;
            let gains = lanes_for(simd, GAINS, own.urgency(board).min(4)) & progress[mover];
            let blocks = lanes_for(simd, BLOCKS, other.urgency(board)) & progress[1 - mover];
            cells |= (gains | blocks | lanes_for(simd, ANY, 0)) & moves;
            candidates += count(moves);
        }
        let (closed, calm) = (FULL & !node.state().open(), node.state().open() & !other.threats);
        let mild_threats = other.threats & !other.grave_threats;
        let mut effects = u16x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for boards in
            [closed, other.grave_threats, mild_threats, calm & own.threats, calm & !own.threats]
        {
            effects = effects + effects + (cells & boards).min(1);
        }
        (effects.to_array(), candidates)
    }
}

// A lane for each effect of a move: any at all, a gain in its board, or a block of the opponent there. A lane holds
// the urgency that the board must have, and `NONE` matches no urgency.
const NONE: u16 = u16::MAX;
const ANY: [u16; 8] = [0, NONE, NONE, NONE, NONE, NONE, NONE, NONE];
const GAINS: [u16; 8] = [NONE, 1, 2, 3, 4, NONE, NONE, NONE];
const BLOCKS: [u16; 8] = [NONE, NONE, NONE, NONE, NONE, 3, 4, 5];

/// All bits set in the lanes that stand for this urgency.
#[inline(always)]
fn lanes_for<S: Simd>(simd: S, effects: [u16; 8], urgency: usize) -> u16x8<S> {
    u16x8::load_array(simd, effects).simd_eq(urgency as u16).to_vector().cast_unsigned()
}

/// The features for the engine's network: its logit of the mover's success, and its value in centipawns.
#[inline(always)]
pub fn of_network_eval(logit: f32, value: i32) -> [usize; 2] {
    let step = |steps: f32| (steps + 32.0).clamp(0.0, 63.0) as usize;
    [LOGIT + step(2.5 * logit), VALUE + step(value as f32 / 48.0)]
}
