//! The game's terms as a player reads them.

use ninefold::game::MoveError;

pub use crate::analysis::text::letter;

/// The small boards, by number.
#[rustfmt::skip]
pub const BOARDS: [&str; 9] = [
    "top left",    "top middle",    "top right",
    "middle left", "centre",        "middle right",
    "bottom left", "bottom middle", "bottom right",
];

pub const GAME_OVER: &str = "The game is over. Press n for a new round.";

pub fn refusal(error: &MoveError) -> String {
    match *error {
        MoveError::GameOver(_) => GAME_OVER.into(),
        MoveError::Taken(mv) => format!("{mv} is taken."),
        MoveError::ClosedBoard(mv) => format!("The {} board is closed.", BOARDS[mv.board()]),
        MoveError::WrongBoard(_, target) => {
            format!("Not there: the last move sends you to the {} board.", BOARDS[target])
        }
        _ => error.to_string(),
    }
}
