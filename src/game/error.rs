//! Why a position is refused.

use thiserror::Error;

use super::{Move, MoveError, Tiebreak};
use crate::text::quoted;

/// Two different tiebreaks were stated for one position.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the position states the tiebreak '{own}', but '{given}' was given")]
#[non_exhaustive]
pub struct TiebreakConflict {
    /// The position's.
    pub own: Tiebreak,
    /// The one that it was asked to take.
    pub given: Tiebreak,
}

/// Why a position cannot be read. Its message names the cause.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error(transparent)]
pub struct PositionError(#[from] pub(super) PositionErrorKind);

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub(crate) enum PositionErrorKind {
    #[error("the position is empty")]
    Empty,
    #[error("the position lacks {0}")]
    Missing(&'static str),
    #[error("unexpected {} after the position", quoted(.0))]
    Trailing(String),
    #[error("{} is not {expected}", quoted(.word))]
    Unexpected { word: String, expected: &'static str },
    #[error("{} has {found} {parts}, not {expected}", quoted(.text))]
    Shape { text: String, parts: &'static str, found: usize, expected: &'static str },
    #[error("both sides hold a line in the board from {} to {}", Move::at(*.0, 6), Move::at(*.0, 2))]
    TwoLinesInBoard(usize),
    #[error("both sides hold a line in the big grid")]
    TwoLinesInGrid,
    #[error("the last move '{0}' is not a mark of the side that has just moved")]
    LastMove(Move),
    #[error("the last move {0}")]
    Ambiguous(MoveError),
    #[error("no mark of the opponent sends the mover to board {0}")]
    NoSender(usize),
    #[error("play cannot reach this classic position: {0}")]
    Unreachable(&'static str),
}

impl PositionErrorKind {
    pub fn unexpected(word: impl Into<String>, expected: &'static str) -> Self {
        Self::Unexpected { word: word.into(), expected }
    }

    pub fn shape(text: &str, found: usize, parts: &'static str, expected: &'static str) -> Self {
        Self::Shape { text: text.into(), parts, found, expected }
    }
}
