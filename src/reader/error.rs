//! Why a file or an entry cannot be read, or may not mean what it was read as.

use std::io;

use thiserror::Error;

use crate::game::{TiebreakConflict, Variant};
use crate::text::quoted;
use crate::{engine, notation, selfplay};

/// What is wrong with a whole file.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a kind of file that holds no games. The text says which.
    #[error("{0}")]
    Kind(&'static str),
    /// It is a self-play file that cannot be read.
    #[error(transparent)]
    SelfPlay(#[from] selfplay::Error),
    /// It is a journal of another version of the format.
    #[error("the file has format {}, and this version of ninefold reads format 1", quoted(.0))]
    Version(String),
    /// The rules in the journal's header on this line are unknown, or differ from the stated ones.
    #[error("line {0}: {1}")]
    Header(u64, EntryError),
    /// A table was asked for, and this line is an entry that comes before any header.
    #[error("line {0}: no header before it names a column 'position', 'fen' or 'moves'")]
    NoHeader(u64),
}

/// What is wrong with one entry. The entries after it are still read.
#[derive(Debug, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum EntryError {
    #[error(
        "the text is not valid in its encoding (UTF-8 unless another is named), or holds a NUL"
    )]
    Encoding,
    #[error("the {0} is longer than 1 MiB")]
    TooLong(&'static str),
    #[error(transparent)]
    Notation(#[from] notation::Error),
    #[error(transparent)]
    Tiebreak(#[from] TiebreakConflict),
    #[error("the game is {game}, but the position is {found}")]
    WrongGame { game: Variant, found: Variant },
    #[error("{} holds a position that the moves may start from: rename it to 'fen' if they do, or remove it", quoted(.0))]
    Unread(String),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("it is JSON, and another format was named")]
    UnexpectedJson,
    #[error("it is a tag of PGN, and another format was named")]
    UnexpectedTag,
    #[error("unknown key {}{}", quoted(.key), .nearest.map(|key| format!(": did you mean '{key}'?")).unwrap_or_default())]
    UnknownKey { key: String, nearest: Option<&'static str> },
    #[error("{} is given twice", quoted(.0))]
    Twice(&'static str),
    #[error("{key} cannot be {}: it takes {expected}", quoted(.value))]
    BadValue { key: &'static str, value: String, expected: &'static str },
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
    #[error("the record of self-play is damaged")]
    Damaged,
    /// Only from [`read`](super::read), whose text is the whole file.
    #[error(transparent)]
    File(Box<Error>),
}

/// Why an entry may not be read as it was meant.
#[derive(Clone, Debug, Error, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Warning {
    #[error(transparent)]
    Notation(notation::Warning),
    #[error("{0}")]
    Variation(String),
    #[error("{} holds a position that is not in the game, and is ignored", quoted(.0))]
    Unread(String),
    #[error("a comment, title or header above is not valid in its encoding")]
    Encoding,
    #[error("the lines chain into one game, but each is read as a game of its own")]
    Chain,
    #[error("a comment above looks like a header, but is read as a comment")]
    HeaderAsComment,
    #[error("a comment above is read as a header")]
    CommentAsHeader,
}
