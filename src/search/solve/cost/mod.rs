//! Heuristic initialization of proof numbers. A bad prediction costs time, and never changes a result.

mod corrections;
mod features;
mod model;
mod prediction;
mod threats;
#[cfg(any(test, feature = "cost-training"))]
pub mod training;

use fearless_simd::{Level, dispatch};

use self::corrections::CorrectionHistory;
pub use self::model::CostModel;
pub use self::prediction::Prediction;
use super::node::{ClassicNode, ProofNode};
use super::numbers::ProofNumbers;
use super::ultimate::UltimateNode;
use crate::eval::Evaluator;
use crate::eval::simd::chosen_level;
use crate::game::{Classic, Game, Ultimate, grid};

/// A node whose cost can be predicted, if it has no static result.
pub trait Predictable: ProofNode {
    /// The model's prediction, before corrections.
    fn predict(
        &self,
        model: &CostModel,
        level: Level,
        evaluator: &mut impl Evaluator<Self::Game>,
    ) -> Prediction;

    /// Its keys in the correction history. In one solve, nodes that share a key tend to be mispredicted alike.
    fn contexts(&self) -> impl Iterator<Item = u64> + Clone;
}

impl Predictable for ClassicNode {
    fn predict(&self, _: &CostModel, _: Level, _: &mut impl Evaluator<Classic>) -> Prediction {
        Prediction { logit: 0.0, proof: 0.0, disproof: self.state().plies_left().into() }
    }

    fn contexts(&self) -> impl Iterator<Item = u64> + Clone {
        std::iter::empty()
    }
}

impl Predictable for UltimateNode {
    #[inline]
    fn predict(
        &self,
        model: &CostModel,
        level: Level,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Prediction {
        dispatch!(level, simd => model.predict(simd, self, evaluator))
    }

    /// Each open board, with who is to move and where.
    #[inline]
    fn contexts(&self) -> impl Iterator<Item = u64> + Clone {
        let turn = (self.state().target().unwrap_or(9) as u64) << 6
            | (self.mover() as u64) << 5
            | (self.state().mover() as u64) << 4;
        grid::places(self.state().open())
            .map(move |board| self.pattern(board).key ^ (turn | board as u64))
    }
}

/// Gives the new nodes of one solve their numbers, from the cost model and the correction history.
pub struct Initializer<'a> {
    model: &'a CostModel,
    level: Level,
    corrections: CorrectionHistory,
}

impl<'a> Initializer<'a> {
    pub fn new(model: &'a CostModel) -> Self {
        Self { model, level: chosen_level(), corrections: CorrectionHistory::new() }
    }

    #[inline]
    pub fn predict<N: Predictable>(
        &self,
        node: &N,
        evaluator: &mut impl Evaluator<N::Game>,
    ) -> Prediction {
        node.predict(self.model, self.level, evaluator)
    }

    #[inline]
    pub fn initial_numbers(&self, node: &impl Predictable, prediction: Prediction) -> ProofNumbers {
        self.corrections.apply(prediction, node.contexts()).numbers()
    }

    /// Updates the correction history with a result that took `work` nodes.
    #[inline]
    pub fn update(
        &mut self,
        node: &impl Predictable,
        prediction: Prediction,
        succeeded: bool,
        work: u64,
    ) {
        self.corrections.update(prediction, node.contexts(), succeeded, work);
    }
}
