//! A game's moves, each with its cost, a label and the reasons for it.

mod exchange;
mod reasons;
mod verdict;
mod weigh;

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

pub use self::reasons::{Kind, Reason};
pub use self::verdict::Label;
use self::weigh::{Scales, Value};
use crate::engine::{self, Limits, Options};
use crate::game::{Move, Player, Position};

/// The nodes for each search of a review that was given no limit.
pub const DEFAULT_NODES: u64 = 100_000;

/// The review of one game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// A note on each move.
    pub moves: Vec<Note>,
    /// Each side's errors.
    pub summary: Summary,
}

/// What there is to say about a move. Chances are the mover's expected score, from 0 to 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The ply, from 1.
    pub ply: usize,
    /// The move number.
    pub number: u32,
    /// Who moved.
    pub side: Player,
    /// The move.
    #[serde(rename = "move")]
    pub played: Move,
    /// The chances with the best move.
    pub before: f64,
    /// The chances with the move played.
    pub after: f64,
    /// What the move is called.
    pub label: Label,
    /// The better move, where there was one.
    pub better: Option<Move>,
    /// The best line, which starts with the better move or else with the move played.
    pub pv: Vec<Move>,
    /// Whether it let a proven win go.
    pub missed_win: bool,
    /// Why it has its label.
    pub reasons: Vec<Reason>,
    /// The position after it.
    #[serde(rename = "fen", serialize_with = "as_text")]
    pub reached: Position,
}

/// Both sides' errors.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// X's errors.
    pub x: Tally,
    /// O's errors.
    pub o: Tally,
}

/// One side's errors.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The inaccuracies.
    pub inaccuracies: usize,
    /// The mistakes.
    pub mistakes: usize,
    /// The blunders.
    pub blunders: usize,
    /// The missed wins.
    pub missed_wins: usize,
}

/// Reviews games, each with no memory of the last.
pub struct Reviewer {
    scales: Scales,
}

impl Reviewer {
    /// A reviewer that has taken its memory and threads.
    ///
    /// # Errors
    /// As [`Engine::new`](engine::Engine::new).
    pub fn new(options: Options) -> Result<Self, engine::Error> {
        Ok(Self { scales: Scales::new(options)? })
    }

    /// Reviews the moves played from `start`. `limits` are for each search.
    ///
    /// # Errors
    /// If a move is illegal, or the engine refuses the options.
    pub fn review(
        &mut self,
        start: Position,
        played: &[Move],
        options: &Options,
        limits: Limits,
    ) -> Result<Review, engine::Error> {
        self.scales.new_game(options, limits)?;
        let (mut end, mut positions) = (start, vec![start]);
        for &mv in played {
            end.play(mv).map_err(engine::Error::SearchMove)?;
            positions.push(end);
        }
        // From the end backwards, so that each move is weighed with all that the rest of the game showed.
        let mut later = self.scales.weigh(&end)?;
        let mut moves = Vec::new();
        for (index, (pair, &mv)) in positions.windows(2).zip(played).enumerate().rev() {
            let played = later.before(mv);
            later = self.scales.best(&pair[0], &played)?;
            moves.push(Note::new(index + 1, [pair[0], pair[1]], &played, &later));
        }
        moves.reverse();
        drop_repeated_sacrifices(&mut moves);
        let summary =
            Summary { x: Tally::new(&moves, Player::X), o: Tally::new(&moves, Player::O) };
        Ok(Review { moves, summary })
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

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.inaccuracies, "inaccuracy", "inaccuracies"),
            (self.mistakes, "mistake", "mistakes"),
            (self.blunders, "blunder", "blunders"),
            (self.missed_wins, "missed win", "missed wins"),
        ];
        let phrases = counts
            .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }));
        f.write_str(&phrases.join(", "))
    }
}

fn as_text<S: serde::Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

/// A side as people write it.
fn letter(side: Player) -> char {
    match side {
        Player::X => 'X',
        Player::O => 'O',
    }
}
