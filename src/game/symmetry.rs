//! The eight symmetries of the square.

use super::grid::{self, Mask};
use super::{Move, Variant};

/// A reflection or rotation, which maps the big grid and every small board alike. It keeps a position's value.
///
/// ```
/// use ninefold::game::{Move, Position, Symmetry, Variant};
///
/// let position: Position = "9/9/9/9/9/9/9/9/x8 o 1 a1".parse()?;
/// let (canonical, symmetry) = position.canonical();
/// assert_eq!(position.transformed(symmetry), canonical);
/// assert!(Symmetry::all().all(|other| position.transformed(other).canonical().0 == canonical));
///
/// // An answer for the canonical position maps back by the inverse.
/// let answer: Move = canonical.moves()[0];
/// assert!(position.check(symmetry.inverse().apply(answer, Variant::Ultimate)).is_ok());
/// # Ok::<(), ninefold::game::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    const MIRROR: u8 = 1;
    const FLIP: u8 = 2;
    const TRANSPOSE: u8 = 4;

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        // Only the two quarter turns are not their own inverses.
        let is_quarter_turn =
            self.0 == Self::TRANSPOSE | Self::MIRROR || self.0 == Self::TRANSPOSE | Self::FLIP;
        if is_quarter_turn { Self(self.0 ^ (Self::MIRROR | Self::FLIP)) } else { self }
    }

    /// Where a cell of this game's board goes.
    pub fn apply(self, cell: Move, variant: Variant) -> Move {
        let board = match variant {
            Variant::Ultimate => self.place(cell.board()),
            Variant::Classic => Move::CLASSIC_BOARD,
        };
        Move::at(board, self.place(cell.cell()))
    }

    /// Where a set of places goes.
    pub(crate) fn places(self, mut set: Mask) -> Mask {
        // Swaps each place of `low` with the one `distance` above it.
        let swap = |set: Mask, low: Mask, distance: u32| {
            let differing = (set ^ set >> distance) & low;
            set ^ differing ^ differing << distance
        };
        if self.0 & Self::MIRROR != 0 {
            set = swap(set, 0o111, 2);
        }
        if self.0 & Self::FLIP != 0 {
            set = swap(set, 0o007, 6);
        }
        if self.0 & Self::TRANSPOSE != 0 {
            set = swap(swap(set, 0o042, 2), 0o004, 4);
        }
        set & grid::FULL
    }

    /// Where a place of a 3×3 grid goes.
    pub(crate) fn place(self, place: usize) -> usize {
        let column = if self.0 & Self::MIRROR == 0 { place % 3 } else { 2 - place % 3 };
        let row = if self.0 & Self::FLIP == 0 { place / 3 } else { 2 - place / 3 };
        if self.0 & Self::TRANSPOSE == 0 { row * 3 + column } else { column * 3 + row }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_goes_where_its_places_go() {
        for (symmetry, set) in
            Symmetry::all().flat_map(|symmetry| (0..512).map(move |set| (symmetry, set)))
        {
            let expected: Mask =
                grid::places(set).map(|place| grid::bit(symmetry.place(place))).sum();
            assert_eq!(symmetry.places(set), expected);
        }
    }

    #[test]
    fn the_inverse_undoes_each_symmetry() {
        for symmetry in Symmetry::all() {
            assert!((0..9).all(|place| symmetry.inverse().place(symmetry.place(place)) == place));
        }
    }
}
