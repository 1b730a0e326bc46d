//! What a review says.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Label, Reason};
use crate::game::{Move, Player, Position};

/// The review of one game. It serializes to the `moves` and `summary` of `ninefold review --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Each move, in the order of the game.
    pub moves: Vec<MoveReview>,
    /// Each side's errors.
    pub summary: Summary,
}

/// The review of one move. Scores are the mover's expected score, from 0 to 1, and are 0 or 1 only when proven.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveReview {
    /// The ply, from 1.
    pub ply: usize,
    /// The move number.
    pub number: u32,
    /// Who moved.
    pub side: Player,
    /// The move.
    #[serde(rename = "move")]
    pub played: Move,
    /// The score with the best move.
    pub before: f64,
    /// The score with the move played: at most `before`.
    pub after: f64,
    /// Whether `before` is the result of perfect play.
    pub before_proven: bool,
    /// Whether `after` is the result of perfect play.
    pub after_proven: bool,
    /// What the move is called.
    pub label: Label,
    /// The best move, unless the label is [`Label::Best`] or [`Label::Opening`].
    pub better: Option<Move>,
    /// The principal variation of `better`, or else of the move played.
    pub pv: Vec<Move>,
    /// For an error, the best line after the move played, from the opponent's reply on. Otherwise it is empty.
    pub refutation: Vec<Move>,
    /// Whether it let a proven win go.
    pub missed_win: bool,
    /// Why it has its label.
    pub reasons: Vec<Reason>,
    /// The position after it.
    #[serde(rename = "fen", serialize_with = "as_fen")]
    pub reached: Position,
}

/// Both sides' errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// X's errors.
    pub x: ErrorCounts,
    /// O's errors.
    pub o: ErrorCounts,
}

/// The errors among some moves.
///
/// ```
/// let counts = ninefold::review::ErrorCounts::default();
/// assert_eq!(counts.to_string(), "0 inaccuracies, 0 mistakes, 0 blunders, 0 missed wins");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ErrorCounts {
    /// The moves with [`Label::Inaccuracy`].
    pub inaccuracies: usize,
    /// The moves with [`Label::Mistake`].
    pub mistakes: usize,
    /// The moves with [`Label::Blunder`].
    pub blunders: usize,
    /// The moves with [`MoveReview::missed_win`].
    pub missed_wins: usize,
}

impl Review {
    pub(super) fn new(moves: Vec<MoveReview>) -> Self {
        let mut summary = Summary::default();
        for review in &moves {
            if review.side == Player::X { &mut summary.x } else { &mut summary.o }.add(review);
        }
        Self { moves, summary }
    }
}

impl ErrorCounts {
    /// Counts one more move.
    pub fn add(&mut self, review: &MoveReview) {
        self.inaccuracies += usize::from(review.label == Label::Inaccuracy);
        self.mistakes += usize::from(review.label == Label::Mistake);
        self.blunders += usize::from(review.label == Label::Blunder);
        self.missed_wins += usize::from(review.missed_win);
    }
}

impl fmt::Display for ErrorCounts {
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

fn as_fen<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}
