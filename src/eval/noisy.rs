//! An evaluation with seeded errors, for the lower levels.

use rand::RngExt;

use super::{Calibration, Evaluator, MAX_VALUE, StaticEval, WdlEval};
use crate::game::{Game, Move};
use crate::rng::{self, Purpose};

/// Misjudges each position by up to `error` centipawns, and always in the same way for one seed.
#[derive(Clone, Copy)]
pub struct Noisy<E> {
    pub inner: E,
    pub seed: u64,
    pub error: i32,
}

impl<G: Game, E: Evaluator<G>> Evaluator<G> for Noisy<E> {
    const SELECTIVE: bool = E::SELECTIVE;

    fn evaluate(&mut self, state: &G) -> StaticEval {
        let error = rng::stream(self.seed, Purpose::Level, [state.key(), 0])
            .random_range(-self.error..=self.error);
        let StaticEval { value, uncertainty } = self.inner.evaluate(state);
        StaticEval { value: (value + error).clamp(-MAX_VALUE, MAX_VALUE), uncertainty }
    }

    fn evaluate_wdl(&mut self, state: &G) -> WdlEval {
        self.inner.evaluate_wdl(state)
    }

    fn calibration(&self, state: &G) -> Calibration {
        self.inner.calibration(state)
    }

    fn policy(&mut self, state: &G, moves: &mut [(i32, Move)]) {
        self.inner.policy(state, moves);
    }
}
