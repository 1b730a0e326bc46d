//! Varied games against a bot that can only start from the empty board.
//!
//! A variation's number is read in base 4, lowest digit first, one digit for each of the engine's moves that has three
//! good alternatives. 0 keeps the engine's move, and 1 to 3 replace it with an alternative. So different numbers give
//! different games even between deterministic players, and number n replaces at most log₄(n) + 1 moves.

use anyhow::Result;
use ninefold::engine::{Engine, Limits, Options, Search};
use ninefold::game::{Move, Position, Variant};
use rand::seq::SliceRandom;

use crate::rng::{Purpose, stream};

const BASE: u64 = 4;
/// How far a good move's expected score may be below the best move's.
const MAX_LOSS: f64 = 0.1;

pub struct Variation {
    /// The digits that have not been used.
    digits: u64,
    seed: u64,
}

impl Variation {
    pub fn new(number: u64, seed: u64) -> Self {
        Self { digits: number, seed }
    }

    /// The move to play where the engine has chosen `own`.
    pub fn apply(&mut self, position: &Position, own: Move) -> Result<Move> {
        if self.digits == 0 {
            return Ok(own);
        }
        let mut choices = distinct_good_moves(position, own)?;
        if (choices.len() as u64) < BASE {
            return Ok(own);
        }
        choices[1..].shuffle(&mut stream(self.seed, Purpose::Variation, [position.key(), 0]));
        let digit = self.digits % BASE;
        self.digits /= BASE;
        Ok(choices[digit as usize])
    }
}

/// `own`, then the good moves by a short search, leaving out mirror images.
fn distinct_good_moves(position: &Position, own: Move) -> Result<Vec<Move>> {
    let mut options = Options::for_rules(position.variant(), position.tiebreak());
    (options.search, options.hash, options.multi_pv) = (Search::AlphaBeta, 1, Move::COUNT);
    let mut engine = Engine::new(options)?;
    engine.set_position(*position);
    let depth = if position.variant() == Variant::Classic { 9 } else { 3 };
    let lines = engine.search(&Limits::default().depth(depth))?.lines;
    let least = lines.first().map_or(0.0, |best| best.score.expected() - MAX_LOSS);
    let good = lines.iter().filter(|line| line.score.expected() >= least);
    let (mut moves, mut seen) = (Vec::new(), Vec::new());
    for &mv in [&own].into_iter().chain(good.filter_map(|line| line.pv.first())) {
        let mut child = *position;
        child.play(mv)?;
        let key = child.canonical().0.key();
        if !seen.contains(&key) {
            seen.push(key);
            moves.push(mv);
        }
    }
    Ok(moves)
}
