//! What an engine is told at its turn.

use ninefold::game::{Move, Position};

use crate::tournament::limit::Clock;

pub struct Turn<'a> {
    pub start: &'a Position,
    pub moves: &'a [Move],
    pub position: &'a Position,
    /// X's and O's.
    pub clocks: &'a [Clock; 2],
    /// The moves that a bot is offered, in order. Empty for a UGI engine.
    pub offered: &'a [Move],
}

impl Turn<'_> {
    pub fn clock(&self) -> &Clock {
        &self.clocks[self.position.mover().index()]
    }

    /// The mover's previous move.
    pub fn own_last_move(&self) -> Option<Move> {
        self.moves.iter().rev().nth(1).copied()
    }
}
