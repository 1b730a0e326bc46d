//! A finished game, as a line of a journal. Matches and the terminal game write these, and every reader of games takes them.

use anyhow::{Context, Result, ensure};
use ninefold::engine::Score;
use serde::{Deserialize, Serialize};

use ninefold::game::{Move, Outcome, Position, Tiebreak};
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
    /// In the terminal game only.
    Resigned,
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

/// An engine's turn: how long it took, and the last figures that it reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// In milliseconds, by the referee's clock.
    pub time: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub game: u64,
    pub x: String,
    pub o: String,
    pub fen: String,
    /// So that a line keeps its rule when it is taken out of its journal. Older lines lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiebreak: Option<Tiebreak>,
    pub moves: Vec<Move>,
    pub result: Outcome,
    pub reason: Reason,
    /// How many of the moves are the opening's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// The `Seed` that the engines were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// One for each move, `None` where the referee chose it. A loss on time adds the turn that was too slow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searches: Vec<Option<Search>>,
    /// What the engine that forfeited did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The end of what it wrote to stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Record {
    /// A game with nothing of how it was played. `players` are X and O.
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
            tiebreak: Some(start.tiebreak()),
            moves,
            result,
            reason,
            opening: None,
            seed: None,
            searches: Vec::new(),
            detail: None,
            stderr: None,
        }
    }

    pub fn start(&self, tiebreak: Tiebreak) -> Result<Position> {
        let start: Position =
            self.fen.parse().with_context(|| format!("game {} has a bad fen", self.game))?;
        Ok(start.with_tiebreak(tiebreak))
    }

    /// The position after the last move.
    pub fn end(&self, mut start: Position) -> Result<Position> {
        let played = self.moves.iter().try_for_each(|&mv| start.play(mv));
        played.map(|()| start).with_context(|| format!("game {}", self.game))
    }

    /// 0, 1 or 2, for the engine that is X in the first game of a match's pair.
    pub fn half_points_of_first_engine(&self) -> usize {
        self.result
            .winner()
            .map_or(1, |winner| 2 * usize::from(winner.index() as u64 == self.game % 2))
    }

    /// Checks a game from a file against the rules.
    pub fn check_moves(&self, tiebreak: Tiebreak) -> Result<()> {
        let game = self.game;
        let fits = match Reason::ending(&self.end(self.start(tiebreak)?)?) {
            Some(ending) => ending == (self.result, self.reason),
            None => self.result != Outcome::Draw && Reason::FORFEITS.contains(&self.reason),
        };
        ensure!(fits, "the moves of game {game} do not end in {} by {}", self.result, self.reason);
        Ok(())
    }
}
