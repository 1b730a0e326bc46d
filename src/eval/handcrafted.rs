//! An untuned evaluation of five terms. It starts a network's training, and plays the lower levels.

use super::{Evaluator, MAX_UNCERTAINTY, StaticEval};
use crate::game::{Game, Move, Player, Ultimate, grid};

/// A board is worth this much for each line of the big grid that it lies on.
const BOARD_PER_LINE: i32 = 25;
const LINES_THROUGH: [i32; 9] = [3, 2, 3, 2, 4, 2, 3, 2, 3];
/// The same, for a board that one more mark would win.
const THREAT_PER_LINE: i32 = 8;
/// For each board whose win would end the game.
const DECIDING_BOARD: i32 = 90;
const CENTRE_CELL: i32 = 6;
const FREE_MOVE: i32 = 50;

#[derive(Clone, Copy)]
pub struct Handcrafted;

impl Evaluator<Ultimate> for Handcrafted {
    fn evaluate(&mut self, state: &Ultimate) -> StaticEval {
        let lead = material(state, state.mover()) - material(state, state.mover().opponent());
        let free_move = grid::count(state.playable()) > 1;
        StaticEval { value: lead + FREE_MOVE * i32::from(free_move), uncertainty: MAX_UNCERTAINTY }
    }

    fn policy(&mut self, state: &Ultimate, moves: &mut [(i32, Move)]) {
        for (logit, mv) in moves {
            *logit = move_score(state, *mv);
        }
    }
}

fn move_score(state: &Ultimate, mv: Move) -> i32 {
    let (mover, target) = (state.mover(), mv.cell());
    let takes = |player| i32::from(grid::contains(state.winning_cells(player, mv.board()), target));
    let gift =
        !grid::contains(state.open(), target) || state.winning_cells(mover.opponent(), target) != 0;
    100 * takes(mover) + 25 * takes(mover.opponent()) - 75 * i32::from(gift)
}

fn material(state: &Ultimate, player: Player) -> i32 {
    let won = state.won(player);
    let mut total =
        DECIDING_BOARD * i32::from(grid::count(grid::completions(won) & state.winnable(player)));
    for board in grid::places(won) {
        total += BOARD_PER_LINE * LINES_THROUGH[board];
    }
    for board in grid::places(state.winnable(player)) {
        total += THREAT_PER_LINE
            * LINES_THROUGH[board]
            * i32::from(state.winning_cells(player, board) != 0);
        total += CENTRE_CELL * i32::from(state.marks(player, board) & grid::CENTRE != 0);
    }
    total
}
