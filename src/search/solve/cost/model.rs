//! The cost model: a tiny network from a question's facts to its forecast.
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
use super::forecast::{Forecast, odds_of_success};
use crate::eval::Evaluator;
use crate::game::Ultimate;
use crate::search::solve::question::Question;
use crate::search::solve::ultimate::UltimateQuestion;

pub const LANES: usize = 16;
/// Above this many bits of work, a question is worth the price of the engine's network.
pub const WORTH_AN_OPINION: f32 = 10.0;
/// A weight of 1 in `weights.bin`, which holds the [`Models`] as little-endian 16-bit numbers.
pub const STORED_ONE: f32 = 4096.0;
/// The bits that an output of 1 stands for.
const OUTPUT_BITS: f32 = 4.0;

pub type Row = [f32; LANES];

/// The facts' rows are summed. The first three lanes of the sum, each plus a weighted sum of a hidden layer, are the outputs.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C, align(64))]
pub struct Model {
    pub rows: [Row; ROWS],
    /// For each lane of the sum, its weights in the hidden layer.
    pub hidden: [Row; LANES],
    pub outputs: [Row; 3],
}

/// For the attacker and the defender to move, under the draw rule and then the count rule.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Models(pub [Model; 4]);

impl Models {
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Box<Models>> =
            LazyLock::new(|| Models::from_stored(include_bytes!("weights.bin")));
        &EMBEDDED
    }

    pub fn zeroed() -> Box<Self> {
        Self::new_box_zeroed().expect("a megabyte is free")
    }

    pub fn from_stored(bytes: &[u8]) -> Box<Self> {
        let mut models = Self::zeroed();
        assert_eq!(bytes.len(), 2 * models.weights().len(), "the weights are for other features");
        for (weight, &pair) in models.weights().iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) / STORED_ONE;
        }
        models
    }

    pub fn weights(&mut self) -> &mut [f32] {
        FromBytes::mut_from_bytes(self.as_mut_bytes()).expect("the models hold only floats")
    }

    #[inline(always)]
    pub fn index(question: &UltimateQuestion) -> usize {
        2 * usize::from(question.counts_boards()) + question.mover()
    }

    #[inline(always)]
    pub fn forecast<S: Simd>(
        &self,
        simd: S,
        question: &UltimateQuestion,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Forecast {
        let (model, mut sum) = (&self.0[Self::index(question)], f32x16::splat(simd, 0.0));
        features::of_question(
            simd,
            question,
            #[inline(always)]
            |row| sum += load(simd, &model.rows[row]),
        );
        let unaided = model.read(sum);
        if unaided.size() < WORTH_AN_OPINION {
            return unaided;
        }
        let (odds, [first, second]) = opinion(question, evaluator);
        sum += load(simd, &model.rows[first]) + load(simd, &model.rows[second]);
        Forecast { odds, ..model.read(sum) }
    }
}

/// The evaluator's odds of success, and the rows that tell a model what it said.
#[inline]
pub fn opinion(
    question: &UltimateQuestion,
    evaluator: &mut impl Evaluator<Ultimate>,
) -> (f32, [usize; 2]) {
    let evaluate_wdl = evaluator.evaluate_wdl(question.state());
    let odds = odds_of_success(evaluate_wdl, question.mover_attacks());
    (odds, features::of_opinion(odds, evaluate_wdl.value))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &Row) -> f32x16<S> {
    f32x16::load_array_ref(simd, row)
}

impl Model {
    #[inline(always)]
    pub fn hidden_layer<S: Simd>(&self, sum: f32x16<S>) -> f32x16<S> {
        let (simd, inputs) = (sum.simd, sum.max(0.0).to_array());
        // Four sums side by side do not wait for each other.
        let mut parts = [f32x16::splat(simd, 0.0); 4];
        for lane in 0..LANES {
            parts[lane % 4] += load(simd, &self.hidden[lane]) * inputs[lane];
        }
        ((parts[0] + parts[1]) + (parts[2] + parts[3])).max(0.0)
    }

    #[inline(always)]
    pub fn read<S: Simd>(&self, sum: f32x16<S>) -> Forecast {
        let (hidden, mut outputs) = (self.hidden_layer(sum), [0.0; 3]);
        for (lane, output) in outputs.iter_mut().enumerate() {
            *output = OUTPUT_BITS
                * (sum[lane] + (hidden * load(sum.simd, &self.outputs[lane])).reduce_sum());
        }
        let [odds, success, failure] = outputs;
        Forecast { odds, success, failure }
    }
}
