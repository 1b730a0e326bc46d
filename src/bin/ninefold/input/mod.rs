//! The one reader of users' files of positions and games, in whatever form they were saved.
//!
//! It streams: each entry is given as soon as its line has arrived, and a bad one costs only itself.

mod decode;
mod error;
mod fields;
mod json;
mod notation;
mod reader;
mod source;
mod table;
#[cfg(test)]
mod tests;

use ninefold::engine::{Limits, Options};
use ninefold::game::{Move, Outcome, Position};
use serde_json::Value;

pub use self::error::EntryError;
pub use self::reader::Reader;

/// A line of a file, a row of a table or an item of an array.
#[derive(Debug)]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// A journal's number for the game; in other files, how many entries come before it.
    pub index: u64,
    /// The user's name for it; in a journal, the game's index.
    pub id: Option<Value>,
    pub record: Result<Record, EntryError>,
}

/// A position and the moves played from it, with what its entry says about them.
#[derive(Clone, Debug)]
pub struct Record {
    pub start: Position,
    /// Legal in turn, from `start`.
    pub moves: Vec<Move>,
    /// Who played X and O.
    pub names: [Option<String>; 2],
    /// The result as the file states it. A game lost on time has one that its moves do not show.
    pub result: Option<Outcome>,
    /// Why the game ended, as the file states it.
    pub reason: Option<String>,
    /// The reader's options, changed by the journal's header and then by the entry.
    pub options: Options,
    /// The entry's own limits.
    pub limits: Limits,
}

impl Record {
    /// A game of legal moves, with nothing said about it.
    pub fn new(start: Position, moves: Vec<Move>) -> Self {
        Self {
            start,
            moves,
            names: [None, None],
            result: None,
            reason: None,
            options: Options::for_rules(start.variant(), start.tiebreak()),
            limits: Limits::default(),
        }
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start), move |&(mut position)| {
            position.play(*moves.next()?).ok().map(|()| position)
        })
    }

    /// The position after the last move.
    pub fn end(&self) -> Position {
        self.positions().last().unwrap_or(self.start)
    }
}
