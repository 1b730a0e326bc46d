//! Why a book is refused.

use std::io;

use thiserror::Error;

use crate::game::Tiebreak;
use crate::text::quoted;

/// Why a book cannot be read, grown or asked about a position. Its message names the cause.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct Error(#[from] pub(super) Cause);

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self(cause.into())
    }
}

#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Certificate(#[from] crate::certificate::Error),
    #[error("it is neither a ninefold book nor a certificate")]
    Foreign,
    #[error("it is a certificate, which cannot be grown")]
    CannotGrow,
    #[error("it has format {}, and this version reads format 1", quoted(.0))]
    Format(String),
    #[error("it is damaged: its first line is not valid")]
    Header,
    #[error("it is damaged or cut short: its checksum does not match")]
    Checksum,
    #[error("it is damaged: its position {0} is not valid")]
    Record(usize),
    #[error("it is damaged: lemma {0} does not hold")]
    Lemma(usize),
    #[error("it has changed since it was opened")]
    Changed,
    #[error("the book is for the tiebreak '{book}', and not for '{asked}'")]
    Tiebreak { book: Tiebreak, asked: Tiebreak },
    #[error("its values are from the network {book}, and growing it needs that one, not {asked}")]
    Network { book: String, asked: String },
    #[error("books are for Ultimate only: a search solves the classic game at once")]
    Classic,
    #[error("this build has no book of its own: load the shipped book's file")]
    NotEmbedded,
    #[error("the export has more than {0} positions: limit its plies")]
    TooLarge(usize),
    #[error("the look-up was stopped")]
    Stopped,
}
