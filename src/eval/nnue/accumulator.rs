//! The sum of a position's feature rows, updated incrementally.
//!
//! Rows are from the mover's side, so each side has its own accumulator. It follows the last position that was evaluated
//! with that side to move, which in a search differs from the next in a board or two. So it needs no stack, and no calls
//! to make or unmake a move.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;

use super::features::{BoardView, GridView};
use super::grid_cache::GridCache;
use super::model::Model;
use super::row::{self, FeatureRow, Products};
use crate::game::{Ultimate, grid};
use crate::memory::prefetch;

pub struct Accumulator {
    /// The sum of the nine boards' rows. The target's and the grid's change often, so they are added when it is read.
    sum: FeatureRow,
    rows: [FeatureRow; 9],
    marks: [u32; 9],
}

impl Default for Accumulator {
    /// No board has these marks, so the first position replaces every row.
    fn default() -> Self {
        Self { sum: FeatureRow::default(), rows: Default::default(), marks: [u32::MAX; 9] }
    }
}

impl Accumulator {
    /// Moves to a position, and gives its pairwise products.
    #[inline(always)]
    pub fn products<S: Simd>(
        &mut self,
        simd: S,
        network: &Model,
        grids: &mut GridCache,
        state: &Ultimate,
    ) -> Products {
        // These two come first, so that they arrive from memory while the boards' rows are replaced.
        let grid = grids.row(simd.level(), network, GridView::new(state));
        let target = network.target(simd.level(), state);
        target.stored.iter().for_each(prefetch);
        grid.iter().for_each(prefetch);

        let marks = state.packed_marks();
        let mut changed = 0;
        for (board, (new, old)) in marks.iter().zip(&self.marks).enumerate() {
            changed |= u16::from(new != old) << board;
        }
        self.marks = marks;
        for place in grid::places(changed) {
            let new = network.board(simd.level(), BoardView::new(state, place)).row(place, false);
            for (index, (sum, old)) in self.sum.iter_mut().zip(&mut self.rows[place]).enumerate() {
                let new = new.block(simd, index);
                sum.0 = (sum.load(simd) + new - old.load(simd)).to_array();
                old.0 = new.to_array();
            }
        }
        row::products(simd, [&self.sum, grid], target)
    }
}
