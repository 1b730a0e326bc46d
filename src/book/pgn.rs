//! A book's lines as one game of PGN.
//!
//! It is written as it is walked, as a large book would take gigabytes as a [`Game`] with all its variations.

use foldhash::HashMap;

use super::Book;
use super::entry::{BookMove, Bound};
use super::error::Error;
use super::export::{Export, Walk, after};
use crate::game::{Move, Player, Position};
use crate::notation::Game;
use crate::notation::pgn::{Wrapped, numbered};
use crate::search::Score;
use crate::solution::Solution;

impl Export {
    /// The lines as PGN. Its main line has the best moves, and each move's comment has its value for X.
    ///
    /// # Errors
    /// As [`Export::positions`].
    pub fn pgn(self, book: &Book, root: &Position) -> Result<String, Error> {
        let mut first_lines = HashMap::default();
        for found in Walk::new(self, book, root, false) {
            let found = found?;
            first_lines.insert(self.key(&found.position)?, found.line);
        }
        let mut writer = Writer { export: self, book, first_lines, text: Wrapped::default() };
        let (start, mut main_line) = (book.with_rule(root), Vec::new());
        writer.write_rest(&mut main_line, start)?;
        Ok(Game::new(start, main_line).pgn_around(writer.text))
    }
}

struct Writer<'a> {
    export: Export,
    book: &'a Book,
    /// For each position, the line that goes on from it. PGN has a move's alternatives before the moves that follow it,
    /// so without this, a side line would take a position from the main line.
    first_lines: HashMap<u64, Vec<Move>>,
    text: Wrapped,
}

impl Writer<'_> {
    /// Writes the moves that follow `line`, which leads to `position`, and adds the best of them to `line`.
    fn write_rest(&mut self, line: &mut Vec<Move>, mut position: Position) -> Result<(), Error> {
        while self.first_lines.get(&self.export.key(&position)?) == Some(line) {
            let rows = self.export.rows(self.book, &position, false)?;
            let branches = self.export.branches(&position, &rows);
            let Some((&best, others)) = branches.split_first() else { break };
            self.write_move("", line, &position, best)?;
            for &other in others {
                self.write_move("(", line, &position, other)?;
                self.write_rest(&mut [line, &[other.0][..]].concat(), after(position, other.0))?;
                self.text.close_variation();
            }
            line.push(best.0);
            position = after(position, best.0);
        }
        Ok(())
    }

    fn write_move(
        &mut self,
        prefix: &str,
        line: &[Move],
        position: &Position,
        (mv, row): (Move, &BookMove),
    ) -> Result<(), Error> {
        let mut comment = vec![value_text(row, position.mover())];
        let mut add_sentence = |start: &str, moves: &[Move]| {
            comment.push(start.into());
            comment.extend(moves.iter().map(Move::to_string));
            comment.last_mut().into_iter().for_each(|last| last.push('.'));
        };
        if !self.export.mirrors && !row.same.is_empty() {
            add_sentence("Same as", &row.same);
        }
        let first_line = self.first_lines.get(&self.export.key(&after(*position, mv))?);
        if let Some(first) = first_line.filter(|first| first.split_last() != Some((&mv, line))) {
            add_sentence("Transposes to", first);
        }
        self.text.push(&format!("{prefix}{}", numbered(position, mv, true)));
        for (place, word) in comment.iter().enumerate() {
            let open = if place == 0 { "{" } else { "" };
            let close = if place + 1 == comment.len() { "}" } else { "" };
            self.text.push(&format!("{open}{word}{close}"));
        }
        Ok(())
    }
}

/// A score as chess programs write it in PGN: for the first player, and in hundreds of centipawns.
fn value_text(row: &BookMove, mover: Player) -> String {
    let (sign, own, other) = if mover == Player::X { (1, 'X', 'O') } else { (-1, 'O', 'X') };
    match (row.score, row.solution, row.bound) {
        (Some(Score::Centipawns(value)), ..) => {
            format!("[%eval {:.2}]", f64::from(sign * value) / 100.0)
        }
        (Some(Score::Mate(moves)), ..) => format!("[%eval #{}]", sign * moves),
        (_, Some(Solution::Win), _) => format!("{own} wins."),
        (_, Some(Solution::Loss), _) => format!("{other} wins."),
        (.., Some(Bound::Lower)) => format!("{own} draws or wins."),
        (.., Some(Bound::Upper)) => format!("{other} draws or wins."),
        (.., None) => "A draw.".into(),
    }
}
