//! The cost model: a tiny NNUE-style network from a parent's and a child's features to the child's prediction.
//!
//! All its arithmetic is in integers, so every instruction set gives the same bits.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::features::{self, ROWS};
use super::prediction::{BIT, Prediction, goal_logit};
use crate::eval::Evaluator;
use crate::game::{Move, Ultimate};
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::{MOVER, UltimateNode};

pub const WIDTH: usize = 32;
/// From this log2 of the predicted nodes on, the engine's network is worth its time.
pub const NETWORK_THRESHOLD: i32 = 12 * BIT;
/// Takes a sum of the outputs' products to [`BIT`]s.
const OUTPUT_SHIFT: u32 = 2;

/// Weights take a byte each, so that the rows of a solve stay in the CPU's cache.
pub type Row = [i8; WIDTH];

/// One network. The active features' rows add up to the accumulator, whose ReLUs feed the three outputs.
#[derive(FromBytes, Immutable, IntoBytes, KnownLayout)]
#[repr(C, align(32))]
pub struct Bucket {
    pub rows: [Row; ROWS],
    pub outputs: [Row; 3],
}

/// A bucket each for the attacker's and the defender's moves, under the draw rule and then the count rule.
///
/// `weights.bin` holds its bytes. Fitted for network 8edd437c.
#[derive(FromBytes, Immutable, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct CostModel([[Bucket; 2]; 2]);

impl CostModel {
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Box<CostModel>> = LazyLock::new(|| {
            CostModel::from_bytes(include_bytes!("weights.bin"))
                .expect("the weights fit the features")
        });
        &EMBEDDED
    }

    /// `None` unless there is a byte for each weight.
    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        (bytes.len() == size_of::<Self>()).then(|| {
            let mut model = Self::new_box_zeroed().expect("a megabyte is free");
            model.as_mut_bytes().copy_from_slice(bytes);
            model
        })
    }

    #[inline(always)]
    pub fn bucket(&self, parent: &UltimateNode) -> &Bucket {
        &self.0[usize::from(parent.counts_boards)][parent.role(MOVER)]
    }
}

/// The part of the work that a node's children share.
pub struct Parent<'a, S: Simd> {
    bucket: &'a Bucket,
    pub accumulator: i16x32<S>,
    pub stakes: [u8; 9],
}

impl<'a, S: Simd> Parent<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, bucket: &'a Bucket, node: &UltimateNode) -> Self {
        let mut accumulator = i16x32::splat(simd, 0);
        let stakes = features::of_parent(
            simd,
            node,
            #[inline(always)]
            |row| accumulator += load(simd, &bucket.rows[row]),
        );
        Self { bucket, accumulator, stakes }
    }

    #[inline(always)]
    pub fn predict(
        &self,
        mv: Move,
        child: &UltimateNode,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Prediction {
        let (Self { bucket, stakes, .. }, mut accumulator) = (self, self.accumulator);
        let simd = accumulator.simd;
        features::of_child(
            simd,
            child,
            mv.board(),
            stakes,
            #[inline(always)]
            |row| accumulator += load(simd, &bucket.rows[row]),
        );
        let without_network = bucket.forward(accumulator);
        if without_network.log_nodes() < NETWORK_THRESHOLD {
            return without_network;
        }
        let (logit, [first, second]) = network_eval(child, evaluator);
        accumulator += load(simd, &bucket.rows[first]) + load(simd, &bucket.rows[second]);
        Prediction { logit, ..bucket.forward(accumulator) }
    }
}

/// The evaluator's logit of the mover's success, and the features made from it.
#[cold]
pub fn network_eval(
    node: &UltimateNode,
    evaluator: &mut impl Evaluator<Ultimate>,
) -> (i32, [usize; 2]) {
    let eval = evaluator.evaluate_wdl(&node.position());
    let logit = goal_logit(eval, node.mover_attacks());
    (logit, features::of_network_eval(logit, eval.value))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &Row) -> i16x32<S> {
    let (low, high): (i16x16<S>, _) = fearless_simd::i8x32::load_array_ref(simd, row).widen();
    low.combine(high)
}

impl Bucket {
    #[inline(always)]
    pub fn forward<S: Simd>(&self, accumulator: i16x32<S>) -> Prediction {
        let (hidden, mut outputs) = (accumulator.max(0), [0; 3]);
        for (output, weights) in outputs.iter_mut().zip(&self.outputs) {
            let sum = hidden.pairwise_dot_product(load(hidden.simd, weights)).reduce_sum();
            *output = sum >> OUTPUT_SHIFT;
        }
        let [logit, proof, disproof] = outputs;
        Prediction { logit, proof, disproof }
    }
}
