//! Match statistics by pairs of games: Elo, normalised Elo, ratings and the sequential test.
//!
//! The two games of an opening are not independent, so a pair is the unit. All maths comes from `libm`, and a
//! verdict is the same on every machine.

mod elo;
mod ratings;
mod sprt;

use std::f64::consts::LN_10;

pub use self::elo::EloEstimate;
pub use self::ratings::{Rating, performance, rating_list};
pub use self::sprt::{Model, Sprt, Verdict};

/// How many pairs gave 0, ½, 1, 1½ and 2 points: LL, LD, WL or DD, WD, WW.
pub type Pentanomial = [u64; 5];

/// The score per game of each kind of pair.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Standard errors in half of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// The normalised Elo of a lead of one standard deviation of a game.
const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;

/// The mean and the variance of a pair's score, when the kinds of pair have these weights.
fn moments(weights: [f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |term: &dyn Fn(f64) -> f64| {
        weights.iter().zip(SCORES).map(|(weight, score)| weight * term(score)).sum::<f64>() / total
    };
    let mean = average(&|score| score);
    (mean, average(&|score| (score - mean) * (score - mean)))
}
