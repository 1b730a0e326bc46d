//! The FEN: rows from the top, the side to move, the move number and, in Ultimate, the last move.

use std::fmt;

use super::{read_mark, read_side};
use crate::game::error::PositionErrorKind;
use crate::game::ultimate::Marks;
use crate::game::{Move, MoveError, Position, Variant, grid};

const ANYWHERE: &str = "0000";

/// Reads the rows and the fields after them, and returns the words that are left.
pub fn read<'a>(
    rows: &str,
    fields: &'a [&'a str],
) -> Result<(Position, &'a [&'a str]), PositionErrorKind> {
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
    Ok((move_number.map_or(position, |number| position.with_move_number(number)), rest))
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

pub fn write(position: &Position, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let width = position.variant().width();
    for row in (0..width).rev() {
        let marks: Vec<_> = (0..width)
            .filter_map(|column| Move::new(column, row))
            .map(|c| position.mark(c))
            .collect();
        for run in marks.chunk_by(|left, right| left.is_none() && right.is_none()) {
            match run[0] {
                Some(player) => write!(f, "{player}")?,
                None => write!(f, "{}", run.len())?,
            }
        }
        f.write_str(if row == 0 { " " } else { "/" })?;
    }
    write!(f, "{} {}", position.mover(), position.move_number())?;
    match (position.variant(), position.last_move()) {
        (Variant::Classic, _) => Ok(()),
        (Variant::Ultimate, Some(mv)) => write!(f, " {mv}"),
        (Variant::Ultimate, None) => write!(f, " {ANYWHERE}"),
    }
}
