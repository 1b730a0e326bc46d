//! The feature rows that boards add to the accumulator, computed when first needed and then cached.
//!
//! A table of every row would take 100 MB and long to fill, while a search meets only a few thousand.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::{Level, dispatch};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::features::{BoardView, GridView};
use super::model::{FeatureRow, Model, PolicyBiases, Slot};

// Each slot has sets of its own, so that one position's rows never evict each other.
const BOARD_SETS: usize = 72;
const TARGET_SETS: usize = 28;
const GRID_SETS: usize = 80;
const SETS: usize = 9 * (BOARD_SETS + TARGET_SETS) + GRID_SETS + 1;
/// Set in every stored key, as new memory is zeroed.
const USED: u64 = 1 << 63;

/// What a row is made from.
#[derive(Clone, Copy)]
pub enum Feature {
    Board(usize, BoardView),
    Target(usize, BoardView),
    FreeMove,
    Grid(GridView),
}

impl Feature {
    /// Its key, and the set that may hold its row.
    #[inline(always)]
    fn place(self) -> (u64, usize) {
        let (key, first, sets) = match self {
            Self::Board(board, view) => (view.key(), board * BOARD_SETS, BOARD_SETS),
            Self::Target(board, view) => {
                (view.key(), 9 * BOARD_SETS + board * TARGET_SETS, TARGET_SETS)
            }
            Self::Grid(view) => (view.key(), 9 * (BOARD_SETS + TARGET_SETS), GRID_SETS),
            Self::FreeMove => (0, SETS - 1, 1),
        };
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        (key | USED, first + ((hash * sets as u64) >> 32) as usize)
    }
}

/// A two-way set-associative cache of rows, from one side's view. Zeroed memory is an empty one.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct RowCache {
    pub rows: [FeatureRow; 2 * SETS],
    /// At the indices of the boards' rows.
    pub policy_biases: [PolicyBiases; 2 * 9 * BOARD_SETS],
    keys: [[u64; 2]; SETS.next_multiple_of(4)],
    /// For each set, the way that was used last.
    latest: [u8; SETS.next_multiple_of(64)],
}

impl RowCache {
    pub fn clear(&mut self) {
        self.keys.fill([0; 2]);
    }

    /// The index of a feature's row. The row that was fetched before it for the same slot stays in place.
    #[inline(always)]
    pub fn fetch(&mut self, level: Level, network: &Model, feature: Feature) -> usize {
        let (key, set) = feature.place();
        let mut way = usize::from(self.keys[set][1] == key);
        if self.keys[set][way] != key {
            way = usize::from(self.latest[set] == 0);
            self.keys[set][way] = key;
            self.compute(level, network, feature, 2 * set + way);
        }
        self.latest[set] = way as u8;
        2 * set + way
    }

    #[cold]
    #[inline(never)]
    fn compute(&mut self, level: Level, network: &Model, feature: Feature, index: usize) {
        let (slot, code) = match feature {
            Feature::Board(board, view) => {
                let code = network.board_code(level, view);
                self.policy_biases[index] = network.policy_biases(code);
                (Slot::Board(board), code)
            }
            Feature::Target(board, view) => (Slot::Target(board), network.board_code(level, view)),
            Feature::FreeMove => (Slot::FreeMove, &Default::default()),
            Feature::Grid(view) => (Slot::Grid, &network.grid_code(level, view)),
        };
        let row = &mut self.rows[index];
        dispatch!(level, simd => network.project(simd, slot, code, row));
    }
}
