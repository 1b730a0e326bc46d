//! The position forms of ultimattt and uttt.ai.
//!
//! Both state the boards' results. A position takes those from its cells, so each reader returns them beside it.

use crate::game::fen::{read_mark, read_side};
use crate::game::{Marks, Move, Player, Position, PositionErrorKind, Variant, grid};

/// Reads `side;big grid;nine boards`.
pub fn read_ultimattt(text: &str) -> Result<(Position, &str), PositionErrorKind> {
    let fields: Vec<&str> = text.split(';').collect();
    let &[side, big_grid, boards] = fields.as_slice() else {
        return Err(PositionErrorKind::shape(text, fields.len(), "fields", "3"));
    };
    let mover = read_side(side)?;
    expect_nine(big_grid, big_grid.chars().count(), "boards")?;
    if let Some(symbol) = big_grid.chars().find(|&symbol| !"XOxo#.@".contains(symbol)) {
        return Err(PositionErrorKind::unexpected(
            symbol,
            "a board of the big grid (X, O, #, . or @)",
        ));
    }
    let targets = big_grid.matches('@').count();
    if targets > 1 {
        return Err(PositionErrorKind::shape(big_grid, targets, "targets", "1 or none"));
    }
    expect_nine(boards, boards.split('/').count(), "boards")?;
    let mut marks = Marks::default();
    for (board, cells) in boards.split('/').enumerate() {
        expect_nine(cells, cells.chars().count(), "cells")?;
        for (cell, symbol) in cells.chars().enumerate().filter(|&(_, symbol)| symbol != '.') {
            let player = read_mark(symbol)
                .ok_or_else(|| PositionErrorKind::unexpected(symbol, "a cell (X, O or .)"))?;
            marks[board][player.index()] |= grid::bit(cell);
        }
    }
    Ok((sent_to(marks, mover, big_grid.find('@'))?, big_grid))
}

/// Reads 93 digits: the cells, the boards' results, the side, the target and the game's result.
pub fn read_uttt_ai(text: &str) -> Result<(Position, &str), PositionErrorKind> {
    let digits: Vec<usize> = text.bytes().map(|digit| usize::from(digit - b'0')).collect();
    let Some((cells, &[ref results @ .., side, target, result])) =
        digits.split_at_checked(81).filter(|_| digits.len() == 93)
    else {
        return Err(PositionErrorKind::shape(text, digits.len(), "digits", "93"));
    };
    let player = |digit: usize, expected| match digit {
        1 => Ok(Player::X),
        2 => Ok(Player::O),
        _ => Err(PositionErrorKind::unexpected(digit.to_string(), expected)),
    };
    let mut marks = Marks::default();
    for (index, &digit) in cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        marks[index / 9][player(digit, "a cell (0, 1 or 2)")?.index()] |= grid::bit(index % 9);
    }
    if let Some(digit) = results.iter().chain([&result]).find(|&&digit| digit > 3) {
        return Err(PositionErrorKind::unexpected(digit.to_string(), "a result (0 to 3)"));
    }
    let mover = player(side, "a side to move (1 or 2)")?;
    Ok((sent_to(marks, mover, (target < 9).then_some(target))?, &text[81..90]))
}

fn expect_nine(text: &str, found: usize, parts: &'static str) -> Result<(), PositionErrorKind> {
    if found == 9 { Ok(()) } else { Err(PositionErrorKind::shape(text, found, parts, "9")) }
}

/// The position whose last move is the opponent's first mark that sends the mover to `target`.
fn sent_to(
    marks: Marks,
    mover: Player,
    target: Option<usize>,
) -> Result<Position, PositionErrorKind> {
    let sender = |cell: usize| {
        let board =
            marks.iter().position(|sides| grid::contains(sides[mover.opponent().index()], cell));
        board.map(|board| Move::at(board, cell)).ok_or(PositionErrorKind::NoSender(cell))
    };
    Position::set_up(Variant::Ultimate, marks, mover, target.map(sender).transpose()?)
}
