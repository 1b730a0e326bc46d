//! The eight symmetries of the square.

use super::Move;

/// A reflection or rotation, which maps the big grid and every small board alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    const MIRROR: u8 = 1;
    const FLIP: u8 = 2;
    const TRANSPOSE: u8 = 4;

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Where a place of a 3×3 grid goes.
    pub fn place(self, place: usize) -> usize {
        let column = if self.0 & Self::MIRROR == 0 { place % 3 } else { 2 - place % 3 };
        let row = if self.0 & Self::FLIP == 0 { place / 3 } else { 2 - place / 3 };
        if self.0 & Self::TRANSPOSE == 0 { row * 3 + column } else { column * 3 + row }
    }

    /// Where a cell of the Ultimate board goes.
    pub fn cell(self, mv: Move) -> Move {
        Move::at(self.place(mv.board()), self.place(mv.cell()))
    }
}
