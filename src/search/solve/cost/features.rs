//! The cost model's sparse input features. Each active feature picks one row of weights.
//!
//! No feature names a place, so the model treats all reflections and rotations alike.

use fearless_simd::Simd;

use super::prediction::BIT;
use super::threats::{STAKE_PAIRS, Stakes, Threats};
use crate::game::grid::{self, FULL, Mask};
use crate::search::solve::patterns::Flag;
use crate::search::solve::ultimate::{MOVER, OPPONENT, UltimateNode};

/// How many values [`Kinds::among`] has.
const SENDS: usize = 32;

/// The first row of each group of features: the parent's,
const BOARD: usize = 0;
const EMPTY_CELLS: usize = BOARD + STAKE_PAIRS;
/// the move's and the child's,
const BEFORE: usize = EMPTY_CELLS + 82;
const AFTER: usize = BEFORE + STAKE_PAIRS;
const NEAR_LINES: usize = AFTER + STAKE_PAIRS;
const LINES: usize = NEAR_LINES + 2 * 256;
const THREATS: usize = LINES + 9 * 9;
const MARGINS: usize = THREATS + 256;
/// those of a child with a target board,
const TARGET: usize = MARGINS + 19 * 19;
const REPLIES: usize = TARGET + STAKE_PAIRS;
const GAINS: usize = REPLIES + SENDS * 16;
const BLOCKS: usize = GAINS + SENDS * 8;
const CALM_REPLIES: usize = BLOCKS + SENDS * 8;
/// those of a child with a free move,
const FREE: usize = CALM_REPLIES + SENDS * 32;
const FREE_REPLIES: usize = FREE + 10 * 16;
const FREE_GAINS: usize = FREE_REPLIES + SENDS * 16;
const FREE_BLOCKS: usize = FREE_GAINS + SENDS * 3;
/// and the engine's network's.
const LOGIT: usize = FREE_BLOCKS + SENDS;
const VALUE: usize = LOGIT + 64;
pub const ROWS: usize = VALUE + 64;
/// Rows of which every node has one, so that they serve as a bias.
#[cfg(any(test, feature = "cost-training"))]
pub const BIAS: std::ops::Range<usize> = EMPTY_CELLS..BEFORE;

/// Gives the features that all of a node's children share. Returns each board's stakes, for [`of_child`].
#[inline(always)]
pub fn of_parent(simd: impl Simd, node: &UltimateNode, mut add: impl FnMut(usize)) -> [u8; 9] {
    let (stakes, mut pairs) = (Stakes::new(simd, node), [0; 9]);
    for (board, pair) in pairs.iter_mut().enumerate() {
        *pair = stakes.pair(board) as u8;
        add(BOARD + usize::from(*pair));
    }
    add(EMPTY_CELLS + usize::from(node.plies_left()));
    pairs
}

/// Gives the features of a child with no static result, after a move in `board`.
#[inline(always)]
pub fn of_child(
    simd: impl Simd,
    node: &UltimateNode,
    board: usize,
    parent_stakes: &[u8; 9],
    mut add: impl FnMut(usize),
) {
    let (own, other) = (Threats::new(node, MOVER), Threats::new(node, OPPONENT));
    add(BEFORE + usize::from(parent_stakes[board]));
    let stakes = Stakes::new(simd, node);
    add(AFTER + stakes.pair(board));
    add(NEAR_LINES + near_lines(&own));
    add(NEAR_LINES + 256 + near_lines(&other));
    add(LINES + 9 * own.lines_within(9) + other.lines_within(9));
    add(THREATS + base_four([own.threats, own.grave, other.threats, other.grave].map(count)));
    if node.counts_boards {
        add(MARGINS + 19 * margin(node, MOVER) + margin(node, OPPONENT));
    }
    let view = View { node, own, other };
    match node.target() {
        Some(target) => {
            add(TARGET + stakes.pair(target));
            view.sent_to(target, board, add);
        }
        None => view.free_move(add),
    }
}

/// The features for the engine's network: its logit of the mover's success, and its value in centipawns.
#[inline(always)]
pub fn of_network_eval(logit: i32, value: i32) -> [usize; 2] {
    let step = |steps: i32| (steps + 32).clamp(0, 63) as usize;
    [LOGIT + step((5 * logit).div_euclid(2 * BIT)), VALUE + step(value.div_euclid(48))]
}

/// How many of a side's lines need at most one, two, three and four marks.
#[inline(always)]
fn near_lines(side: &Threats) -> usize {
    base_four([
        side.lines_within(1),
        side.lines_within(2),
        side.lines_within(3),
        side.lines_within(4),
    ])
}

/// The boards that a side has won less those that the other may end with, plus 9.
#[inline(always)]
fn margin(node: &UltimateNode, side: usize) -> usize {
    (9 + node.lines(side, Flag::Won).boards - node.lines(1 - side, Flag::InReach).boards).into()
}

