//! The value of a move or a position in a book.

use crate::search::{Line, Score, Wdl};

/// The rank of a win with no moves left. No estimate comes near it.
const MATE: i32 = 100_000;

/// Higher is better, and the difference between two estimates is in centipawns.
pub fn rank(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => value,
        Score::Mate(moves @ 1..) => MATE - moves,
        Score::Mate(moves) => -MATE - moves,
    }
}

/// A value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub score: Score,
    /// The chance of a draw, in 250ths. With the score, it gives the other two chances.
    pub draw: u8,
    /// Whether it is proven. A mate always is.
    pub is_exact: bool,
}

impl Value {
    pub const CERTAIN: u8 = 250;
    pub const PROVEN_DRAW: Self =
        Self { score: Score::Centipawns(0), draw: Self::CERTAIN, is_exact: true };

    /// The value of a search's line.
    pub fn of(line: &Line) -> Self {
        let is_exact = matches!(line.score, Score::Mate(_));
        Self { score: line.score, draw: ((line.wdl.draw + 2) / 4) as u8, is_exact }
    }

    pub fn rank(self) -> i32 {
        rank(self.score)
    }

    /// As [`Value::rank`], but a proven draw comes before an estimate of 0.
    pub fn order(self) -> (i32, bool) {
        (self.rank(), self.is_exact)
    }

    /// The value of a move that leads to a position of this value.
    pub fn before_move(self) -> Self {
        let score = match self.score {
            Score::Centipawns(value) => Score::Centipawns(-value),
            Score::Mate(moves @ 1..) => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1 - moves),
        };
        Self { score, ..self }
    }

    /// This value, lowered to the score of `limit` if it is an estimate above that.
    pub fn at_most(self, limit: Self) -> Self {
        match limit.score {
            _ if self.is_exact || self.rank() <= limit.rank() => self,
            Score::Mate(_) => limit,
            score @ Score::Centipawns(_) => Self { score, ..self },
        }
    }

    pub fn wdl(self) -> Wdl {
        let expected = 1000.0 * self.score.expected();
        let half_draw = (2.0 * f64::from(self.draw)).min(expected).min(1000.0 - expected);
        let win = libm::round(expected - half_draw) as u16;
        let loss = (libm::round(1000.0 - expected - half_draw) as u16).min(1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}
