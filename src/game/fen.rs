//! The FEN: rows from the top, the side to move, the move number and, in Ultimate, the last move.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Marks, Move, MoveError, Player, Position, PositionErrorKind, Tiebreak, Variant, grid};

const ANYWHERE: &str = "0000";

pub fn read(text: &str) -> Result<Position, PositionErrorKind> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (rows, fields) = match words.as_slice() {
        [] => return Err(PositionErrorKind::Empty),
        ["3", "3", "3", rows, fields @ ..] if rows.split('/').count() == 3 => (*rows, fields),
        [rows, fields @ ..] => (*rows, fields),
    };
    let variant = match rows.split('/').count() {
        9 => Variant::Ultimate,
        3 => Variant::Classic,
        1 => {
            return Err(PositionErrorKind::unexpected(
                rows,
                "a position (a FEN, or the form of ultimattt or uttt.ai)",
            ));
        }
        found => {
            return Err(PositionErrorKind::shape(
                rows,
                found,
                "rows",
                "9 (or 3 in the classic game)",
            ));
        }
    };
    let marks = read_rows(rows, variant)?;
    let (side, fields) =
        fields.split_first().ok_or(PositionErrorKind::Missing("the side to move"))?;
    let mover = read_side(side)?;
    let (move_number, fields) = match fields {
        [word, rest @ ..] if *word != ANYWHERE && !word.starts_with(char::is_alphabetic) => {
            (Some(read_move_number(word)?), rest)
        }
        _ => (None, fields),
    };
    let (last_move, rest) = match (variant, fields) {
        (Variant::Classic, rest) | (Variant::Ultimate, [ANYWHERE, rest @ ..]) => (None, rest),
        (Variant::Ultimate, []) => {
            return Err(PositionErrorKind::Missing(
                "the last move (0000 if the mover may play anywhere)",
            ));
        }
        (Variant::Ultimate, [word, rest @ ..]) => (Some(read_last_move(word)?), rest),
    };
    let position = Position::set_up(variant, marks, mover, last_move)?;
    match rest.first() {
        Some(&word) => Err(PositionErrorKind::Trailing(word.into())),
        None => Ok(move_number.map_or(position, |number| position.with_move_number(number))),
    }
}

pub fn read_side(word: &str) -> Result<Player, PositionErrorKind> {
    word.parse().map_err(|_| PositionErrorKind::unexpected(word, "a side to move (x or o)"))
}

pub fn read_mark(symbol: char) -> Option<Player> {
    symbol.encode_utf8(&mut [0; 4]).parse::<Player>().ok()
}

fn read_last_move(word: &str) -> Result<Move, PositionErrorKind> {
    word.parse().map_err(|cause| match cause {
        MoveError::TwoDigits(_) => PositionErrorKind::Ambiguous(cause),
        _ => PositionErrorKind::unexpected(word, "a last move (such as e5, or 0000)"),
    })
}

fn read_move_number(word: &str) -> Result<u32, PositionErrorKind> {
    let number = word.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| PositionErrorKind::unexpected(word, "a move number (1 to 4294967295)"))
}

fn read_rows(rows: &str, variant: Variant) -> Result<Marks, PositionErrorKind> {
    let mut marks = Marks::default();
    for (row, text) in rows.rsplit('/').enumerate() {
        let mut column = 0;
        for symbol in text.chars() {
            if let Some(run @ 1..) = symbol.to_digit(10) {
                column += run as usize;
                continue;
            }
            let player = read_mark(symbol).ok_or_else(|| {
                PositionErrorKind::unexpected(symbol, "a cell (x, o or a digit 1-9)")
            })?;
            if let Some(cell) = Move::new(column, row) {
                marks[cell.board()][player.index()] |= grid::bit(cell.cell());
            }
            column += 1;
        }
        if column != variant.width() {
            return Err(PositionErrorKind::shape(
                text,
                column,
                "cells",
                if variant == Variant::Classic { "3" } else { "9" },
            ));
        }
    }
    Ok(marks)
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.variant().width();
        for row in (0..width).rev() {
            let marks: Vec<_> = (0..width)
                .filter_map(|column| Move::new(column, row))
                .map(|c| self.mark(c))
                .collect();
            for run in marks.chunk_by(|left, right| left.is_none() && right.is_none()) {
                match run[0] {
                    Some(player) => write!(f, "{player}")?,
                    None => write!(f, "{}", run.len())?,
                }
            }
            f.write_str(if row == 0 { " " } else { "/" })?;
        }
        write!(f, "{} {}", self.mover(), self.move_number())?;
        match (self.variant(), self.last_move()) {
            (Variant::Classic, _) => Ok(()),
            (Variant::Ultimate, Some(mv)) => write!(f, " {mv}"),
            (Variant::Ultimate, None) => write!(f, " {ANYWHERE}"),
        }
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
        let position = read(&fen).map_err(de::Error::custom)?;
        Ok(tiebreak.map_or(position, |tiebreak| position.with_tiebreak(tiebreak)))
    }
}
