//! Why a move was bad or bold, in the game's own terms.
//!
//! Every reason is a fact on the board. An error is blamed only on what the better move would have avoided.

use serde::Serialize;

use super::exchange::Exchange;
use super::letter;
use super::verdict::{self, Label};
use super::weigh::{Value, winning_move};
use crate::game::{Classic, Game, Move, Position, State, grid};

const CENTRE: usize = 4;
const BOARD_NAMES: [&str; 9] = [
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
];

/// Giving a board away is a sacrifice only if it leaves at least these chances.
const SOUND: f64 = 0.45;

/// The kinds of reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Missed win.
    MissedWin,
    /// Surer win.
    SurerWin,
    /// Allowed win.
    AllowedWin,
    /// Missed board.
    MissedBoard,
    /// Missed block.
    MissedBlock,
    /// Free move.
    FreeMove,
    /// Winnable board.
    WinnableBoard,
    /// Centre board.
    CentreBoard,
    /// Double threat.
    DoubleThreat,
    /// Consequence.
    Consequence,
    /// Sacrifice.
    Sacrifice,
}

/// A fact on the board that explains a label.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// Its kind.
    pub kind: Kind,
    /// In words.
    pub text: String,
}

impl Kind {
    fn said(self, text: impl Into<String>) -> Reason {
        Reason { kind: self, text: text.into() }
    }
}

/// The reasons for the label of the move from `position` to `reached`.
pub fn find(
    [position, reached]: [&Position; 2],
    label: Label,
    played: &Value,
    best: &Value,
) -> Vec<Reason> {
    let foe = letter(reached.mover());
    let mut reasons =
        Vec::from_iter(match (verdict::misses_win(played, best), winning_move(position)) {
            (true, Some(_)) => Some(Kind::MissedWin.said("missed a win in one move")),
            (true, None) => Some(Kind::MissedWin.said("missed a forced win")),
            (false, Some(_)) if label != Label::Best => {
                Some(Kind::SurerWin.said("could have won at once"))
            }
            (false, _) => (best.wins() && !played.wins() && label != Label::Best)
                .then(|| Kind::SurerWin.said("passed over a proven win")),
        });
    if let Some(reply) = winning_move(reached).filter(|_| !best.loses()) {
        reasons.push(Kind::AllowedWin.said(format!("let {foe} win the game with {reply}")));
        return reasons;
    }
    match (*position.state(), *reached.state()) {
        (State::Ultimate(state), _) if label.is_error() => {
            let lines = [&Exchange::new(state, &played.pv), &Exchange::new(state, &best.pv)];
            let faults = faults(lines, foe);
            reasons.extend(if faults.is_empty() {
                Vec::from_iter(consequence(lines, foe))
            } else {
                faults
            });
        }
        (State::Ultimate(state), _) if label == Label::Best && played.chances >= SOUND => {
            let name = Exchange::new(state, &played.pv).sacrifice().map(|board| BOARD_NAMES[board]);
            let text = name.map(|name| format!("a sound sacrifice of the {name} board"));
            reasons.extend(text.map(|text| Kind::Sacrifice.said(text)));
        }
        (_, State::Classic(state)) if label.is_error() && played.loses() => {
            let text = fork(state).map(|reply| format!("allowed a double threat with {reply}"));
            reasons.extend(text.map(|text| Kind::DoubleThreat.said(text)));
        }
        _ => {}
    }
    if played.loses() && !best.loses() && label != Label::Best {
        reasons.push(Kind::AllowedWin.said(format!("{foe} now has a forced win")));
    }
    reasons
}

/// What the move and the reply to it show.
fn faults([played, better]: [&Exchange; 2], foe: char) -> Vec<Reason> {
    let mut reasons = Vec::new();
    match (played.board_won_at(0), better.board_won_at(0)) {
        (None, Some(board)) => {
            reasons.push(
                Kind::MissedBoard.said(format!("could have won the {} board", BOARD_NAMES[board])),
            );
        }
        (None, None) if better.blocks() && !played.blocks() => {
            let name = BOARD_NAMES[better.up_to(0)[0].board()];
            reasons.push(
                Kind::MissedBlock
                    .said(format!("left {foe}'s threat in the {name} board unblocked")),
            );
        }
        _ => {}
    }
    let is_free = played.free_move() == Some(1);
    if is_free && better.free_move() != Some(1) {
        reasons.push(Kind::FreeMove.said(format!("gave {foe} a free move")));
    }
    if let Some(board) =
        played.board_won_at(1).filter(|&board| better.board_won_at(1) != Some(board))
    {
        let (name, reply) = (BOARD_NAMES[board], played.up_to(1)[1]);
        reasons.push(match (board, is_free) {
            (CENTRE, _) => Kind::CentreBoard.said(format!("gave up the centre board to {reply}")),
            (_, true) => {
                Kind::WinnableBoard.said(format!("let {foe} win the {name} board with {reply}"))
            }
            (_, false) => Kind::WinnableBoard
                .said(format!("sent {foe} to the {name} board, which {reply} wins")),
        });
    }
    if played.allows_double_threat() && !better.allows_double_threat() {
        reasons.push(Kind::DoubleThreat.said("allowed a double threat in the big grid"));
    }
    reasons
}

