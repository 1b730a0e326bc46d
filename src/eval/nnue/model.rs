//! The network's layers, and the passes through them. `scripts/network/model.py` is the same network in floating point.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, u16x32};

use super::features::{BoardView, GridView, Inputs};
use super::layer::{ACTIVATION_BITS, Block, Dense, Group, LANES, Neuron};
use crate::eval::Calibration;
use crate::game::Ultimate;

/// The widest layer of an encoder, and the longest code.
pub const MAX_WIDTH: usize = 256;
pub const MAX_CODE: usize = 64;
pub const ACCUMULATOR: usize = 256;
pub const PRODUCTS: usize = ACCUMULATOR / 2;
pub const HIDDEN: usize = 16;
pub const HEAD: usize = 32;
/// The target of a free move.
pub const ANYWHERE: usize = 9;
/// The fraction bits of the accumulator's values: few enough that the product of two fits 16 bits.
const ACCUMULATOR_BITS: u32 = 8;

/// In a board's policy biases, after the logits for playing each of its cells: the logit for sending the opponent there.
pub const SENDING_BIAS: usize = 9;

/// What an encoder writes: the code, and for a board one more block, which starts with the policy biases.
pub type Code = [Block; MAX_CODE / LANES + 1];
pub type PolicyBiases = [i16; 16];
pub type FeatureRow = [Block; ACCUMULATOR / LANES];
pub type Products = [Block; PRODUCTS / LANES];

/// The part that a feature row plays. Each has its own projection.
#[derive(Clone, Copy)]
pub enum Slot {
    Board(usize),
    /// The board that the mover is sent to, a second time.
    Target(usize),
    FreeMove,
    Grid,
}

impl Slot {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..9).map(Self::Board).chain((0..9).map(Self::Target)).chain([Self::FreeMove, Self::Grid])
    }

    fn index(self) -> usize {
        match self {
            Self::Board(board) => board,
            Self::Target(board) => 9 + board,
            Self::FreeMove => 18,
            Self::Grid => 19,
        }
    }
}

/// A network's weights.
pub struct Model {
    /// The file's checksum, which names the network.
    pub(super) checksum: u32,
    pub(super) code_blocks: usize,
    pub(super) board: Encoder,
    /// What `board` has made of each pattern that some thread has met.
    pub(super) board_codes: Box<[OnceLock<Box<Code>>]>,
    pub(super) grid: Encoder,
    /// From a code to a row, for each [`Slot`].
    pub(super) projections: Vec<Dense>,
    /// For the draw rule, and for the count rule.
    pub(super) heads: [Head; 2],
    pub(super) calibrations: [Calibration; 2],
    pub(super) policy: Vec<Neuron<{ PRODUCTS / LANES }>>,
}

/// Layers with a ReLU between each and the next.
pub struct Encoder {
    pub hidden: Vec<Dense>,
    pub last: Dense,
}

impl Encoder {
    fn encode(&self, level: Level, inputs: &Inputs) -> Code {
        let mut buffers = [[Block::default(); MAX_WIDTH / LANES]; 2];
        let ([mut read, mut written], mut blocks) = (buffers.each_mut(), inputs.len());
        read[..blocks].copy_from_slice(inputs);
        let mut code = Code::default();
        dispatch!(level, simd => {
            for layer in &self.hidden {
                blocks = layer.apply(simd, &read[..blocks], (ACTIVATION_BITS, 0), written).len();
                std::mem::swap(&mut read, &mut written);
            }
            self.last.apply(simd, &read[..blocks], (ACTIVATION_BITS, -i16::MAX), &mut code);
        });
        code
    }
}

/// The layers from the products to the outputs, for one tiebreak.
pub struct Head {
    /// The first hidden layer has a bucket for each target.
    pub first: Vec<Group<{ PRODUCTS / LANES }>>,
    pub second: [Group<{ 2 * HIDDEN / LANES }>; 2],
    pub value: Neuron<{ HEAD / LANES }>,
    pub drawishness: Neuron<{ HEAD / LANES }>,
    pub uncertainty: Neuron<{ HEAD / LANES }>,
}

/// The only board that the mover may play in, or [`ANYWHERE`].
#[inline(always)]
pub fn target(state: &Ultimate) -> usize {
    state.target().unwrap_or(ANYWHERE)
}

/// Adds the target's row to the others, applies a clipped ReLU, and multiplies the two halves pairwise.
#[inline(always)]
pub fn products<S: Simd>(simd: S, sum: &FeatureRow, target: &FeatureRow) -> Products {
    let mut products = Products::default();
    for (block, product) in products.iter_mut().enumerate() {
        let (other, most) = (block + PRODUCTS / LANES, (1 << ACCUMULATOR_BITS) - 1);
        let left = (sum[block].load(simd) + target[block].load(simd)).max(0).min(most);
        let right = (sum[other].load(simd) + target[other].load(simd)).max(0).min(most);
        let wide: u16x32<S> = (left * right).bitcast();
        product.0 = (wide >> (2 * ACCUMULATOR_BITS - ACTIVATION_BITS)).cast_signed().to_array();
    }
    products
}

impl Model {
    pub(super) fn board_code(&self, level: Level, board: BoardView) -> &Code {
        self.board_codes[board.pattern()]
            .get_or_init(|| Box::new(self.board.encode(level, &board.inputs())))
    }

    pub(super) fn grid_code(&self, level: Level, grid: GridView) -> Code {
        self.grid.encode(level, &grid.inputs())
    }

    pub(super) fn policy_biases(&self, board: &Code) -> PolicyBiases {
        std::array::from_fn(|place| board[self.code_blocks].0[place])
    }

    #[inline(always)]
    pub(super) fn project<S: Simd>(&self, simd: S, slot: Slot, code: &Code, row: &mut FeatureRow) {
        let code = &code[..self.code_blocks];
        self.projections[slot.index()].apply(simd, code, (ACCUMULATOR_BITS, i16::MIN), row);
    }

    #[inline(always)]
    pub(super) fn head(&self, state: &Ultimate) -> &Head {
        &self.heads[state.tiebreak() as usize]
    }
}

impl Head {
    /// The activations that the outputs read.
    #[inline(always)]
    pub fn activations<S: Simd>(
        &self,
        simd: S,
        state: &Ultimate,
        products: &Products,
    ) -> [Block; HEAD / LANES] {
        let (low, high) = self.first[target(state)].apply::<S, 4>(simd, products).split();
        let first: i16x16<S> = low.saturating_narrow(high).max(-i16::MAX);
        // Each sign gets its own inputs, so that so narrow a layer loses nothing to the ReLU.
        let signs = [Block(first.combine(-first).max(0).to_array())];
        let low = self.second[0].apply::<S, 2>(simd, &signs);
        let high = self.second[1].apply::<S, 2>(simd, &signs);
        [Block(low.saturating_narrow(high).max(0).to_array())]
    }
}
