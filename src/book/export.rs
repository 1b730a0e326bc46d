//! A book's lines, position by position.

use foldhash::HashSet;

use super::entry::{BookMove, state_under};
use super::error::{Cause, Error};
use super::key::key;
use super::{Book, Contents};
use crate::game::{Move, Player, Position};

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
/// assert_eq!(repertoire.positions(&book, &book.roots()).count(), 16);
/// assert!(repertoire.pgn(&book, &book.roots())?.contains("[PlyCount \"2\"]"));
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
    /// The first of the export's roots that leads to it.
    pub root: Position,
    /// The moves that lead to it from there.
    pub line: Vec<Move>,
    /// The position.
    pub position: Position,
    /// Its moves, best first.
    pub moves: Vec<BookMove>,
}

impl Export {
    /// Each position below the `roots` once, depth first and best first. A root that the book lacks gives none.
    ///
    /// An error is the last item. It is as for [`Book::moves`], or that a certificate has too many positions.
    pub fn positions<'a>(
        self,
        book: &'a Book,
        roots: &[Position],
    ) -> impl Iterator<Item = Result<Exported, Error>> + use<'a> {
        Walk::new(self, book, roots, true)
    }

    /// The rows that it has for a position.
    pub(super) fn rows(
        self,
        book: &Book,
        position: &Position,
        counted: bool,
    ) -> Result<Vec<BookMove>, Error> {
        let mut rows = book.entry(position, counted, &|| true)?.moves;
        if self.side == Some(position.mover()) {
            rows.truncate(1);
        }
        Ok(rows)
    }

    /// The moves that it follows, each with its row.
    pub(super) fn branches<'a>(
        self,
        position: &Position,
        rows: &'a [BookMove],
    ) -> Vec<(Move, &'a BookMove)> {
        let with_images = self.mirrors && self.side != Some(position.mover());
        let moves = |row: &'a BookMove| {
            let images = row.same.iter().copied().filter(move |_| with_images);
            [row.mv].into_iter().chain(images).map(move |mv| (mv, row))
        };
        rows.iter().flat_map(moves).collect()
    }

    /// It writes out only one of the positions that share this.
    pub(super) fn key(self, position: &Position) -> Result<u64, Error> {
        let state = state_under(position.tiebreak(), position)?;
        Ok(if self.mirrors { position.key() } else { key(&state) })
    }
}

pub(super) struct Walk<'a> {
    export: Export,
    book: &'a Book,
    /// Whether the rows count the positions below them.
    counted: bool,
    stack: Vec<Exported>,
    seen: HashSet<u64>,
}

impl<'a> Walk<'a> {
    pub fn new(export: Export, book: &'a Book, roots: &[Position], counted: bool) -> Self {
        let start = |root| Exported { root, line: Vec::new(), position: root, moves: Vec::new() };
        let stack = roots.iter().rev().map(|root| start(book.with_rule(root))).collect();
        Self { export, book, counted, stack, seen: HashSet::default() }
    }

    /// Finds the moves of a position from the stack, unless it is left out.
    fn visit(&mut self, found: Exported) -> Result<Option<Exported>, Error> {
        let Exported { root, ref line, position, .. } = found;
        let key = self.export.key(&position)?;
        if self.export.plies.is_some_and(|plies| line.len() >= plies) || self.seen.contains(&key) {
            return Ok(None);
        }
        if matches!(self.book.0, Contents::Proof(_)) && self.seen.len() > MOST_PROOF_POSITIONS {
            return Err(Cause::TooLarge(MOST_PROOF_POSITIONS).into());
        }
        let moves = self.export.rows(self.book, &position, self.counted)?;
        for (mv, _) in self.export.branches(&position, &moves).into_iter().rev() {
            let (line, position) = ([&line[..], &[mv]].concat(), position.after(mv));
            self.stack.push(Exported { root, line, position, moves: Vec::new() });
        }
        Ok((!moves.is_empty() && self.seen.insert(key)).then_some(Exported { moves, ..found }))
    }
}

impl Iterator for Walk<'_> {
    type Item = Result<Exported, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(next) = self.stack.pop() {
            if let Some(found) = self.visit(next).transpose() {
                return Some(found.inspect_err(|_| self.stack.clear()));
            }
        }
        None
    }
}
