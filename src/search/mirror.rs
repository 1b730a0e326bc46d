//! Root moves that are mirror images of each other: one is searched, and all are reported alike.

use super::{Line, Report};
use crate::game::{Game, Move, Symmetry, Variant};

pub struct Mirrors<'a> {
    /// The symmetries that leave the root as it is, the identity first.
    symmetries: Vec<Symmetry>,
    variant: Variant,
    moves: &'a [Move],
}

impl<'a> Mirrors<'a> {
    /// `moves` are the sorted moves to choose among.
    pub fn new<G: Game>(root: &G, moves: &'a [Move]) -> Self {
        let keeps_root = |&symmetry: &Symmetry| root.transformed(symmetry).key() == root.key();
        Self {
            symmetries: Symmetry::all().filter(keeps_root).collect(),
            variant: G::VARIANT,
            moves,
        }
    }

    /// For a search that treats images differently.
    pub fn none(moves: &'a [Move]) -> Self {
        Self { symmetries: Symmetry::all().take(1).collect(), variant: Variant::Ultimate, moves }
    }

    /// The first of each set of images.
    pub fn distinct_moves(&self) -> Vec<Move> {
        if self.symmetries.len() == 1 {
            return self.moves.to_vec();
        }
        let is_first = |&mv: &Move| self.images(mv).first().is_some_and(|&(first, _)| first == mv);
        self.moves.iter().copied().filter(is_first).collect()
    }

    /// The report with each line followed by its images, up to `count` lines. Images share their visits evenly.
    pub fn expand(&self, mut report: Report, count: usize) -> Report {
        if self.symmetries.len() > 1 {
            report.lines =
                report.lines.iter().flat_map(|line| self.image_lines(line)).take(count).collect();
            report.visits = report.visits.iter().flat_map(|&own| self.image_visits(own)).collect();
            report.visits.sort_unstable();
        }
        report
    }

    fn image_lines(&self, line: &Line) -> Vec<Line> {
        let images = self.images(line.pv[0]);
        let count = images.len() as u64;
        let image = |(place, &(_, symmetry)): (u64, &(Move, Symmetry))| Line {
            pv: line.pv.iter().map(|&mv| symmetry.apply(mv, self.variant)).collect(),
            visits: line.visits.map(|visits| share(visits, place, count)),
            ..*line
        };
        (0..).zip(&images).map(image).collect()
    }

    fn image_visits(&self, (mv, visits): (Move, u64)) -> impl Iterator<Item = (Move, u64)> {
        let images = self.images(mv);
        let count = images.len() as u64;
        (0..).zip(images).map(move |(place, (image, _))| (image, share(visits, place, count)))
    }

    /// A move and its images among the moves, in order, each with a symmetry that gives it.
    fn images(&self, mv: Move) -> Vec<(Move, Symmetry)> {
        let all =
            self.symmetries.iter().map(|&symmetry| (symmetry.apply(mv, self.variant), symmetry));
        let mut images: Vec<_> = all
            .filter(|(image, _)| *image == mv || self.moves.binary_search(image).is_ok())
            .collect();
        images.sort_by_key(|&(image, _)| image);
        images.dedup_by_key(|&mut (image, _)| image);
        images
    }
}

/// The visits of the image at `place` among `count`. The first images get the remainder.
fn share(visits: u64, place: u64, count: u64) -> u64 {
    visits / count + u64::from(place < visits % count)
}
