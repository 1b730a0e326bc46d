//! A finished game, as a line of a journal. Matches and the terminal game write these, and every reader of games takes them.

use anyhow::{Context, Result, ensure};
use ninefold::game::{Move, Outcome, Position, Tiebreak};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// The version of a journal's format, in its header. A match's seeded openings and its pairs' seeds are part of it.
pub const FORMAT: u64 = 1;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Reason {
    Line,
    Full,
    Count,
    Illegal,
    Time,
    Crash,
}
serde_plain::derive_serialize_from_display!(Reason);
serde_plain::derive_deserialize_from_fromstr!(Reason, "why a game ended");

impl Reason {
    /// The ways to lose by a fault.
    pub const FORFEITS: [Self; 3] = [Self::Illegal, Self::Time, Self::Crash];

    /// How the rules have ended a game, if they have.
    pub fn ending(position: &Position) -> Option<(Outcome, Self)> {
        position.outcome().map(|outcome| match (outcome, position.winning_line()) {
            (Outcome::Draw, _) => (outcome, Self::Full),
            (_, Some(_)) => (outcome, Self::Line),
            (_, None) => (outcome, Self::Count),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub game: u64,
    pub x: String,
    pub o: String,
    pub fen: String,
    pub moves: Vec<Move>,
    pub result: Outcome,
    pub reason: Reason,
    /// How many of the moves are the opening's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// The `Seed` that the engines were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// What the engine that forfeited did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The end of what it wrote to stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Record {
    /// The keys that only a journal's line has. The others are also those of a game that a user writes.
    pub const JOURNAL_KEYS: &[&str] = &["game", "opening", "seed", "detail", "stderr"];

    /// A game with none of the optional fields. `players` are X and O.
    pub fn new(
        game: u64,
        players: [String; 2],
        start: &Position,
        moves: Vec<Move>,
        (result, reason): (Outcome, Reason),
    ) -> Self {
        let ([x, o], fen) = (players, start.to_string());
        Self {
            game,
            x,
            o,
            fen,
            moves,
            result,
            reason,
            opening: None,
            seed: None,
            detail: None,
            stderr: None,
        }
    }

    /// Checks a game from a file against the rules.
    pub fn check_moves(&self, tiebreak: Tiebreak) -> Result<()> {
        let game = self.game;
        let start: Position =
            self.fen.parse().with_context(|| format!("game {game} has a bad fen"))?;
        let mut position = start.with_tiebreak(tiebreak);
        self.moves
            .iter()
            .try_for_each(|&mv| position.play(mv))
            .with_context(|| format!("game {game}"))?;
        let fits = match Reason::ending(&position) {
            Some(ending) => ending == (self.result, self.reason),
            None => self.result != Outcome::Draw && Reason::FORFEITS.contains(&self.reason),
        };
        ensure!(fits, "the moves of game {game} do not end in {} by {}", self.result, self.reason);
        Ok(())
    }
}