/// What shows only a move or two later.
fn consequence([played, better]: [&Exchange; 2], foe: char) -> Option<Reason> {
    let loss = played.losses().find(|&(_, board)| better.losses().all(|(_, lost)| lost != board));
    let text = if let Some((ply, board)) = loss {
        format!("loses the {} board after {}", BOARD_NAMES[board], joined(&played.up_to(ply)[1..]))
    } else {
        let ply = played.free_move().filter(|_| better.free_move().is_none())?;
        format!("gives {foe} a free move after {}", joined(&played.up_to(ply - 1)[1..]))
    };
    Some(Kind::Consequence.said(text))
}

fn joined(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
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
mod tests {
    use super::*;

    /// X is sent to the bottom left board. O threatens c9 and f6, and the top right board is closed.
    const THREATS: &str = "oo4xxx/9/9/3oo4/9/9/9/9/6o2 x 1 g1";

    fn why(fen: &str, played: (f64, &str), best: (f64, &str)) -> String {
        let [played, best] = [played, best].map(|(chances, pv)| Value {
            chances,
            is_exact: false,
            pv: pv.split(' ').map(|mv| mv.parse().unwrap()).collect(),
        });
        let position: Position = fen.parse().unwrap();
        let mut reached = position;
        reached.play(played.pv[0]).unwrap();
        let reasons = find([&position, &reached], Label::of(&played, &best), &played, &best);
        reasons.into_iter().map(|reason| reason.text).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn an_error_is_explained_by_the_board() {
        for (fen, played, better, expected) in [
            (THREATS, "a3 c9", "b3 e8", "sent O to the top left board, which c9 wins"),
            (THREATS, "b2 f6", "b3 e8", "gave up the centre board to f6"),
            (THREATS, "c3 e8", "b3 e8", "gave O a free move"),
            (THREATS, "c3 c9", "b3 e8", "gave O a free move; let O win the top left board with c9"),
            (THREATS, "b3 d8 a6 c9", "a2 b5", "loses the top left board after d8 a6 c9"),
            (THREATS, "b3 d8 c6 e7", "a2 b5", "gives O a free move after d8 c6"),
            (
                "9/9/9/9/9/9/9/9/xx4o2 x 1 g1",
                "b2 e5",
                "c1 h2",
                "could have won the bottom left board",
            ),
            (
                "9/9/9/9/9/9/9/9/oo4o2 x 1 g1",
                "b2 e5",
                "c1 h2",
                "left O's threat in the bottom left board unblocked",
            ),
            (
                "oo1ooo3/9/9/ooo6/9/9/9/9/6o2 x 1 g1",
                "a3 c9",
                "c1 h2",
                "sent O to the top left board, which c9 wins; allowed a double threat in the big grid",
            ),
            ("oo1oooooo/9/9/9/9/9/9/9/6o2 x 1 g1", "a3 c9", "c1 h2", "let O win the game with c9"),
        ] {
            assert_eq!(why(fen, (0.2, played), (0.5, better)), expected);
        }
    }

    #[test]
    fn what_the_better_move_allows_too_is_no_reason() {
        assert_eq!(why(THREATS, (0.2, "a3 c9"), (0.5, "c3 c9")), "");
    }

    #[test]
    fn a_sacrifice_is_a_best_move_that_does_not_lose() {
        let offer = |chances, best| why(THREATS, (chances, "a3 c9"), best);
        assert_eq!(offer(0.6, (0.6, "a3 c9")), "a sound sacrifice of the top left board");
        assert_eq!(offer(0.1, (0.1, "a3 c9")), "");
        assert_eq!(offer(0.6, (0.63, "b3 e8")), "");
    }

    #[test]
    fn a_win_is_missed_only_when_it_is_gone() {
        let fen = "xxxxxx3/9/9/9/9/9/9/9/6o2 x 1 g1";
        assert_eq!(why(fen, (0.5, "b2 e5"), (1.0, "c1 h2")), "missed a forced win");
        assert_eq!(why(fen, (0.9, "b2 e5"), (1.0, "c1 h2")), "passed over a proven win");
        assert_eq!(why("x1x/1o1/o2 x", (1.0, "c1"), (1.0, "b3")), "could have won at once");
    }
}
