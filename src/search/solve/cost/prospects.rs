//! What each open board is worth to one side.

#![expect(
    clippy::inline_always,
    reason = "the model's pass over these is one piece of vector code"
)]

use crate::game::grid::{FULL, LINES, Mask};
use crate::search::solve::question::Question;
use crate::search::solve::ultimate::UltimateQuestion;

/// How many values [`Prospects::stake`] has.
pub const STAKES: usize = 19;
/// How many values [`Prospects::urgency`] has.
pub const URGENCIES: usize = 6;

/// A small number for each board, in four bits each.
#[derive(Clone, Copy)]
struct Tally(u64);

impl Tally {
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

pub struct Prospects {
    closeness: Tally,
    urgency: Tally,
    /// How many lines are within reach.
    pub lines: usize,
    /// How many need at most four marks.
    pub near_lines: usize,
    /// The boards of use that one mark would win or decide.
    pub threats: Mask,
    /// Those of them that decide, or are on a line that needs at most three marks.
    pub grave_threats: Mask,
    /// Where the other side must not send this one.
    pub fatal: Mask,
}

impl Prospects {
    #[inline(always)]
    pub fn new(question: &UltimateQuestion, side: usize) -> Self {
        let (needs, open) = (question.needs[side], question.state().open());
        let within = |marks| lines_within(needs, marks);
        let on = |marks| BOARDS_ON[usize::from(within(marks))];
        let deciding = question.deciding_boards(side);
        let useful =
            deciding | open & if question.counts_boards() { question.reach(side) } else { on(9) };
        let threats = deciding | question.threats[side] & useful;
        let grave_threats = deciding | threats & on(3);
        Self {
            closeness: Tally::of([on(1), on(2), on(3), on(4), on(6), on(9)]),
            urgency: Tally::of([useful, threats | on(4), threats, grave_threats, deciding]),
            lines: within(9).count_ones() as usize,
            near_lines: within(4).count_ones() as usize,
            threats,
            grave_threats,
            fatal: if deciding == 0 { 0 } else { deciding | FULL & !open },
        }
    }

    /// The marks that an open board `needs`, and how few its best line needs, as one number.
    #[inline(always)]
    pub fn stake(&self, board: usize, needs: u8) -> usize {
        // A board that needs more marks has fewer degrees of closeness, and one out of reach has none.
        const FIRST: [u8; 16] = [0, 1, 8, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        usize::from(FIRST[usize::from(needs) % 16]) + self.closeness.get(board)
    }

    /// From 0 up: of no use, of use, on a near line, a threat, a grave threat, deciding.
    #[inline(always)]
    pub fn urgency(&self, board: usize) -> usize {
        self.urgency.get(board)
    }
}
