//! A file's entries. Every form ends in [`Record::finish`], so all forms settle a game's tiebreak alike.

use serde_json::Value;

use super::{EntryError, Settings, Warning};
use crate::engine::{Limits, OptionSpec, Options};
use crate::game::{Position, Tiebreak};
use crate::notation::{self, Game};

/// A line of a file, a game of PGN, a row of a table, an item of an array or a record of self-play.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The line that it starts on, from 1. A record of self-play counts as a line.
    pub line: u64,
    /// A match journal's number for the game; in other files, how many entries come before it.
    pub index: u64,
    /// The user's name for it; in a journal or a self-play file, the game's number.
    pub id: Option<Value>,
    /// What it holds.
    pub record: Result<Record, EntryError>,
}

/// A game, with what its entry asks of the engine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The game. What a table or JSON says about it is in the tags `White`, `Black`, `Reason`, `Detail`, `OpeningPlies`
    /// and `GameId`.
    pub game: Game,
    /// The entry's own limits.
    pub limits: Limits,
    /// The names of the limits and options that a table's row has set. Such a column may be meant as data.
    pub columns: Vec<&'static str>,
    /// Why it may not be read as it was meant. These include the game's own warnings.
    pub warnings: Vec<Warning>,
    pub(super) options: Vec<(&'static OptionSpec, String)>,
}

impl Entry {
    pub(super) fn new(line: u64, index: u64, record: Result<Record, EntryError>) -> Self {
        Self { line, index, id: None, record }
    }

    pub(super) fn finish(mut self, settings: &Settings) -> Self {
        if let Ok(Record { game, .. }) = &mut self.record {
            let number = |id| serde_json::from_str::<u64>(id).map_or(id.into(), Value::from);
            let number = game.tag("GameId").map(number);
            if let (Some(id), None) = (&self.id, &number) {
                let id = id.as_str().map_or_else(|| id.to_string(), String::from);
                game.tags.push(("GameId".into(), id));
            }
            self.id = self.id.or(game.tag("id").map(Value::from)).or(number);
        }
        Self { record: self.record.and_then(|record| record.finish(settings)), ..self }
    }
}

impl Record {
    /// A game that asks for nothing.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            limits: Limits::default(),
            columns: Vec::new(),
            warnings: Vec::new(),
            options: Vec::new(),
        }
    }

    /// The options to search it with: `base`, changed by the entry's own and by the game's rules.
    pub fn options(&self, base: &Options) -> Options {
        let mut options = base.clone();
        for (option, value) in &self.options {
            // The value was checked when it was read.
            option.set(&mut options, value).ok();
        }
        options.game = self.game.start.variant();
        options.tiebreak = self.game.start.stated_tiebreak().unwrap_or(base.tiebreak);
        options
    }

    pub(super) fn finish(mut self, settings: &Settings) -> Result<Self, EntryError> {
        let Self { game, warnings, .. } = &mut self;
        if let Some(tiebreak) = settings.tiebreak {
            game.start = game.start.under(tiebreak)?;
        }
        game.apply_result();
        for (name, value) in game.tags.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("FEN"))
        {
            warnings.extend(check_unread(game, name, value)?);
        }
        let own = game.warnings.iter().filter(|&&warning| warning != notation::Warning::Variation);
        warnings.extend(own.copied().map(Warning::Notation));
        warnings.extend(game.unplayable.iter().cloned().map(Warning::Variation));
        Ok(self)
    }
}

/// Checks a column or a tag that has no meaning to the reader. If it holds a position that the moves could start
/// from, the game is ambiguous.
pub fn check_unread(game: &Game, name: &str, value: &str) -> Result<Option<Warning>, EntryError> {
    if !may_be_position(value) {
        return Ok(None);
    }
    let other = value.parse::<Game>().ok().map(|other| other.end());
    if other.is_some_and(|other| game.positions().any(|own| is_same(own, other))) {
        return Ok(None);
    }
    let could_start =
        other.is_none_or(|other| Game::new(other, game.moves.clone()).check().is_ok());
    if could_start && game.start.mark_count() == 0 {
        Err(EntryError::Unread(name.into()))
    } else {
        Ok(Some(Warning::Unread(name.into())))
    }
}

/// Whether two positions have the same marks and the same legal moves.
pub fn is_same(one: Position, other: Position) -> bool {
    let [one, other] = [one, other].map(|position| position.with_tiebreak(Tiebreak::Draw));
    one.state() == other.state()
}

/// Whether a text has the shape of a position, valid or not. Dates, times and paths do not.
pub fn may_be_position(text: &str) -> bool {
    let is_position = |word: &str| {
        let has_only = |symbols: &str| word.chars().all(|symbol| symbols.contains(symbol));
        let slashes = word.matches('/').count();
        (word.len() > 80 && has_only("0123456789xoXO.#@;/"))
            || (slashes > 5 && has_only("0123456789xoXO/"))
            || (slashes == 2 && has_only("123xoXO/") && word.contains(char::is_alphabetic))
    };
    (text.len() > 80 || text.contains('/'))
        && (text.contains("uttt.ai/init") || text.split_whitespace().take(4).any(is_position))
}
