//! The words after `position`.

use std::fmt::{self, Write};

use super::error::{Cause, Error};
use crate::game::{Move, Position, Variant};

/// A start, and the moves played from it. The game and the tiebreak are options, and are not part of it.
///
/// ```
/// use ninefold::game::Variant;
/// use ninefold::protocol::Command;
///
/// let Command::Position(setup) = "position startpos moves b2".parse()? else { panic!() };
/// assert_eq!(setup.position(Variant::Classic)?.to_string(), "3/1x1/3 o 1");
/// # Ok::<(), ninefold::protocol::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// `None` is `startpos`.
    fen: Option<Position>,
    /// Each move after a space. They stay text, as the game decides how they are read.
    moves: String,
}

impl Setup {
    /// The setup for these moves. It is written with `startpos` if `start` is the empty board.
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let is_empty = *start == Position::start(start.variant()).with_tiebreak(start.tiebreak());
        let mut text = String::with_capacity(3 * moves.len());
        moves.iter().try_for_each(|mv| write!(text, " {mv}")).ok();
        Self { fen: (!is_empty).then_some(*start), moves: text }
    }

    /// The position before the moves, where `game` is the value of the option `Game`.
    pub fn start(&self, game: Variant) -> Position {
        self.fen.unwrap_or_else(|| Position::start(game))
    }

    /// The position after the moves.
    ///
    /// # Errors
    /// If the FEN is of another game than `game`, or a move is illegal.
    pub fn position(&self, game: Variant) -> Result<Position, Error> {
        let mut position = self.start(game);
        if position.variant() != game {
            let (fen, found) = (position.to_string(), position.variant());
            return Err(Cause::OtherGame { fen, found, expected: game }.into());
        }
        for (number, text) in (1..).zip(self.moves.split_ascii_whitespace()) {
            let played = position.parse_move(text).and_then(|mv| position.play(mv));
            played.map_err(|cause| Cause::ListedMove { number, cause })?;
        }
        Ok(position)
    }

    pub(super) fn parse(words: &[&str]) -> Result<Self, Cause> {
        const STARTS: &str = "'startpos' or 'fen'";
        let mut parts = words.split(|&word| word == "moves");
        let fen = match parts.next().unwrap_or_default() {
            ["startpos"] | ["fen", "startpos"] => None,
            ["startpos", word, ..] | ["fen", "startpos", word, ..] => {
                return Err(Cause::unexpected(word, "'moves', which follows 'startpos'"));
            }
            ["fen"] => return Err(Cause::missing("fen", "a position")),
            ["fen", fen @ ..] => Some(fen.join(" ").parse()?),
            [word, ..] => return Err(Cause::unexpected(word, STARTS)),
            [] => return Err(Cause::missing("position", STARTS)),
        };
        Ok(Self { fen, moves: parts.flatten().flat_map(|word| [" ", word]).collect() })
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fen {
            Some(start) => write!(f, "fen {start}")?,
            None => f.write_str("startpos")?,
        }
        if self.moves.is_empty() { Ok(()) } else { write!(f, " moves{}", self.moves) }
    }
}
