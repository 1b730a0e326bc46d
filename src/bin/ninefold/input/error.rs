//! Why an entry cannot be read.

use ninefold::engine;
use ninefold::game::{MoveError, PositionError, Variant};
use ninefold::text::quoted;
use thiserror::Error;

/// What is wrong with one entry. The entries after it are still read.
#[derive(Debug, Error)]
pub enum EntryError {
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("move {0}: {1}")]
    Move(usize, MoveError),
    #[error(
        "the moves are numbered from {0}, with no position to start from, and no line just before that they carry on"
    )]
    NumberedFrom(u32),
    #[error("the moves start with one of O's, with no position to start from")]
    StartsWithReply,
    #[error("there is neither a position nor a list of moves (the empty board is 'startpos')")]
    NoPosition,
    #[error("the game is {game}, but the position is {found}")]
    WrongGame { game: Variant, found: Variant },
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("unknown key {}{}", quoted(.key), .nearest.as_ref().map(|key| format!(": did you mean '{key}'?")).unwrap_or_default())]
    UnknownKey { key: String, nearest: Option<String> },
    #[error("{} is given twice", quoted(.0))]
    Twice(String),
    #[error("{key} cannot be {}: it takes {expected}", quoted(.value))]
    BadValue { key: String, value: String, expected: &'static str },
    #[error(transparent)]
    Option(#[from] engine::Error),
    #[error(
        "the row has {found} cells, but the header has {expected}: put quotes around a cell that holds {delimiter:?}"
    )]
    Cells { found: usize, expected: usize, delimiter: char },
    #[error("a quote is never closed")]
    OpenQuote,
    #[error("item {0} of the array: {1}")]
    Item(u64, Box<EntryError>),
}
