//! Look-up tables for each pattern of marks in a small board, and for each set of boards in the big grid.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::game::grid::{self, FULL, LINES, Mask, PATTERNS};
use crate::game::scramble;

/// The `needs` of a board that a side can no longer win. It exceeds 3 · 3, so a sum over a line shows it.
pub const OUT_OF_REACH: u8 = 10;

/// What a board is to one side. Each is a place in [`SidePattern::flags`], with room after it for all nine boards.
#[derive(Clone, Copy)]
pub enum Flag {
    Won = 0,
    /// The side has won it, or still could.
    InReach = 9,
    /// One mark would win it.
    Threatened = 18,
    /// The side is the defender, and one mark can put the board out of the attacker's reach.
    Spoilable = 27,
}

/// A small board, to one side.
#[derive(Clone, Copy, Default)]
pub struct SidePattern {
    pub flags: u32,
    /// The cells where a mark would lower `needs`.
    pub progress: Mask,
    /// The fewest marks that would win it.
    pub needs: u8,
}

/// A small board. Pairs are the attacker's and then the defender's.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct BoardPattern {
    /// Equal for boards that play alike: the same empty cells, of which the same sets win for each side.
    /// It is 0 for a closed board.
    pub key: u64,
    pub sides: [SidePattern; 2],
    pub marks: [Mask; 2],
    /// None in a closed board.
    pub empty: Mask,
    /// The [`grid::pattern`] that stands for all that play alike and have the same winner.
    pub canonical: u16,
}

/// A set of boards, and the lines that lie within it.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Lines {
    /// The boards on some of them.
    pub on_any: Mask,
    /// The boards on every one.
    pub on_all: Mask,
    /// The other boards that would complete a line.
    pub completions: Mask,
    /// The size of the set.
    pub boards: u8,
}

pub struct PatternTables {
    boards: Box<[BoardPattern; PATTERNS]>,
    lines: [Lines; 512],
}

impl PatternTables {
    pub fn get() -> &'static Self {
        static TABLES: LazyLock<PatternTables> = LazyLock::new(PatternTables::new);
        &TABLES
    }

    #[inline]
    pub fn board(&self, pattern: u16) -> &BoardPattern {
        &self.boards[usize::from(pattern)]
    }

    #[inline]
    pub fn lines(&self, boards: Mask) -> &Lines {
        &self.lines[usize::from(boards & FULL)]
    }

    fn new() -> Self {
        let mut firsts = HashMap::new();
        let boards = (0..PATTERNS as u16).map(|pattern| {
            let board = BoardPattern::new(marks_of(pattern));
            let class = (board.key, board.sides.map(|side| side.needs));
            BoardPattern { canonical: *firsts.entry(class).or_insert(pattern), ..board }
        });
        let boards = boards.collect::<Box<[_]>>().try_into().ok().expect("one for each pattern");
        Self { boards, lines: std::array::from_fn(|set| Lines::within(set as Mask)) }
    }
}

/// The inverse of [`grid::pattern`].
fn marks_of(mut pattern: u16) -> [Mask; 2] {
    let mut marks = [0; 2];
    for cell in 0..9 {
        marks[0] |= (pattern % 3 % 2) << cell;
        marks[1] |= (pattern % 3 / 2) << cell;
        pattern /= 3;
    }
    marks
}

impl BoardPattern {
    fn new(marks: [Mask; 2]) -> Self {
        let empty = FULL & !(marks[0] | marks[1]);
        let won = marks.map(grid::has_line);
        if empty == 0 || won != [false; 2] {
            let sides = won.map(|won| SidePattern::new(if won { 0 } else { OUT_OF_REACH }, 0));
            return Self { sides, marks, ..Self::default() };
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
        let mut sides = [0, 1].map(|side| {
            let open = LINES.into_iter().filter(|line| line & marks[1 - side] == 0);
            let nearest = open.filter(|line| grid::count(line & empty) == needs[side]);
            SidePattern::new(needs[side], nearest.fold(0, |cells, line| cells | line & empty))
        });
        let blocks = |cell| !grid::has_line(!(marks[1] | grid::bit(cell)));
        let spoilable = needs[1] == 1 || grid::places(empty).any(blocks);
        sides[1].flags |= u32::from(spoilable) << Flag::Spoilable as u32;
        Self { key: scramble(key), sides, marks, empty, canonical: 0 }
    }
}

impl SidePattern {
    fn new(needs: u8, progress: Mask) -> Self {
        let flags = u32::from(needs == 0) << Flag::Won as u32
            | u32::from(needs < OUT_OF_REACH) << Flag::InReach as u32
            | u32::from(needs == 1) << Flag::Threatened as u32;
        Self { flags, progress, needs }
    }
}

impl Lines {
    fn within(boards: Mask) -> Self {
        let lines = LINES.into_iter().filter(|line| line & !boards == 0);
        Self {
            on_any: lines.clone().fold(0, |any, line| any | line),
            on_all: lines.fold(FULL, |all, line| all & line),
            completions: grid::completions(boards),
            boards: grid::count(boards),
        }
    }
}

fn subsets(set: Mask) -> impl Iterator<Item = Mask> {
    std::iter::successors(Some(set), move |&subset| (subset != 0).then(|| (subset - 1) & set))
}
