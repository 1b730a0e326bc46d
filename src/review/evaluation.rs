//! The value of a position or a move, and whether it is proven.

use crate::engine::{Line, Score};
use crate::game::Move;

/// The highest score of an estimate, so that a proof is always better.
const MAX_ESTIMATE: f64 = 0.999;

/// A value for the side to move.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The expected score: 0 or 1 only when proven.
    pub score: f64,
    /// Whether the score is the result of perfect play.
    pub is_proven: bool,
    pub pv: Vec<Move>,
}

impl Evaluation {
    /// A win, a draw or a loss, for a `sign` of 1, 0 or −1.
    pub fn proven(sign: i32, pv: Vec<Move>) -> Self {
        Self { score: f64::from(sign + 1) / 2.0, is_proven: true, pv }
    }

    pub fn of_search(Line { score, pv, .. }: Line) -> Self {
        if let Score::Mate(moves) = score {
            return Self::proven(moves.signum(), pv);
        }
        Self {
            score: score.expected().clamp(1.0 - MAX_ESTIMATE, MAX_ESTIMATE),
            is_proven: false,
            pv,
        }
    }

    /// The value of the move that led to this position, for the side that made it.
    pub fn before(&self, mv: Move) -> Self {
        let pv = std::iter::once(mv).chain(self.pv.iter().copied()).collect();
        Self { score: 1.0 - self.score, is_proven: self.is_proven, pv }
    }

    pub fn wins(&self) -> bool {
        self.score >= 1.0
    }

    pub fn loses(&self) -> bool {
        self.score <= 0.0
    }

    /// The better of two choices, and the first if they are level. It is proven if both are, or if it wins.
    pub fn max(self, other: Self) -> Self {
        let both_proven = self.is_proven && other.is_proven;
        let better = if other.score > self.score { other } else { self };
        Self { is_proven: both_proven || better.wins(), ..better }
    }
}
