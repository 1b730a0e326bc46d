//! The notations of a move.

use strum::{Display, EnumString, VariantNames};

use crate::game::{Move, Variant};
use crate::names::{NameError, serde_by_name};

/// How moves are written. Programs number the cells in different ways, so a numeric notation is never guessed.
/// Moves such as `e5` are read in all of them.
///
/// ```
/// use ninefold::notation::Notation;
///
/// assert_eq!("board-cell".parse(), Ok(Notation::BoardCell));
/// assert_eq!(Notation::RowCol.to_string(), "rowcol");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Notation {
    /// `e5 d6 c8`: a column and a row, from the bottom left. ultimattt's `ee ea af` is read too.
    #[default]
    A1,
    /// `4 4, 3 3, 1 2`: CodinGame's row and column, from 0 at the top left.
    #[strum(serialize = "rowcol")]
    RowCol,
    /// `40 36 5`: 9 × board + cell, both from 0 in reading order. In the classic game, the cell alone.
    Index,
    /// `5-5 5-1 1-6`: a board and a cell, from 1 in reading order, with `-`, `.` or nothing between.
    BoardCell,
}
serde_by_name!(Notation);

impl Notation {
    pub(super) const NUMERIC: [Self; 3] = [Self::RowCol, Self::Index, Self::BoardCell];

    pub(super) fn list(notations: &[Self]) -> String {
        notations.iter().map(Self::to_string).collect::<Vec<_>>().join(" or ")
    }

    /// A move in this notation.
    ///
    /// ```
    /// use ninefold::{game::Variant, notation::Notation};
    ///
    /// assert_eq!(Notation::RowCol.write("c8".parse()?, Variant::Ultimate), "1 2");
    /// # Ok::<(), ninefold::game::MoveError>(())
    /// ```
    pub fn write(self, mv: Move, variant: Variant) -> String {
        match (self, variant) {
            (Self::A1, _) => mv.to_string(),
            (Self::RowCol, _) => {
                format!("{} {}", (variant.width() - 1).saturating_sub(mv.row()), mv.column())
            }
            (Self::Index, Variant::Classic) => mv.cell().to_string(),
            (Self::Index, _) => mv.index().to_string(),
            (Self::BoardCell, _) => format!("{}-{}", mv.board() + 1, mv.cell() + 1),
        }
    }

    /// The cell that a word of digits stands for.
    pub(super) fn cell(self, word: &str, variant: Variant) -> Option<Move> {
        match (self, word.as_bytes()) {
            (Self::RowCol, &[row @ b'0'..=b'8', b' ', column @ b'0'..=b'8']) => {
                let row = (variant.width() - 1).checked_sub(usize::from(row - b'0'))?;
                Move::new(usize::from(column - b'0'), row)
            }
            (Self::Index, _) => match (variant, word.parse().ok()?) {
                (Variant::Classic, cell @ 0..9) => Some(Move::at(Move::CLASSIC_BOARD, cell)),
                (_, index) => Move::from_index(index),
            },
            (Self::BoardCell, &[board, cell] | &[board, b'-' | b'.', cell]) => {
                let place = |digit| matches!(digit, b'1'..=b'9').then(|| usize::from(digit - b'1'));
                Some(Move::at(place(board)?, place(cell)?))
            }
            _ => None,
        }
    }
}
