//! The feature rows of the small boards, computed when first needed and shared by all threads.
//!
//! In a symmetric network, a board's mirror image has the same rows with their units permuted. So one image of each
//! board is enough, and all the rows fit in 15 MB. Any other network keeps every board's, in up to 105 MB.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use std::sync::OnceLock;

use super::features::BoardView;
use super::row::{FeatureRow, PermutedRow, Shuffles};
use crate::game::Symmetry;
use crate::game::grid::{self, CENTRE, Mask, PATTERNS};
use crate::memory;

/// The rows of a symmetric network, and a cache for the grid's.
const RESERVED_BYTES: usize = 18 << 20;

/// What each unit of the products stands for: a set of places, and above its nine bits a number that tells equal sets
/// apart. A symmetry takes a unit to the one in the same group that has the set's image.
///
/// A group fills 128 bits, so any CPU permutes it with one shuffle. `scripts/network/model.py` has the same layout.
const GROUPS: [(usize, [Mask; 8]); 4] = [
    (6, [0o003, 0o011, 0o006, 0o044, 0o110, 0o440, 0o300, 0o600]),
    (6, [0o001, 0o004, 0o100, 0o400, 0o002, 0o010, 0o040, 0o200]),
    (1, [0o001, 0o004, 0o100, 0o400, 0o1001, 0o1004, 0o1100, 0o1400]),
    (3, [0o401, 0o104, 0o202, 0o050, CENTRE, 0o1020, 0o2020, 0o3020]),
];

/// All that the network makes of one board.
pub struct BoardRows {
    /// For each place in the grid: the board's row, and its row as the target.
    pub rows: Box<[[FeatureRow; 2]; 9]>,
    /// What it adds to the logits of playing each of its cells, and of sending the opponent to it.
    pub policy_biases: [i16; 10],
}

/// A board, as an image of one whose rows are kept.
#[derive(Clone, Copy, Default)]
struct Image {
    kept: u16,
    /// Indexes the symmetry that takes the board to the kept one.
    symmetry: u16,
}

/// What a symmetry does to the places, and the byte shuffles that undo what it does to a row.
#[repr(C, align(64))]
struct Permutation {
    shuffles: Shuffles,
    places: [u8; 9],
}

impl Permutation {
    fn of(symmetry: Symmetry) -> Self {
        let groups = GROUPS.iter().flat_map(|(count, group)| std::iter::repeat_n(group, *count));
        let mut bytes = groups.flat_map(|group| {
            group.iter().flat_map(|&unit| {
                let image = symmetry.places(unit) | unit & !grid::FULL;
                let place = group.iter().take_while(|&&other| other != image).count() as u8;
                [2 * place, 2 * place + 1]
            })
        });
        let mut next = |_| bytes.next().expect("the groups hold every unit");
        Self {
            shuffles: std::array::from_fn(|_| std::array::from_fn(&mut next)),
            places: std::array::from_fn(|place| symmetry.place(place) as u8),
        }
    }
}

pub struct Boards {
    images: Box<[Image; PATTERNS]>,
    permutations: [Permutation; 8],
    kept: Box<[BoardView]>,
    rows: Box<[OnceLock<BoardRows>]>,
}

impl Boards {
    pub fn new(is_symmetric: bool) -> Self {
        let symmetries: Vec<_> = Symmetry::all().collect();
        let (mut images, mut kept) = (vec![None; PATTERNS], Vec::new());
        for view in BoardView::all() {
            let simple = view.simplified();
            if images[simple.pattern()].is_none() {
                for (symmetry, index) in symmetries.iter().zip(0..if is_symmetric { 8 } else { 1 })
                {
                    images[simple.transformed(symmetry.inverse()).pattern()]
                        .get_or_insert(Image { kept: kept.len() as u16, symmetry: index });
                }
                kept.push(simple);
            }
            images[view.pattern()] = images[simple.pattern()];
        }
        memory::reserve(RESERVED_BYTES);
        let images: Box<[Image]> = images.into_iter().map(Option::unwrap_or_default).collect();
        Self {
            images: images.try_into().unwrap_or_else(|_| unreachable!("each pattern has one")),
            permutations: std::array::from_fn(|index| Permutation::of(symmetries[index])),
            rows: kept.iter().map(|_| OnceLock::new()).collect(),
            kept: kept.into(),
        }
    }

    /// A board's rows. `compute` is asked for those of the kept board, if no thread has needed them yet.
    #[inline(always)]
    pub fn get(&self, view: BoardView, compute: impl FnOnce(BoardView) -> BoardRows) -> Board<'_> {
        let image = self.images[view.pattern()];
        let kept = usize::from(image.kept);
        Board {
            kept: self.rows[kept].get_or_init(|| compute(self.kept[kept])),
            permutation: &self.permutations[usize::from(image.symmetry % 8)],
        }
    }
}

/// One board's part of the network.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    kept: &'a BoardRows,
    permutation: &'a Permutation,
}

impl<'a> Board<'a> {
    /// Its row at this place in the grid.
    #[inline(always)]
    pub fn row(self, place: usize, is_target: bool) -> PermutedRow<'a> {
        let rows = &self.kept.rows[usize::from(self.permutation.places[place])];
        PermutedRow { stored: &rows[usize::from(is_target)], shuffles: &self.permutation.shuffles }
    }

    /// What it adds to the policy's logit for playing one of its cells.
    #[inline(always)]
    pub fn playing_bias(self, cell: usize) -> i16 {
        self.kept.policy_biases[usize::from(self.permutation.places[cell])]
    }

    /// What it adds to the policy's logit for sending the opponent to it.
    #[inline(always)]
    pub fn sending_bias(self) -> i16 {
        self.kept.policy_biases[9]
    }
}
