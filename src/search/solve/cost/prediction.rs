//! The cost model's output for an unsearched node, and the initial proof numbers that follow from it.
//!
//! The arithmetic is sums, products, quotients and square roots of floats, which repeat on every CPU.

use crate::eval::WdlEval;
use crate::search::solve::numbers::ProofNumbers;

/// Below 1, so that a large number rises as it is searched, and its siblings get a turn early.
const EXPONENT: f32 = 0.8;
/// Keeps small costs apart once they are rounded to integers.
const FRACTION_BITS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// log2(p / (1 − p)), for the probability p that the mover succeeds.
    pub logit: f32,
    /// log2 of the nodes that solving will take, if the mover succeeds.
    pub proof: f32,
    /// log2 of the nodes that solving will take, if the mover fails.
    pub disproof: f32,
}

impl Prediction {
    /// The probability that the mover succeeds.
    #[inline]
    pub fn chance(self) -> f32 {
        sigmoid(self.logit)
    }

    /// log2 of the nodes for the likelier result.
    #[inline]
    pub fn log_nodes(self) -> f32 {
        if self.logit > 0.0 { self.proof } else { self.disproof }
    }

    /// The costs of a proof and of a disproof: log2(nodes) + 1.5 · √(−log2 p), for that result's probability p.
    #[inline]
    pub fn log_costs(self) -> [f32; 2] {
        let likelier = log2(1.0 + exp2(-self.logit.abs()));
        let penalty = |logit_against: f32| 1.5 * (likelier + logit_against.max(0.0)).sqrt();
        [self.proof + penalty(-self.logit), self.disproof + penalty(self.logit)]
    }

    /// Each number is 16 · cost^0.8.
    #[inline]
    pub fn numbers(self) -> ProofNumbers {
        let number = |log: f32| exp2(EXPONENT * log.max(0.0) + FRACTION_BITS) as i64 as u64;
        let [proof, disproof] = self.log_costs();
        ProofNumbers::unsolved(number(proof), number(disproof))
    }

    /// The cost in nodes that a number stands for: the inverse of [`Prediction::numbers`].
    pub fn cost_of(number: u64) -> f64 {
        exp2((log2(number.max(1) as f32) - FRACTION_BITS) / EXPONENT).into()
    }
}

/// The evaluator's [`Prediction::logit`]: of a win for the attacker, and of a win or a draw for the defender.
#[inline]
pub fn goal_logit(eval: WdlEval, attacks: bool) -> f32 {
    const CENTIPAWNS_PER_BIT: f32 = 120.4;
    let chance = |centipawns: i32| sigmoid(centipawns as f32 / CENTIPAWNS_PER_BIT);
    let (score, rest) = (chance(eval.value), chance(-eval.value));
    // P(draw) = drawishness · 2 · min(p, 1 − p), for the expected score p.
    let half_draw = chance(eval.drawishness) * score.min(rest);
    let gain = if attacks { -half_draw } else { half_draw };
    log2((score + gain).max(1e-6)) - log2((rest - gain).max(1e-6))
}

/// The logistic function in base two.
#[inline]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + exp2(-logit))
}

const ONE: i32 = 1_f32.to_bits() as i32;
const MANTISSA: f32 = (1 << 23) as f32;

/// 2^x for x within ±46, linearly interpolated between whole powers.
#[inline]
pub fn exp2(x: f32) -> f32 {
    f32::from_bits((ONE + (x.clamp(-46.0, 46.0) * MANTISSA) as i32) as u32)
}

/// The inverse of [`exp2`].
#[inline]
pub fn log2(number: f32) -> f32 {
    (number.to_bits() as i32 - ONE) as f32 / MANTISSA
}
