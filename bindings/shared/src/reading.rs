//! Positions and games from text, through the library's one reader.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use ninefold::game::{Position, Tiebreak, Variant};
use ninefold::reader::{self, Entry, Record, Settings};
use ninefold::text::quoted;

use crate::Argument;

/// The game and the tiebreak that a caller has stated. A position takes a tiebreak if it names none, and is refused
/// if it contradicts either.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// The stated game.
    pub game: Option<Variant>,
    /// The stated tiebreak.
    pub tiebreak: Option<Tiebreak>,
}

impl Rules {
    /// The position under these rules.
    pub fn apply(self, position: Position) -> Result<Position> {
        let own = position.variant();
        if let Some(given) = self.game {
            ensure!(given == own, "the position is of the game '{own}', but '{given}' was given");
        }
        Ok(self.tiebreak.map_or(Ok(position), |given| position.under(given))?)
    }
}

/// How text is read.
#[derive(Default)]
pub struct Reading {
    /// What the text may not contradict.
    pub rules: Rules,
    /// For the library's reader.
    pub settings: Settings,
}

impl Reading {
    /// From the keywords `game`, `tiebreak`, `notation` and `format`.
    pub fn new(arguments: &[Argument]) -> Result<Self> {
        let (mut rules, mut notation, mut format) = (Rules::default(), None, None);
        for argument @ (name, _) in arguments {
            match name.as_str() {
                "game" => set(&mut rules.game, argument)?,
                "tiebreak" => set(&mut rules.tiebreak, argument)?,
                "notation" => set(&mut notation, argument)?,
                "format" => set(&mut format, argument)?,
                _ => bail!(
                    "unknown option {}: the options are game, tiebreak, notation, format",
                    quoted(name)
                ),
            }
        }
        let mut reading = Self::under(rules);
        reading.settings.notation = notation.unwrap_or_default();
        reading.settings.format = format.unwrap_or_default();
        Ok(reading)
    }

    /// In the default notation.
    pub fn under(rules: Rules) -> Self {
        let mut settings = Settings::default();
        (settings.game, settings.tiebreak) = (rules.game.unwrap_or_default(), rules.tiebreak);
        Self { rules, settings }
    }

    /// The empty board.
    pub fn start(&self) -> Result<Position> {
        self.rules.apply(Position::start(self.settings.game))
    }

    /// The one position or game in a text.
    pub fn read(&self, text: &str) -> Result<Record> {
        self.check(reader::read(text, &self.settings)?)
    }

    /// The game of one of a reader's entries. An error says where it is.
    pub fn open(&self, entry: Entry) -> Result<Record> {
        let record = entry.record.map_err(Into::into).and_then(|record| self.check(record));
        record.map_err(|cause| anyhow!("line {}: {cause}", entry.line))
    }

    fn check(&self, record: Record) -> Result<Record> {
        self.rules.apply(record.game.start).map(|_| record)
    }
}

fn set<T: FromStr<Err: Display> + PartialEq>(
    slot: &mut Option<T>,
    (name, text): &Argument,
) -> Result<()> {
    let value = text.parse().map_err(|cause| anyhow!("{name}: {cause}"))?;
    ensure!(
        slot.as_ref().is_none_or(|earlier| *earlier == value),
        "{name} is given twice, with different values"
    );
    *slot = Some(value);
    Ok(())
}
