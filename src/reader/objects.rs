//! JSON objects: a user's, and those that ninefold itself writes.

use serde_json::Value;

use super::fields::{self, Field, GAME_KEYS, POSITION_KEYS};
use super::json::Object;
use super::{Entry, EntryError, Error, Settings};
use crate::engine::Options;
use crate::game::{Position, Tiebreak};

/// The version of the journals of matches, and of the terminal game's files.
const FORMAT: u64 = 1;
/// What a journal's game has beside the keys of a user's.
const JOURNAL_KEYS: [&str; 8] =
    ["game", "opening", "seed", "searches", "detail", "stderr", "points", "play"];
/// What `analyze` and `verify` say of a position. These are an earlier answer, and no limits.
const ANSWER_KEYS: [&str; 11] = [
    "line", "ply", "bestmove", "score", "wdl", "pv", "visits", "depth", "nodes", "lines",
    "solution",
];

/// The kind of journal that a header has begun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Journal {
    Match,
    /// That of `rate`. It skips most of its schedule, so its games' numbers cannot be used to count them.
    Rating,
}

impl Object {
    fn get(&self, name: &str) -> Option<&Value> {
        let mut fields = self.0.iter().filter(|(_, value)| !value.is_null());
        fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name)
    }

    fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|(key, _)| keep(&fields::normalize(key)));
    }

    /// If this is a journal's header, sets its rules in `settings`. `stated` is the user's tiebreak.
    pub fn read_header(
        &self,
        line: u64,
        stated: Option<Tiebreak>,
        settings: &mut Settings,
    ) -> Result<Option<Journal>, Error> {
        let Some(format) = self.get("format") else { return Ok(None) };
        let has_position = POSITION_KEYS.into_iter().any(|key| self.get(key).is_some());
        let is_header =
            (self.has("game") || self.0.len() == 1 || *format != FORMAT) && !has_position;
        if self.has("tune") {
            return Err(Error::Kind(
                "it is the file of a tuning run, which keeps results but no moves",
            ));
        } else if *format != FORMAT && (is_header || self.has("saved_at")) {
            return Err(Error::Version(fields::text(format)));
        } else if !is_header {
            return Ok(None);
        }
        self.set_rules(stated, settings).map_err(|cause| Error::Header(line, cause))?;
        let is_rating = self.get("engines").is_some_and(|engines| engines[1]["name"] == "skill-1");
        Ok(Some(if is_rating { Journal::Rating } else { Journal::Match }))
    }

    fn set_rules(
        &self,
        stated: Option<Tiebreak>,
        settings: &mut Settings,
    ) -> Result<(), EntryError> {
        let mut rules = Options::for_rules(settings.game, Tiebreak::Draw);
        for key in ["game", "tiebreak"] {
            self.get(key).map_or(Ok(()), |value| rules.set(key, &fields::text(value)))?;
        }
        let start = Position::start(rules.game);
        let start = self.get("tiebreak").map_or(start, |_| start.with_tiebreak(rules.tiebreak));
        stated.map(|stated| start.under(stated)).transpose()?;
        (settings.game, settings.tiebreak) = (rules.game, start.stated_tiebreak().or(stated));
        Ok(())
    }

    /// Reads an object that is no header.
    pub fn read(
        mut self,
        settings: &Settings,
        journal: Option<Journal>,
        line: u64,
        index: u64,
    ) -> Entry {
        let number = self.get("game").and_then(Value::as_u64);
        let tag = |(key, tag): (&str, &str)| Some((tag.to_owned(), fields::text(self.get(key)?)));
        let tags = [("opening", "OpeningPlies"), ("detail", "Detail")].map(tag);
        let id = self.get("id").cloned().or(number.map(Value::from));
        self.keep_input(number.is_some(), journal.is_some());
        let field = |(name, value): (String, Value)| {
            let key = fields::key_of(&fields::normalize(&name));
            let key = key.ok_or_else(|| fields::unknown_key(&name))?;
            Ok((!value.is_null()).then(|| Field { key, value: fields::text(&value) }))
        };
        let fields: Result<Vec<_>, EntryError> =
            self.0.into_iter().flat_map(unnest).map(field).filter_map(Result::transpose).collect();
        let mut record = fields.and_then(|fields| fields::record(&fields, settings));
        if let (Ok(record), Some(_)) = (&mut record, number) {
            record.game.tags.extend(tags.into_iter().flatten());
        }
        let index = number.filter(|_| journal != Some(Journal::Rating)).unwrap_or(index);
        Entry { line, index, id, record }
    }

    /// Drops what ninefold's own output says beside the game.
    fn keep_input(&mut self, is_numbered: bool, in_journal: bool) {
        let is_game = |key: &str| GAME_KEYS.contains(&key) || key == "tiebreak";
        let is_saved = self.has("format") && self.has("saved_at");
        if (is_saved || (is_numbered && self.has("play"))) && self.get("tiebreak").is_none() {
            // In the terminal game's files, no tiebreak means the draw rule.
            self.0.push(("tiebreak".into(), "draw".into()));
        }
        if self.has("bestmove") || (self.has("solution") && self.has("tiebreak")) {
            // In a variation, `moves` is the path to the position.
            let has_path = self.has("ply") && self.has("fen");
            self.retain(|key| !(ANSWER_KEYS.contains(&key) || has_path && key == "moves"));
        } else if is_saved {
            // Its level and seed are the opponent's, and no options for the analysis.
            self.retain(|key| is_game(key) || key == "variant");
        } else if is_numbered {
            // Without a header, any key that a journal lacks is the user's.
            self.retain(|key| if in_journal { is_game(key) } else { !JOURNAL_KEYS.contains(&key) });
        } else if self.get("moves").is_some_and(|moves| moves[0]["move"].is_string()) {
            // The moves of a review were played. Those of a book are choices.
            let is_review = self.has("summary");
            self.retain(|key| is_game(key) && (is_review || key != "moves"));
            for (_, moves) in self.0.iter_mut().filter(|(key, _)| key == "moves") {
                for review in moves.as_array_mut().into_iter().flatten() {
                    *review = review.get("move").cloned().unwrap_or_default();
                }
            }
        } else if self.has("better") && self.has("label") {
            self.retain(is_game);
        }
    }
}

/// The fields of a position that is itself an object, as serde and `JSON.stringify` write one. Any other field is kept.
fn unnest((name, value): (String, Value)) -> Vec<(String, Value)> {
    match value {
        Value::Object(inner)
            if fields::key_of(&fields::normalize(&name))
                .is_some_and(|key| POSITION_KEYS.contains(&key)) =>
        {
            let rename = |(key, value)| (if key == "fen" { name.clone() } else { key }, value);
            inner.into_iter().map(rename).collect()
        }
        value => vec![(name, value)],
    }
}
