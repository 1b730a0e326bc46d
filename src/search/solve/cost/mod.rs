//! Guesses what a proof and a disproof will cost. A bad guess costs time, and never changes an answer.

mod corrections;
mod features;
mod forecast;
mod model;
mod prospects;
#[cfg(test)]
mod training;

use fearless_simd::{Level, dispatch};

use self::corrections::Corrections;
pub use self::forecast::Forecast;
use self::model::Models;
use super::question::{ClassicQuestion, Question};
use super::standing::Standing;
use super::ultimate::UltimateQuestion;
use crate::eval::Evaluator;
use crate::eval::simd::chosen_level;
use crate::game::{Classic, Game, Ultimate, grid};

/// A question whose cost can be guessed, if a glance does not settle it.
pub trait Costed: Question {
    /// What is expected of it in any solve.
    fn forecast(&self, level: Level, evaluator: &mut impl Evaluator<Self::Game>) -> Forecast;

    /// Hashes of its parts. In one solve, questions that share a part tend to differ alike from their forecasts.
    fn contexts(&self) -> impl Iterator<Item = u64> + Clone;
}

impl Costed for ClassicQuestion {
    fn forecast(&self, _: Level, _: &mut impl Evaluator<Classic>) -> Forecast {
        Forecast { odds: 0.0, success: 0.0, failure: self.state().plies_left().into() }
    }

    fn contexts(&self) -> impl Iterator<Item = u64> + Clone {
        std::iter::empty()
    }
}

impl Costed for UltimateQuestion {
    #[inline]
    fn forecast(&self, level: Level, evaluator: &mut impl Evaluator<Ultimate>) -> Forecast {
        let models = Models::embedded();
        dispatch!(level, simd => models.forecast(simd, self, evaluator))
    }

    /// Each open board, with who is to move and where.
    #[inline]
    fn contexts(&self) -> impl Iterator<Item = u64> + Clone {
        let playable = self.state().playable();
        let target = if playable.is_power_of_two() { playable.trailing_zeros() } else { 9 };
        let turn = u64::from(target) << 6
            | (self.mover() as u64) << 5
            | (self.state().mover() as u64) << 4;
        grid::places(self.state().open())
            .map(move |board| self.shape(board).key ^ (turn | board as u64))
    }
}

/// The guesses of one solve, which learn from its answers.
pub struct Guesser {
    level: Level,
    corrections: Corrections,
}

impl Guesser {
    pub fn new() -> Self {
        Self { level: chosen_level(), corrections: Corrections::new() }
    }

    #[inline]
    pub fn forecast<Q: Costed>(
        &self,
        question: &Q,
        evaluator: &mut impl Evaluator<Q::Game>,
    ) -> Forecast {
        question.forecast(self.level, evaluator)
    }

    /// The standing to start from.
    #[inline]
    pub fn guess(&self, question: &impl Costed, forecast: Forecast) -> Standing {
        self.corrections.apply(forecast, question.contexts()).standing()
    }

    /// Takes note of an answer that took `work` nodes.
    #[inline]
    pub fn learn(
        &mut self,
        question: &impl Costed,
        forecast: Forecast,
        succeeded: bool,
        work: u64,
    ) {
        self.corrections.learn(forecast, question.contexts(), succeeded, work);
    }
}
