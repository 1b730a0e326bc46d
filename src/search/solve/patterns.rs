//! Look-up tables for each pattern of marks in a small board, and for each set of boards in the big grid.

use std::sync::LazyLock;

use crate::game::grid::{self, FULL, LINES, Mask};
use crate::game::scramble;

/// The `needs` of a board that a side can no longer win. It exceeds 3 · 3, so a sum over a line shows it.
pub const OUT_OF_REACH: u8 = 10;

/// A small board. Pairs are the attacker's and then the defender's.
#[derive(Clone, Copy, Default)]
pub struct BoardPattern {
    /// Equal for boards that play alike: the same empty cells, of which the same sets win for each side.
    /// It is 0 for a closed board.
    pub key: u64,
    /// The fewest marks that would win it.
    pub needs: [u8; 2],
    /// Whether one mark of the defender can put it out of the attacker's reach.
    pub spoilable: bool,
    /// The cells where a mark would lower `needs`.
    pub progress: [Mask; 2],
}

/// The lines that lie within a set of boards.
#[derive(Clone, Copy, Default)]
pub struct Lines {
    /// The boards on some of them.
    pub on_any: Mask,
    /// The boards on every one.
    pub on_all: Mask,
}

pub struct PatternTables {
    boards: Vec<BoardPattern>,
    lines: [Lines; 512],
}

impl PatternTables {
    pub fn get() -> &'static Self {
        static TABLES: LazyLock<PatternTables> = LazyLock::new(PatternTables::new);
        &TABLES
    }

    #[inline]
    pub fn board(&self, marks: [Mask; 2]) -> BoardPattern {
        self.boards[grid::pattern(marks)]
    }

    #[inline]
    pub fn lines(&self, boards: Mask) -> Lines {
        self.lines[usize::from(boards & FULL)]
    }

    fn new() -> Self {
        let mut tables = Self {
            boards: vec![BoardPattern::default(); grid::PATTERNS],
            lines: std::array::from_fn(|set| Lines::within(set as Mask)),
        };
        for first in 0..=FULL {
            for second in subsets(FULL & !first) {
                tables.boards[grid::pattern([first, second])] = BoardPattern::new([first, second]);
            }
        }
        tables
    }
}

impl BoardPattern {
    fn new(marks: [Mask; 2]) -> Self {
        let empty = FULL & !(marks[0] | marks[1]);
        let won = marks.map(grid::has_line);
        if empty == 0 || won != [false; 2] {
            let needs = won.map(|won| if won { 0 } else { OUT_OF_REACH });
            return Self { needs, ..Self::default() };
        }
        let (mut key, mut needs) = (0_u64, [OUT_OF_REACH; 2]);
        for cells in subsets(empty) {
            let wins = marks.map(|own| grid::has_line(own | cells));
            let fact = u64::from(cells) << 2 | u64::from(wins[0]) << 1 | u64::from(wins[1]);
            key = key.wrapping_add(scramble(fact));
            for (need, wins) in needs.iter_mut().zip(wins) {
                *need = if wins { grid::count(cells).min(*need) } else { *need };
            }
        }
        let blocks = |cell| !grid::has_line(!(marks[1] | grid::bit(cell)));
        let spoilable = needs[1] == 1 || grid::places(empty).any(blocks);
        let progress = [0, 1].map(|side| {
            let open = LINES.into_iter().filter(|line| line & marks[1 - side] == 0);
            let nearest = open.filter(|line| grid::count(line & empty) == needs[side]);
            nearest.fold(0, |cells, line| cells | line & empty)
        });
        Self { key: scramble(key), needs, spoilable, progress }
    }
}

impl Lines {
    fn within(boards: Mask) -> Self {
        let none = Self { on_any: 0, on_all: FULL };
        LINES.into_iter().filter(|line| line & !boards == 0).fold(none, |lines, line| Self {
            on_any: lines.on_any | line,
            on_all: lines.on_all & line,
        })
    }
}

fn subsets(set: Mask) -> impl Iterator<Item = Mask> {
    std::iter::successors(Some(set), move |&subset| (subset != 0).then(|| (subset - 1) & set))
}
