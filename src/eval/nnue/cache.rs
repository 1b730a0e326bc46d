//! The feature rows that boards add to the accumulator, computed when first needed and then cached.
//!
//! A table of every row would take 100 MB and long to fill, while a search meets only a few thousand.
//! The rows are from the mover's side, so every move changes them all, and the accumulator is summed afresh.

use fearless_simd::{Level, dispatch};

use super::features::{BoardView, GridView};
use super::layer::Block;
use super::model::{self, FeatureRow, Model, ROWS};
use crate::game::{Game, Ultimate};

// Each slot has a part of the cache to itself, so that one position's rows never evict each other.
const BOARD_ROWS: usize = 512;
const TARGET_ROWS: usize = 256;
const GRID_ROWS: usize = 2048;
const CACHED: usize = 9 * (BOARD_ROWS + TARGET_ROWS) + GRID_ROWS + 1;
const NO_KEY: u64 = u64::MAX;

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

    #[inline]
    fn index(self) -> usize {
        match self {
            Self::Board(board) => board,
            Self::Target(board) => 9 + board,
            Self::FreeMove => 18,
            Self::Grid => 19,
        }
    }

    /// Where the cache keeps the row with this key.
    #[inline]
    fn place(self, key: u64) -> usize {
        let hash = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        let among = |rows: usize| (hash >> (32 - rows.ilog2())) as usize;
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

pub struct RowCache {
    keys: Box<[u64; CACHED]>,
    rows: Box<[FeatureRow; CACHED]>,
    policy_biases: Box<[Block; CACHED]>,
}

#[expect(clippy::unnecessary_box_returns, reason = "the array is too large for the stack")]
fn filled<T: Copy>(value: T) -> Box<[T; CACHED]> {
    vec![value; CACHED]
        .try_into()
        .unwrap_or_else(|_| unreachable!("the vector has the array's length"))
}

impl RowCache {
    pub fn new() -> Self {
        Self {
            keys: filled(NO_KEY),
            rows: filled(FeatureRow::default()),
            policy_biases: filled(Block::default()),
        }
    }

    /// Brings a position's rows into the cache. They stay until the next call.
    #[inline]
    pub fn fetch(&mut self, level: Level, network: &Model, state: &Ultimate) -> RowIndices {
        let mut places = [0; ROWS];
        let mut find = |slot: Slot, key: u64| {
            let place = slot.place(key);
            if self.keys[place] != key {
                self.keys[place] = key;
                self.compute_row(level, network, state, slot, place);
            }
            place as u16
        };
        for (board, place) in places[..9].iter_mut().enumerate() {
            *place = find(Slot::Board(board), BoardView::new(state, board).key());
        }
        let target = state.playable().trailing_zeros() as usize;
        places[9] = if state.playable().is_power_of_two() {
            find(Slot::Target(target), BoardView::new(state, target).key())
        } else {
            find(Slot::FreeMove, 0)
        };
        places[10] = find(Slot::Grid, GridView::new(state).key());
        places
    }

    #[inline]
    pub fn rows(&self, places: &RowIndices) -> [&FeatureRow; ROWS] {
        std::array::from_fn(|row| &self.rows[usize::from(places[row])])
    }

    /// What a board tells the policy.
    #[inline]
    pub fn policy_biases(&self, places: &RowIndices, board: usize) -> &[i16; 16] {
        &self.policy_biases[usize::from(places[board])].0
    }

    #[cold]
    fn compute_row(
        &mut self,
        level: Level,
        network: &Model,
        state: &Ultimate,
        slot: Slot,
        place: usize,
    ) {
        let projection = &network.projections[slot.index()];
        dispatch!(level, simd => {
            let code = match slot {
                Slot::Board(board) | Slot::Target(board) => {
                    let [code @ .., policy_biases] = network.board_code(simd, BoardView::new(state, board));
                    self.policy_biases[place] = policy_biases;
                    code
                }
                Slot::FreeMove => Default::default(),
                Slot::Grid => network.grid.encode(simd, &GridView::new(state).inputs()),
            };
            self.rows[place] = model::project(simd, projection, &code);
        });
    }
}
