//! Heuristic initialization of proof numbers. A bad prediction costs time, and never changes a result.

#![expect(
    clippy::inline_always,
    reason = "vector code takes on its caller's instruction set only when inlined"
)]

mod corrections;
mod features;
mod model;
mod prediction;
mod threats;
#[cfg(any(test, feature = "cost-training"))]
pub mod training;

use fearless_simd::Simd;

use self::corrections::Contexts;
pub use self::corrections::CorrectionHistory;
pub use self::model::CostModel;
use self::model::Parent;
use self::prediction::BIT;
pub use self::prediction::Prediction;
use super::node::{ClassicNode, ProofNode};
use super::ultimate::{MOVER, UltimateNode};
use crate::eval::Evaluator;
use crate::game::{Classic, Game, Move, Ultimate};

/// A node whose children's costs can be predicted.
pub trait Predictable: ProofNode {
    /// A function from a move, and the child after it, to a prediction before corrections. The child has no static result.
    fn predictor<S: Simd>(
        &self,
        simd: S,
        model: &CostModel,
        evaluator: &mut impl Evaluator<Self::Game>,
    ) -> impl FnMut(Move, &Self) -> Prediction;

    /// Its places in the correction history.
    fn contexts(&self) -> Contexts;
}

impl Predictable for ClassicNode {
    fn predictor<S: Simd>(
        &self,
        _: S,
        _: &CostModel,
        _: &mut impl Evaluator<Classic>,
    ) -> impl FnMut(Move, &Self) -> Prediction {
        |_, child| Prediction {
            logit: 0,
            proof: 0,
            disproof: BIT * i32::from(child.state.plies_left()),
        }
    }

    fn contexts(&self) -> Contexts {
        Contexts::new([0; 9], usize::from(self.mover_attacks()), None)
    }
}

impl Predictable for UltimateNode {
    #[inline(always)]
    fn predictor<S: Simd>(
        &self,
        simd: S,
        model: &CostModel,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> impl FnMut(Move, &Self) -> Prediction {
        let parent = Parent::new(simd, model.bucket(self), self);
        #[inline(always)]
        move |mv, child| parent.predict(mv, child, evaluator)
    }

    #[inline(always)]
    fn contexts(&self) -> Contexts {
        Contexts::new(self.patterns, self.role(MOVER), self.target())
    }
}
