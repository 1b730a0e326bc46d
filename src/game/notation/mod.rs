//! Positions as text: our FEN, and the forms of two other programs, told apart by shape.

mod fen;
mod foreign;

use std::fmt;
use std::str::FromStr;

use super::error::Flaw;
use super::{Named, Player, Position, PositionError};

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_number =
            |word: &str| word.len() > 9 && word.bytes().all(|byte| byte.is_ascii_digit());
        let (position, rest) = match words.as_slice() {
            [] => return Err(Flaw::Empty.into()),
            [word, rest @ ..] if word.contains(';') => (foreign::read_ultimattt(word)?, rest),
            [word, rest @ ..] if is_number(word) => (foreign::read_uttt_ai(word)?, rest),
            ["3", "3", "3", rows, fields @ ..] if rows.split('/').count() == 3 => {
                fen::read(rows, fields)?
            }
            [rows, fields @ ..] => fen::read(rows, fields)?,
        };
        rest.first().map_or(Ok(position), |&word| Err(Flaw::Trailing(word.into()).into()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fen::write(self, f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self}, {})", self.tiebreak())
    }
}

fn read_side(word: &str) -> Result<Player, Flaw> {
    Player::from_name(word).ok_or_else(|| Flaw::unexpected(word, "a side to move (x or o)"))
}

fn read_mark(symbol: char) -> Option<Player> {
    Player::from_name(symbol.encode_utf8(&mut [0; 4]))
}
