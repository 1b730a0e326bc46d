//! Why a move was bad or bold, in the game's own terms.
//!
//! Every reason is a fact on the board. An error is blamed only on what the better move would have avoided.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::letter;
use super::verdict::{self, Label};
use super::weigh::Value;
use crate::game::grid::{self, Mask};
use crate::game::{Game, Move, Position, State, Ultimate};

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

pub struct Reason {
    /// A fixed name, for scripts.
    pub kind: &'static str,
    pub text: String,
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("kind", self.kind)?;
        map.serialize_entry("text", &self.text)?;
        map.end()
    }
}

fn reason(kind: &'static str, text: impl Into<String>) -> Reason {
    Reason { kind, text: text.into() }
}

pub fn find(position: &Position, label: Label, played: &Value, best: &Value) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let (mv, foe) = (played.pv[0], letter(position.mover().opponent()));
    let (win_now, reply_wins) = match position.state() {
        State::Ultimate(state) => wins_around(state, mv),
        State::Classic(state) => wins_around(state, mv),
    };
    match (verdict::misses_win(played, best), win_now) {
        (true, true) => reasons.push(reason("missed_win", "missed a win in one move")),
        (true, false) => reasons.push(reason("missed_win", "missed a forced win")),
        (false, true) if label != Label::Best => {
            reasons.push(reason("slower_win", "could have won at once"));
        }
        (false, _) => {}
    }
    if let Some(reply) = reply_wins.filter(|_| !best.loses()) {
        reasons.push(reason("allowed_win", format!("let {foe} win the game with {reply}")));
        return reasons;
    }
    match *position.state() {
        State::Ultimate(state) if label.is_error() => {
            reasons
                .extend(faults(&Exchange::new(state, &played.pv), &Exchange::new(state, &best.pv)));
        }
        State::Ultimate(state) if label == Label::Best && played.chances >= SOUND => {
            reasons.extend(sacrifice(state, mv));
        }
        State::Classic(state) if played.loses() && !best.loses() => {
            let next = state.after(mv);
            let forks = |&reply: &Move| {
                let end = next.after(reply);
                end.winning_move().is_none()
                    && grid::count(grid::completions(end.marks(next.mover())) & end.vacant()) > 1
            };
            let fork = next.moves().into_iter().find(forks);
            reasons.extend(fork.map(|reply| {
                reason("double_threat", format!("allowed a double threat with {reply}"))
            }));
        }
        _ => {}
    }
    if label.is_error() && played.loses() {
        reasons.push(reason("allowed_win", format!("gave {foe} a forced win")));
    }
    reasons
}

/// Whether the mover could win at once, and the reply that does so after their move.
fn wins_around(state: &impl Game, mv: Move) -> (bool, Option<Move>) {
    (state.winning_move().is_some(), state.after(mv).winning_move())
}

/// A move and the best reply to it.
struct Exchange {
    start: Ultimate,
    moved: Ultimate,
    reply: Option<Move>,
    answered: Ultimate,
}

impl Exchange {
    fn new(start: Ultimate, pv: &[Move]) -> Self {
        let (moved, reply) = (start.after(pv[0]), pv.get(1).copied());
        Self { start, moved, reply, answered: reply.map_or(moved, |reply| moved.after(reply)) }
    }

    /// The board that the move wins.
    fn gains(&self) -> Option<usize> {
        let mover = self.start.mover();
        grid::places(self.moved.won(mover) & !self.start.won(mover)).next()
    }

    /// The board that the reply wins.
    fn concedes(&self) -> Option<usize> {
        let foe = self.moved.mover();
        grid::places(self.answered.won(foe) & !self.moved.won(foe)).next()
    }

    fn frees(&self) -> bool {
        grid::count(self.moved.playable()) > 1
    }

    /// Whether the reply leaves the opponent two boards, either of which would win the game, where they had fewer.
    fn allows_double_threat(&self) -> bool {
        let foe = self.moved.mover();
        let threats =
            |state: &Ultimate| grid::count(grid::completions(state.won(foe)) & state.winnable(foe));
        threats(&self.answered) > 1 && threats(&self.moved) <= 1
    }
}

fn faults(played: &Exchange, better: &Exchange) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let foe = letter(played.moved.mover());
    if let (None, Some(board)) = (played.gains(), better.gains()) {
        reasons.push(reason(
            "missed_board",
            format!("could have won the {} board", BOARD_NAMES[board]),
        ));
    }
    let frees = played.frees() && !better.frees();
    if frees {
        reasons.push(reason("free_move", format!("gave {foe} a free move")));
    }
    if let (Some(board), Some(reply)) = (played.concedes(), played.reply)
        && better.concedes() != Some(board)
    {
        let name = BOARD_NAMES[board];
        if board == CENTRE {
            reasons.push(reason("centre_board", format!("gave up the centre board to {reply}")));
        } else if played.frees() {
            reasons.push(reason(
                "winnable_board",
                format!("let {foe} win the {name} board with {reply}"),
            ));
        } else {
            let text = format!("sent {foe} to the {name} board, which {reply} wins");
            reasons.push(reason("winnable_board", text));
        }
    }
    if played.allows_double_threat() && !better.allows_double_threat() {
        reasons.push(reason("double_threat", "allowed a double threat in the big grid"));
    }
    reasons
}

/// The boards that the side to move can win at once.
fn on_offer(state: &Ultimate) -> Mask {
    let boards = grid::places(state.playable())
        .filter(|&board| state.winning_cells(state.mover(), board) != 0);
    boards.fold(0, |all, board| all | grid::bit(board))
}

/// A move that offers a board, takes none for it, and did not have to.
fn sacrifice(state: Ultimate, mv: Move) -> Option<Reason> {
    let exchange = Exchange::new(state, &[mv]);
    let board = grid::places(on_offer(&exchange.moved)).next()?;
    let had_choice = state.moves().into_iter().any(|other| on_offer(&state.after(other)) == 0);
    let text =
        format!("a sacrifice that the search approves: it offers the {} board", BOARD_NAMES[board]);
    (had_choice && exchange.gains().is_none()).then(|| reason("sacrifice", text))
}
