//! The cost model: a tiny NNUE-style network from a node's features to its prediction.
//!
//! Every instruction set adds and multiplies the floats in one order, and so gives the same bits.

#![expect(
    clippy::inline_always,
    reason = "vector code takes on its caller's instruction set only when inlined"
)]

use std::sync::LazyLock;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use zerocopy::{FromBytes, FromZeros, IntoBytes, KnownLayout};

use super::features::{self, ROWS};
use super::prediction::{Prediction, goal_logit};
use crate::eval::Evaluator;
use crate::game::Ultimate;
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::UltimateNode;

pub const WIDTH: usize = 16;
/// From this log2 of the predicted nodes on, the engine's network is worth its time.
pub const NETWORK_THRESHOLD: f32 = 10.0;
/// A weight of 1 in `weights.bin`, which holds the [`CostModel`] as little-endian 16-bit numbers.
pub const WEIGHT_SCALE: f32 = 4096.0;
/// What the outputs are multiplied by.
const OUTPUT_SCALE: f32 = 4.0;

pub type Row = [f32; WIDTH];

/// One network. The active features' rows add up to the accumulator, which feeds a hidden layer of ReLUs.
///
/// Output i is `OUTPUT_SCALE` · (accumulator\[i\] + outputs\[i\] · hidden).
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C, align(64))]
pub struct Bucket {
    pub rows: [Row; ROWS],
    /// For each lane of the accumulator, its weights in the hidden layer.
    pub hidden: [Row; WIDTH],
    pub outputs: [Row; 3],
}

/// A bucket each for the attacker and the defender to move, under the draw rule and then the count rule.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct CostModel(pub [Bucket; 4]);

impl CostModel {
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Box<CostModel>> = LazyLock::new(|| {
            CostModel::from_bytes(include_bytes!("weights.bin"))
                .expect("the weights fit the features")
        });
        &EMBEDDED
    }

    pub fn zeroed() -> Box<Self> {
        Self::new_box_zeroed().expect("a megabyte is free")
    }

    /// `None` unless there are two bytes for each weight.
    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        let mut model = Self::zeroed();
        for (weight, &pair) in model.weights().iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) / WEIGHT_SCALE;
        }
        (bytes.len() == 2 * model.weights().len()).then_some(model)
    }

    pub fn weights(&mut self) -> &mut [f32] {
        FromBytes::mut_from_bytes(self.as_mut_bytes()).expect("the model holds only floats")
    }

    #[inline(always)]
    pub fn index(node: &UltimateNode) -> usize {
        2 * usize::from(node.counts_boards()) + node.mover()
    }

    #[inline(always)]
    pub fn predict<S: Simd>(
        &self,
        simd: S,
        node: &UltimateNode,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Prediction {
        let (bucket, mut accumulator) = (&self.0[Self::index(node)], f32x16::splat(simd, 0.0));
        features::of_node(
            simd,
            node,
            #[inline(always)]
            |row| accumulator += load(simd, &bucket.rows[row]),
        );
        let without_network = bucket.forward(accumulator);
        if without_network.log_nodes() < NETWORK_THRESHOLD {
            return without_network;
        }
        let (logit, [first, second]) = network_eval(node, evaluator);
        accumulator += load(simd, &bucket.rows[first]) + load(simd, &bucket.rows[second]);
        Prediction { logit, ..bucket.forward(accumulator) }
    }
}

/// The evaluator's logit of the mover's success, and the features made from it.
#[inline]
pub fn network_eval(
    node: &UltimateNode,
    evaluator: &mut impl Evaluator<Ultimate>,
) -> (f32, [usize; 2]) {
    let eval = evaluator.evaluate_wdl(node.state());
    let logit = goal_logit(eval, node.mover_attacks());
    (logit, features::of_network_eval(logit, eval.value))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &Row) -> f32x16<S> {
    f32x16::load_array_ref(simd, row)
}

impl Bucket {
    #[inline(always)]
    pub fn hidden_layer<S: Simd>(&self, accumulator: f32x16<S>) -> f32x16<S> {
        let (simd, inputs) = (accumulator.simd, accumulator.max(0.0).to_array());
        // Four sums side by side do not wait for each other.
        let mut parts = [f32x16::splat(simd, 0.0); 4];
        for lane in 0..WIDTH {
            parts[lane % 4] += load(simd, &self.hidden[lane]) * inputs[lane];
        }
        ((parts[0] + parts[1]) + (parts[2] + parts[3])).max(0.0)
    }

    #[inline(always)]
    pub fn forward<S: Simd>(&self, accumulator: f32x16<S>) -> Prediction {
        let (hidden, mut outputs) = (self.hidden_layer(accumulator), [0.0; 3]);
        for (lane, output) in outputs.iter_mut().enumerate() {
            *output = OUTPUT_SCALE
                * (accumulator[lane]
                    + (hidden * load(accumulator.simd, &self.outputs[lane])).reduce_sum());
        }
        let [logit, proof, disproof] = outputs;
        Prediction { logit, proof, disproof }
    }
}
