//! The kinds of reason that a review gives.

use serde::Serialize;

/// One reason for a move's label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// For programs.
    pub kind: ReasonKind,
    /// For people: a phrase in English, such as `gave O a free move`.
    pub text: String,
}

/// What a move does, or fails to do. It prints and serializes in snake case.
///
/// ```
/// assert_eq!(ninefold::review::ReasonKind::FreeMove.to_string(), "free_move");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// It had a proven win, and leaves under 0.7.
    MissedWin,
    /// It passes over a proven or immediate win, but may well still win.
    SurerWin,
    /// It lets the opponent win by force, where the position is proven not to be lost.
    AllowedWin,
    /// It is proven to lose, and the position is not solved.
    ProvenLoss,
    /// It does not win a board, as the better move does.
    MissedBoard,
    /// It does not block a threat, as the better move does.
    MissedBlock,
    /// It lets the opponent choose among boards.
    FreeMove,
    /// It lets the best reply win a board.
    WinnableBoard,
    /// It lets the best reply win the centre board.
    CentreBoard,
    /// It lets the best reply make two threats in the big grid, or on the classic board.
    DoubleThreat,
    /// Its line loses a board, or gives a free move.
    Consequence,
    /// The better move's line wins a board, or earns a free move.
    MissedGain,
    /// It lets the best reply threaten a board.
    AllowedThreat,
    /// It does not threaten a board, as the better move does.
    MissedThreat,
    /// It lets the best reply block the mover's threat.
    AllowedBlock,
    /// It sends the opponent to the centre board.
    SentToCentre,
    /// It does not play in the centre board, as the better move does.
    MissedCentre,
    /// It leaves the opponent more safe moves, or the mover fewer: those that give away no board and no free move.
    Mobility,
    /// It is best though it offers a board, and every move that offers none is an error.
    Sacrifice,
}
serde_plain::derive_display_from_serialize!(ReasonKind);

impl ReasonKind {
    pub(super) fn with(self, text: impl Into<String>) -> Reason {
        Reason { kind: self, text: text.into() }
    }
}
