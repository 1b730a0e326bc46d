//! A game's moves, each with its cost, a label and the reasons for it.

mod exchange;
mod page;
mod reasons;
mod table;
mod verdict;
mod weigh;

use std::collections::HashSet;

use serde::Serialize;

pub use self::page::page;
use self::reasons::{Kind, Reason};
use self::verdict::Label;
use self::weigh::{Scales, Value};
use super::limits_for;
use crate::engine::{self, Limits, Options};
use crate::game::{Move, Outcome, Player, Position, Tiebreak, Variant};
use crate::input::Record;

/// The nodes for each search of a review that was given no limit.
const DEFAULT_NODES: u64 = 100_000;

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
    moves: Vec<Note>,
    summary: Summary,
}

#[derive(Clone, Serialize)]
pub struct Place {
    pub index: u64,
    pub line: u64,
    pub id: Option<serde_json::Value>,
}

/// What there is to say about a move. Chances are the mover's expected score, from 0 to 1.
#[derive(Serialize)]
struct Note {
    ply: usize,
    number: u32,
    side: Player,
    #[serde(rename = "move")]
    played: Move,
    before: f64,
    after: f64,
    label: Label,
    /// The better move, where there was one.
    better: Option<Move>,
    /// The best line, which starts with the better move or else with the move played.
    pv: Vec<Move>,
    missed_win: bool,
    reasons: Vec<Reason>,
    #[serde(rename = "fen", serialize_with = "as_text")]
    reached: Position,
}

#[derive(Serialize)]
struct Summary {
    x: Tally,
    o: Tally,
}

#[derive(Serialize)]
struct Tally {
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
    missed_wins: usize,
}

/// Reviews games, each with no memory of the last.
pub struct Reviewer {
    scales: Scales,
    limits: Limits,
}

impl Reviewer {
    /// `limits` are for each search of a game that brings none. They may be empty.
    pub fn new(options: Options, limits: Limits) -> Result<Self, engine::Error> {
        Ok(Self { scales: Scales::new(options)?, limits })
    }

    /// Reviews a game; [`Record::new`] makes one from moves in memory.
    pub fn review(&mut self, game: &Record) -> Result<Review, engine::Error> {
        self.scales
            .new_game(&game.options, limits_for(&game.limits, &self.limits, DEFAULT_NODES))?;
        let positions: Vec<Position> = game.positions().collect();
        let end = game.end();
        // From the end backwards, so that each move is weighed with all that the rest of the game showed.
        let mut later = self.scales.weigh(&end)?;
        let mut moves = Vec::new();
        for (index, (pair, &mv)) in positions.windows(2).zip(&game.moves).enumerate().rev() {
            let played = later.before(mv);
            later = self.scales.best(&pair[0], &played)?;
            moves.push(Note::new(index + 1, [pair[0], pair[1]], &played, &later));
        }
        moves.reverse();
        drop_repeated_sacrifices(&mut moves);
        let [x, o] = game.names.clone();
        Ok(Review {
            place: None,
            game: game.start.variant(),
            tiebreak: game.start.tiebreak(),
            x,
            o,
            start: game.start,
            result: end.outcome().or(game.result),
            reason: game.reason.clone(),
            summary: Summary { x: Tally::new(&moves, Player::X), o: Tally::new(&moves, Player::O) },
            moves,
        })
    }
}

impl Review {
    /// The same review, as that of a game in a file.
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }
}

impl Note {
    fn new(ply: usize, [position, reached]: [Position; 2], played: &Value, best: &Value) -> Self {
        let label = Label::of(played, best);
        let thousandths = |value: &Value| libm::round(1000.0 * value.chances) / 1000.0;
        Self {
            ply,
            number: position.move_number(),
            side: position.mover(),
            played: played.pv[0],
            before: thousandths(best),
            after: thousandths(played),
            label,
            better: (label != Label::Best).then(|| best.pv[0]),
            pv: if label == Label::Best { played } else { best }.pv.clone(),
            missed_win: verdict::misses_win(played, best),
            reasons: reasons::find([&position, &reached], label, played, best),
            reached,
        }
    }
}

/// A board is sacrificed once, however often it is offered again.
fn drop_repeated_sacrifices(moves: &mut [Note]) {
    let mut offered = HashSet::new();
    for Note { side, reasons, .. } in moves {
        reasons.retain(|reason| {
            reason.kind != Kind::Sacrifice || offered.insert((*side, reason.text.clone()))
        });
    }
}

impl Tally {
    fn new(moves: &[Note], side: Player) -> Self {
        let own = || moves.iter().filter(|note| note.side == side);
        let count = |label| own().filter(|note| note.label == label).count();
        Self {
            inaccuracies: count(Label::Inaccuracy),
            mistakes: count(Label::Mistake),
            blunders: count(Label::Blunder),
            missed_wins: own().filter(|note| note.missed_win).count(),
        }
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
