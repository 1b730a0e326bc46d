//! A proof tree: one move wherever the prover is to move, and every reply.
//!
//! Only the prover's moves are stored, in the order in which [`Walk`] asks for them.

use foldhash::{HashSet, HashSetExt};

use super::identity::Identity;
use crate::game::grid;
use crate::game::{Game, Move, Player, Tiebreak, Ultimate};

/// What a prover must reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Goal {
    pub prover: Player,
    pub must_win: bool,
}

impl Goal {
    /// Whether the goal is reached or missed whatever is played, as far as a look at the boards shows.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    pub fn settled(self, state: &Ultimate) -> Option<bool> {
        let (prover, opponent) = (self.prover, self.prover.opponent());
        if let Some(outcome) = state.outcome() {
            return Some(outcome.sign_for(prover) >= i32::from(self.must_win));
        }
        // The boards that the opponent has won or has room to win never grow in number.
        let reach = state.reach(opponent);
        let is_ahead_for_good = state.tiebreak() == Tiebreak::Count
            && grid::count(state.won(prover)) > grid::count(reach);
        let cannot_lose = !state.may_win(opponent);
        let wins_at_once = state.mover() == prover && state.winning_move().is_some();
        (wins_at_once || cannot_lose && (is_ahead_for_good || !self.must_win)).then_some(true)
    }
}

/// Why a walk ended early.
pub enum Stop<E> {
    /// The game ends here, and the prover has missed the goal.
    Missed(Ultimate),
    NoMove(E),
}

/// Goes through a tree depth first, with the replies in their sort order.
pub struct Walk<F> {
    goal: Goal,
    /// Gives the prover's move, which must be legal.
    choose: F,
    /// The positions met so far with the opponent to move. Every move leaves fewer cells to play, so one that is met
    /// again has been proven.
    met: HashSet<Identity>,
}

impl<E, F: FnMut(&Ultimate) -> Result<Move, E>> Walk<F> {
    pub fn run(root: &Ultimate, goal: Goal, choose: F) -> Result<(), Stop<E>> {
        Self { goal, choose, met: HashSet::new() }.visit(root)
    }

    fn visit(&mut self, state: &Ultimate) -> Result<(), Stop<E>> {
        let is_provers_turn = state.mover() == self.goal.prover;
        match self.goal.settled(state) {
            Some(true) => Ok(()),
            Some(false) => Err(Stop::Missed(*state)),
            None if !is_provers_turn && !self.met.insert(Identity::of(state)) => Ok(()),
            None if is_provers_turn => {
                let mv = (self.choose)(state).map_err(Stop::NoMove)?;
                self.visit(&state.after(mv))
            }
            None => state.moves().into_iter().try_for_each(|reply| self.visit(&state.after(reply))),
        }
    }
}

/// After the last move, it fills the last byte.
pub const PADDING: u8 = 15;

/// Adds a move as hexadecimal digits: its board if the choice is free, then its cell.
pub fn push_digits(digits: &mut Vec<u8>, state: &Ultimate, mv: Move) {
    digits.extend(state.target().is_none().then_some(mv.board() as u8));
    digits.push(mv.cell() as u8);
}

/// Two digits to a byte, the first in the high half.
pub fn pack(digits: &[u8]) -> Vec<u8> {
    digits.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&PADDING)).collect()
}
