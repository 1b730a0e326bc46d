//! The value of a position, without searching.

mod handwritten;
mod noisy;

pub use handwritten::Handwritten;
pub use noisy::Noisy;

use crate::game::{Classic, Game, Move};

/// The largest size of an evaluation, in centipawns. Proven results lie beyond it.
pub const MAX_VALUE: i32 = 3000;

/// The seam between a search and what it knows of the game.
pub trait Evaluator<G: Game>: Send {
    /// Whether values say enough about the outcome to prune and reduce by.
    const INFORMED: bool = true;

    /// The mover's value of an unfinished position: 400·log10 of the odds, within [`MAX_VALUE`].
    fn value(&mut self, state: &G) -> i32;

    /// How promising a legal move looks, for ordering: higher is better.
    fn promise(&self, _state: &G, _mv: Move) -> i32 {
        0
    }
}

/// Calls every position level. The classic game needs no more, as a search sees to its end.
#[derive(Clone, Copy)]
pub struct Blind;

impl Evaluator<Classic> for Blind {
    const INFORMED: bool = false;

    fn value(&mut self, _state: &Classic) -> i32 {
        0
    }
}

/// The expected score, from 0 to 1, that a value in centipawns stands for.
pub fn expected_score(centipawns: i32) -> f64 {
    1.0 / (1.0 + libm::exp10(f64::from(-centipawns) / 400.0))
}

/// The value in centipawns of an expected score, within [`MAX_VALUE`].
pub fn centipawns(expected_score: f64) -> i32 {
    let value = 400.0 * libm::log10(expected_score / (1.0 - expected_score));
    (libm::round(value) as i32).clamp(-MAX_VALUE, MAX_VALUE)
}
