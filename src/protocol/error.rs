//! Why a line is refused.

use thiserror::Error;

use crate::engine;
use crate::game::{MoveError, PositionError, Variant};
use crate::text::quoted;

/// Why a line is refused. Its message names the cause.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct Error(#[from] pub(super) Cause);

impl Error {
    /// What is wrong with the move, if the line was refused for a move that it names.
    pub fn move_error(&self) -> Option<&MoveError> {
        match &self.0 {
            Cause::Move(cause) | Cause::ListedMove { cause, .. } => Some(cause),
            _ => None,
        }
    }
}

#[derive(Debug, Error)]
pub(super) enum Cause {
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
    #[error(
        "{} is a position of the {found} game, but Game is {expected}: send 'setoption name Game value {found}' first",
        quoted(.fen)
    )]
    OtherGame { fen: String, found: Variant, expected: Variant },
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("{cause} (move {number} of the list)")]
    ListedMove { number: usize, cause: MoveError },
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error("{0}")]
    Turn(&'static str),
}

impl Cause {
    pub fn unexpected(word: &str, expected: &'static str) -> Self {
        Self::Unexpected { word: word.into(), expected }
    }

    pub fn missing(word: &str, expected: &'static str) -> Self {
        Self::Missing { word: word.into(), expected }
    }

    pub fn trailing(word: &str, after: &str) -> Self {
        Self::Trailing { word: word.into(), after: after.into() }
    }
}
