//! Playing from a book: `OwnBook`, `BookFile` and `BookMargin`.

use std::path::Path;

use rand::seq::IndexedRandom;

use super::{Control, Engine, Error, Limits, Line, Report, Score, Solution};
use crate::book::value::rank;
use crate::book::{Book, BookMove, Bound, Entry};
use crate::game::{Game, Move, State, Symmetry, Ultimate, Variant};
use crate::rng::{self, Purpose};
use crate::search::Budget;

/// The book that `BookFile` names.
pub fn open(file: Option<&Path>) -> Result<Book, Error> {
    let Some(path) = file else { return Ok(Book::shipped()) };
    Book::open(path)
        .map_err(|cause| Error::BookFile { path: path.into(), cause: cause.to_string() })
}

impl Engine {
    /// The book that `OwnBook` plays from.
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// With `OwnBook`, plays from this book until `BookFile` changes or is reloaded.
    pub fn set_book(&mut self, book: Book) {
        self.book = book;
        self.preload_book();
    }

    /// Reads `BookFile` again, as it may have been grown under the same name.
    ///
    /// # Errors
    /// If it is no book now. The engine then keeps the one that it has.
    pub fn reload_book(&mut self) -> Result<(), Error> {
        open(self.options.book_file.as_deref()).map(|book| self.set_book(book))
    }

    /// Reads the shipped book when the options are set, so that no move pays for that.
    pub(super) fn preload_book(&self) {
        if self.options.own_book && self.options.game == Variant::Ultimate {
            self.book.preload(self.options.tiebreak);
        }
    }

    /// The book's answer, if it has one among `moves`. If not, the time that it took comes off the limits.
    pub(super) fn look_up(
        &self,
        moves: &[Move],
        limits: &mut Limits,
        control: &Control,
    ) -> Option<Report> {
        let State::Ultimate(root) = self.position.state() else { return None };
        let budget = Budget::start(limits, control, root, self.options.move_overhead);
        // Only a certificate takes long enough to ask. It leaves the search some time, and resumes at the next move.
        let keep_going = || {
            let is_late = limits.movetime.is_some_and(|time| budget.elapsed() > time / 2);
            !is_late && !budget.is_out() && !budget.is_past_soft_limit(100)
        };
        let entry = self.book.entry(&self.position, false, &keep_going).ok();
        let time = budget.elapsed();
        let Some((Entry { depth, .. }, line)) =
            entry.as_ref().and_then(|entry| Some((entry, self.choose(root, &entry.moves, moves)?)))
        else {
            let clock = &mut limits.clocks[root.mover().index()];
            for left in [&mut limits.movetime, clock].into_iter().flatten() {
                *left = left.saturating_sub(time);
            }
            return None;
        };
        Some(Report {
            depth: *depth,
            seldepth: *depth,
            time,
            lines: vec![line],
            ..Report::default()
        })
    }

    /// With no margin, the best move. Otherwise `Seed` chooses a move within the margin, and then one of its images.
    fn choose(&self, root: &Ultimate, rows: &[BookMove], allowed: &[Move]) -> Option<Line> {
        let margin = i32::from(self.options.book_margin);
        let mut lines: Vec<_> = rows.iter().map_while(|row| line_of(root, row)).collect();
        let best = rank(lines.first()?.score);
        lines.retain(|line| best - rank(line.score) <= margin);
        lines.truncate(if margin == 0 { 1 } else { lines.len() });

        let mut choices: Vec<_> = lines.iter().map(|line| images(root, line, allowed)).collect();
        choices.retain(|images| !images.is_empty());
        if margin == 0 {
            return choices.first()?.first().cloned();
        }
        let rng = &mut rng::stream(self.options.seed, Purpose::Book, [root.key(), 0]);
        choices.choose(rng)?.choose(rng).cloned()
    }
}

/// A certificate says nothing of which move is best for the side that it is proven against, so a search does that.
fn line_of(root: &Ultimate, row: &BookMove) -> Option<Line> {
    match (row.score.zip(row.wdl), row.solution, row.bound) {
        (Some((score, wdl)), ..) => Some(Line { wdl, ..Line::new(score, row.pv.clone()) }),
        (_, Some(Solution::Win), _) => {
            let plies = if root.after(row.mv).is_over() { 1 } else { root.plies_left() };
            Some(Line::new(Score::mate(true, plies.into()), vec![row.mv]))
        }
        // Where no move can lose, the certificate's is arbitrary, and a search may find a win.
        (.., Some(Bound::Lower)) if !root.may_win(root.mover().opponent()) => None,
        (_, Some(Solution::Draw), None | Some(Bound::Lower)) => {
            Some(Line::proven_draw(vec![row.mv]))
        }
        _ => None,
    }
}

/// The line and its mirror images, one for each of their first moves that is allowed.
fn images(root: &Ultimate, line: &Line, allowed: &[Move]) -> Vec<Line> {
    let mut images = Vec::<Line>::new();
    for symmetry in Symmetry::all().filter(|&turn| root.transformed(turn).key() == root.key()) {
        let pv: Vec<_> = line.pv.iter().map(|&mv| symmetry.apply(mv, Variant::Ultimate)).collect();
        if allowed.contains(&pv[0]) && images.iter().all(|image| image.pv[0] != pv[0]) {
            images.push(Line { pv, ..line.clone() });
        }
    }
    images
}
