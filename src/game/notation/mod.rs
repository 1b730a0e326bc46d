//! Positions as text: our FEN, and the forms of two other programs, told apart by shape.

mod fen;
mod foreign;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::PositionErrorKind;
use super::{Player, Position, PositionError, Tiebreak};

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_number =
            |word: &str| word.len() > 9 && word.bytes().all(|byte| byte.is_ascii_digit());
        let (position, rest) = match words.as_slice() {
            [] => return Err(PositionErrorKind::Empty.into()),
            [word, rest @ ..] if word.contains(';') => (foreign::read_ultimattt(word)?, rest),
            [word, rest @ ..] if is_number(word) => (foreign::read_uttt_ai(word)?, rest),
            ["3", "3", "3", rows, fields @ ..] if rows.split('/').count() == 3 => {
                fen::read(rows, fields)?
            }
            [rows, fields @ ..] => fen::read(rows, fields)?,
        };
        rest.first()
            .map_or(Ok(position), |&word| Err(PositionErrorKind::Trailing(word.into()).into()))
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

/// A position as serde sees it: a FEN does not hold the tiebreak.
#[derive(Serialize, Deserialize)]
struct Stored {
    fen: String,
    tiebreak: Option<Tiebreak>,
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { fen: self.to_string(), tiebreak: Some(self.tiebreak()) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { fen, tiebreak } = Stored::deserialize(deserializer)?;
        let position: Self = fen.parse().map_err(de::Error::custom)?;
        Ok(tiebreak.map_or(position, |tiebreak| position.with_tiebreak(tiebreak)))
    }
}

fn read_side(word: &str) -> Result<Player, PositionErrorKind> {
    word.parse().map_err(|_| PositionErrorKind::unexpected(word, "a side to move (x or o)"))
}

fn read_mark(symbol: char) -> Option<Player> {
    symbol.encode_utf8(&mut [0; 4]).parse::<Player>().ok()
}
