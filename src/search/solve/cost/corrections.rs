//! Correction history: the cost model's errors in this solve so far, by hashes of parts of the position.

use super::prediction::{Prediction, log2};

const SLOT_BITS: u32 = 15;
/// The learning rates of each context.
const LOGIT_RATE: f32 = 0.2;
const COST_RATE: f32 = 0.02;

/// For each hash of a context, what to add to the three fields of a [`Prediction`].
pub struct CorrectionHistory(Box<[[f32; 3]; 1 << SLOT_BITS]>);

#[inline]
fn slot(context: u64) -> usize {
    (context.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

#[inline]
fn plus(first: [f32; 3], second: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|lane| first[lane] + second[lane])
}

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(vec![[0.0; 3]; 1 << SLOT_BITS].try_into().expect("the lengths are equal"))
    }

    #[inline]
    pub fn apply(&self, prediction: Prediction, contexts: impl Iterator<Item = u64>) -> Prediction {
        let sums = contexts.map(|context| self.0[slot(context)]).fold([0.0; 3], plus);
        let [logit, proof, disproof] =
            plus(sums, [prediction.logit, prediction.proof, prediction.disproof]);
        Prediction { logit, proof, disproof }
    }

    /// Moves the corrected prediction towards a result that took `work` nodes.
    #[inline]
    pub fn update(
        &mut self,
        prediction: Prediction,
        contexts: impl Iterator<Item = u64> + Clone,
        succeeded: bool,
        work: u64,
    ) {
        let expected = self.apply(prediction, contexts.clone());
        let logit = LOGIT_RATE * (f32::from(succeeded) - expected.chance());
        let step = |bits: f32| COST_RATE * (log2(work as f32 + 2.0) - bits).clamp(-2.0, 2.0);
        let change = if succeeded {
            [logit, step(expected.proof), 0.0]
        } else {
            [logit, 0.0, step(expected.disproof)]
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
    fn results_correct_their_own_contexts_alone() {
        let (mut corrections, prediction) =
            (CorrectionHistory::new(), Prediction { logit: -1.0, proof: 3.0, disproof: 5.0 });
        for _ in 0..200 {
            corrections.update(prediction, 1..6, true, 254);
        }
        let learned = corrections.apply(prediction, 1..6);
        assert!(learned.chance() > 0.95 && (learned.proof - 8.0).abs() < 0.01, "{learned:?}");
        assert_eq!(learned, Prediction { disproof: prediction.disproof, ..learned });
        assert_eq!(corrections.apply(prediction, 6..12), prediction);
    }
}
