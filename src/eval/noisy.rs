//! An evaluation with seeded errors, for the lower levels.

use rand::RngExt;

use super::{Evaluator, MAX_VALUE};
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
    const INFORMED: bool = E::INFORMED;

    fn value(&mut self, state: &G) -> i32 {
        let error = rng::stream(self.seed, Purpose::Level, [state.key(), 0])
            .random_range(-self.error..=self.error);
        (self.inner.value(state) + error).clamp(-MAX_VALUE, MAX_VALUE)
    }

    fn promise(&self, state: &G, mv: Move) -> i32 {
        self.inner.promise(state, mv)
    }
}
