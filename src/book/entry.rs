//! What a book says of a position.

use serde::{Deserialize, Serialize};

use super::error::Cause;
use crate::game::{Move, Position, State, Tiebreak, Ultimate};
use crate::search::{Score, Wdl};
use crate::solution::Solution;

/// A move in a book. Its values are for the side that plays it.
///
/// A built book gives `score`, `wdl`, `pv` and `positions`. A certificate gives `solution`, and perhaps `bound`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BookMove {
    /// The move, as it is played in the position that was asked about.
    #[serde(rename = "move")]
    pub mv: Move,
    /// The other legal moves that are its mirror images.
    pub same: Vec<Move>,
    /// Its value, backed up from the book's leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// Its chances, from the same leaf.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wdl: Option<Wdl>,
    /// The move, the book's best moves down to that leaf, and then the line that the leaf's search expects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pv: Vec<Move>,
    /// The result that a certificate proves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Solution>,
    /// Present if the certificate proves only one half of a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// How many of the book's positions lie below it. A certificate does not count them.
    pub positions: Option<u64>,
}

/// How a proven result bounds the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The true result may be better.
    Lower,
    /// The true result may be worse.
    Upper,
}

#[derive(Default)]
pub struct Entry {
    /// The depth of the position's own search.
    pub depth: u32,
    pub moves: Vec<BookMove>,
}

/// A position as a book with this tiebreak sees it.
pub(super) fn state_under(book: Tiebreak, position: &Position) -> Result<Ultimate, Cause> {
    let State::Ultimate(state) = position.state() else { return Err(Cause::Classic) };
    match position.stated_tiebreak() {
        Some(asked) if asked != book => Err(Cause::Tiebreak { book, asked }),
        _ => Ok(state.with_tiebreak(book)),
    }
}
