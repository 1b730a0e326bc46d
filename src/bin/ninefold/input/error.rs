//! Why an entry cannot be read.

use ninefold::game::Variant;
use ninefold::text::quoted;
use ninefold::{engine, notation};
use thiserror::Error;

/// What is wrong with one entry. The entries after it are still read.
#[derive(Debug, Error)]
pub enum EntryError {
    #[error("the {0} is longer than 1 MiB")]
    TooLong(&'static str),
    #[error("{}", with_flag(.0))]
    Notation(#[from] notation::Error),
    #[error("the game is {game}, but the position is {found}")]
    WrongGame { game: Variant, found: Variant },
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("it is JSON, which takes --input-format json")]
    UnexpectedJson,
    #[error("it is a tag of PGN, which takes --input-format pgn")]
    UnexpectedTag,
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

/// The library's message, with the flag that would help.
fn with_flag(error: &notation::Error) -> String {
    match error {
        notation::Error::WrongNotation { cause, fits } => {
            let flags: Vec<String> = fits.iter().map(|fit| format!("--notation {fit}")).collect();
            format!("{cause}; the game is legal with {}", flags.join(" or "))
        }
        notation::Error::Numeric => format!("{error}: give --notation rowcol, index or board-cell"),
        _ => error.to_string(),
    }
}
