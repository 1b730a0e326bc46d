//! Why a text is refused, or may not mean what it was read as.

use thiserror::Error;

use super::Notation;
use crate::game::{MoveError, PositionError};
use crate::text::quoted;

/// Why a text is no position or game. Moves are counted in plies, from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The text is blank, or holds only comments or a result.
    #[error("there is neither a position nor a list of moves (the empty board is 'startpos')")]
    Empty,
    /// The position cannot be read.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// A move is illegal, or cannot be read.
    #[error("move {0}: {1}")]
    Move(usize, MoveError),
    /// A move is no cell in the numeric notation that was asked for.
    #[error("move {}: {} is not a move in the notation {}", .0, quoted(.1), .2)]
    NotInNotation(usize, String, Notation),
    /// The moves are numbers, and no numeric notation was asked for.
    #[error(
        "the moves are numbers, and one or two digits mean different cells in different programs"
    )]
    Numeric,
    /// The moves are refused in the notation that was asked for, but are legal in others.
    #[error("{cause}; they are legal in the notation {}", Notation::list(.fits))]
    WrongNotation {
        /// Why they are refused.
        cause: Box<Error>,
        /// The notations in which they are legal.
        fits: Vec<Notation>,
    },
    /// The first move has this number, but no position precedes it.
    #[error(
        "the moves are numbered from {0}, with no position to start from, and they do not continue the line before"
    )]
    NumberedFrom(u32),
    /// The first move is marked as O's, but X is to move.
    #[error("the moves start with one of O's, but X is to move")]
    StartsWithReply,
    /// A position follows another, or follows moves.
    #[error("'position' is given twice")]
    SecondPosition,
    /// The text goes on after the game's result.
    #[error("there is more than one game")]
    SecondGame,
    /// A comment or a variation is never closed.
    #[error("a {0} is never closed")]
    Unclosed(&'static str),
    /// A PGN tag is malformed, or has a value that it cannot take.
    #[error("cannot read the tag {}", quoted(.0))]
    Tag(String),
    /// The `SetUp` tag says that the game starts from a position, and none is given.
    #[error("the tag 'SetUp' promises a position, but there is no tag 'FEN'")]
    MissingFen,
    /// A link is malformed.
    #[error("{} is not state= and 93 digits, or actions= and moves by x and o in turn, such as x40o36", quoted(.0))]
    Link(String),
    /// The text is the address of a site other than uttt.ai.
    #[error("{} is a web address, and only those of uttt.ai hold a position", quoted(.0))]
    Address(String),
    /// Variations are nested more deeply than a game is long.
    #[error("the variations are nested too deeply")]
    TooDeep,
}

/// Why a text that was read may mean something else.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// The form of ultimattt or uttt.ai states results of the boards that its cells do not have.
    #[error(
        "the boards' results disagree with the cells, which are read board by board (some data sets order them by rows)"
    )]
    BoardResults,
    /// Moves in parentheses were played, as nothing shows the text to be PGN.
    #[error("the moves in parentheses are played, and not skipped as a variation of PGN")]
    Parentheses,
    /// The `PlyCount` tag is not the number of moves.
    #[error("the PlyCount tag is not the number of moves: the game may be cut short")]
    PlyCount,
    /// The moves end the game with another result than the stated one.
    #[error(
        "the stated result contradicts the moves under the tiebreak in force, so the moves' own result is used"
    )]
    Result,
    /// A variation has an illegal or unreadable move.
    #[error("a variation cannot be played, and is kept as a comment")]
    Variation,
}
