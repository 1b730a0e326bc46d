//! A journal's first line: all that decides which games a match has and how they go.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::limit::Limit;
use super::schedule::Schedule;
use super::spec::Protocol;
use crate::record::Record;
use crate::shard::Shard;
use crate::stats::Sprt;
use ninefold::game::{Position, Tiebreak, Variant};
use ninefold::text::{printable, quoted};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub format: u64,
    #[serde(flatten)]
    pub settings: Settings,
    /// `None` for openings from the seed.
    pub openings: Option<Argument>,
    pub engines: Vec<EngineInfo>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub game: Variant,
    pub tiebreak: Tiebreak,
    pub seed: u64,
    /// For each pairing. A journal holds the number that its first run was given.
    pub games: u64,
    pub gauntlet: bool,
    pub shard: Option<Shard>,
    pub sprt: Option<Sprt>,
    pub margin_ms: u64,
    pub timeout_ms: u64,
    /// A pairing stops after this many repeated pairs in a row. With `None` it plays on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat_limit: Option<u64>,
    /// `None` with no bots. An older journal may lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot_openings: Option<BotOpenings>,
}

/// How the games of a CodinGame bot begin, as its protocol cannot set a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BotOpenings {
    /// From the empty board, with a UGI opponent's first moves varied. Two bots that repeat are led through openings
    Vary,
    /// From the match's openings, by offering the bot one legal move at a time
    Force,
    /// From the empty board, with every move left to the engines
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EngineInfo {
    pub name: String,
    /// What the engine calls itself.
    pub id: Option<String>,
    /// For the reader only: the same binary may lie elsewhere on another machine.
    pub cmd: String,
    pub sha256: String,
    pub proto: Protocol,
    pub args: Vec<Argument>,
    pub options: BTreeMap<String, Argument>,
    pub limit: Limit,
    /// In place of the match's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin_ms: Option<u64>,
}

impl EngineInfo {
    pub fn is_bot(&self) -> bool {
        self.proto == Protocol::CodinGame
    }
}

/// A word of the command line, with the hash of the file that it names, if it names one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

/// Two files are the same if their contents are, wherever they lie.
impl PartialEq for Argument {
    fn eq(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
            && match self.sha256 {
                Some(_) => flag_and_value(&self.text).0 == flag_and_value(&other.text).0,
                None => self.text == other.text,
            }
    }
}

/// The two parts of `--flag=value`. Any other word is all value.
pub fn flag_and_value(word: &str) -> (&str, &str) {
    word.split_once('=').filter(|_| word.starts_with('-')).unwrap_or(("", word))
}

impl Settings {
    pub fn start(&self) -> Position {
        Position::start(self.game).with_tiebreak(self.tiebreak)
    }
}

impl Header {
    pub fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.settings.gauntlet)
    }

    pub fn names(&self, engines: [usize; 2]) -> [String; 2] {
        engines.map(|engine| self.engines[engine].name.clone())
    }

    /// Checks what a file's header could hold and a command line could not.
    pub fn check(&self) -> Result<()> {
        ensure!((2..=1000).contains(&self.engines.len()), "a match has 2 to 1000 engines");
        let sprt = self.settings.sprt;
        ensure!(sprt.is_none_or(|sprt| sprt.is_valid()), "the SPRT's bounds are invalid");
        Ok(())
    }

    /// Checks that a game from a file has the players that the schedule gives it.
    pub fn check_seats(&self, schedule: &Schedule, record: &Record) -> Result<()> {
        let game = record.game;
        let [x, o] = self.names(schedule.slot(game).seats);
        let is_right = x == record.x && o == record.o;
        ensure!(is_right, "game {game} is one of {} against {}", quoted(&x), quoted(&o));
        Ok(())
    }

    /// Says how this match differs from the expected one, if in more than its length and its shard.
    pub fn check_same_match(&self, expected: &Self) -> Result<()> {
        let (found, wanted) = (&self.settings, &expected.settings);
        same(&found.game, &wanted.game, "--game")?;
        same(&found.tiebreak, &wanted.tiebreak, "--tiebreak")?;
        same(&found.seed, &wanted.seed, "--seed")?;
        same(&found.gauntlet, &wanted.gauntlet, "--gauntlet")?;
        same(&found.sprt, &wanted.sprt, "--sprt")?;
        same(&found.margin_ms, &wanted.margin_ms, "--margin")?;
        same(&found.timeout_ms, &wanted.timeout_ms, "--timeout (in ms)")?;
        same(&self.openings, &expected.openings, "--openings")?;
        if let Some((found, wanted)) = found.bot_openings.zip(wanted.bot_openings) {
            same(&found, &wanted, "--bot-openings")?;
        }
        let names = |header: &Self| {
            header.engines.iter().map(|engine| engine.name.clone()).collect::<Vec<_>>()
        };
        same(&names(self), &names(expected), "the list of engines")?;
        for (found, expected) in self.engines.iter().zip(&expected.engines) {
            let of = |what| format!("the {what} of engine {}", quoted(&found.name));
            ensure!(
                found.sha256 == expected.sha256,
                "{} differs, and two builds' games do not add up: use the one that played these, {}",
                of("build (the hash of the binary)"),
                quoted(found.id.as_ref().unwrap_or(&found.cmd))
            );
            same(&found.id, &expected.id, of("id"))?;
            same(&found.proto, &expected.proto, of("protocol"))?;
            same(&found.limit, &expected.limit, of("limit"))?;
            same(&found.args, &expected.args, of("list of arguments"))?;
            same(&found.options, &expected.options, of("list of options"))?;
            // A bot's margin of 0 may be the default, which older journals do not record.
            let margin = |engine: &EngineInfo| engine.margin_ms.or(engine.is_bot().then_some(0));
            same(&margin(found), &margin(expected), of("margin"))?;
        }
        Ok(())
    }

    /// Says why a run of `wanted` cannot resume this journal, if it cannot.
    pub fn check_resumable(&self, wanted: &Self) -> Result<()> {
        self.check_same_match(wanted)?;
        same(&self.settings.shard, &wanted.settings.shard, "--shard")?;
        let games = self.settings.games;
        ensure!(games <= wanted.settings.games, "--games is {games} there, and may only grow");
        Ok(())
    }
}

pub fn same<T: PartialEq + Serialize>(found: &T, expected: &T, what: impl Display) -> Result<()> {
    let text = |value| printable(&serde_json::to_string(value).unwrap_or_default());
    ensure!(found == expected, "{what} is {} there, not {}", text(found), text(expected));
    Ok(())
}
