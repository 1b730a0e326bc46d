//! How a file is read.

use strum::{Display, EnumString, VariantNames};

use super::Encoding;
use crate::game::{Tiebreak, Variant};
use crate::names::NameError;
use crate::notation::Notation;

/// What a file holds. With any but `Auto`, nothing is guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Format {
    /// Any of the others, told from the content.
    #[default]
    Auto,
    /// A position or a game on each line.
    Lines,
    /// One game, however it is laid out.
    Game,
    /// Games in PGN, with or without tags.
    Pgn,
    /// JSON values, JSON Lines or a journal.
    #[strum(to_string = "json", serialize = "jsonl")]
    Json,
    /// CSV, TSV or Markdown, with a header.
    #[strum(to_string = "table", serialize = "csv", serialize = "tsv")]
    Table,
}

/// How a file is read. Start from the default, and change fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// What it holds.
    pub format: Format,
    /// How it writes moves.
    pub notation: Notation,
    /// Its encoding, unless it starts with a byte order mark.
    pub encoding: Encoding,
    /// The game of moves that come with no position. A position is of its own game.
    pub game: Variant,
    /// The tiebreak, if the user has stated one. An entry that states another is then an error.
    pub tiebreak: Option<Tiebreak>,
}
