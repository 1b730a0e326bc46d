//! How a file of positions or games is read.

use ninefold::engine::Options;
use ninefold::notation::Notation;

use super::values::choice;
use crate::input::{Format, Settings};

#[derive(Clone, Copy, clap::Args)]
pub struct InputFlags {
    /// The file's format; with any but 'auto', nothing is guessed
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true, default_value_t)]
    input_format: Format,
    /// How the file writes moves: e5 is '4 4' in rowcol (CodinGame's), 40 in index, and 5-5 in board-cell
    #[arg(long, value_name = "NAME", value_parser = choice::<Notation>(), ignore_case = true, default_value_t)]
    notation: Notation,
}

impl InputFlags {
    /// `flags` are the names of the limits and options that the command was given.
    pub fn settings(self, options: Options, flags: Vec<&'static str>) -> Settings {
        Settings { format: self.input_format, notation: self.notation, options, flags }
    }
}
