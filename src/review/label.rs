//! The label of a move, such as `blunder`, from the expected score that it lost.

use serde::Serialize;

use super::evaluation::Evaluation;

const INACCURACY: f64 = 0.05;
/// The least that each label's move costs, in expected score.
const COSTS: [(f64, Label); 4] = [
    (0.2, Label::Blunder),
    (0.1, Label::Mistake),
    (INACCURACY, Label::Inaccuracy),
    (0.01, Label::Good),
];

/// Without a proof that a move loses the win, it counts as a missed win only if its score is below this.
const STILL_WINNING: f64 = 0.7;

/// What a move is called, by the expected score that it costs. It prints and serializes in lower case.
///
/// ```
/// use ninefold::review::Label;
///
/// assert_eq!(Label::Blunder.to_string(), "blunder");
/// assert!(Label::Inaccuracy.is_error() && !Label::Good.is_error());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Label {
    /// One of [`Game::opening`](super::Game::opening): the player did not choose it.
    Opening,
    /// It costs under 0.01.
    Best,
    /// It costs under 0.05, or passes over a surer or immediate win.
    Good,
    /// It costs 0.05 or more.
    Inaccuracy,
    /// It costs 0.1 or more.
    Mistake,
    /// It costs 0.2 or more.
    Blunder,
}
serde_plain::derive_display_from_serialize!(Label);

impl Label {
    pub(super) fn of(played: &Evaluation, best: &Evaluation) -> Self {
        let cost = best.score - played.score;
        let by_cost = COSTS.iter().find(|(least, _)| cost >= *least).map(|&(_, label)| label);
        // However little it costs, a move is not best if the other is proven to win, or if it alone is proven to lose.
        let is_outdone = best.pv[0] != played.pv[0] && (best.wins() || played.loses());
        by_cost.unwrap_or(if is_outdone { Self::Good } else { Self::Best })
    }

    /// Whether it is an inaccuracy, a mistake or a blunder.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Inaccuracy | Self::Mistake | Self::Blunder)
    }
}

pub fn misses_win(played: &Evaluation, best: &Evaluation) -> bool {
    best.wins() && played.score < STILL_WINNING
}

/// Whether the alternative to a move would have been an error. If the move's value is proven, the alternative's must be too.
pub fn is_needed(played: &Evaluation, alternative: &Evaluation) -> bool {
    played.score - alternative.score >= INACCURACY && (alternative.is_proven || !played.is_proven)
}
