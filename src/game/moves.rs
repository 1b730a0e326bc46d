//! A move, its text, and why one is refused.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use thiserror::Error;

use crate::text::quoted;

/// The legal moves of a position, off the heap.
pub(crate) type MoveList = ArrayVec<Move, { Move::COUNT }>;

/// A cell to mark, written as in chess: `a1` is bottom left and `i9` top right.
///
/// The classic board is the corner from `a1` to `c3`, so one type and one notation serve both games.
/// Moves sort board by board, in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

impl Move {
    /// The cells of the Ultimate board.
    pub const COUNT: usize = 81;
    /// The small board whose cells have the classic board's names, `a1` to `c3`.
    pub(crate) const CLASSIC_BOARD: usize = 6;

    /// The move in a column and a row, counted from 0 at `a1`; `None` past 8.
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column > 8 || row > 8 {
            return None;
        }
        let from_top = 8 - row;
        Some(Self::at(from_top / 3 * 3 + column / 3, from_top % 3 * 3 + column % 3))
    }

    /// The column: 0 for `a`.
    pub const fn column(self) -> usize {
        self.board() % 3 * 3 + self.cell() % 3
    }

    /// The row: 0 for `1`, at the bottom.
    pub const fn row(self) -> usize {
        8 - (self.board() / 3 * 3 + self.cell() / 3)
    }

    /// The small board that holds the cell, 0–8 in reading order.
    #[inline]
    pub const fn board(self) -> usize {
        (self.0 >> 4) as usize
    }

    /// The cell's place in its board, 0–8 in reading order: the board that it sends the opponent to.
    #[inline]
    pub const fn cell(self) -> usize {
        (self.0 & 15) as usize
    }

    #[inline]
    pub(crate) const fn at(board: usize, cell: usize) -> Self {
        debug_assert!(board < 9 && cell < 9);
        Self((board << 4 | cell) as u8)
    }

    /// A number below [`Move::COUNT`], for tables and files: 9 × board + cell.
    ///
    /// ```
    /// use ninefold::game::Move;
    ///
    /// let centre: Move = "e5".parse()?;
    /// assert_eq!(centre.index(), 40);
    /// assert_eq!(Move::from_index(40), Some(centre));
    /// assert_eq!(Move::all().nth(40), Some(centre));
    /// # Ok::<(), ninefold::game::MoveError>(())
    /// ```
    #[inline]
    pub const fn index(self) -> usize {
        self.board() * 9 + self.cell()
    }

    /// The move with this [`Move::index`]; `None` past 80.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self::at(index / 9, index % 9)) } else { None }
    }

    /// Every cell of the Ultimate board, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).filter_map(Self::from_index)
    }
}

/// Why a move cannot be read or played.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is not a move.
    #[error("{} is not a move: write a column and a row, such as b2", quoted(.0))]
    Unreadable(String),
    /// The text is two digits.
    #[error(
        "{} is ambiguous: two digits mean different cells in different programs, so write a column and a row, such as b2",
        quoted(.0)
    )]
    TwoDigits(String),
    /// The cell is not on the classic board.
    #[error("illegal move '{0}': the classic board runs from a1 to c3")]
    OffBoard(Move),
    /// The game has ended.
    #[error("illegal move '{0}': the game is over")]
    GameOver(Move),
    /// The cell holds a mark.
    #[error("illegal move '{0}': the cell is taken")]
    Taken(Move),
    /// The cell's board is won or full.
    #[error("illegal move '{0}': its board is closed")]
    ClosedBoard(Move),
    /// The mover was sent to another board, whose number is given.
    #[error("illegal move '{}': the mover is sent to the board from {} to {}", .0, Move::at(*.1, 6), Move::at(*.1, 2))]
    WrongBoard(Move, usize),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = [b'a' + self.column() as u8, b'1' + self.row() as u8];
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads `e5`, or ultimattt's board and cell letters (`ee`), in either case.
impl FromStr for Move {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let unreadable = || MoveError::Unreadable(text.into());
        let &[first, second] = text.as_bytes() else { return Err(unreadable()) };
        let letter = |byte: u8| usize::from(byte - b'a');
        match (first.to_ascii_lowercase(), second.to_ascii_lowercase()) {
            (column @ b'a'..=b'i', row @ b'1'..=b'9') => {
                Self::new(letter(column), usize::from(row - b'1')).ok_or_else(unreadable)
            }
            (board @ b'a'..=b'i', cell @ b'a'..=b'i') => Ok(Self::at(letter(board), letter(cell))),
            (b'0'..=b'9', b'0'..=b'9') => Err(MoveError::TwoDigits(text.into())),
            _ => Err(unreadable()),
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
