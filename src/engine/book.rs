//! The opening book: the moves that long searches chose in the first positions. `scripts/make_book.py` writes it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::eval::Evaluator;
use crate::game::{Move, Position, Tiebreak, Ultimate, Variant};
use crate::search::{Report, WdlModel};

/// What the search of a position found. Keys are the same for all its reflections and rotations.
#[derive(Clone, Copy)]
struct BookEntry {
    /// The position after the best move.
    next_key: u64,
    centipawns: i32,
    depth: u32,
}

pub struct Book(HashMap<u64, BookEntry>);

impl Book {
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Book> =
            LazyLock::new(|| Book(rows().map(|row| read(row).expect("a test reads it")).collect()));
        &EMBEDDED
    }

    /// The book's answer, if it knows the position and its move is among `moves`.
    pub fn report(
        &self,
        position: &Position,
        root: &Ultimate,
        moves: &[Move],
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Option<Report> {
        let BookEntry { next_key, centipawns, depth } =
            *self.0.get(&position.canonical().0.key())?;
        let mv = moves.iter().copied().find(|&mv| key_after(*position, mv) == Some(next_key))?;
        let lines = vec![WdlModel::new(root, evaluator).calibrated_line(centipawns, vec![mv])];
        Some(Report { depth, seldepth: depth, lines, ..Report::default() })
    }
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("book.tsv").lines().filter(|row| !row.starts_with('#'))
}

fn read(row: &str) -> Option<(u64, BookEntry)> {
    let cells: Vec<_> = row.split('\t').collect();
    let [tiebreak, moves, best, centipawns, depth] = cells[..] else { return None };
    let mut position =
        Position::start(Variant::Ultimate).with_tiebreak(tiebreak.parse::<Tiebreak>().ok()?);
    for word in moves.split_whitespace() {
        position.play(word.parse().ok()?).ok()?;
    }
    let entry = BookEntry {
        next_key: key_after(position, best.parse().ok()?)?,
        centipawns: centipawns.parse().ok()?,
        depth: depth.parse().ok()?,
    };
    Some((position.canonical().0.key(), entry))
}

fn key_after(mut position: Position, mv: Move) -> Option<u64> {
    position.play(mv).ok().map(|()| position.canonical().0.key())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Limits, Options, Score};

    #[test]
    fn an_answer_has_the_score_of_its_row() {
        let mut engine = Engine::new(Options { own_book: true, ..Options::default() }).unwrap();
        let report = engine.search(&Limits::default().nodes(1)).unwrap();
        let row = Book::embedded().0[&Position::start(Variant::Ultimate).key()];
        assert_eq!((report.lines[0].score, report.nodes), (Score::Centipawns(row.centipawns), 0));
    }

    #[test]
    fn every_row_is_legal_and_of_its_own_position() {
        assert_eq!([Book::embedded().0.len(), rows().count()], [500; 2]);
    }
}
