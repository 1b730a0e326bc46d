//! One side's threats in the big grid, from which the cost model's features are made.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};

use crate::game::grid::{self, LINES, Mask};
use crate::search::solve::patterns::Flag;
use crate::search::solve::ultimate::{MOVER, OPPONENT, UltimateNode};

/// How many values [`STAKE`] has.
const STAKES: usize = 15;
pub const STAKE_PAIRS: usize = STAKES * STAKES;
const BYTES: u64 = u64::MAX / 255;

/// For a set of the big grid's lines, the boards on them.
static BOARDS_ON: [Mask; 256] = {
    let mut table = [0; 256];
    let mut lines = 1_usize;
    while lines < table.len() {
        table[lines] = table[lines & (lines - 1)] | LINES[lines.trailing_zeros() as usize];
        lines += 1;
    }
    table
};

/// Four lists of a line through each board. A board with fewer repeats its last.
///
/// The mover's lines come first, and the opponent's from the sixteenth place on, as [`Stakes::new`] lays them out.
const LINES_THROUGH: [[u8; 32]; 4] = {
    let mut table = [[0; 32]; 4];
    let mut board = 0;
    while board < 9 {
        let (mut found, mut line) = (0, 0);
        while line < LINES.len() {
            if grid::contains(LINES[line], board) {
                let mut list = found;
                while list < 4 {
                    (table[list][board], table[list][16 + board]) = (line as u8, 8 + line as u8);
                    list += 1;
                }
                found += 1;
            }
            line += 1;
        }
        board += 1;
    }
    table
};

/// What a board is worth to a side, by the marks that it needs and those that its best line needs.
static STAKE: [[u8; 32]; 16] = {
    // By the marks that the line needs in its other boards. The last is for a line that is out of reach.
    let rows =
        [[1, 2, 3, 4, 5, 5, 5, 6], [7, 8, 9, 10, 10, 10, 10, 11], [12, 12, 13, 13, 13, 13, 13, 14]];
    let (mut table, mut index) = ([[0; 32]; 16], 32_usize);
    while index < 4 * 32 {
        let (needs, line) = (index / 32, index % 32);
        let beside = line.saturating_sub(needs);
        table[needs][line] = rows[needs - 1][if beside < 7 { beside } else { 7 }];
        index += 1;
    }
    table
};

/// What each board is worth to both sides.
pub struct Stakes<'a> {
    node: &'a UltimateNode,
    /// The marks that the best line through each board needs, as in [`LINES_THROUGH`].
    best_lines: [u8; 32],
}

impl<'a> Stakes<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, node: &'a UltimateNode) -> Self {
        let [own, other] = [node.needs(MOVER), node.needs(OPPONENT)];
        let needs: u8x32<S> = u64x4::simd_from(simd, [own, other, own, other]).bitcast();
        let mut best = u8x32::splat(simd, 31);
        for lines in &LINES_THROUGH {
            best = best.min(needs.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, lines)));
        }
        Self { node, best_lines: best.to_array() }
    }

    /// The mover's stake and the opponent's, as a number below [`STAKE_PAIRS`].
    #[inline(always)]
    pub fn pair(&self, board: usize) -> usize {
        let stake = |side| {
            let (needs, line) =
                (self.node.board_of(side, board).needs, self.best_lines[16 * side + board]);
            usize::from(STAKE[usize::from(needs % 16)][usize::from(line % 32)])
        };
        stake(MOVER) * STAKES + stake(OPPONENT)
    }
}

pub struct Threats {
    /// A byte for each line of the big grid: the marks that it still needs.
    needs: u64,
    /// The open boards that can add to the side's result.
    pub useful: Mask,
    /// Those that one mark would win or decide.
    pub threats: Mask,
    /// Those of them that decide, or are on a line that needs at most three marks.
    pub grave: Mask,
    pub deciding: Mask,
}

impl Threats {
    #[inline(always)]
    pub fn new(node: &UltimateNode, side: usize) -> Self {
        let (needs, deciding) = (node.needs(side), node.deciding_boards(side));
        let useful = node.open
            & if node.counts_boards {
                node.boards(side, Flag::InReach)
            } else {
                node.lines(side, Flag::InReach).on_any
            };
        let threats = deciding | node.boards(side, Flag::Threatened) & useful;
        let all = Self { needs, useful, threats, grave: 0, deciding };
        Self { grave: deciding | threats & all.boards_within(3), ..all }
    }

    /// The top bit of each line's byte, if the line needs at most `marks`.
    #[inline(always)]
    fn within(&self, marks: u64) -> u64 {
        ((128 + marks) * BYTES - self.needs) & (128 * BYTES)
    }

    /// How many lines need at most `marks`.
    #[inline(always)]
    pub fn lines_within(&self, marks: u64) -> usize {
        self.within(marks).count_ones() as usize
    }

    /// The boards on the lines that need at most `marks`.
    #[inline(always)]
    pub fn boards_within(&self, marks: u64) -> Mask {
        BOARDS_ON[((self.within(marks) >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize]
    }
}
