//! Sets of the nine places of a 3×3 grid, as bits 0–8 in reading order.
//!
//! The same sets serve the cells of a small board and the boards of the big grid.

/// A set of places.
pub type Mask = u16;

pub const FULL: Mask = 0o777;
pub const CENTRE: Mask = 0o020;
pub const CORNERS: Mask = 0o505;
pub const EDGES: Mask = 0o252;

/// Rows, columns, then diagonals. One octal digit is one row, the top row last.
pub const LINES: [Mask; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// What a set says about lines, worked out at compile time.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Facts {
    completions: Mask,
    open_lines: Mask,
    has_line: bool,
    /// A table beats `count_ones` in a build that cannot assume a population-count instruction.
    count: u8,
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { completions: 0, open_lines: 0, has_line: false, count: 0 }; 512];
    let mut set: Mask = 0;
    while set <= FULL {
        let facts = &mut table[set as usize];
        facts.count = set.count_ones() as u8;
        let mut line = 0;
        while line < LINES.len() {
            let missing = LINES[line] & !set;
            match missing.count_ones() {
                0 => facts.has_line = true,
                1 => facts.completions |= missing,
                3 => facts.open_lines |= missing,
                _ => {}
            }
            line += 1;
        }
        set += 1;
    }
    table
};

#[inline]
fn facts(set: Mask) -> &'static Facts {
    &FACTS[usize::from(set & FULL)]
}

/// The set of one place.
#[inline]
pub const fn bit(place: usize) -> Mask {
    1 << place
}

#[inline]
pub const fn contains(set: Mask, place: usize) -> bool {
    set >> place & 1 != 0
}

/// The place of a set that has exactly one.
#[inline]
pub fn only_place(set: Mask) -> Option<usize> {
    set.is_power_of_two().then(|| set.trailing_zeros() as usize)
}

/// The cells of `board` that send the opponent to no other of the `deciding` boards, taken or not.
///
/// A move may change its own board, so a threat there is left to the search.
#[inline]
pub fn safe_cells(board: usize, open: Mask, deciding: Mask) -> Mask {
    let elsewhere = deciding & !bit(board);
    if elsewhere == 0 { FULL } else { open & !elsewhere }
}

#[inline]
pub fn has_line(set: Mask) -> bool {
    facts(set).has_line
}

/// The places outside `set` that would complete a line of it, taken or not.
#[inline]
pub fn completions(set: Mask) -> Mask {
    facts(set).completions
}

#[inline]
pub fn count(set: Mask) -> u8 {
    facts(set).count
}

/// The first line that lies wholly in `set`.
pub fn first_line(set: Mask) -> Option<Mask> {
    LINES.into_iter().find(|line| line & !set == 0)
}

/// The places on lines that avoid `blocked`.
#[inline]
pub fn on_open_lines(blocked: Mask) -> Mask {
    facts(blocked).open_lines
}

/// How many ways two sides can mark a grid.
pub const PATTERNS: usize = 3_usize.pow(9);

/// A number below [`PATTERNS`] for two sets that share no place: their marks as digits in base three.
#[inline]
pub fn pattern(marks: [Mask; 2]) -> usize {
    static TERNARY: [u16; 512] = {
        let mut table = [0; 512];
        let mut set = 1;
        while set < table.len() {
            table[set] = 3 * table[set / 2] + set as u16 % 2;
            set += 1;
        }
        table
    };
    let [first, second] = marks.map(|set| TERNARY[usize::from(set & FULL)]);
    usize::from(first + 2 * second)
}

/// The places of `set`, in reading order.
#[inline]
pub fn places(mut set: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let place = set.trailing_zeros() as usize;
            set &= set - 1;
            place
        })
    })
}
