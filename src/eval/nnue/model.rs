//! The network's layers, and the passes through them. `scripts/network/model.py` is the same network in floating point.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16};

use super::boards::{Board, BoardRows, Boards};
use super::features::{BoardView, GridView, Inputs};
use super::layer::{ACTIVATION_BITS, Biases, Block, Group, LANES, Neuron, Weights};
use super::row::{ACCUMULATOR_BITS, FeatureRow, PRODUCTS, PermutedRow, Products};
use crate::eval::Calibration;
use crate::game::Ultimate;

/// The widest layer of an encoder, and the longest code.
pub const MAX_WIDTH: usize = 256;
pub const MAX_CODE: usize = 64;
pub const HIDDEN: usize = 16;
pub const HEAD: usize = 32;
/// The target of a free move.
pub const ANYWHERE: usize = 9;

/// The codes that the projection reads after the nine boards'.
const TARGET_CODE: usize = 9;
const GRID_CODE: usize = 10;

/// What an encoder writes: the code, and for a board one more block, which starts with the policy biases.
pub type Code = [Block; MAX_CODE / LANES + 1];

/// A network's weights.
pub struct Model {
    /// The file's checksum, which names the network.
    pub(super) checksum: u32,
    pub(super) code_blocks: usize,
    pub(super) board: Encoder,
    pub(super) boards: Boards,
    pub(super) grid: Encoder,
    /// From a code to a row: for the nine boards, the target and the grid.
    pub(super) projections: Vec<Weights>,
    /// The biases of a row: for each target, for a free move, and zeros for the other rows.
    pub(super) row_biases: Vec<Biases>,
    /// For the draw rule, and for the count rule.
    pub(super) heads: [Head; 2],
    pub(super) calibrations: [Calibration; 2],
    pub(super) policy: Vec<Neuron<{ PRODUCTS / LANES }>>,
}

/// Layers with a ReLU between each and the next.
pub struct Encoder {
    pub hidden: Vec<(Weights, Biases)>,
    pub last: (Weights, Biases),
}

impl Encoder {
    fn encode(&self, level: Level, inputs: &Inputs) -> Code {
        let mut buffers = [[Block::default(); MAX_WIDTH / LANES]; 2];
        let ([mut read, mut written], mut blocks) = (buffers.each_mut(), inputs.len());
        read[..blocks].copy_from_slice(inputs);
        let mut code = Code::default();
        dispatch!(level, simd => {
            for (weights, biases) in &self.hidden {
                blocks = weights.apply(simd, biases, &read[..blocks], (ACTIVATION_BITS, 0), written).len();
                std::mem::swap(&mut read, &mut written);
            }
            let (weights, biases) = &self.last;
            weights.apply(simd, biases, &read[..blocks], (ACTIVATION_BITS, -i16::MAX), &mut code);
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
fn target(state: &Ultimate) -> usize {
    state.target().unwrap_or(ANYWHERE)
}

impl Model {
    #[inline(always)]
    pub(super) fn board(&self, level: Level, view: BoardView) -> Board<'_> {
        self.boards.get(view, |kept| self.board_rows(level, kept))
    }

    /// The row of the position's target.
    #[inline(always)]
    pub(super) fn target(&self, level: Level, state: &Ultimate) -> PermutedRow<'_> {
        let target = target(state);
        let place = target.min(8);
        let view = select_unpredictable(
            target == ANYWHERE,
            BoardView::FREE_MOVE,
            BoardView::new(state, place),
        );
        self.board(level, view).row(place, true)
    }

    #[cold]
    fn board_rows(&self, level: Level, view: BoardView) -> BoardRows {
        let code = self.board.encode(level, &view.inputs());
        let mut rows = BoardRows {
            rows: Box::default(),
            policy_biases: std::array::from_fn(|place| code[self.code_blocks].0[place]),
        };
        for (place, [row, as_target]) in rows.rows.iter_mut().enumerate() {
            self.project(level, (place, None), &code, row);
            // A won board is never the target, so it holds the row of a free move.
            if view == BoardView::FREE_MOVE {
                self.project(level, (TARGET_CODE, Some(ANYWHERE)), &Code::default(), as_target);
            } else {
                self.project(level, (TARGET_CODE, Some(place)), &code, as_target);
            }
        }
        rows
    }

    #[cold]
    pub(super) fn write_grid_row(&self, level: Level, view: GridView, row: &mut FeatureRow) {
        self.project(level, (GRID_CODE, None), &self.grid.encode(level, &view.inputs()), row);
    }

    /// Turns a code into a row, by the weights of one of the eleven codes and the biases of a target.
    fn project(
        &self,
        level: Level,
        (slot, target): (usize, Option<usize>),
        code: &Code,
        row: &mut FeatureRow,
    ) {
        let (code, biases) =
            (&code[..self.code_blocks], &self.row_biases[target.unwrap_or(ANYWHERE + 1)]);
        dispatch!(level, simd => {
            self.projections[slot].apply(simd, biases, code, (ACCUMULATOR_BITS, i16::MIN), row);
        });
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
