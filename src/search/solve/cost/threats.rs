//! One side's threats in the big grid, from which the cost model's features are made.

use crate::game::grid::{self, LINES, Mask};
use crate::search::solve::patterns::Flag;
use crate::search::solve::ultimate::UltimateNode;

/// How many values [`stake`] has.
pub const STAKES: usize = 15;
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

/// The [`LINES`] through each board. One with fewer than four repeats its last.
const LINES_THROUGH: [[u8; 4]; 9] = {
    let mut table = [[0; 4]; 9];
    let mut board = 0;
    while board < 9 {
        let (mut found, mut line) = (0, 0);
        while line < LINES.len() {
            if grid::contains(LINES[line], board) {
                let mut place = found;
                while place < 4 {
                    table[board][place] = line as u8;
                    place += 1;
                }
                found += 1;
            }
            line += 1;
        }
        board += 1;
    }
    table
};

/// What a board is worth to a side, from the marks that it needs and those that its best line needs beside it.
#[inline(always)]
pub fn stake(node: &UltimateNode, side: usize, board: usize) -> usize {
    // A row for each number of marks that the board needs. The last column is for a line that is out of reach.
    const TABLE: [[u8; 8]; 16] = {
        let mut table = [[0; 8]; 16];
        table[1] = [1, 2, 3, 4, 5, 5, 5, 6];
        table[2] = [7, 8, 9, 10, 10, 10, 10, 11];
        table[3] = [12, 12, 13, 13, 13, 13, 13, 14];
        table
    };
    let (lines, needs) = (node.needs(side).to_le_bytes(), node.board_of(side, board).needs);
    let [a, b, c, d] = LINES_THROUGH[board];
    let line = |index: u8| lines[usize::from(index % 8)];
    let beside = line(a).min(line(b)).min(line(c).min(line(d))) - needs;
    TABLE[usize::from(needs % 16)][usize::from(beside.min(7))].into()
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
