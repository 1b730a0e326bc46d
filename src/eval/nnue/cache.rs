//! The feature rows that boards add to the accumulator, computed when first needed and then cached.
//!
//! A table of every row would take 100 MB and long to fill, while a search meets only a few thousand.
//! The rows are from the mover's side, so every move changes them all, and the accumulator is summed afresh.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::io;

use fearless_simd::{Level, dispatch};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::features::{BoardView, GridView};
use super::layer::Block;
use super::model::{self, FeatureRow, Model, ROWS};
use crate::game::{Game, Ultimate};
use crate::memory::Memory;

// Each slot has a part of the cache to itself, so that one position's rows never evict each other.
const BOARD_ROWS: usize = 512;
const TARGET_ROWS: usize = 256;
const GRID_ROWS: usize = 512;
const CACHED: usize = 9 * (BOARD_ROWS + TARGET_ROWS) + GRID_ROWS + 1;
/// Set in every stored key, as new memory is zeroed.
const USED: u64 = 1 << 63;

/// The part that a row plays. Each has its own projection.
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

    fn projection(self) -> usize {
        match self {
            Self::Board(board) => board,
            Self::Target(board) => 9 + board,
            Self::FreeMove => 18,
            Self::Grid => 19,
        }
    }

    /// Where the cache keeps the row with this key.
    #[inline(always)]
    fn index(self, key: u64) -> usize {
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let among = |rows: usize| (hash >> (64 - rows.ilog2())) as usize;
        match self {
            Self::Board(board) => board * BOARD_ROWS + among(BOARD_ROWS),
            Self::Target(board) => 9 * BOARD_ROWS + board * TARGET_ROWS + among(TARGET_ROWS),
            Self::Grid => 9 * (BOARD_ROWS + TARGET_ROWS) + among(GRID_ROWS),
            Self::FreeMove => CACHED - 1,
        }
    }
}

/// Where a position's rows are in the cache: the nine boards' first.
pub type RowIndices = [u16; ROWS];

#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct RowCache {
    rows: [FeatureRow; CACHED],
    policy_biases: [Block; 9 * BOARD_ROWS],
    keys: [u64; CACHED.next_multiple_of(4)],
}

impl RowCache {
    /// Memory for an empty cache. Huge pages spare it a TLB miss on most rows.
    pub fn allocate() -> io::Result<Memory> {
        Memory::new(size_of::<Self>().div_ceil(1 << 20))
    }

    #[inline(always)]
    pub fn in_memory(memory: &mut Memory) -> &mut Self {
        Self::mut_from_prefix(memory.bytes()).expect("the memory is large enough, and aligned").0
    }

    pub fn clear(&mut self) {
        self.keys.fill(0);
    }

    /// Brings a position's rows into the cache. They stay until the next call.
    #[inline(always)]
    pub fn fetch(
        &mut self,
        level: Level,
        network: &Model,
        state: &Ultimate,
        indices: &mut RowIndices,
    ) {
        let mut find = |slot: Slot, key: u64| {
            let index = slot.index(key);
            if self.keys[index] != key | USED {
                self.keys[index] = key | USED;
                self.compute_row(level, network, state, slot, index);
            }
            index as u16
        };
        for (board, index) in indices[..9].iter_mut().enumerate() {
            *index = find(Slot::Board(board), BoardView::new(state, board).key());
        }
        let target = state.playable().trailing_zeros() as usize;
        indices[9] = if state.playable().is_power_of_two() {
            find(Slot::Target(target), BoardView::new(state, target).key())
        } else {
            find(Slot::FreeMove, 0)
        };
        indices[10] = find(Slot::Grid, GridView::new(state).key());
    }

    #[inline(always)]
    pub fn rows(&self, indices: &RowIndices) -> [&FeatureRow; ROWS] {
        let mut rows = [&self.rows[0]; ROWS];
        for (row, &index) in rows.iter_mut().zip(indices) {
            *row = &self.rows[usize::from(index)];
        }
        rows
    }

    /// What a board adds to the policy.
    #[inline(always)]
    pub fn policy_biases(&self, indices: &RowIndices, board: usize) -> &[i16; 16] {
        &self.policy_biases[usize::from(indices[board])].0
    }

    #[cold]
    #[inline(never)]
    fn compute_row(
        &mut self,
        level: Level,
        network: &Model,
        state: &Ultimate,
        slot: Slot,
        index: usize,
    ) {
        let code = match slot {
            Slot::Board(board) | Slot::Target(board) => {
                let [code @ .., policy_biases] =
                    *network.board_code(level, BoardView::new(state, board));
                if let Some(stored) = self.policy_biases.get_mut(index) {
                    *stored = policy_biases;
                }
                code
            }
            Slot::FreeMove => Default::default(),
            Slot::Grid => {
                let inputs = GridView::new(state).inputs();
                dispatch!(level, simd => network.grid.encode(simd, &inputs))
            }
        };
        let (projection, row) = (&network.projections[slot.projection()], &mut self.rows[index]);
        dispatch!(level, simd => *row = model::project(simd, projection, &code));
    }
}
