//! What happens on the board along a principal variation in Ultimate.
//!
//! Plies count from 0, which is the move under review. So the mover has the even plies, and the opponent the odd ones.

use crate::game::grid::{self, Mask};
use crate::game::{Game, Move, Player, Tiebreak, Ultimate};

pub const MOVE: usize = 0;
pub const REPLY: usize = 1;

pub struct Variation<'a> {
    moves: &'a [Move],
    /// The position before each move, and after the last.
    states: Vec<Ultimate>,
}

impl<'a> Variation<'a> {
    /// The first `plies` of a legal line of one move or more.
    pub fn new(start: Ultimate, line: &'a [Move], plies: usize) -> Self {
        let moves = &line[..line.len().min(plies)];
        let mut states = vec![start];
        for (ply, &mv) in moves.iter().enumerate() {
            states.push(states[ply].after(mv));
        }
        Self { moves, states }
    }

    pub fn moves(&self) -> &[Move] {
        self.moves
    }

    /// The board that the move at a ply wins.
    pub fn board_won_at(&self, ply: usize) -> Option<usize> {
        let (board, mover) = (self.moves.get(ply)?.board(), self.states[ply].mover());
        grid::contains(self.states[ply + 1].won(mover), board).then_some(board)
    }

    /// The first board that the side with ply `first` wins here and not in `other`, after its ply.
    pub fn extra_board(&self, other: &Self, first: usize) -> Option<(usize, usize)> {
        self.boards_won(first)
            .find(|&(_, board)| other.boards_won(first).all(|(_, won)| won != board))
    }

    fn boards_won(&self, first: usize) -> impl Iterator<Item = (usize, usize)> {
        (first..self.moves.len()).step_by(2).filter_map(|ply| Some((ply, self.board_won_at(ply)?)))
    }

    /// The first ply, of `first` and every second one after it, that has a choice of boards.
    pub fn free_move(&self, first: usize) -> Option<usize> {
        (first..self.states.len()).step_by(2).find(|&ply| is_free(&self.states[ply]))
    }

    /// The board that the move at a ply threatens to win, if it matters and was under no such threat.
    pub fn threat_made_at(&self, ply: usize) -> Option<usize> {
        let (board, mover) = (self.moves.get(ply)?.board(), self.states[ply].mover());
        let [was, is] =
            [ply, ply + 1].map(|ply| grid::contains(threats(&self.states[ply], mover), board));
        (is && !was).then_some(board)
    }

    /// The board where the move at a ply takes the only cell with which the other side could have won it.
    pub fn block_at(&self, ply: usize) -> Option<usize> {
        let (mv, state) = (self.moves.get(ply)?, self.states[ply]);
        (state.winning_cells(state.mover().opponent(), mv.board()) == grid::bit(mv.cell()))
            .then_some(mv.board())
    }

    /// Whether the move sends the opponent to this board, and to no other.
    pub fn sends_to(&self, board: usize) -> bool {
        self.states[REPLY].playable() == grid::bit(board)
    }

    /// How many moves at a ply give away neither a board nor a free move.
    pub fn safe_moves_at(&self, ply: usize) -> Option<usize> {
        let state = self.states.get(ply).filter(|state| !state.is_over())?;
        let is_safe = |next: &Ultimate| !is_free(next) && winnable_now(next) == 0;
        Some(state.moves().into_iter().map(|mv| state.after(mv)).filter(is_safe).count())
    }

    /// Whether the reply leaves the opponent two boards, either of which would win the game, where they had fewer.
    pub fn allows_double_threat(&self) -> bool {
        let opponent = self.states[REPLY].mover();
        let is_double = |state: &Ultimate| {
            grid::count(grid::completions(state.won(opponent)) & state.winnable(opponent)) > 1
        };
        self.states.get(REPLY + 1).is_some_and(is_double) && !is_double(&self.states[REPLY])
    }

    /// The board that the move offers without winning one, and the other moves that would have offered none.
    pub fn sacrifice(&self) -> Option<(usize, Vec<Move>)> {
        let (start, offered) = (self.states[MOVE], winnable_now(&self.states[REPLY]));
        let taken = self.board_won_at(REPLY).filter(|&board| grid::contains(offered, board));
        let board = taken.or(grid::places(offered).next())?;
        let others: Vec<_> =
            start.moves().into_iter().filter(|&mv| winnable_now(&start.after(mv)) == 0).collect();
        (self.board_won_at(MOVE).is_none() && !others.is_empty()).then_some((board, others))
    }
}

fn is_free(state: &Ultimate) -> bool {
    grid::count(state.playable()) > 1
}

/// The boards that matter, and that the side to move can win at once.
fn winnable_now(state: &Ultimate) -> Mask {
    threats(state, state.mover()) & state.playable()
}

/// The open boards that one mark would win for a side, and that could still help it to win the game.
fn threats(state: &Ultimate, side: Player) -> Mask {
    let useful = match state.tiebreak() {
        Tiebreak::Draw => grid::on_open_lines(!state.reach(side)),
        Tiebreak::Count => grid::FULL,
    };
    let boards = grid::places(useful & state.open());
    boards.filter(|&board| state.winning_cells(side, board) != 0).map(grid::bit).sum()
}
