//! A book's lines, position by position or as a game with variations.

use std::collections::hash_map::Entry;
use std::fmt::Write;

use foldhash::HashMap;

use super::entry::{BookMove, Bound, state_under};
use super::error::{Cause, Error};
use super::key::key;
use super::{Book, Contents};
use crate::game::{Move, Player, Position};
use crate::notation::{Annotation, Game, Variation};
use crate::search::Score;
use crate::solution::Solution;

/// A certificate can hold hundreds of millions of positions, and an export remembers each one that it has met.
const MOST_PROOF_POSITIONS: usize = 250_000;

/// Which of a book's lines to write out. The default is all of them.
///
/// ```
/// use ninefold::book::{Book, Export};
/// use ninefold::game::Player;
///
/// let (book, mut repertoire) = (Book::shipped(), Export::default());
/// (repertoire.side, repertoire.plies) = (Some(Player::O), Some(2));
/// // The start, and O's answer to each of the 15 first moves.
/// assert_eq!(repertoire.positions(&book, &book.root()).count(), 16);
/// assert_eq!(repertoire.game(&book, &book.root())?.moves.len(), 2);
/// # Ok::<(), ninefold::book::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// Makes a repertoire: only the best move for this side, and every reply.
    pub side: Option<Player>,
    /// The most moves in a line.
    pub plies: Option<usize>,
    /// Whether to follow mirror images too, for a reader that does not know the symmetries.
    pub mirrors: bool,
}

/// A position in an export.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The moves that lead to it from the export's root.
    pub line: Vec<Move>,
    /// The position.
    pub position: Position,
    /// Its moves, best first.
    pub moves: Vec<BookMove>,
}

impl Export {
    /// Each position below `root` once, depth first and best first. There are none if the book lacks `root`.
    pub fn positions<'a>(
        self,
        book: &'a Book,
        root: &Position,
    ) -> impl Iterator<Item = Result<Exported, Error>> + use<'a> {
        let mut walk = Walk { export: self, book, counted: true, seen: HashMap::default() };
        let mut stack = vec![(Vec::new(), *root)];
        std::iter::from_fn(move || {
            while let Some((line, position)) = stack.pop() {
                let moves = match walk.visit(&line, &position) {
                    Ok(Visit::New(moves)) => moves,
                    Ok(_) => continue,
                    Err(error) => {
                        stack.clear();
                        return Some(Err(error));
                    }
                };
                for (mv, _) in walk.branches(&position, &moves).into_iter().rev() {
                    stack.push(([&line[..], &[mv]].concat(), after(position, mv)));
                }
                let position =
                    position.with_tiebreak(book.tiebreak().unwrap_or(position.tiebreak()));
                return Some(Ok(Exported { line, position, moves }));
            }
            None
        })
    }

    /// The same lines as a game. Its main line has the best moves, and each move's comment has its value for X.
    ///
    /// # Errors
    /// As [`Book::moves`], or if a certificate has too many positions within the plies.
    pub fn game(self, book: &Book, root: &Position) -> Result<Game, Error> {
        let mut walk = Walk { export: self, book, counted: false, seen: HashMap::default() };
        let mut main = Variation::default();
        if let Visit::New(moves) = walk.visit(&[], root)? {
            walk.extend(&mut main, &[], root, &walk.branches(root, &moves))?;
        }
        let start = root.with_tiebreak(book.tiebreak().unwrap_or(root.tiebreak()));
        Ok(Game { annotations: main.annotations, ..Game::new(start, main.moves) })
    }
}

struct Walk<'a> {
    export: Export,
    book: &'a Book,
    counted: bool,
    /// The line that first reached each position.
    seen: HashMap<u64, Vec<Move>>,
}

enum Visit<'a> {
    New(Vec<BookMove>),
    Seen(&'a [Move]),
    /// The book lacks it, or it is beyond the plies.
    End,
}

impl Walk<'_> {
    fn visit(&mut self, line: &[Move], position: &Position) -> Result<Visit<'_>, Error> {
        let Export { side, plies, mirrors } = self.export;
        if plies.is_some_and(|plies| line.len() >= plies) {
            return Ok(Visit::End);
        }
        if matches!(self.book.0, Contents::Proof(_)) && self.seen.len() > MOST_PROOF_POSITIONS {
            return Err(Cause::TooLarge(MOST_PROOF_POSITIONS).into());
        }
        let state = state_under(position.tiebreak(), position)?;
        match self.seen.entry(if mirrors { position.key() } else { key(&state) }) {
            Entry::Occupied(first) => Ok(Visit::Seen(first.into_mut())),
            Entry::Vacant(place) => {
                let mut moves = self.book.entry(position, self.counted, &|| true)?.moves;
                if moves.is_empty() {
                    return Ok(Visit::End);
                }
                if side == Some(position.mover()) {
                    moves.truncate(1);
                }
                place.insert(line.to_vec());
                Ok(Visit::New(moves))
            }
        }
    }

    /// The moves to follow, each with its row.
    fn branches<'a>(&self, position: &Position, rows: &'a [BookMove]) -> Vec<(Move, &'a BookMove)> {
        let with_images = self.export.mirrors && self.export.side != Some(position.mover());
        let moves = |row: &'a BookMove| {
            let images = row.same.iter().copied().filter(move |_| with_images);
            [row.mv].into_iter().chain(images).map(move |mv| (mv, row))
        };
        rows.iter().flat_map(moves).collect()
    }

    /// Adds the first branch and what follows it to `variation`, and the other branches as alternatives to it.
    fn extend(
        &mut self,
        variation: &mut Variation,
        line: &[Move],
        position: &Position,
        branches: &[(Move, &BookMove)],
    ) -> Result<(), Error> {
        let [(mv, row), others @ ..] = branches else { return Ok(()) };
        let mut annotation =
            Annotation { comment: value_text(row, position.mover()), ..Annotation::default() };
        if !self.export.mirrors && !row.same.is_empty() {
            write!(annotation.comment, " Same as {}.", joined(&row.same)).ok();
        }
        let (place, longer, next) =
            (variation.moves.len(), [line, &[*mv]].concat(), after(*position, *mv));
        variation.moves.push(*mv);
        match self.visit(&longer, &next)? {
            Visit::New(rows) => {
                self.extend(variation, &longer, &next, &self.branches(&next, &rows))?;
            }
            Visit::Seen(first) => {
                write!(annotation.comment, " Transposes to {}.", joined(first)).ok();
            }
            Visit::End => {}
        }
        for other in others {
            let mut alternative = Variation::default();
            self.extend(&mut alternative, line, position, &[*other])?;
            annotation.variations.push(alternative);
        }
        variation.annotations.insert(place, annotation);
        Ok(())
    }
}

fn after(mut position: Position, mv: Move) -> Position {
    position.play(mv).expect("a book gives legal moves");
    position
}

fn joined(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// A score as chess programs write it in PGN: for the first player, and in hundreds of centipawns.
fn value_text(row: &BookMove, mover: Player) -> String {
    let sign = if mover == Player::X { 1 } else { -1 };
    let [own, other] = [mover, mover.opponent()].map(|side| side.to_string().to_uppercase());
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
