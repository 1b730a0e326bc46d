//! Correction history: the cost model's errors in this solve so far, by parts of the position.

use super::prediction::{BIT, Prediction, log2};

const FIELD_BITS: u32 = 21;
/// The learning rates of each context.
const LOGIT_RATE: f32 = 0.14;
const COST_RATE: f32 = 0.02;

/// What to add to the three fields of a [`Prediction`]: logit · 2^42 + proof · 2^21 + disproof, so that one sum adds all.
type Correction = i64;

/// Each board's pattern, with who is to move and where. In one solve, nodes that share one tend to be mispredicted alike.
#[derive(Clone, Copy)]
pub struct Contexts([u16; 9]);

impl Contexts {
    /// A pattern's targets lie together, as siblings differ in little else.
    #[inline(always)]
    pub fn new(patterns: [u16; 9], role: usize, target: Option<usize>) -> Self {
        let turn = (role << 4 | target.unwrap_or(9)) as u16;
        Self(std::array::from_fn(|board| {
            let context = patterns[board].wrapping_add(7919_u16.wrapping_mul(board as u16));
            context.wrapping_mul(0x9E37) & !31 | turn
        }))
    }
}

pub struct CorrectionHistory(Box<[Correction; 1 << 16]>);

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(vec![0; 1 << 16].try_into().expect("the lengths are equal"))
    }

    #[inline(always)]
    pub fn apply(&self, prediction: Prediction, contexts: Contexts) -> Prediction {
        // With half its range added, a negative field borrows nothing from the next.
        const HALF: i32 = 1 << (FIELD_BITS - 1);
        let mut sum = pack([HALF; 3]);
        for slot in contexts.0 {
            sum = sum.wrapping_add(self.0[usize::from(slot)]);
        }
        let field = |place: u32| ((sum >> (place * FIELD_BITS)) as i32 & (2 * HALF - 1)) - HALF;
        Prediction {
            logit: prediction.logit + field(2),
            proof: prediction.proof + field(1),
            disproof: prediction.disproof + field(0),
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
        let logit = (LOGIT_RATE * bit * (f32::from(succeeded) - expected.chance())) as i32;
        let cost = if succeeded { expected.proof } else { expected.disproof };
        let error = bit * log2(work as i64 as f32 + 2.0) - cost as f32;
        let step = (COST_RATE * error.clamp(-2.0 * bit, 2.0 * bit)) as i32;
        let change = pack(if succeeded { [logit, step, 0] } else { [logit, 0, step] });
        for slot in contexts.0 {
            let correction = &mut self.0[usize::from(slot)];
            *correction = correction.wrapping_add(change);
        }
    }
}

#[inline(always)]
fn pack([logit, proof, disproof]: [i32; 3]) -> Correction {
    (((i64::from(logit) << FIELD_BITS) + i64::from(proof)) << FIELD_BITS) + i64::from(disproof)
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
