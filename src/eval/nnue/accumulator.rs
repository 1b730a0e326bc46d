//! The sum of a position's feature rows, updated incrementally.
//!
//! Rows are from the mover's side, so each side has its own accumulator. It follows the last position that was evaluated
//! with that side to move, which in a search differs from the next in a board or two. So it needs no stack, and no calls
//! to make or unmake a move.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::cache::{Feature, RowCache};
use super::features::{BoardView, GridView};
use super::model::{self, FeatureRow, Model, PolicyBiases, Products};
use crate::game::{Ultimate, grid};

const GRID: usize = 9;

/// Zeroed memory is one that holds no position.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Accumulator {
    /// The rows of the nine boards and the grid. The target's changes at every move, so it is added when it is read.
    sum: FeatureRow,
    cache: RowCache,
    /// The marks of the boards in the sum.
    marks: [u32; 9],
    /// Where the rows in the sum are in the cache: the boards', then the grid's.
    indices: [u16; 10],
    /// The grid's key plus one, or 0 before the first position.
    grid: u64,
}

impl Accumulator {
    pub fn clear(&mut self) {
        self.cache.clear();
        self.grid = 0;
    }

    /// Moves to a position, and gives its pairwise products.
    #[inline(always)]
    pub fn products<S: Simd>(&mut self, simd: S, network: &Model, state: &Ultimate) -> Products {
        if self.grid == 0 {
            self.refresh(simd.level(), network, state);
        }
        let marks = state.packed_marks();
        let mut changed = 0;
        for (board, (new, old)) in marks.iter().zip(&self.marks).enumerate() {
            changed |= u16::from(new != old) << board;
        }
        self.marks = marks;
        for board in grid::places(changed) {
            self.replace(simd, network, board, Feature::Board(board, BoardView::new(state, board)));
        }
        let view = GridView::new(state);
        if self.grid != view.key() + 1 {
            self.grid = view.key() + 1;
            self.replace(simd, network, GRID, Feature::Grid(view));
        }
        let target = match model::target(state) {
            model::ANYWHERE => Feature::FreeMove,
            board => Feature::Target(board, BoardView::new(state, board)),
        };
        let target = self.cache.fetch(simd.level(), network, target);
        model::products(simd, &self.sum, &self.cache.rows[target])
    }

    /// What a board of the last position adds to the policy.
    #[inline(always)]
    pub fn policy_biases(&self, board: usize) -> &PolicyBiases {
        &self.cache.policy_biases[usize::from(self.indices[board])]
    }

    /// Exchanges one of the rows in the sum.
    #[inline(always)]
    fn replace<S: Simd>(&mut self, simd: S, network: &Model, place: usize, feature: Feature) {
        let new = self.cache.fetch(simd.level(), network, feature);
        let old = usize::from(std::mem::replace(&mut self.indices[place], new as u16));
        let rows = self.cache.rows[new].iter().zip(&self.cache.rows[old]);
        for (sum, (new, old)) in self.sum.iter_mut().zip(rows) {
            sum.0 = (sum.load(simd) - old.load(simd) + new.load(simd)).to_array();
        }
    }

    /// Sums the rows afresh.
    #[cold]
    fn refresh(&mut self, level: fearless_simd::Level, network: &Model, state: &Ultimate) {
        let view = GridView::new(state);
        (self.sum, self.marks, self.grid) =
            (Default::default(), state.packed_marks(), view.key() + 1);
        let boards = (0..9).map(|board| Feature::Board(board, BoardView::new(state, board)));
        for (feature, index) in boards.chain([Feature::Grid(view)]).zip(&mut self.indices) {
            *index = self.cache.fetch(level, network, feature) as u16;
            let row = self.cache.rows[usize::from(*index)].iter().flat_map(|block| block.0);
            for (sum, value) in self.sum.iter_mut().flat_map(|block| &mut block.0).zip(row) {
                *sum = sum.wrapping_add(value);
            }
        }
    }
}