/// The counts as digits, each capped at 3.
#[inline(always)]
fn base_four([a, b, c, d]: [usize; 4]) -> usize {
    ((a.min(3) * 4 + b.min(3)) * 4 + c.min(3)) * 4 + d.min(3)
}

/// Not [`grid::count`]'s table: this code is compiled for the CPU's own instructions.
#[inline(always)]
fn count(set: Mask) -> usize {
    set.count_ones() as usize
}

#[inline(always)]
fn has(set: Mask, place: usize) -> usize {
    usize::from(grid::contains(set, place))
}

/// Five sets of boards, in ten bits each.
#[derive(Clone, Copy)]
struct Kinds(u64);

impl Kinds {
    #[inline(always)]
    fn new(sets: [Mask; 5]) -> Self {
        let set = |place: usize| u64::from(sets[place]) << (10 * place);
        Self(set(0) | set(1) | set(2) | set(3) | set(4))
    }

    /// A bit for each set that one of the cells sends to.
    #[inline(always)]
    fn among(self, cells: Mask) -> usize {
        const ONES: u64 = 1 | 1 << 10 | 1 << 20 | 1 << 30 | 1 << 40;
        // A set that is not empty carries into its tenth bit, and the product gathers those at the top.
        let carries = ((self.0 & (u64::from(cells) * ONES)) + 511 * ONES) & (512 * ONES);
        (carries.wrapping_mul(1 << 50 | 1 << 41 | 1 << 32 | 1 << 23 | 1 << 14) >> 59) as usize
    }
}

/// A child from its mover's side.
struct View<'a> {
    node: &'a UltimateNode,
    own: Threats,
    other: Threats,
}

impl View<'_> {
    /// The open boards where the opponent has no threat.
    #[inline(always)]
    fn calm(&self) -> Mask {
        self.node.open & !self.other.threats
    }

    /// The boards by what it costs to send the opponent there.
    #[inline(always)]
    fn kinds(&self) -> Kinds {
        let (Self { node, own, other }, calm) = (self, self.calm());
        let (closed, mild) = (FULL & !node.open, other.threats & !other.grave);
        Kinds::new([closed, other.grave, mild, calm & own.threats, calm & !own.threats])
    }

    /// Where the candidate moves lead: all of them, those that gain in the target, and those that block the opponent there.
    #[inline(always)]
    fn sent_to(&self, target: usize, last_board: usize, mut add: impl FnMut(usize)) {
        let (Self { node, own, other }, kinds, calm) = (self, self.kinds(), self.calm());
        let cells = node.safe_cells(target, other.deciding);
        add(REPLIES
            + 16 * kinds.among(cells)
            + 2 * count(cells).min(7)
            + usize::from(other.deciding != 0));

        let own_near = own.useful & own.boards_within(4);
        let other_near = other.useful & other.boards_within(4);
        let gains = kinds.among(cells & node.board_of(MOVER, target).progress);
        let worth = has(own.useful, target) + has(own.threats, target) + has(own.grave, target);
        add(GAINS + 8 * gains + 2 * worth + has(own_near, target));
        let blocks = kinds.among(cells & node.board_of(OPPONENT, target).progress);
        let danger =
            has(other.threats, target) + has(other.grave, target) + has(other.deciding, target);
        add(BLOCKS + 8 * blocks + 2 * danger + has(other_near, target));

        let finer = Kinds::new([
            calm & other_near,
            calm & other.useful & !other_near,
            calm & !other.useful,
            own.grave,
            grid::bit(target) | grid::bit(last_board),
        ]);
        add(CALM_REPLIES
            + 32 * finer.among(cells)
            + 8 * count(cells & calm).min(3)
            + 2 * count(cells & other.threats).min(3)
            + has(cells, target));
    }

    /// As [`View::sent_to`], over all the open boards. Only gains and blocks of threats count.
    #[inline(always)]
    fn free_move(&self, mut add: impl FnMut(usize)) {
        let (Self { node, own, other }, kinds) = (self, self.kinds());
        let (mut all, mut gains, mut grave_gains, mut blocks, mut candidates) = (0, 0, 0, 0, 0);
        for board in grid::places(node.open) {
            let cells = node.safe_cells(board, other.deciding);
            let cells_if_in = |boards| cells & (has(boards, board) as Mask).wrapping_neg();
            let progress = node.board_of(MOVER, board).progress;
            all |= cells;
            gains |= cells_if_in(own.threats) & progress;
            grave_gains |= cells_if_in(own.grave) & progress;
            blocks |= cells_if_in(other.grave) & node.board_of(OPPONENT, board).progress;
            candidates += count(cells);
        }
        add(FREE
            + 16 * count(node.open)
            + 4 * count(own.threats).min(3)
            + count(other.deciding).min(3));
        add(FREE_REPLIES + 16 * kinds.among(all) + (candidates / 2).min(15));
        let grave = usize::from(grave_gains != 0) + usize::from(grave_gains & self.calm() != 0);
        add(FREE_GAINS + 3 * kinds.among(gains) + grave);
        add(FREE_BLOCKS + kinds.among(blocks));
    }
}
