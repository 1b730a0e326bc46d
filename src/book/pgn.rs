//! A book's lines as PGN.
//!
//! It is written as it is walked, as a large book would take gigabytes as a [`Game`] with all its variations.

use foldhash::HashMap;

use super::Book;
use super::entry::{BookMove, Bound};
use super::error::Error;
use super::export::{Export, Walk};
use crate::game::{Move, Player, Position};
use crate::notation::Game;
use crate::notation::pgn::{Wrapped, numbered};
use crate::search::Score;
use crate::solution::Solution;

/// The longest game that the reader takes.
const MOST_GAME_BYTES: usize = 1 << 20;

impl Export {
    /// The lines as PGN: a game for each root, whose main line has the best moves. A move's comment has its value for X.
    ///
    /// A game of over 1 MiB is split into one for each move, as often as it takes.
    ///
    /// # Errors
    /// As [`Export::positions`].
    pub fn pgn(self, book: &Book, roots: &[Position]) -> Result<String, Error> {
        let mut first_lines = HashMap::default();
        for found in Walk::new(self, book, roots, false) {
            let found = found?;
            first_lines.insert(self.key(&found.position)?, (found.root, found.line));
        }
        let mut games = String::new();
        for root in roots {
            let (root, first_lines, text) =
                (book.with_rule(root), &first_lines, Wrapped::default());
            Writer { export: self, book, root, first_lines, text }.write_games(&[], &mut games)?;
        }
        Ok(games)
    }
}

struct Writer<'a> {
    export: Export,
    book: &'a Book,
    root: Position,
    /// For each position, the root and the line that go on from it. PGN has a move's alternatives before the moves that
    /// follow it, so without this, a side line would take a position from the main line.
    first_lines: &'a HashMap<u64, (Position, Vec<Move>)>,
    text: Wrapped,
}

impl Writer<'_> {
    /// Adds the lines that start with these moves to `games`.
    fn write_games(
        &mut self,
        first: &[(Move, &BookMove)],
        games: &mut String,
    ) -> Result<(), Error> {
        let (mut line, mut position) = (Vec::new(), self.root);
        for &branch in first {
            self.write_move("", &line, &position, branch)?;
            line.push(branch.0);
            position = position.after(branch.0);
        }
        self.write_rest(&mut line, position)?;
        let game = Game::new(self.root, line).pgn_around(std::mem::take(&mut self.text));
        if game.len() <= MOST_GAME_BYTES {
            games.push_str(&game);
            return Ok(());
        }
        drop(game);
        let rows = self.export.rows(self.book, &position, false)?;
        let mut branches = self.export.branches(&position, &rows).into_iter();
        branches.try_for_each(|branch| self.write_games(&[first, &[branch]].concat(), games))
    }

    /// The root and the line from which a position's moves are written, if they are.
    fn first_line(&self, position: &Position) -> Result<Option<(Position, &[Move])>, Error> {
        let first = self.first_lines.get(&self.export.key(position)?);
        Ok(first.map(|(root, line)| (*root, &line[..])))
    }

    /// Writes the moves that follow `line`, which leads to `position`, and adds the best of them to `line`.
    fn write_rest(&mut self, line: &mut Vec<Move>, mut position: Position) -> Result<(), Error> {
        while self.first_line(&position)? == Some((self.root, line)) {
            let rows = self.export.rows(self.book, &position, false)?;
            let branches = self.export.branches(&position, &rows);
            let Some((&best, others)) = branches.split_first() else { break };
            self.write_move("", line, &position, best)?;
            for &other in others {
                self.write_move("(", line, &position, other)?;
                self.write_rest(&mut [line, &[other.0][..]].concat(), position.after(other.0))?;
                self.text.close_variation();
            }
            line.push(best.0);
            position = position.after(best.0);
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
        match self.first_line(&position.after(mv))? {
            Some((root, _)) if root != self.root => {
                add_sentence("Transposes to an earlier game", &[]);
            }
            Some((_, first)) if first != [line, &[mv]].concat() => {
                add_sentence("Transposes to", first);
            }
            _ => {}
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
