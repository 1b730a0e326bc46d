//! The one reader of users' files of positions and games, in whatever form they were saved.
//!
//! It streams: each entry is given as soon as its line has arrived, and a bad one costs only itself. What one game's
//! text means is the business of [`ninefold::notation`].

mod decode;
mod error;
mod fields;
mod games;
mod json;
mod objects;
mod reader;
mod source;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use ninefold::engine::{Limits, Options};
use ninefold::game::Player;
use ninefold::notation::{Game, Notation};
use serde_json::Value;

pub use self::error::EntryError;
pub use self::reader::Reader;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Told from the content
    #[default]
    Auto,
    /// A position or a game on each line
    Lines,
    /// The whole file is one game
    Game,
    /// Games in PGN, with or without tags
    Pgn,
    /// JSON values, JSON Lines or a journal
    #[value(alias = "jsonl")]
    Json,
    /// CSV, TSV or Markdown, with a header
    #[value(aliases = ["csv", "tsv"])]
    Table,
}

/// How a file is read.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub format: Format,
    pub notation: Notation,
    /// They hold wherever the file says nothing else.
    pub options: Options,
    /// The limits and options that were given as flags, to warn of a column that replaces one.
    pub flags: Vec<&'static str>,
}

/// A line of a file, a game of PGN, a row of a table or an item of an array.
#[derive(Debug)]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// A journal's number for the game; in other files, how many entries come before it.
    pub index: u64,
    /// The user's name for it; in a journal, the game's index.
    pub id: Option<Value>,
    pub record: Result<Record, EntryError>,
    /// Why it may not be read as it was meant.
    pub warnings: Vec<String>,
}

/// A game, with what its entry says about it.
#[derive(Clone, Debug)]
pub struct Record {
    pub game: Game,
    /// Who played X and O.
    pub names: [Option<String>; 2],
    /// Why the game ended, as the file states it.
    pub reason: Option<String>,
    /// What the engine that forfeited did.
    pub detail: Option<String>,
    /// How many of the moves a match gave the players as their opening.
    pub opening: usize,
    /// The reader's options, changed by the journal's header and then by the entry.
    pub options: Options,
    /// The entry's own limits.
    pub limits: Limits,
}

impl Record {
    /// A game with what its tags say, under `options` but for its own rules.
    pub fn new(game: Game, mut options: Options) -> Self {
        options.game = game.start.variant();
        if game.tag("Tiebreak").is_some() {
            options.tiebreak = game.start.tiebreak();
        }
        let tag = |name| game.tag(name).map(String::from);
        let termination =
            tag("Termination").filter(|_| game.end().outcome().is_none() && game.result.is_some());
        Self {
            names: [Player::X, Player::O].map(|player| game.name(player).map(String::from)),
            reason: tag("Reason").or(tag("Adjudicated")).or(termination),
            detail: tag("Detail"),
            opening: tag("OpeningPlies").and_then(|plies| plies.parse().ok()).unwrap_or(0),
            options,
            limits: Limits::default(),
            game,
        }
    }
}

/// A file or stdin, for a message.
pub fn name(file: &Path) -> String {
    if file == Path::new("-") { "stdin".into() } else { file.display().to_string() }
}

/// The warnings given so far. Each is given once, or they could fill the pipe of a script that never reads stderr.
#[derive(Default)]
pub struct Warned(HashSet<String>);

impl Warned {
    /// Says those of a line's warnings that are new.
    pub fn warn(&mut self, line: u64, warnings: &[String], say: impl Fn(&str)) {
        for warning in warnings.iter().filter(|&warning| self.0.insert(warning.clone())) {
            say(&format!("warning: line {line}: {warning}"));
        }
    }
}
