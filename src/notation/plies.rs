//! The words of a line as moves, with the numbers between them.

use std::borrow::Cow;

use super::{Error, Notation};
use crate::game::{Move, MoveError, Position, Variant};

/// A move as it is written, with the number before it.
#[derive(Default)]
pub struct Ply<'a> {
    pub number: Option<u32>,
    /// Whether it follows an ellipsis, as in `1... d6`.
    pub is_reply: bool,
    pub word: Cow<'a, str>,
    /// The index of its word in the text.
    pub place: usize,
}

/// The moves of a text. They are still words, as only the position can say what they mean.
pub struct Plies<'a> {
    pub notation: Notation,
    pub moves: Vec<Ply<'a>>,
    /// What follows the last move: a number, if a line was wrapped between it and its move.
    pub next: Ply<'a>,
}

impl<'a> Plies<'a> {
    pub fn new(words: &'a [String], notation: Notation) -> Self {
        let (mut moves, mut next) = (Vec::<Ply>::with_capacity(words.len()), Ply::default());
        for (place, whole) in words.iter().enumerate() {
            let is_cell = notation == Notation::BoardCell
                && notation.cell(whole, Variant::Ultimate).is_some();
            let numbered = whole.split_once(['.', '…']).filter(|_| !is_cell);
            let numbered = numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
            next.number = numbered.map(|(number, _)| number).or(next.number);
            next.is_reply |= whole.len() > 2 && (whole.contains("...") || whole.contains('…'));
            let word = numbered.map_or(whole.as_str(), |(_, rest)| rest);
            let word =
                word.trim_start_matches(['.', '…']).trim_end_matches(['!', '?', '#', '+', '.']);
            let is_row = |word: &str| notation == Notation::RowCol && word.parse::<i8>().is_ok();
            match moves.last_mut() {
                _ if word.is_empty() => {}
                Some(last) if is_row(&last.word) && next.number.is_none() => {
                    last.word.to_mut().extend([" ", word]);
                }
                _ => moves.push(Ply { word: word.into(), place, ..std::mem::take(&mut next) }),
            }
        }
        Self { notation, moves, next }
    }

    /// How many plies precede the first move, according to the first number.
    pub fn first_ply(&self) -> Option<i64> {
        (0..).zip(self.moves.iter().chain([&self.next])).find_map(|(index, ply)| {
            Some(2 * (i64::from(ply.number?) - 1) + i64::from(ply.is_reply) - index)
        })
    }

    /// How many plies precede the move after the last, according to the first number.
    pub fn next_ply(&self) -> Option<i64> {
        Some(self.first_ply()? + self.moves.len() as i64)
    }

    /// Whether each move has a number of its own, as in `1. e5 2. d6`.
    pub fn is_numbered_by_ply(&self) -> bool {
        let step = |pair: &[Ply]| pair[1].number?.checked_sub(pair[0].number?);
        self.moves.windows(2).all(|pair| step(pair) == Some(1) && !pair[1].is_reply)
    }

    pub fn is_numeric(&self) -> bool {
        let bytes = || self.moves.iter().flat_map(|ply| ply.word.bytes());
        bytes().all(|byte| b"0123456789-.".contains(&byte))
            && bytes().any(|byte| byte.is_ascii_digit())
    }

    /// The cells, whether or not they are legal moves.
    pub fn cells(&self, variant: Variant) -> impl Iterator<Item = Result<Move, Error>> {
        // CodinGame writes `-1 -1` for the opponent's move before the first.
        let skipped = usize::from(self.moves.first().is_some_and(|ply| ply.word == "-1 -1"));
        (1..).zip(&self.moves[skipped..]).map(move |(number, Ply { word, .. })| {
            let has_letter = word.starts_with(char::is_alphabetic);
            if self.notation != Notation::A1 && !has_letter {
                let cell = self.notation.cell(word, variant);
                return cell
                    .ok_or_else(|| Error::NotInNotation(number, word.to_string(), self.notation));
            }
            let cell = word.parse().map_err(|cause| Error::Move(number, cause))?;
            // ultimattt's two letters are a board and a cell, and the classic game has no boards.
            if variant == Variant::Classic && word.ends_with(char::is_alphabetic) {
                return Err(Error::Move(number, MoveError::Unreadable(word.to_string())));
            }
            Ok(cell)
        })
    }

    /// The moves, if each is legal in its turn.
    pub fn play(&self, mut position: Position) -> Result<Vec<Move>, Error> {
        let cells = self.cells(position.variant());
        let play = |(number, cell): (usize, Result<Move, Error>)| {
            let mv = cell?;
            position.play(mv).map(|()| mv).map_err(|cause| Error::Move(number, cause))
        };
        (1..).zip(cells).map(play).collect()
    }
}
