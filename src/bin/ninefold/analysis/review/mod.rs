//! The review of a game from a file, with what the file says about the game.

mod page;
mod table;

use ninefold::engine::{Limits, Options};
use ninefold::game::{Outcome, Player, Position, Tiebreak, Variant};
use ninefold::review::{self, MoveReview, Summary};
use serde::Serialize;

pub use self::page::{PAGE, page};
use super::limits_for;
use crate::input::Record;

/// The review of one game. It prints as a table, in colours that `anstream` drops where they do not belong.
#[derive(Serialize)]
pub struct Review {
    /// Which game of its file this is.
    #[serde(flatten)]
    place: Option<Place>,
    game: Variant,
    tiebreak: Tiebreak,
    x: Option<String>,
    o: Option<String>,
    #[serde(rename = "fen", serialize_with = "as_text")]
    start: Position,
    #[serde(serialize_with = "outcome_or_none")]
    result: Option<Outcome>,
    reason: Option<String>,
    moves: Vec<MoveReview>,
    summary: Summary,
}

#[derive(Clone, Serialize)]
pub struct Place {
    pub index: u64,
    pub line: u64,
    pub id: Option<serde_json::Value>,
}

/// Reviews games, each with no memory of the last.
pub struct Reviewer {
    inner: review::Reviewer,
    limits: Limits,
}

impl Reviewer {
    /// `limits` are for each search of a game that brings none. They may be empty.
    pub fn new(options: Options, limits: Limits) -> Result<Self, review::Error> {
        Ok(Self { inner: review::Reviewer::new(options)?, limits })
    }

    /// Reviews a game; [`Record::new`] makes one from moves in memory.
    pub fn review(&mut self, record: &Record) -> Result<Review, review::Error> {
        let game = &record.game;
        let limits = limits_for(&record.limits, &self.limits, review::Reviewer::DEFAULT_NODES);
        self.inner.set_options(record.options.clone());
        let review::Review { moves, summary, .. } =
            self.inner.review(&review::Game::new(game.start, game.moves.clone()), &limits)?;
        let [x, o] = record.names.clone();
        Ok(Review {
            place: None,
            game: game.start.variant(),
            tiebreak: game.start.tiebreak(),
            x,
            o,
            start: game.start,
            result: game.end().outcome().or(game.result),
            reason: record.reason.clone(),
            moves,
            summary,
        })
    }
}

impl Review {
    /// The same review, as that of a game in a file.
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }
}

fn as_text<S: serde::Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

#[expect(
    clippy::ref_option,
    clippy::trivially_copy_pass_by_ref,
    reason = "serde passes a reference"
)]
fn outcome_or_none<S: serde::Serializer>(
    outcome: &Option<Outcome>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&Outcome::name_or_none(*outcome))
}

/// A side as people write it.
fn letter(side: Player) -> char {
    match side {
        Player::X => 'X',
        Player::O => 'O',
    }
}
