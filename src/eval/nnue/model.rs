//! The network's layers, and the passes through them. `scripts/network/model.py` is the same network in floating point.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

use super::features::{BoardView, FEATURES, Inputs};
use super::layer::{ACTIVATION_BITS, Block, Dense, Neuron, flat};
use crate::eval::Calibration;

pub const ENCODER: usize = 64;
pub const CODE: usize = 32;
pub const ACCUMULATOR: usize = 256;
pub const PRODUCTS: usize = ACCUMULATOR / 2;
pub const HIDDEN: usize = 16;
pub const HEAD: usize = 32;
/// The nine boards, the target board and the big grid each add a feature row to the accumulator.
pub const ROWS: usize = 11;
/// The fraction bits of the accumulator's values: few enough that the product of two fits 16 bits.
const ACCUMULATOR_BITS: u32 = 8;

/// In a board's policy biases, after the logits for playing each of its cells: the logit for sending the opponent there.
pub const SENDING_BIAS: usize = 9;

pub type FeatureRow = [Block; ACCUMULATOR / 16];
/// A board's code, and one more block of policy biases.
pub type BoardCode = [Block; CODE / 16 + 1];
pub type Products = [Block; PRODUCTS / 16];
pub type Projection = Dense<CODE, { ACCUMULATOR / 16 }>;

/// A network's weights.
pub struct Model {
    /// The file's checksum, which names the network.
    pub(super) checksum: u32,
    pub(super) board: Encoder<{ CODE / 16 + 1 }>,
    /// What `board` has made of each pattern that some thread has met.
    pub(super) board_codes: Box<[OnceLock<BoardCode>]>,
    pub(super) grid: Encoder<{ CODE / 16 }>,
    /// From a code to a row, for each [`Slot`](super::cache::Slot).
    pub(super) projections: Vec<Projection>,
    pub(super) hidden: Dense<PRODUCTS, { HIDDEN / 16 }>,
    /// For the draw rule, and for the count rule.
    pub(super) heads: [Head; 2],
    pub(super) calibrations: [Calibration; 2],
    pub(super) policy: Vec<Neuron<{ PRODUCTS / 16 }>>,
}

pub struct Encoder<const BLOCKS: usize> {
    pub first: Dense<FEATURES, { ENCODER / 16 }>,
    pub second: Dense<ENCODER, BLOCKS>,
}

pub struct Head {
    pub hidden: Dense<{ 2 * HIDDEN }, { HEAD / 16 }>,
    pub value: Neuron<{ HEAD / 16 }>,
    pub drawishness: Neuron<{ HEAD / 16 }>,
    pub uncertainty: Neuron<{ HEAD / 16 }>,
}

impl<const BLOCKS: usize> Encoder<BLOCKS> {
    #[inline(always)]
    pub fn encode<S: Simd>(&self, simd: S, inputs: &Inputs) -> [Block; BLOCKS] {
        self.second.linear(simd, &flat(&self.first.rectified(simd, inputs)))
    }
}

#[inline(always)]
pub fn project<S: Simd>(simd: S, projection: &Projection, code: &[Block]) -> FeatureRow {
    projection.apply(simd, &flat(code), ACCUMULATOR_BITS, i16::MIN)
}

/// Sums the rows into the accumulator, applies a clipped ReLU, and multiplies its two halves pairwise.
#[inline(always)]
pub fn products<S: Simd>(simd: S, rows: [&FeatureRow; ROWS]) -> Products {
    let mut products = Products::default();
    for (block, product) in products.iter_mut().enumerate() {
        let (mut left, mut right) =
            (rows[0][block].load(simd), rows[0][block + PRODUCTS / 16].load(simd));
        for row in &rows[1..] {
            left += row[block].load(simd);
            right += row[block + PRODUCTS / 16].load(simd);
        }
        let most = (1 << ACCUMULATOR_BITS) - 1;
        let wide: u16x16<S> = (left.max(0).min(most) * right.max(0).min(most)).bitcast();
        product.0 = (wide >> (2 * ACCUMULATOR_BITS - ACTIVATION_BITS)).cast_signed().to_array();
    }
    products
}

impl Model {
    pub(super) fn board_code(&self, level: Level, board: BoardView) -> &BoardCode {
        self.board_codes[board.pattern()].get_or_init(|| {
            let inputs = board.inputs();
            dispatch!(level, simd => self.board.encode(simd, &inputs))
        })
    }

    /// The activations that a head's outputs read.
    #[inline(always)]
    pub(super) fn head_inputs<S: Simd>(
        &self,
        simd: S,
        head: &Head,
        products: &Products,
    ) -> [Block; HEAD / 16] {
        let [hidden] = self.hidden.linear(simd, &flat(products));
        let hidden = hidden.load(simd);
        // Each sign gets its own inputs, so that so narrow a layer loses nothing to the ReLU.
        let signs = [Block(hidden.max(0).to_array()), Block((-hidden).max(0).to_array())];
        head.hidden.rectified(simd, &flat(&signs))
    }
}
