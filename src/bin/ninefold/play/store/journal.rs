//! The finished games, as JSON Lines in the shape of a match's journal, which `ninefold review` reads.

use std::path::{Path, PathBuf};

use ninefold::game::Player;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files::{self, Lock};
use super::{Store, StoreError, check_format};
use crate::journal::{Format, Reader, json_line};
use crate::play::round::{Details, Round};
use crate::record::{FORMAT, Record};

const GAMES: Format = Format {
    name: "a file of finished games",
    kind: None,
    version: FORMAT,
    start: r#"{"format":1}"#,
};

/// A journal's record, with what only the terminal game keeps.
#[derive(Deserialize, Serialize)]
struct Line {
    #[serde(flatten)]
    record: Record,
    points: u32,
    play: Details,
}

/// A game in the journal.
#[derive(Debug)]
pub struct Finished {
    /// The number that `ninefold review --index` takes. Repairing the journal may leave gaps.
    pub index: u64,
    pub round: Round,
    pub points: u32,
}

/// What can be read of a journal.
#[derive(Default)]
struct Journal {
    games: Vec<Finished>,
    /// The games' lines as they were, so that fields from later releases are kept.
    lines: Vec<u8>,
    /// The first thing wrong with it.
    damage: Option<String>,
}

impl Store {
    pub fn journal_path(&self) -> PathBuf {
        self.folder.join("games.jsonl")
    }

    /// The finished games, oldest first. A damaged journal is set aside, and its valid games are kept.
    pub fn finished_games(&mut self) -> Result<Vec<Finished>, StoreError> {
        let path = self.journal_path();
        let Some(text) = files::read(&path)? else { return Ok(Vec::new()) };
        let journal = Journal::parse(&path, &text)?;
        let Some(damage) = journal.damage else { return Ok(journal.games) };
        match Lock::wait_for(&path).and_then(|lock| self.repair(&lock)) {
            Ok(repaired) => Ok(repaired.games),
            Err(error) => {
                self.notices.push(format!("{} is damaged ({damage}); {error}", path.display()));
                Ok(journal.games)
            }
        }
    }

    /// Adds a finished round, unless it is there already. Gives all the games, and whether it was new.
    pub fn record(&mut self, round: &Round) -> Result<(Vec<Finished>, bool), StoreError> {
        let path = self.journal_path();
        let lock = Lock::wait_for(&path)?;
        let mut journal = self.repair(&lock)?;
        let is_new = journal.games.iter().all(|game| game.round.details.id != round.details.id);
        if is_new {
            journal.add(round);
            journal.write(&path)?;
        }
        Ok((journal.games, is_new))
    }

    fn repair(&mut self, _held: &Lock) -> Result<Journal, StoreError> {
        let path = self.journal_path();
        let Some(text) = files::read(&path)? else { return Ok(Journal::default()) };
        let journal = Journal::parse(&path, &text)?;
        if let Some(damage) = &journal.damage {
            let aside = files::set_aside(&path, &text)?;
            journal.write(&path)?;
            self.notices.push(format!(
                "the file of finished games is damaged ({damage}), and is set aside as {}; \
                 the games that could be read ({}) still count",
                aside.display(),
                journal.games.len()
            ));
        }
        Ok(journal)
    }
}

impl Journal {
    fn parse(path: &Path, text: &[u8]) -> Result<Self, StoreError> {
        let (mut journal, mut has_header) = (Self::default(), false);
        let mut reader = Reader::new(text, &GAMES);
        reader.max_line = u64::MAX;
        while reader.next_line().expect("lines of any length are read from memory") {
            let (line, number) = (reader.line(), reader.number);
            let is_header = check_format(path, line)?;
            match parse_game(line) {
                Some(game) => {
                    journal.games.push(game);
                    journal.lines.extend([line, b"\n"].concat());
                }
                None if is_header => has_header = true,
                None => _ = journal.damage.get_or_insert(format!("at line {number}")),
            }
        }
        if reader.torn_bytes > 0 {
            journal.damage.get_or_insert(format!("at line {}", reader.number));
        } else if !has_header {
            journal.damage.get_or_insert("it has no header".into());
        }
        Ok(journal)
    }

    fn add(&mut self, round: &Round) {
        let Some(ending) = round.ending() else { return };
        let is_repeat = self.games.iter().any(|earlier| round.repeats(&earlier.round));
        let points = if is_repeat { 0 } else { round.points() };
        let index = self.games.iter().map(|game| game.index.saturating_add(1)).max().unwrap_or(0);
        let names = [Player::X, Player::O].map(|side| round.name_of(side));
        let start = round.setup().start();
        let record = Record::new(index, names, &start, round.moves().to_vec(), ending);
        self.lines.extend(json_line(&Line { record, points, play: round.details.clone() }));
        self.games.push(Finished { index, round: round.clone(), points });
    }

    fn write(&self, path: &Path) -> Result<(), StoreError> {
        let mut text = json_line(&json!({ "format": FORMAT }));
        text.extend(&self.lines);
        files::replace(path, &text)
    }
}

fn parse_game(line: &[u8]) -> Option<Finished> {
    let Line { record, points, play, .. } = serde_json::from_slice(line).ok()?;
    let round = Round::replay(play, &record.moves).ok()?;
    let is_valid = round.setup().is_valid() && round.ending()?.0 == record.result;
    is_valid.then_some(Finished { index: record.game, round, points })
}
