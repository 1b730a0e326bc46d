//! Correction history: the cost model's errors in this solve so far, by parts of the position.

use super::prediction::{BIT, Prediction, log2};

const SLOT_BITS: u32 = 12;
/// The learning rates of each context.
const LOGIT_RATE: f32 = 0.14;
const COST_RATE: f32 = 0.02;

/// What to add to the three fields of a [`Prediction`]. A fourth number makes it one load.
type Correction = [i16; 4];

/// Each board's pattern, with who is to move and where. In one solve, nodes that share one tend to be mispredicted alike.
#[derive(Clone, Copy)]
pub struct Contexts {
    slots: [u16; 9],
    target: usize,
}

impl Contexts {
    #[inline(always)]
    pub fn new(patterns: [u16; 9], role: usize, target: Option<usize>) -> Self {
        let slots = std::array::from_fn(|board| {
            let context = patterns[board].wrapping_add(7919_u16.wrapping_mul(board as u16));
            context.wrapping_mul(0x9E37) >> (16 - SLOT_BITS) & !1 | role as u16 & 1
        });
        Self { slots, target: target.map_or(9, |board| board.min(9)) }
    }
}

/// A slot's ten targets lie together, as siblings differ in little else.
pub struct CorrectionHistory(Box<[[Correction; 10]; 1 << SLOT_BITS]>);

#[inline(always)]
fn plus(first: Correction, second: Correction) -> Correction {
    std::array::from_fn(|lane| first[lane].wrapping_add(second[lane]))
}

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(vec![[[0; 4]; 10]; 1 << SLOT_BITS].try_into().expect("the lengths are equal"))
    }

    #[inline(always)]
    pub fn apply(&self, prediction: Prediction, contexts: Contexts) -> Prediction {
        let mut sums = [0; 4];
        for slot in contexts.slots {
            sums = plus(sums, self.0[usize::from(slot)][contexts.target]);
        }
        Prediction {
            logit: prediction.logit + i32::from(sums[0]),
            proof: prediction.proof + i32::from(sums[1]),
            disproof: prediction.disproof + i32::from(sums[2]),
        }
    }

    /// Moves the corrected prediction towards a result that took `work` nodes.
    #[inline(always)]
    pub fn update(
        &mut self,
        prediction: Prediction,
        contexts: Contexts,
        succeeded: bool,
        work: u64,
    ) {
        let (expected, bit) = (self.apply(prediction, contexts), BIT as f32);
        let logit = (LOGIT_RATE * bit * (f32::from(succeeded) - expected.chance())) as i16;
        let cost = if succeeded { expected.proof } else { expected.disproof };
        let error = bit * log2(work as i64 as f32 + 2.0) - cost as f32;
        let step = (COST_RATE * error.clamp(-2.0 * bit, 2.0 * bit)) as i16;
        let change = if succeeded { [logit, step, 0, 0] } else { [logit, 0, step, 0] };
        for slot in contexts.slots {
            let correction = &mut self.0[usize::from(slot)][contexts.target];
            *correction = plus(*correction, change);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_correct_their_own_contexts_alone() {
        let mut corrections = CorrectionHistory::new();
        let prediction = Prediction { logit: -BIT, proof: 3 * BIT, disproof: 5 * BIT };
        let contexts = Contexts::new([1; 9], 0, Some(4));
        for _ in 0..200 {
            corrections.update(prediction, contexts, true, 254);
        }
        let learned = corrections.apply(prediction, contexts);
        assert!(learned.chance() > 0.95 && (learned.proof - 8 * BIT).abs() < 64, "{learned:?}");
        assert_eq!(learned.disproof, prediction.disproof);
        for (patterns, role, target) in
            [([2; 9], 0, Some(4)), ([1; 9], 1, Some(4)), ([1; 9], 0, None)]
        {
            let other = Contexts::new(patterns, role, target);
            assert_eq!(corrections.apply(prediction, other), prediction);
        }
    }
}
