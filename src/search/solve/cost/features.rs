//! What the cost model sees of a question. Each fact picks one row of weights.
//!
//! No fact names a place, so the model treats all reflections and rotations alike.

#![expect(
    clippy::inline_always,
    reason = "the model's pass over these is one piece of vector code"
)]

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::prospects::{Prospects, STAKES, URGENCIES};
use crate::game::Game;
use crate::game::grid::{self, FULL, Mask};
use crate::search::solve::question::Question;
use crate::search::solve::ultimate::UltimateQuestion;

/// The first row of each group of facts.
const STAKE: usize = 0;
const CHOICE: usize = STAKE + STAKES * STAKES;
/// The board that the mover is sent to has both its facts a second time, this many rows on.
const TARGET: usize = CHOICE + 5 * 3 * 3 * URGENCIES * 3;
const EFFECT: usize = 2 * TARGET;
const TRIES: usize = EFFECT + 8 * 32;
const EMPTY_CELLS: usize = TRIES + 2 * 32;
const LINES: usize = EMPTY_CELLS + 82;
const LEAD: usize = LINES + 2 * 9 * 9;
const ODDS: usize = LEAD + 19 * 10;
const VALUE: usize = ODDS + 64;
pub const ROWS: usize = VALUE + 64;
/// Rows of which every question has one, so that they serve as a bias.
#[cfg(test)]
pub const BIAS: std::ops::Range<usize> = EMPTY_CELLS..LINES;

/// Gives the rows for what the rules say of a question that a glance does not settle.
#[inline(always)]
pub fn of_question<S: Simd>(simd: S, question: &UltimateQuestion, mut add: impl FnMut(usize)) {
    let (state, mover) = (question.state(), question.mover());
    let view = View {
        question,
        own: Prospects::new(question, mover),
        other: Prospects::new(question, 1 - mover),
    };
    for board in grid::places(state.open()) {
        let [stake, choice] = view.board_rows(board);
        add(stake);
        add(choice);
    }
    let is_sent = state.playable().is_power_of_two();
    if is_sent {
        let [stake, choice] = view.board_rows(state.playable().trailing_zeros() as usize);
        add(TARGET + stake);
        add(TARGET + choice);
    }
    let (effects, tries) = view.effects(simd);
    for effect in effects {
        add(EFFECT + usize::from(effect));
    }
    add(TRIES + 2 * tries.min(31) + usize::from(is_sent));
    add(EMPTY_CELLS + usize::from(state.plies_left()));
    add(LINES + 9 * view.own.near_lines + view.own.lines);
    add(LINES + 81 + 9 * view.other.near_lines + view.other.lines);
    let won = |side| if question.counts_boards() { count(question.won(side)) } else { 0 };
    add(LEAD + 10 * (9 + won(mover) - won(1 - mover)) + count(state.open()));
}

#[inline(always)]
fn count(set: Mask) -> usize {
    grid::count(set).into()
}

/// A question from its mover's side.
struct View<'a> {
    question: &'a UltimateQuestion,
    own: Prospects,
    other: Prospects,
}

impl View<'_> {
    /// The rows for what an open board is worth to each side, and for the choice that the mover would have there.
    #[inline(always)]
    fn board_rows(&self, board: usize) -> [usize; 2] {
        let Self { question, own, other } = self;
        let (shape, mover) = (question.shape(board), question.mover());
        let stakes = own.stake(board, shape.needs[mover]) * STAKES
            + other.stake(board, shape.needs[1 - mover]);
        let safe = question.state().empty(board) & !other.fatal;
        let quiet = safe & question.state().open() & !other.threats;
        let gains = |cells: Mask| usize::from(shape.progress[mover] & cells != 0);
        let cells = (count(safe).min(4) * 3 + count(quiet).min(2)) * 3 + gains(safe) + gains(quiet);
        let choice = (cells * URGENCIES + own.urgency(board)) * 3 + other.urgency(board) / 2;
        [STAKE + stakes, CHOICE + choice]
    }

    /// For each of eight effects: its number × 32, plus five bits for the kinds of board that a try with it sends to.
    /// Also the number of tries.
    #[inline(always)]
    fn effects<S: Simd>(&self, simd: S) -> ([u16; 8], usize) {
        let Self { question, own, other } = self;
        let (mut cells, mut tries, mover) = (u16x8::splat(simd, 0), 0, question.mover());
        for (board, tried) in question.tries() {
            let progress = question.shape(board).progress;
            let gains = lanes_for(simd, GAINS, own.urgency(board).min(4)) & progress[mover];
            let blocks = lanes_for(simd, BLOCKS, other.urgency(board)) & progress[1 - mover];
            cells |= (gains | blocks | lanes_for(simd, ANY, 0)) & tried;
            tries += count(tried);
        }
        let (closed, calm) =
            (FULL & !question.state().open(), question.state().open() & !other.threats);
        let mild_threats = other.threats & !other.grave_threats;
        let mut effects = u16x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for boards in
            [closed, other.grave_threats, mild_threats, calm & own.threats, calm & !own.threats]
        {
            effects = effects + effects + (cells & boards).min(1);
        }
        (effects.to_array(), tries)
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

/// The rows for what the network says: the bits of the mover's odds of success, and the value in centipawns.
#[inline(always)]
pub fn of_opinion(odds: f32, value: i32) -> [usize; 2] {
    let step = |steps: f32| (steps + 32.0).clamp(0.0, 63.0) as usize;
    [ODDS + step(2.5 * odds), VALUE + step(value as f32 / 48.0)]
}
