//! The value of a position, without searching.

mod handwritten;
mod network;
mod noisy;
pub mod simd;

pub use handwritten::Handwritten;
pub use network::{Model, NetworkError, Neural};
pub use noisy::Noisy;

use crate::game::{Classic, Game, Move};

/// The largest size of an evaluation, in centipawns. Proven results lie beyond it.
pub const MAX_VALUE: i32 = 3000;
pub const MAX_DOUBT: i32 = 511;
/// The [`Outlook::drawishness`] that makes the three results of a level position equally likely.
pub const UNKNOWN_DRAWISHNESS: i32 = -120;

/// A position's value, and how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// The mover's value in centipawns: 400·log10 of the odds, within [`MAX_VALUE`].
    pub value: i32,
    /// How many centipawns a short search is expected to move the value by: from 1 to [`MAX_DOUBT`].
    pub doubt: i32,
}

/// A position's value and its chance of a draw, in whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    /// As [`Estimate::value`].
    pub value: i32,
    /// The draws' part of the most that the expected score leaves room for, as 400·log10 of its odds.
    pub drawishness: i32,
}

/// The seam between a search and what it knows of the game.
pub trait Evaluator<G: Game>: Send {
    /// Whether its estimates and ratings are good enough to prune and reduce by.
    const SELECTIVE: bool = false;

    /// What the evaluator makes of an unfinished position.
    fn estimate(&mut self, state: &G) -> Estimate;

    /// The value and the drawishness of an unfinished position, for the price of one.
    fn outlook(&mut self, state: &G) -> Outlook {
        Outlook { value: self.estimate(state).value, drawishness: UNKNOWN_DRAWISHNESS }
    }

    /// Rates each legal move by how likely it is to be best: a logit, in hundredths. It is cheapest just after `estimate`.
    fn rate(&mut self, state: &G, moves: &mut [(i32, Move)]);
}

/// Calls every position level. The classic game needs no more, as a search sees to its end.
#[derive(Clone, Copy)]
pub struct Blind;

impl Evaluator<Classic> for Blind {
    fn estimate(&mut self, _state: &Classic) -> Estimate {
        Estimate { value: 0, doubt: MAX_DOUBT }
    }

    fn rate(&mut self, _state: &Classic, moves: &mut [(i32, Move)]) {
        for (rating, _) in moves {
            *rating = 0;
        }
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
