//! The cost model's output for an unsearched node, and the initial proof numbers that follow from it.
//!
//! Floats are only added, multiplied and divided, which repeats on every CPU.

use crate::eval::WdlEval;
use crate::search::solve::numbers::ProofNumbers;

/// A doubling, in the fixed point of a [`Prediction`].
pub const BIT: i32 = 1 << 10;
/// 0.8, in 256ths. It is below 1 so that a large number rises as it is searched, and its siblings get a turn early.
const EXPONENT: i32 = 205;
/// Keeps small costs apart once they are rounded to integers.
const FRACTION_BITS: u32 = 4;

/// For each logit from −16 to 16 in sixteenths: 1.5 · √(−log2 p), in [`BIT`]s.
static PENALTIES: [i16; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < table.len() {
        let surprise = log2(1.0 + exp2((255.5 - index as f32) / 16.0));
        table[index] = ((1.5 * 1.5 * (BIT * BIT) as f32 * surprise) as u32).isqrt() as i16;
        index += 1;
    }
    table
};

/// Each field is in [`BIT`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// log2(p / (1 − p)), for the probability p that the mover succeeds.
    pub logit: i32,
    /// log2 of the nodes that solving will take, if the mover succeeds.
    pub proof: i32,
    /// log2 of the nodes that solving will take, if the mover fails.
    pub disproof: i32,
}

impl Prediction {
    /// The probability that the mover succeeds.
    #[inline(always)]
    pub fn chance(self) -> f32 {
        sigmoid(self.logit as f32 / BIT as f32)
    }

    /// log2 of the nodes for the likelier result.
    #[inline(always)]
    pub fn log_nodes(self) -> i32 {
        std::hint::select_unpredictable(self.logit > 0, self.proof, self.disproof)
    }

    /// The costs of a proof and of a disproof: log2(nodes), and a penalty for an unlikely result.
    #[inline(always)]
    pub fn log_costs(self) -> [i32; 2] {
        let index = (self.logit + 16 * BIT).clamp(0, 32 * BIT - 1) as usize / (BIT as usize / 16);
        [
            self.proof + i32::from(PENALTIES[index]),
            self.disproof + i32::from(PENALTIES[511 - index]),
        ]
    }

    /// Each number is 16 · cost^0.8, with [`exp2`]'s interpolation.
    #[inline(always)]
    pub fn numbers(self) -> ProofNumbers {
        let number = |log: i32| {
            let (power, bit) = ((log.clamp(0, 50 * BIT) * EXPONENT / 256) as u64, BIT as u64);
            ((bit + power % bit) << (power / bit)) / (bit >> FRACTION_BITS)
        };
        let [proof, disproof] = self.log_costs();
        ProofNumbers { proof: number(proof), disproof: number(disproof), plies: 0 }
    }

    /// The cost in nodes that a number stands for: the inverse of [`Prediction::numbers`].
    pub fn cost_of(number: u64) -> f64 {
        exp2((log2(number.max(1) as f32) - FRACTION_BITS as f32) * 256.0 / EXPONENT as f32).into()
    }
}

/// The evaluator's [`Prediction::logit`]: of a win for the attacker, and of a win or a draw for the defender.
#[inline]
pub fn goal_logit(eval: WdlEval, attacks: bool) -> i32 {
    const CENTIPAWNS_PER_BIT: f32 = 120.4;
    let chance = |centipawns: i32| sigmoid(centipawns as f32 / CENTIPAWNS_PER_BIT);
    let (score, rest) = (chance(eval.value), chance(-eval.value));
    // P(draw) = drawishness · 2 · min(p, 1 − p), for the expected score p.
    let half_draw = chance(eval.drawishness) * score.min(rest);
    let gain = if attacks { -half_draw } else { half_draw };
    (BIT as f32 * (log2((score + gain).max(1e-6)) - log2((rest - gain).max(1e-6)))) as i32
}

/// The logistic function in base two.
#[inline(always)]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + exp2(-logit))
}

const ONE: i32 = 1_f32.to_bits() as i32;
const MANTISSA: f32 = (1 << 23) as f32;

/// 2^x for x within ±46, linearly interpolated between whole powers.
#[inline(always)]
pub const fn exp2(x: f32) -> f32 {
    f32::from_bits((ONE + (x.clamp(-46.0, 46.0) * MANTISSA) as i32) as u32)
}

/// The inverse of [`exp2`].
#[inline(always)]
pub const fn log2(number: f32) -> f32 {
    (number.to_bits() as i32 - ONE) as f32 / MANTISSA
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::solve::numbers::MAX_FINITE;

    #[test]
    fn a_sure_result_costs_its_nodes_and_an_unlikely_one_more() {
        let numbers = Prediction { logit: 16 * BIT, proof: 20 * BIT, disproof: 20 * BIT }.numbers();
        let bits = [numbers.proof, numbers.disproof].map(|n| Prediction::cost_of(n).log2());
        assert!((bits[0] - 20.0).abs() < 0.1 && (bits[1] - 26.0).abs() < 0.1, "{bits:?}");
    }

    #[test]
    fn no_prediction_gives_the_numbers_of_a_solved_node() {
        for extreme in [-1 << 24, 1 << 24] {
            let numbers =
                Prediction { logit: extreme, proof: extreme, disproof: -extreme }.numbers();
            assert!([numbers.proof, numbers.disproof].iter().all(|n| (1..=MAX_FINITE).contains(n)));
        }
    }
}
