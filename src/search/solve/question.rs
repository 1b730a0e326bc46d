//! What a proof asks of a position: can one side, the attacker, force a win?

use super::standing::Standing;
use crate::game::{Classic, Game, Move, Player};

/// A position and its attacker. The attacker succeeds by winning, and the defender by anything else.
pub(super) trait Question: Copy {
    type Game: Game;

    fn new(state: Self::Game, attacker: Player) -> Self;

    fn state(&self) -> &Self::Game;

    /// Whether the mover is the attacker.
    fn mover_attacks(&self) -> bool;

    fn after(&self, mv: Move) -> Self;

    /// The answer, if it needs no search. A finished game always has one.
    fn at_a_glance(&self) -> Option<Standing>;

    /// The moves to try where a glance gives no answer: at least one. Any other fails within two plies.
    fn for_each_try(&self, visit: impl FnMut(Move));

    /// A hash that is equal only for questions with the same answer, reached in as many plies.
    fn key(&self) -> u64;
}

/// The answer in a finished game.
#[inline]
pub fn at_the_end(question: &impl Question) -> Option<Standing> {
    let (state, attacks) = (question.state(), question.mover_attacks());
    let sign = state.outcome()?.sign_for(state.mover());
    Some(Standing::settled(sign >= i32::from(attacks), 0))
}

/// A question in the classic game, which is too small to need shortcuts.
#[derive(Clone, Copy)]
pub struct ClassicQuestion {
    state: Classic,
    attacker: Player,
}

impl Question for ClassicQuestion {
    type Game = Classic;

    fn new(state: Classic, attacker: Player) -> Self {
        Self { state, attacker }
    }

    fn state(&self) -> &Classic {
        &self.state
    }

    fn mover_attacks(&self) -> bool {
        self.state.mover() == self.attacker
    }

    fn after(&self, mv: Move) -> Self {
        Self { state: self.state.after(mv), ..*self }
    }

    fn at_a_glance(&self) -> Option<Standing> {
        at_the_end(self).or_else(|| self.state.winning_move().map(|_| Standing::settled(true, 1)))
    }

    fn for_each_try(&self, visit: impl FnMut(Move)) {
        self.state.for_each_move(visit);
    }

    fn key(&self) -> u64 {
        if self.mover_attacks() { self.state.key() } else { !self.state.key() }
    }
}
