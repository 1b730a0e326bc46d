//! One side's threats in the big grid, from which the cost model's features are made.

#![expect(
    clippy::inline_always,
    reason = "the model's pass over these is one piece of vector code"
)]

use crate::game::grid::{FULL, LINES, Mask};
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::UltimateNode;

/// How many values [`Threats::stake`] has.
pub const STAKES: usize = 19;
/// How many values [`Threats::urgency`] has.
pub const URGENCIES: usize = 6;

/// A small number for each board, in four bits each.
#[derive(Clone, Copy)]
struct BoardCounts(u64);

impl BoardCounts {
    /// How many of the sets each board is in.
    #[inline(always)]
    fn of<const N: usize>(sets: [Mask; N]) -> Self {
        static SPREAD: [u64; 512] = {
            let mut table = [0; 512];
            let mut set = 1;
            while set < table.len() {
                table[set] = table[set / 2] << 4 | set as u64 & 1;
                set += 1;
            }
            table
        };
        Self(sets.iter().map(|&set| SPREAD[usize::from(set & FULL)]).sum())
    }

    #[inline(always)]
    fn get(self, board: usize) -> usize {
        (self.0 >> (4 * board)) as usize & 15
    }
}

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

/// The set of lines that need at most `marks`, from a byte of needs for each line.
#[inline(always)]
fn lines_within(needs: u64, marks: u64) -> u8 {
    const BYTES: u64 = u64::MAX / 255;
    let flags = ((128 + marks) * BYTES - needs) >> 7 & BYTES;
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

pub struct Threats {
    /// For each board: how many of the limits 1, 2, 3, 4, 6 and 9 the needs of its best big line are within.
    closeness: BoardCounts,
    urgency: BoardCounts,
    /// How many lines are within reach.
    pub lines: usize,
    /// How many need at most four marks.
    pub near_lines: usize,
    /// The boards that matter to the result and that one mark would win or decide.
    pub threats: Mask,
    /// Those of them that decide, or are on a line that needs at most three marks.
    pub grave_threats: Mask,
    /// The boards that the opponent loses by sending this side to.
    pub fatal: Mask,
}

impl Threats {
    #[inline(always)]
    pub fn new(node: &UltimateNode, side: usize) -> Self {
        let (needs, open) = (node.needs[side], node.state().open());
        let within = |marks| lines_within(needs, marks);
        let on = |marks| BOARDS_ON[usize::from(within(marks))];
        let deciding = node.deciding_boards(side);
        let useful = deciding | open & if node.counts_boards() { node.reach(side) } else { on(9) };
        let threats = deciding | node.threats[side] & useful;
        let grave_threats = deciding | threats & on(3);
        Self {
            closeness: BoardCounts::of([on(1), on(2), on(3), on(4), on(6), on(9)]),
            urgency: BoardCounts::of([useful, threats | on(4), threats, grave_threats, deciding]),
            lines: within(9).count_ones() as usize,
            near_lines: within(4).count_ones() as usize,
            threats,
            grave_threats,
            fatal: if deciding == 0 { 0 } else { deciding | FULL & !open },
        }
    }

    /// An index for two numbers: the marks that an open board `needs`, and the marks that its best big line needs.
    #[inline(always)]
    pub fn stake(&self, board: usize, needs: u8) -> usize {
        // The first index for each `needs`. A line needs at least as many marks as its board, so the ranges shrink.
        const FIRST: [u8; 16] = [0, 1, 8, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        usize::from(FIRST[usize::from(needs) % 16]) + self.closeness.get(board)
    }

    /// From 0 up: of no use, of use, on a near line, a threat, a grave threat, deciding.
    #[inline(always)]
    pub fn urgency(&self, board: usize) -> usize {
        self.urgency.get(board)
    }
}
