//! From what a move cost to what it is called.

use super::weigh::Value;
use crate::game::named;

/// The least that each label's move costs, in expected score.
const COSTS: [(f64, Label); 4] =
    [(0.2, Label::Blunder), (0.1, Label::Mistake), (0.05, Label::Inaccuracy), (0.01, Label::Good)];

/// A move that is not proven to spoil a win has missed it only if it leaves less than this.
const STILL_WINNING: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}
named!(Label { Best => "best", Good => "good", Inaccuracy => "inaccuracy", Mistake => "mistake", Blunder => "blunder" });

impl Label {
    pub fn of(played: &Value, best: &Value) -> Self {
        let cost = best.chances - played.chances;
        let by_cost = COSTS.iter().find(|(least, _)| cost >= *least).map(|&(_, label)| label);
        // A proven win is the better move, however little the other one costs.
        let was_surer = best.wins() && best.pv[0] != played.pv[0];
        by_cost.unwrap_or(if was_surer { Self::Good } else { Self::Best })
    }

    pub fn is_error(self) -> bool {
        self >= Self::Inaccuracy
    }
}

pub fn misses_win(played: &Value, best: &Value) -> bool {
    best.wins() && played.chances < STILL_WINNING
}
