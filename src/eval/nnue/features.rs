//! The network's inputs. `scripts/network/features.py` computes the same ones, and a test compares them.

use super::layer::{Block, LANES, ONE};
use crate::game::grid::{self, FULL, LINES, Mask};
use crate::game::{Game, Symmetry, Tiebreak, Ultimate};

pub const FEATURES: usize = 64;

pub type Inputs = [Block; FEATURES / LANES];

/// A small board, from the mover's side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardView {
    own: Mask,
    other: Mask,
}

impl BoardView {
    /// Stands in for the target of a free move.
    pub const FREE_MOVE: Self = Self { own: FULL, other: 0 };

    #[inline]
    pub fn new(state: &Ultimate, board: usize) -> Self {
        Self {
            own: state.marks(state.mover(), board),
            other: state.marks(state.mover().opponent(), board),
        }
    }

    /// Every way to mark a board.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=FULL).flat_map(|own| {
            let subset = move |other: &Mask| other.checked_sub(1).map(|less| less & !own);
            std::iter::successors(Some(FULL & !own), subset).map(move |other| Self { own, other })
        })
    }

    /// A board with the same inputs. All that one side has won become the same.
    pub fn simplified(self) -> Self {
        match (grid::has_line(self.own), grid::has_line(self.other)) {
            (true, _) => Self { own: FULL, other: 0 },
            (_, true) => Self { own: 0, other: FULL },
            _ => self,
        }
    }

    pub fn transformed(self, symmetry: Symmetry) -> Self {
        Self { own: symmetry.places(self.own), other: symmetry.places(self.other) }
    }

    #[inline]
    pub fn pattern(self) -> usize {
        grid::pattern([self.own, self.other])
    }

    /// A mark that can no longer be part of a line is only a cell that is not empty.
    pub fn inputs(self) -> Inputs {
        let Self { own, other } = self;
        let empty =
            if grid::has_line(own) || grid::has_line(other) { 0 } else { FULL & !(own | other) };
        let side = |own: Mask, other: Mask| {
            let live = match empty {
                0 => FULL * Mask::from(grid::has_line(own)),
                _ => own & grid::on_open_lines(other),
            };
            let begun =
                LINES.into_iter().filter(|line| line & other == 0 && grid::count(line & own) == 1);
            [live, empty & grid::completions(own), empty & begun.fold(0, |all, line| all | line)]
        };
        let planes = [empty].into_iter().chain(side(own, other)).chain(side(other, own));
        spread(planes, grid::count(empty) % 2)
    }
}

/// The big grid, from the mover's side.
#[derive(Clone, Copy)]
pub struct GridView {
    /// For the mover and then the opponent: the boards won, and those that they can still win.
    sides: [[Mask; 2]; 2],
    count_rule: bool,
}

impl GridView {
    #[inline]
    pub fn new(state: &Ultimate) -> Self {
        let sides = [state.mover(), state.mover().opponent()]
            .map(|side| [state.won(side), state.winnable(side)]);
        Self { sides, count_rule: state.tiebreak() == Tiebreak::Count }
    }

    /// It is never 0.
    #[inline]
    pub fn key(self) -> u64 {
        self.sides
            .as_flattened()
            .iter()
            .fold(2 | u64::from(self.count_rule), |key, &boards| key << 9 | u64::from(boards))
    }

    #[inline]
    pub fn inputs(self) -> Inputs {
        let useful = self.sides.map(|[won, winnable]| grid::on_open_lines(!(won | winnable)));
        let planes = [0, 1].into_iter().flat_map(|side| {
            let [won, winnable] = self.sides[side];
            [won, winnable & grid::completions(won), winnable & useful[side]]
        });
        let [won, lost] = self.sides.map(|[won, _]| i32::from(grid::count(won)));
        let lead = (won - lost).clamp(-3, 3);
        let count_rule = Mask::from(self.count_rule);
        let flags = count_rule
            | Mask::from(useful[0] != 0) << 1
            | Mask::from(useful[1] != 0) << 2
            | count_rule << (6 + lead);
        spread(planes.chain([flags & FULL]), (flags >> 9) as u8)
    }
}

/// Seven sets of nine places and one more bit, as inputs.
#[inline]
fn spread(planes: impl DoubleEndedIterator<Item = Mask>, last: u8) -> Inputs {
    let bits = planes.rev().fold(u64::from(last), |bits, plane| bits << 9 | u64::from(plane));
    let block =
        |bits: u32| Block(std::array::from_fn(|lane| ONE * i16::from(bits & 1 << lane != 0)));
    [block(bits as u32), block((bits >> LANES) as u32)]
}
