//! The text forms of a position, told apart by their shape.

use std::str::FromStr;

use super::foreign;
use crate::game::{BoardState, Position, PositionError, PositionErrorKind, fen};

/// The form of a position.
#[derive(Clone, Copy)]
pub enum Form {
    Fen,
    Ultimattt,
    UtttAi,
}

impl Form {
    /// The form that a text with this first word has, whether or not it is valid. `None` if it is no position.
    pub fn of(word: &str) -> Option<Self> {
        if word.len() > 9 && word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Self::UtttAi);
        }
        // A PGN comment, such as `{+0.3/12/4}`, may touch the first move.
        let has_rows = word.len() > 2
            && !word.contains('{')
            && word.split("1/2-1/2").flat_map(|part| part.matches('/')).count() > 1;
        let has_side = matches!(word.as_bytes(), [b'x' | b'X' | b'o' | b'O', b';', ..]);
        if has_side || (has_rows && word.contains(';')) {
            Some(Self::Ultimattt)
        } else {
            has_rows.then_some(Self::Fen)
        }
    }
}

/// Reads a position, and says whether its cells give the results of the boards that the text states.
pub fn read(text: &str) -> Result<(Position, bool), PositionError> {
    let mut words = text.split_whitespace();
    let word = words.next().unwrap_or_default();
    let (position, results) = match Form::of(word) {
        Some(Form::Ultimattt) => foreign::read_ultimattt(word)?,
        Some(Form::UtttAi) => foreign::read_uttt_ai(word)?,
        Some(Form::Fen) | None => return Ok((fen::read(text)?, true)),
    };
    if let Some(word) = words.next() {
        return Err(PositionErrorKind::Trailing(word.into()).into());
    }
    let fits = |(symbol, board): (char, BoardState)| match board {
        BoardState::Open => "0.@".contains(symbol),
        BoardState::X => "1Xx@".contains(symbol),
        BoardState::O => "2Oo@".contains(symbol),
        BoardState::Dead => "3#@".contains(symbol),
    };
    Ok((position, results.chars().zip(position.boards()).all(fits)))
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        read(text).map(|(position, _)| position)
    }
}
