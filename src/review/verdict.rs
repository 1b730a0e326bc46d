//! From what a move cost to what it is called.

use strum::{Display, EnumString, VariantNames};

use super::weigh::Value;
use crate::names::{NameError, serde_by_name};

/// The least that each label's move costs, in expected score.
const COSTS: [(f64, Label); 4] =
    [(0.2, Label::Blunder), (0.1, Label::Mistake), (0.05, Label::Inaccuracy), (0.01, Label::Good)];

/// A move that is not proven to spoil a win has missed it only if it leaves less than this.
const STILL_WINNING: f64 = 0.7;

/// What a move is called, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Label {
    /// Best.
    Best,
    /// Good.
    Good,
    /// Inaccuracy.
    Inaccuracy,
    /// Mistake.
    Mistake,
    /// Blunder.
    Blunder,
}
serde_by_name!(Label);

impl Label {
    pub(super) fn of(played: &Value, best: &Value) -> Self {
        let cost = best.chances - played.chances;
        let by_cost = COSTS.iter().find(|(least, _)| cost >= *least).map(|&(_, label)| label);
        // A proven win is the better move, however little the other one costs.
        let was_surer = best.wins() && best.pv[0] != played.pv[0];
        by_cost.unwrap_or(if was_surer { Self::Good } else { Self::Best })
    }

    /// Whether it is an inaccuracy or worse.
    pub fn is_error(self) -> bool {
        self >= Self::Inaccuracy
    }
}

pub fn misses_win(played: &Value, best: &Value) -> bool {
    best.wins() && played.chances < STILL_WINNING
}
