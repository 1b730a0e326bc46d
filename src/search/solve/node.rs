//! A node of a proof tree: a position, and the side that is to be shown to win from it.

use super::numbers::ProofNumbers;
use crate::game::{Classic, Game, Move, Player};

/// A position and its attacker. The attacker succeeds by winning, and the defender by anything else.
pub(super) trait ProofNode: Copy {
    type Game: Game;

    fn new(state: Self::Game, attacker: Player) -> Self;

    /// Whether the mover is the attacker.
    fn mover_attacks(&self) -> bool;

    fn after(&self, mv: Move) -> Self;

    /// The solved numbers, if they need no search. A finished game always has one.
    fn static_result(&self) -> Option<ProofNumbers>;

    /// The moves to search where there is no static result: at least one. Any other fails within two plies.
    fn for_each_candidate(&self, visit: impl FnMut(Move));

    /// A hash that is equal only for nodes with the same result, reached in as many plies.
    fn key(&self) -> u64;
}

/// A node in the classic game, which is too small to need shortcuts.
#[derive(Clone, Copy)]
pub struct ClassicNode {
    pub state: Classic,
    attacker: Player,
}

impl ProofNode for ClassicNode {
    type Game = Classic;

    fn new(state: Classic, attacker: Player) -> Self {
        Self { state, attacker }
    }

    fn mover_attacks(&self) -> bool {
        self.state.mover() == self.attacker
    }

    fn after(&self, mv: Move) -> Self {
        Self { state: self.state.after(mv), ..*self }
    }

    fn static_result(&self) -> Option<ProofNumbers> {
        let Some(outcome) = self.state.outcome() else {
            return self.state.winning_move().map(|_| ProofNumbers::solved(true, 1));
        };
        let sign = outcome.sign_for(self.state.mover());
        Some(ProofNumbers::solved(sign >= i32::from(self.mover_attacks()), 0))
    }

    fn for_each_candidate(&self, visit: impl FnMut(Move)) {
        self.state.for_each_move(visit);
    }

    fn key(&self) -> u64 {
        if self.mover_attacks() { self.state.key() } else { !self.state.key() }
    }
}
