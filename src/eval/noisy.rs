//! An evaluation with seeded errors, for the lower levels.

use rand::RngExt;

use super::{Estimate, Evaluator, MAX_VALUE};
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
    fn estimate(&mut self, state: &G) -> Estimate {
        let error = rng::stream(self.seed, Purpose::Level, [state.key(), 0])
            .random_range(-self.error..=self.error);
        let Estimate { value, doubt } = self.inner.estimate(state);
        Estimate { value: (value + error).clamp(-MAX_VALUE, MAX_VALUE), doubt }
    }

    fn rate(&mut self, state: &G, moves: &mut [(i32, Move)]) {
        self.inner.rate(state, moves);
    }
}
