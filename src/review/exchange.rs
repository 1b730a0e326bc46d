//! What happens on the board after an Ultimate move, if both sides follow the search's line.

use crate::game::grid::{self, Mask};
use crate::game::{Game, Move, Tiebreak, Ultimate};

/// The plies of a line that a reader can be asked to follow.
const HORIZON: usize = 6;

pub struct Exchange<'a> {
    line: &'a [Move],
    /// The start, then the position after each move of the line.
    states: Vec<Ultimate>,
}

impl<'a> Exchange<'a> {
    /// `line` is legal, and starts with the move in question.
    pub fn new(start: Ultimate, line: &'a [Move]) -> Self {
        let line = &line[..line.len().min(HORIZON)];
        let mut states = vec![start];
        for (ply, &mv) in line.iter().enumerate() {
            states.push(states[ply].after(mv));
        }
        Self { line, states }
    }

    /// The moves up to a ply, counted from 0, and with it.
    pub fn up_to(&self, ply: usize) -> &[Move] {
        &self.line[..=ply]
    }

    /// The board that the move at a ply wins.
    pub fn board_won_at(&self, ply: usize) -> Option<usize> {
        let (board, mover) = (self.line.get(ply)?.board(), self.states[ply].mover());
        grid::contains(self.states[ply + 1].won(mover), board).then_some(board)
    }

    /// The boards that the opponent wins in the line, each beside its ply.
    pub fn losses(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..self.line.len()).step_by(2).filter_map(|ply| Some((ply, self.board_won_at(ply)?)))
    }

    /// The first ply at which the opponent may choose among boards.
    pub fn free_move(&self) -> Option<usize> {
        (1..self.states.len()).step_by(2).find(|&ply| grid::count(self.states[ply].playable()) > 1)
    }

    /// Whether the move takes the only cell with which the opponent could have won its board.
    pub fn blocks(&self) -> bool {
        let (start, mv) = (self.states[0], self.line[0]);
        start.winning_cells(start.mover().opponent(), mv.board()) == grid::bit(mv.cell())
    }

    /// Whether the reply leaves the opponent two boards, either of which would win the game, where they had fewer.
    pub fn allows_double_threat(&self) -> bool {
        let foe = self.states[1].mover();
        let is_double = |state: &Ultimate| {
            grid::count(grid::completions(state.won(foe)) & state.winnable(foe)) > 1
        };
        self.states.get(2).is_some_and(is_double) && !is_double(&self.states[1])
    }

    /// The board that the move offers, if it takes none for it and another move would have offered none.
    pub fn sacrifice(&self) -> Option<usize> {
        let start = self.states[0];
        let had_choice =
            || start.moves().into_iter().any(|other| on_offer(&start.after(other)) == 0);
        let offered = on_offer(&self.states[1]) & of_use(&self.states[1]);
        let taken = self.board_won_at(1).filter(|&board| grid::contains(offered, board));
        taken
            .or(grid::places(offered).next())
            .filter(|_| self.board_won_at(0).is_none() && had_choice())
    }
}

/// The boards that the side to move can win at once.
fn on_offer(state: &Ultimate) -> Mask {
    let boards = grid::places(state.playable());
    boards.filter(|&board| state.winning_cells(state.mover(), board) != 0).map(grid::bit).sum()
}

/// The boards that could still help the side to move to win the game.
fn of_use(state: &Ultimate) -> Mask {
    let mover = state.mover();
    match state.tiebreak() {
        Tiebreak::Draw => grid::on_open_lines(!(state.won(mover) | state.winnable(mover))),
        Tiebreak::Count => grid::FULL,
    }
}
