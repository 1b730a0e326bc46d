//! The network's layers, and the passes through them. `scripts/network/model.py` is the same network in floating point.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use super::features::{BoardView, FEATURES, GridView};
use super::layer::{ACTIVATION_BITS, Block, Dense, Group, LANES, Neuron};
use crate::eval::Calibration;
use crate::game::Ultimate;

pub const BOARD_ENCODER: usize = 128;
pub const GRID_ENCODER: usize = 64;
pub const CODE: usize = 32;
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

pub type Code = [Block; CODE / LANES];
pub type PolicyBiases = [i16; 16];
pub type FeatureRow = [Block; ACCUMULATOR / LANES];
pub type Products = [Block; PRODUCTS / LANES];
pub type Projection = Dense<{ CODE / LANES }, { ACCUMULATOR / LANES }>;

/// What the board encoder makes of a pattern.
#[derive(Clone)]
pub struct BoardCode {
    pub code: [i16; CODE],
    pub policy_biases: PolicyBiases,
}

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
    pub(super) board: BoardEncoder,
    /// What `board` has made of each pattern that some thread has met.
    pub(super) board_codes: Box<[OnceLock<BoardCode>]>,
    pub(super) grid: GridEncoder,
    /// From a code to a row, for each [`Slot`].
    pub(super) projections: Vec<Projection>,
    /// The first hidden layer has a bucket for each target.
    pub(super) hidden: Vec<Group<{ PRODUCTS / LANES }>>,
    /// For the draw rule, and for the count rule.
    pub(super) heads: [Head; 2],
    pub(super) calibrations: [Calibration; 2],
    pub(super) policy: Vec<Neuron<{ PRODUCTS / LANES }>>,
}

pub struct BoardEncoder {
    pub first: Dense<{ FEATURES / LANES }, { BOARD_ENCODER / LANES }>,
    pub middle: Dense<{ BOARD_ENCODER / LANES }, { BOARD_ENCODER / LANES }>,
    /// Gives the code, and a block for the policy biases.
    pub last: Dense<{ BOARD_ENCODER / LANES }, { CODE / LANES + 1 }>,
}

pub struct GridEncoder {
    pub first: Dense<{ FEATURES / LANES }, { GRID_ENCODER / LANES }>,
    pub last: Dense<{ GRID_ENCODER / LANES }, { CODE / LANES }>,
}

pub struct Head {
    pub hidden: Dense<{ 2 * HIDDEN / LANES }, { HEAD / LANES }>,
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
    pub(super) fn board_code(&self, level: Level, board: BoardView) -> &BoardCode {
        self.board_codes[board.pattern()].get_or_init(|| {
            let (inputs, BoardEncoder { first, middle, last }) = (board.inputs(), &self.board);
            let [Block(code), Block(biases)] = dispatch!(level, simd => last.linear(simd, &middle.rectified(simd, &first.rectified(simd, &inputs))));
            BoardCode { code, policy_biases: std::array::from_fn(|place| biases[place]) }
        })
    }

    pub(super) fn grid_code(&self, level: Level, grid: GridView) -> Code {
        let GridEncoder { first, last } = &self.grid;
        dispatch!(level, simd => last.linear(simd, &first.rectified(simd, &grid.inputs())))
    }

    #[inline(always)]
    pub(super) fn project<S: Simd>(&self, simd: S, slot: Slot, code: &Code, row: &mut FeatureRow) {
        self.projections[slot.index()].apply(simd, code, (ACCUMULATOR_BITS, i16::MIN), row);
    }

    /// The activations that a head's outputs read.
    #[inline(always)]
    pub(super) fn head_inputs<S: Simd>(
        &self,
        simd: S,
        state: &Ultimate,
        products: &Products,
    ) -> [Block; HEAD / LANES] {
        // Each sign gets its own inputs, so that so narrow a layer loses nothing to the ReLU.
        let signs = self.hidden[target(state)].by_sign(simd, products);
        self.head(state).hidden.rectified(simd, &[signs])
    }

    #[inline(always)]
    pub(super) fn head(&self, state: &Ultimate) -> &Head {
        &self.heads[state.tiebreak() as usize]
    }
}
