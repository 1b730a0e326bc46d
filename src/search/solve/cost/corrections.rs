//! What a solve has learned of its own position: how forecasts were wrong, by the contexts that they were made in.

use super::forecast::{Forecast, log2};

const SLOT_BITS: u32 = 15;
/// The part of an error in the chance, and in a cost, that each context takes on.
const ODDS_RATE: f32 = 0.2;
const COST_RATE: f32 = 0.02;

/// For each hash of a context, what to add to the odds and the two costs.
pub struct Corrections(Box<[[f32; 3]; 1 << SLOT_BITS]>);

#[inline]
fn slot(context: u64) -> usize {
    (context.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

#[inline]
fn plus(first: [f32; 3], second: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|lane| first[lane] + second[lane])
}

impl Corrections {
    pub fn new() -> Self {
        Self(vec![[0.0; 3]; 1 << SLOT_BITS].try_into().expect("the lengths are equal"))
    }

    #[inline]
    pub fn apply(&self, forecast: Forecast, contexts: impl Iterator<Item = u64>) -> Forecast {
        let sums = contexts.map(|context| self.0[slot(context)]).fold([0.0; 3], plus);
        let [odds, success, failure] =
            plus(sums, [forecast.odds, forecast.success, forecast.failure]);
        Forecast { odds, success, failure }
    }

    /// Moves the corrected forecast towards an answer that took `work` nodes.
    #[inline]
    pub fn learn(
        &mut self,
        forecast: Forecast,
        contexts: impl Iterator<Item = u64> + Clone,
        succeeded: bool,
        work: u64,
    ) {
        let expected = self.apply(forecast, contexts.clone());
        let odds = ODDS_RATE * (f32::from(succeeded) - expected.chance());
        let step = |bits: f32| COST_RATE * (log2(work as f32 + 2.0) - bits).clamp(-2.0, 2.0);
        let change = if succeeded {
            [odds, step(expected.success), 0.0]
        } else {
            [odds, 0.0, step(expected.failure)]
        };
        for slot in contexts.map(slot) {
            self.0[slot] = plus(self.0[slot], change);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_correct_their_own_contexts_alone() {
        let (mut corrections, forecast) =
            (Corrections::new(), Forecast { odds: -1.0, success: 3.0, failure: 5.0 });
        for _ in 0..200 {
            corrections.learn(forecast, 1..6, true, 254);
        }
        let learned = corrections.apply(forecast, 1..6);
        assert!(learned.chance() > 0.95 && (learned.success - 8.0).abs() < 0.01, "{learned:?}");
        assert_eq!(learned, Forecast { failure: forecast.failure, ..learned });
        assert_eq!(corrections.apply(forecast, 6..12), forecast);
    }
}
