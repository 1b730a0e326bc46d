//! Why a move was bad or bold, in the game's own terms.
//!
//! Every reason is a fact on the board or a proof. An error is blamed only on what the better move would have avoided.

use super::evaluation::Evaluation;
use super::label::{self, Label};
use super::reason::{Reason, ReasonKind};
use super::variation::{MOVE, REPLY, Variation};
use crate::game::{Classic, Game, Move, Player, Position, State, Symmetry, Ultimate, grid};

const CENTRE: usize = 4;
#[rustfmt::skip]
const BOARD_NAMES: [&str; 9] = [
    "top left",    "top",    "top right",
    "left",        "centre", "right",
    "bottom left", "bottom", "bottom right",
];

/// A reason looks at the first `SHORT_LINE` plies of a line, and as a last resort at `LONG_LINE`.
const SHORT_LINE: usize = 6;
const LONG_LINE: usize = 12;
/// Giving a board away is a sacrifice only if it leaves at least this score.
const SOUND: f64 = 0.45;
/// The least difference in safe moves that is a reason.
const MOBILITY_MARGIN: usize = 2;

/// Finds the reasons for one move.
pub struct Explainer<'a> {
    position: &'a Position,
    /// Maps the position to the one that the reader sees.
    view: Symmetry,
    played: &'a Evaluation,
    best: &'a Evaluation,
    opponent: char,
}

impl<'a> Explainer<'a> {
    pub fn new(
        position: &'a Position,
        view: Symmetry,
        played: &'a Evaluation,
        best: &'a Evaluation,
    ) -> Self {
        let opponent = if position.mover() == Player::X { 'O' } else { 'X' };
        Self { position, view, played, best, opponent }
    }

    /// What was wrong with the move.
    pub fn reasons(&self, label: Label) -> Vec<Reason> {
        if matches!(label, Label::Best | Label::Opening) {
            return Vec::new();
        }
        let reached = self.position.after(self.played.pv[0]);
        let mut reasons = Vec::from_iter(self.missed_win());
        let immediate_loss = reached.winning_move();
        match (*self.position.state(), *reached.state()) {
            _ if !label.is_error() || immediate_loss.is_some() => {}
            (State::Ultimate(state), _) => {
                reasons.extend(self.tactics(state));
                if reasons.is_empty() {
                    reasons.extend(self.consequence(state, SHORT_LINE));
                }
                // A proof is the whole reason, so no positional fact is added.
                if reasons.is_empty() && !self.played.loses() {
                    reasons.extend(
                        self.positional(state).or_else(|| self.consequence(state, LONG_LINE)),
                    );
                }
            }
            (_, State::Classic(state)) if self.played.loses() => {
                let text = fork(state)
                    .map(|mv| format!("allowed a double threat with {}", self.moves(&[mv])));
                reasons.extend(text.map(|text| ReasonKind::DoubleThreat.with(text)));
            }
            _ => {}
        }
        reasons.extend(self.played.loses().then(|| self.loss(immediate_loss)));
        reasons
    }

    /// For a best move that offers a board: the reason `Sacrifice`, and the moves that offer no board. The caller gives
    /// the reason only if those moves are worse.
    pub fn sacrifice(&self, label: Label) -> Option<(Reason, Vec<Move>)> {
        let State::Ultimate(state) = *self.position.state() else { return None };
        let is_sound = label == Label::Best && self.played.score >= SOUND;
        let (board, others) =
            Variation::new(state, &self.played.pv, 2).sacrifice().filter(|_| is_sound)?;
        let text = format!("a sound sacrifice of {}", self.board(board));
        Some((ReasonKind::Sacrifice.with(text), others))
    }

    fn missed_win(&self) -> Option<Reason> {
        let is_immediate = self.position.winning_move().is_some();
        Some(match (label::misses_win(self.played, self.best), is_immediate) {
            (true, true) => ReasonKind::MissedWin.with("missed a win in one move"),
            (true, false) => ReasonKind::MissedWin.with("missed a forced win"),
            (false, true) => ReasonKind::SurerWin.with("could have won at once"),
            (false, false) if self.best.wins() => {
                ReasonKind::SurerWin.with("passed over a proven win")
            }
            (false, false) => return None,
        })
    }

    /// A move allows a win only if the position is proven not to have been lost already.
    fn loss(&self, winning_reply: Option<Move>) -> Reason {
        let (opponent, reply) = (self.opponent, winning_reply.map(|mv| self.moves(&[mv])));
        match (self.best.is_proven, reply) {
            (true, Some(reply)) => {
                ReasonKind::AllowedWin.with(format!("let {opponent} win the game with {reply}"))
            }
            (true, None) => ReasonKind::AllowedWin.with(format!("{opponent} now has a forced win")),
            (false, Some(reply)) => {
                ReasonKind::ProvenLoss.with(format!("loses at once to {reply}"))
            }
            (false, None) => {
                let better = self.moves(&self.best.pv[..1]);
                ReasonKind::ProvenLoss.with(format!("is proven to lose, while {better} may hold"))
            }
        }
    }

