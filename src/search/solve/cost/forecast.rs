//! What is expected of a question that has not been searched, and the costs that follow from it.
//!
//! The arithmetic is sums, products, quotients and roots of floats, which repeat on every CPU.

use crate::eval::WdlEval;
use crate::search::solve::standing::Standing;

/// All three are logarithms to base two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The odds that the mover succeeds.
    pub odds: f32,
    /// The nodes that the answer will take, if the mover succeeds.
    pub success: f32,
    /// The same, if the mover fails.
    pub failure: f32,
}

impl Forecast {
    /// The chance that the mover succeeds.
    #[inline]
    pub fn chance(self) -> f32 {
        chance_at(self.odds)
    }

    /// The bits of work for the likelier answer.
    #[inline]
    pub fn size(self) -> f32 {
        if self.odds > 0.0 { self.success } else { self.failure }
    }

    /// The bits of a success and of a failure to order the work by: the less likely one counts as dearer.
    #[inline]
    pub fn bits(self) -> [f32; 2] {
        let likelier = log2(1.0 + exp2(-self.odds.abs()));
        let surprise = |odds_against: f32| 1.5 * (likelier + odds_against.max(0.0)).sqrt();
        [self.success + surprise(-self.odds), self.failure + surprise(self.odds)]
    }

    #[inline]
    pub fn standing(self) -> Standing {
        /// Understated, a large cost rises as it is searched, so its rivals get a look before much is spent on it.
        const DAMPING: f32 = 0.8;
        /// The bits by which costs are scaled up, so that small ones differ as whole numbers.
        const PRECISION: f32 = 4.0;
        let cost = |bits: f32| exp2(DAMPING * bits.max(0.0) + PRECISION) as i64 as u64;
        let [success, failure] = self.bits();
        Standing::open(cost(success), cost(failure))
    }
}

/// The odds of a win for a mover who attacks, and of a win or a draw for one who defends.
#[inline]
pub fn odds_of_success(evaluate_wdl: WdlEval, attacks: bool) -> f32 {
    const CENTIPAWNS_PER_BIT: f32 = 120.4;
    let chance = |centipawns: i32| chance_at(centipawns as f32 / CENTIPAWNS_PER_BIT);
    let (score, rest) = (chance(evaluate_wdl.value), chance(-evaluate_wdl.value));
    let half_draw = chance(evaluate_wdl.drawishness) * score.min(rest);
    let gain = if attacks { -half_draw } else { half_draw };
    log2((score + gain).max(1e-6)) - log2((rest - gain).max(1e-6))
}

/// The chance that so many bits of odds stand for.
#[inline]
fn chance_at(odds: f32) -> f32 {
    1.0 / (1.0 + exp2(-odds))
}

const ONE: i32 = 1_f32.to_bits() as i32;
const MANTISSA: f32 = (1 << 23) as f32;

/// A straight line between the whole powers from −46 to 46.
#[inline]
pub fn exp2(bits: f32) -> f32 {
    f32::from_bits((ONE + (bits.clamp(-46.0, 46.0) * MANTISSA) as i32) as u32)
}

/// The inverse of [`exp2`].
#[inline]
pub fn log2(number: f32) -> f32 {
    (number.to_bits() as i32 - ONE) as f32 / MANTISSA
}
