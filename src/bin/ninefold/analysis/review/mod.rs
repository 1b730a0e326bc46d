//! The reviews of games from a file, with what the file says about each game.

mod output;
mod page;
mod summary;
mod table;

use anyhow::{Result, anyhow, ensure};
use ninefold::engine::{Limits, Options};
use ninefold::game::{Outcome, Player, Position, Tiebreak, Variant};
use ninefold::reader::{Entry, Record};
use ninefold::review::{self, Game};
use serde::Serialize;

pub use self::output::{Form, Output};
pub use self::page::PAGE;
pub use self::summary::Summary;
use super::limits_for;
use super::text::letter;
use crate::input;

/// The review of one game. It prints as a table, in colours that `anstream` drops where they do not belong.
#[derive(Serialize)]
pub struct Review {
    #[serde(flatten)]
    origin: Option<Origin>,
    game: Variant,
    tiebreak: Tiebreak,
    x: Option<String>,
    o: Option<String>,
    #[serde(rename = "fen", serialize_with = "as_text")]
    start: Position,
    #[serde(skip)]
    outcome: Option<Outcome>,
    /// The outcome's name, or `none`.
    result: String,
    reason: Option<String>,
    /// What the side that forfeited did.
    detail: Option<String>,
    #[serde(flatten)]
    body: review::Review,
}

/// Which game of its file an entry is.
#[derive(Clone, Serialize)]
pub struct Origin {
    index: u64,
    line: u64,
    id: Option<serde_json::Value>,
}

type Failure = super::Failure<Origin>;

/// Reviews games, each with no memory of the last.
pub struct Reviewer {
    /// Made for the first game, so that a job without work takes no memory.
    inner: Option<review::Reviewer>,
    options: Options,
    limits: Limits,
}

impl Reviewer {
    /// A game's own options and limits replace these. The limits are for each search, and may be empty.
    pub fn new(options: Options, limits: Limits) -> Self {
        Self { inner: None, options, limits }
    }

    /// The library's reviewer, under these options.
    pub fn prepare(&mut self, options: &Options) -> Result<&mut review::Reviewer> {
        let inner = match &mut self.inner {
            Some(inner) => inner,
            none => none.insert(review::Reviewer::new(options.clone())?),
        };
        inner.set_options(options.clone());
        Ok(inner)
    }

    pub fn review_entry(&mut self, entry: Entry) -> Result<Review, Failure> {
        let Entry { line, index, id, record, .. } = entry;
        let origin = Origin { index, line, id };
        let review = || {
            let record = record.map_err(|error| anyhow!(input::describe(&error)))?;
            ensure!(
                !record.game.moves.is_empty(),
                "there are no moves to review: for a position, use 'ninefold analyze'"
            );
            self.review(&record)
        };
        match review() {
            Ok(review) => Ok(Review { origin: Some(origin), ..review }),
            Err(cause) => Err(Failure { origin, error: cause.to_string() }),
        }
    }

    /// Reviews a game; [`Record::new`] makes one from moves in memory.
    pub fn review(&mut self, record: &Record) -> Result<Review> {
        let limits = limits_for(&record.limits, &self.limits, review::Reviewer::DEFAULT_NODES);
        let tag = |name| record.game.tag(name).map(String::from);
        let mut game = Game::new(record.game.start, record.game.moves.iter().copied());
        game.opening = tag("OpeningPlies").and_then(|plies| plies.parse().ok()).unwrap_or(0);
        let [x, o] = [Player::X, Player::O].map(|side| record.game.name(side).map(String::from));
        let by_rules = record.game.end().outcome();
        let outcome = by_rules.or(record.game.result);
        let termination = tag("Termination").filter(|_| outcome != by_rules);
        Ok(Review {
            origin: None,
            game: record.game.start.variant(),
            tiebreak: record.game.start.tiebreak(),
            x,
            o,
            start: record.game.start,
            outcome,
            result: Outcome::name_or_none(outcome),
            reason: tag("Reason").or(tag("Adjudicated")).or(termination),
            detail: tag("Detail"),
            body: self.prepare(&record.options(&self.options))?.review(&game, &limits)?,
        })
    }
}

impl Review {
    /// The start, then the position after each move.
    fn positions(&self) -> impl Iterator<Item = &Position> {
        std::iter::once(&self.start).chain(self.body.moves.iter().map(|review| &review.reached))
    }

    fn name_of(&self, side: Player) -> String {
        name_or_letter(if side == Player::X { &self.x } else { &self.o }.as_deref(), side)
    }
}

fn as_text<S: serde::Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

/// What a summary calls a player.
pub fn name_or_letter(name: Option<&str>, side: Player) -> String {
    name.map_or_else(|| letter(side).into(), String::from)
}