    /// What the move and the reply to it win, lose or give away.
    fn tactics(&self, state: Ultimate) -> Vec<Reason> {
        let ([played, better], opponent) = (self.variations(state, 2), self.opponent);
        let mut reasons = Vec::new();
        match (played.board_won_at(MOVE), better.board_won_at(MOVE), better.block_at(MOVE)) {
            (None, Some(board), _) => {
                reasons.push(
                    ReasonKind::MissedBoard.with(format!("could have won {}", self.board(board))),
                );
            }
            (None, None, Some(board)) if played.block_at(MOVE).is_none() => {
                let text = format!("left {opponent}'s threat in {} unblocked", self.board(board));
                reasons.push(ReasonKind::MissedBlock.with(text));
            }
            _ => {}
        }
        let is_free = played.free_move(REPLY).is_some();
        if is_free && better.free_move(REPLY).is_none() {
            reasons.push(ReasonKind::FreeMove.with(format!("gave {opponent} a free move")));
        }
        if let Some((_, board)) = played.extra_board(&better, REPLY) {
            let (name, reply) = (self.board(board), self.moves(&played.moves()[REPLY..]));
            reasons.push(match (board, is_free) {
                (CENTRE, _) => ReasonKind::CentreBoard.with(format!("gave up {name} to {reply}")),
                (_, true) => ReasonKind::WinnableBoard
                    .with(format!("let {opponent} win {name} with {reply}")),
                (_, false) => ReasonKind::WinnableBoard
                    .with(format!("sent {opponent} to {name}, which {reply} wins")),
            });
        }
        if played.allows_double_threat() && !better.allows_double_threat() {
            reasons.push(ReasonKind::DoubleThreat.with("allowed a double threat in the big grid"));
        }
        reasons
    }

    /// The first board or free move that changes hands within so many plies.
    fn consequence(&self, state: Ultimate, plies: usize) -> Option<Reason> {
        let ([played, better], opponent) = (self.variations(state, plies), self.opponent);
        let next_move = MOVE + 2;
        Some(if let Some((ply, board)) = played.extra_board(&better, REPLY) {
            let line = self.moves(&played.moves()[REPLY..=ply]);
            ReasonKind::Consequence.with(format!("loses {} after {line}", self.board(board)))
        } else if let (Some(ply), None) = (played.free_move(REPLY), better.free_move(REPLY)) {
            let line = self.moves(&played.moves()[REPLY..ply]);
            ReasonKind::Consequence.with(format!("gives {opponent} a free move after {line}"))
        } else if let Some((ply, board)) = better.extra_board(&played, MOVE) {
            let line = self.moves(&better.moves()[..=ply]);
            ReasonKind::MissedGain.with(format!("could have won {} with {line}", self.board(board)))
        } else {
            let ply =
                better.free_move(next_move).filter(|_| played.free_move(next_move).is_none())?;
            let line = self.moves(&better.moves()[..ply]);
            ReasonKind::MissedGain.with(format!("could have had a free move after {line}"))
        })
    }

    /// The first difference in threats, in the use of the centre board, or in safe moves.
    fn positional(&self, state: Ultimate) -> Option<Reason> {
        let ([played, better], opponent) = (self.variations(state, 2), self.opponent);
        let reply = self.moves(&played.moves()[REPLY..]);
        let exceeds = |more: &Variation, fewer: &Variation, ply| {
            let counts = more.safe_moves_at(ply).zip(fewer.safe_moves_at(ply));
            counts.filter(|&(more, fewer)| more >= fewer + MOBILITY_MARGIN)
        };
        let threats = |ply| (played.threat_made_at(ply), better.threat_made_at(ply));
        Some(if let (Some(board), None) = threats(REPLY) {
            let text = format!("let {opponent} threaten {} with {reply}", self.board(board));
            ReasonKind::AllowedThreat.with(text)
        } else if let (None, Some(board)) = threats(MOVE) {
            ReasonKind::MissedThreat.with(format!("could have threatened {}", self.board(board)))
        } else if let (Some(board), None) = (played.block_at(REPLY), better.block_at(REPLY)) {
            let text = format!("let {opponent} block {} with {reply}", self.board(board));
            ReasonKind::AllowedBlock.with(text)
        } else if played.sends_to(CENTRE) && !better.sends_to(CENTRE) {
            ReasonKind::SentToCentre.with(format!("sent {opponent} to the centre board"))
        } else if self.best.pv[MOVE].board() == CENTRE && self.played.pv[MOVE].board() != CENTRE {
            ReasonKind::MissedCentre.with("could have played in the centre board")
        } else if let Some((more, fewer)) = exceeds(&played, &better, REPLY) {
            let text = format!("left {opponent} {more} safe replies instead of {fewer}");
            ReasonKind::Mobility.with(text)
        } else {
            let (more, fewer) = exceeds(&better, &played, REPLY + 1)?;
            let text = format!("let {reply} cut the safe moves to {fewer} instead of {more}");
            ReasonKind::Mobility.with(text)
        })
    }

    /// The lines of the move played and of the better one.
    fn variations(&self, state: Ultimate, plies: usize) -> [Variation<'a>; 2] {
        [self.played, self.best].map(|evaluation| Variation::new(state, &evaluation.pv, plies))
    }

    fn board(&self, board: usize) -> String {
        format!("the {} board", BOARD_NAMES[self.view.place(board)])
    }

    fn moves(&self, moves: &[Move]) -> String {
        let name = |&mv: &Move| self.view.apply(mv, self.position.variant()).to_string();
        moves.iter().map(name).collect::<Vec<_>>().join(" ")
    }
}

/// A classic move that makes two threats, with none against it.
fn fork(state: Classic) -> Option<Move> {
    state.moves().into_iter().find(|&mv| {
        let next = state.after(mv);
        let threats = grid::completions(next.marks(state.mover())) & next.vacant();
        next.winning_move().is_none() && grid::count(threats) > 1
    })
}

#[cfg(test)]
mod tests;
