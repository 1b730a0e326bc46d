//! A finished game, as a line of the journal.

use anyhow::{Context, Result, ensure};
use ninefold::game::{Move, Outcome, Position, Tiebreak};
use ninefold::text::quoted;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::header::Header;
use super::schedule::Schedule;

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
    #[serde(default)]
    pub opening: usize,
    #[serde(default)]
    pub seed: u64,
    /// What the engine that forfeited did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The end of what it wrote to stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Record {
    /// Checks a game from a file against the schedule.
    pub fn check_seats(&self, header: &Header, schedule: &Schedule) -> Result<()> {
        let [x, o] = schedule.slot(self.game).seats.map(|engine| &header.engines[engine].name);
        let game = self.game;
        ensure!(
            [x, o] == [&self.x, &self.o],
            "game {game} is one of {} against {}",
            quoted(x),
            quoted(o)
        );
        Ok(())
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
