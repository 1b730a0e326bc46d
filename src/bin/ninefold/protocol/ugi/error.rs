//! Why a command is refused.

use ninefold::engine;
use ninefold::game::{MoveError, PositionError, Variant};
use ninefold::text::quoted;
use thiserror::Error;

use crate::lines::MAX_LINE;

#[derive(Debug, Error)]
pub enum Error {
    #[error("unknown command {}: 'help' lists the commands", quoted(.0))]
    UnknownCommand(String),
    #[error("{} is not {expected}", quoted(.word))]
    Unexpected { word: String, expected: &'static str },
    #[error("{} needs {expected}", quoted(.word))]
    Missing { word: String, expected: &'static str },
    #[error("unexpected {} after {}", quoted(.word), quoted(.after))]
    Trailing { word: String, after: String },
    #[error("{limit} cannot be {}: it takes a whole number from {least} to {most}", quoted(.word))]
    Number { limit: String, word: String, least: i128, most: i128 },
    #[error("the network values unfinished games of Ultimate only")]
    NoEvaluation,
    #[error("cannot allocate the network's cache: {0}")]
    Memory(std::io::Error),
    #[error("{} is not UTF-8 text", quoted(.0))]
    NotUtf8(String),
    #[error("the line that starts with {} is too long: the most is {} MiB", quoted(.0), MAX_LINE >> 20)]
    TooLong(String),
    #[error(
        "{} is a position of the {found} game, but Game is {expected}: send 'setoption name Game value {found}' first",
        quoted(.fen)
    )]
    OtherGame { fen: String, found: Variant, expected: Variant },
    #[error("'{0}' has no position, as the last one was refused: send 'position' or 'uginewgame'")]
    NoPosition(&'static str),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("{cause} (move {number} of the list)")]
    Move { number: usize, cause: MoveError },
    #[error(transparent)]
    Engine(#[from] engine::Error),
}

impl Error {
    pub fn unexpected(word: &str, expected: &'static str) -> Self {
        Self::Unexpected { word: word.into(), expected }
    }

    pub fn missing(word: &str, expected: &'static str) -> Self {
        Self::Missing { word: word.into(), expected }
    }

    pub fn trailing(word: &str, after: &str) -> Self {
        Self::Trailing { word: word.into(), after: after.into() }
    }

    /// Harnesses send the same options to every engine, so an unknown one is no fault.
    pub fn is_only_a_warning(&self) -> bool {
        matches!(self, Self::Engine(engine::Error::UnknownOption(_)))
    }
}
