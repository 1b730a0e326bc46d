//! How a file of positions or games is read.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ninefold::game::{Tiebreak, Variant};
use ninefold::notation::Notation;
use ninefold::reader::{Encoding, Format, Settings};

use super::values::choice;

#[derive(Clone, Copy, clap::Args)]
pub struct InputFlags {
    /// The file's format; with any but 'auto', nothing is guessed
    #[arg(long, value_name = "FORMAT", value_parser = format(), ignore_case = true, default_value_t)]
    input_format: Format,
    /// How the file writes moves: e5 is '4 4' in rowcol (CodinGame's), 40 in index, and 5-5 in board-cell
    #[arg(long, value_name = "NAME", value_parser = choice::<Notation>(), ignore_case = true, default_value_t)]
    pub notation: Notation,
    /// The file's encoding, such as windows-1252 or gbk; a byte order mark overrides it
    #[arg(long, value_name = "LABEL", default_value = "utf-8")]
    encoding: Encoding,
}

impl InputFlags {
    /// `game` is that of moves alone. A file may not state another tiebreak than `tiebreak`.
    pub fn settings(self, game: Variant, tiebreak: Option<Tiebreak>) -> Settings {
        let mut settings = Settings::default();
        (settings.format, settings.notation, settings.encoding) =
            (self.input_format, self.notation, self.encoding);
        (settings.game, settings.tiebreak) = (game, tiebreak);
        settings
    }
}

fn format() -> impl TypedValueParser<Value = Format> {
    let formats = [
        PossibleValue::new("auto").help("Told from the content"),
        PossibleValue::new("lines").help("A position or a game on each line"),
        PossibleValue::new("game").help("The whole file is one game"),
        PossibleValue::new("pgn").help("Games in PGN, with or without tags"),
        PossibleValue::new("json").help("JSON values, JSON Lines or a journal").alias("jsonl"),
        PossibleValue::new("table")
            .help("CSV, TSV or Markdown, with a header")
            .aliases(["csv", "tsv"]),
    ];
    PossibleValuesParser::new(formats).try_map(|name| name.parse::<Format>())
}
