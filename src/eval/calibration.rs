//! Turns an evaluator's outputs into the chances that games bear out.
//!
//! Only reports use it, so it changes no search. `scripts/calibrate.py` fits it, with the same formulas.

use std::f64::consts::LN_10;

use super::MAX_VALUE;

const TERMS: usize = 6;

/// The centipawns at which the slope changes. Where most games are drawn, a small lead is worth little and a large one wins.
const KNOTS: [f64; 2] = [60.0, 160.0];

/// Five numbers, each a weighted sum of the same terms: 1, the drawishness's logit, the phase, the phase squared, the
/// effort, and the effort times the phase. They are the same for all the moves of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The slopes of a piecewise linear function of the value: up to each knot, and beyond the last.
    pub slopes: [[f64; TERMS]; KNOTS.len() + 1],
    /// The logit of the drawishness of a level position.
    pub drawishness: [f64; TERMS],
    /// What that gains for each logit of the scaled value, of either sign.
    pub drawishness_per_value: [f64; TERMS],
}

impl Calibration {
    pub const NONE: Self = Self::uniform(1.0, 1.0, 0.0, 0.0);

    /// A calibration that is the same in every phase and after any search.
    pub const fn uniform(value_scale: f64, scale: f64, offset: f64, per_value: f64) -> Self {
        Self {
            slopes: [[value_scale.abs(), 0.0, 0.0, 0.0, 0.0, 0.0]; KNOTS.len() + 1],
            drawishness: [offset, scale, 0.0, 0.0, 0.0, 0.0],
            drawishness_per_value: [per_value, 0.0, 0.0, 0.0, 0.0, 0.0],
        }
    }

    /// The value in centipawns and the drawishness from 0 to 1, after a search of so many nodes.
    ///
    /// The nodes count because the chances are those of players who search as long, and stronger players draw more.
    pub fn apply(&self, value: i32, drawishness: i32, plies_left: u8, nodes: u64) -> (i32, f64) {
        let phase = (f64::from(plies_left) - 45.0) / 20.0;
        // Longer searches than those that it is fitted to count as the longest of them.
        let effort = (f64::from(nodes.max(1).ilog2().clamp(10, 17)) - 10.0) / 5.0;
        let terms = [1.0, logit(drawishness), phase, phase * phase, effort, effort * phase];
        let sum = |weights: &[f64; TERMS]| -> f64 {
            weights.iter().zip(terms).map(|(weight, term)| weight * term).sum()
        };
        // A slope near zero would round every line's score to the same number.
        let slopes = self.slopes.map(|weights| sum(&weights).max(weights[0].abs() / 2.0));
        let value = f64::from(value);
        let mut scaled = value * slopes[KNOTS.len()];
        for (place, knot) in KNOTS.into_iter().enumerate() {
            scaled += value.clamp(-knot, knot) * (slopes[place] - slopes[place + 1]);
        }
        let value = (libm::round(scaled) as i32).clamp(-MAX_VALUE, MAX_VALUE);
        let logit = sum(&self.drawishness) + sum(&self.drawishness_per_value) * logit(value).abs();
        (value, 1.0 / (1.0 + libm::exp(-logit)))
    }
}

fn logit(centipawns: i32) -> f64 {
    f64::from(centipawns) * LN_10 / 400.0
}
