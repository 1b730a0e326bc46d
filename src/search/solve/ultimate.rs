//! The proof node of Ultimate, with every shortcut that the solver takes. `docs/solver.md` says why each is valid.

#![expect(
    clippy::inline_always,
    reason = "inlined, a child is built in registers and with its caller's instruction set"
)]

use super::node::ProofNode;
use super::numbers::ProofNumbers;
use super::patterns::{BoardPattern, Flag, Lines, PatternTables, SidePattern};
use crate::game::grid::{self, FULL, LINES, Mask};
use crate::game::{Game, Move, Player, Tiebreak, Ultimate, scramble};

pub const MOVER: usize = 0;
pub const OPPONENT: usize = 1;

/// For each board: a byte for each line of the big grid, 1 if the board is on it.
const ON_LINES: [u64; 9] = {
    let mut boards = [0; 9];
    let mut index = 0;
    while index < 72 {
        let (board, line) = (index / 8, index % 8);
        boards[board] |= (grid::contains(LINES[line], board) as u64) << (8 * line);
        index += 1;
    }
    boards
};

/// What the attacker's mark in each cell adds to a [`grid::pattern`]. The defender's adds twice as much.
const DIGITS: [u16; 9] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561];

/// One side's sums over the boards, which are updated incrementally.
#[derive(Clone, Copy, Default)]
struct Side {
    /// A set of boards for each [`Flag`].
    flags: u64,
    /// A byte for each line of the big grid: the marks that it still needs.
    needs: u64,
}

impl Side {
    #[inline(always)]
    fn replacing(self, board: usize, old: SidePattern, new: SidePattern) -> Self {
        let change = u64::from(new.needs).wrapping_sub(old.needs.into());
        Self {
            flags: self.flags ^ u64::from(old.flags ^ new.flags) << board,
            needs: self.needs.wrapping_add(change.wrapping_mul(ON_LINES[board])),
        }
    }
}

/// All of a position that bears on its result. A side is [`MOVER`] or [`OPPONENT`].
#[derive(Clone, Copy)]
pub struct UltimateNode {
    tables: &'static PatternTables,
    open_boards_key: u64,
    sides: [Side; 2],
    /// Each board's [`BoardPattern::canonical`].
    pub patterns: [u16; 9],
    pub open: Mask,
    pub playable: Mask,
    mover_defends: bool,
    pub counts_boards: bool,
    attacker: Player,
}

impl UltimateNode {
    #[inline(always)]
    pub fn board(&self, board: usize) -> &'static BoardPattern {
        self.tables.board(self.patterns[board])
    }

    /// 0 for the attacker, and 1 for the defender.
    #[inline(always)]
    pub fn role(&self, side: usize) -> usize {
        usize::from(self.mover_defends) ^ side & 1
    }

    #[inline(always)]
    pub fn board_of(&self, side: usize, board: usize) -> SidePattern {
        self.board(board).sides[self.role(side)]
    }

    #[inline(always)]
    pub fn boards(&self, side: usize, flag: Flag) -> Mask {
        (self.sides[side].flags >> flag as u32) as Mask & FULL
    }

    #[inline(always)]
    pub fn lines(&self, side: usize, flag: Flag) -> &'static Lines {
        self.tables.lines(self.boards(side, flag))
    }

    /// A byte for each line of the big grid: the marks that the side still needs for it.
    #[inline(always)]
    pub fn needs(&self, side: usize) -> u64 {
        self.sides[side].needs
    }

    /// The one board that the mover may play in, unless it has a choice.
    #[inline(always)]
    pub fn target(&self) -> Option<usize> {
        grid::only_place(self.playable)
    }

    /// The boards where a side would succeed with one move: by a line, or by ending the attacker's last one.
    #[inline(always)]
    pub fn deciding_boards(&self, side: usize) -> Mask {
        let by_a_line =
            self.lines(side, Flag::Won).completions & self.boards(side, Flag::Threatened);
        if self.counts_boards {
            return by_a_line;
        }
        by_a_line | self.lines(1 - side, Flag::InReach).on_all & self.boards(side, Flag::Spoilable)
    }

    /// The cells of a board that do not send the opponent to one of its `deciding` boards elsewhere.
    #[inline(always)]
    pub fn safe_cells(&self, board: usize, deciding: Mask) -> Mask {
        self.board(board).empty & grid::safe_cells(board, self.open, deciding)
    }

    /// False only if no sequence of moves lets a side succeed.
    #[inline(always)]
    #[expect(clippy::needless_bitwise_bool, reason = "a branch here would often be mispredicted")]
    fn may_succeed(&self, side: usize) -> bool {
        let (reach, lost) = (self.lines(side, Flag::InReach), self.lines(1 - side, Flag::Won));
        let draw_will_do = self.role(side) as u8;
        let without_a_line = if self.counts_boards {
            reach.boards + draw_will_do > lost.boards
        } else {
            draw_will_do == 1
        };
        (lost.on_any == 0) & ((reach.on_any != 0) | without_a_line)
    }

    fn is_over(&self) -> bool {
        self.open == 0
            || [MOVER, OPPONENT].iter().any(|&side| self.lines(side, Flag::Won).on_any != 0)
    }

    /// The empty cells of the open boards.
    #[inline(always)]
    pub fn plies_left(&self) -> u8 {
        // A `sum` would not be inlined, and would count bits without its caller's instructions.
        let mut cells = 0;
        for board in 0..9 {
            cells += self.board(board).empty.count_ones() as u8;
        }
        cells
    }

    /// A position that plays like this one.
    pub fn position(&self) -> Ultimate {
        let x = self.attacker.index();
        let marks =
            std::array::from_fn(|board| [x, 1 - x].map(|role| self.board(board).marks[role]));
        let mover = if self.mover_defends { self.attacker.opponent() } else { self.attacker };
        let tiebreak = if self.counts_boards { Tiebreak::Count } else { Tiebreak::Draw };
        Ultimate::new(marks, mover, self.target())
            .unwrap_or_else(|_| unreachable!("its boards have the winners of a valid position"))
            .with_tiebreak(tiebreak)
    }

    /// The node with another pattern in one board.
    #[inline(always)]
    fn replacing(&self, board: usize, old: &BoardPattern, new: &BoardPattern) -> Self {
        let side = |side: usize| {
            let role = self.role(side);
            self.sides[side].replacing(board, old.sides[role], new.sides[role])
        };
        // Writing all the patterns at once spares a later copy the stall on one narrow write.
        let patterns = std::array::from_fn(|place| {
            let is_board = u16::from(place as u16 == board as u16).wrapping_neg();
            self.patterns[place] & !is_board | new.canonical & is_board
        });
        Self {
            open_boards_key: self.open_boards_key
                ^ (old.key ^ new.key).rotate_left(7 * board as u32),
            sides: [side(MOVER), side(OPPONENT)],
            patterns,
            open: self.open & !(Mask::from(new.empty == 0) << board),
            ..*self
        }
    }
}

impl ProofNode for UltimateNode {
    type Game = Ultimate;

    fn new(state: Ultimate, attacker: Player) -> Self {
        let blank = Self {
            tables: PatternTables::get(),
            open_boards_key: 0,
            sides: [Side::default(); 2],
            patterns: [0; 9],
            open: FULL,
            playable: state.playable(),
            mover_defends: state.mover() != attacker,
            counts_boards: state.tiebreak() == Tiebreak::Count,
            attacker,
        };
        (0..9).fold(blank, |node, board| {
            let marks = [attacker, attacker.opponent()].map(|player| state.marks(player, board));
            let pattern = node.tables.board(grid::pattern(marks) as u16);
            node.replacing(board, &BoardPattern::default(), pattern)
        })
    }

    #[inline(always)]
    fn mover_attacks(&self) -> bool {
        !self.mover_defends
    }

    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        let (board, cell) = (mv.board(), mv.cell());
        let new = self.tables.board(self.patterns[board] + (DIGITS[cell] << self.role(MOVER)));
        let next = self.replacing(board, self.board(board), new);
        Self {
            sides: [next.sides[OPPONENT], next.sides[MOVER]],
            playable: if grid::contains(next.open, cell) { grid::bit(cell) } else { next.open },
            mover_defends: !self.mover_defends,
            ..next
        }
    }

    #[inline(always)]
    fn static_result(&self) -> Option<ProofNumbers> {
        let succeeds = self.may_succeed(MOVER);
        let is_settled = !(succeeds & self.may_succeed(OPPONENT));
        if is_settled && (succeeds == self.mover_defends || self.is_over()) {
            return Some(ProofNumbers::solved(succeeds, 0));
        }
        if self.deciding_boards(MOVER) & self.playable != 0 {
            return Some(ProofNumbers::solved(true, 1));
        }
        let deciding = self.deciding_boards(OPPONENT);
        for board in grid::places(self.playable) {
            if self.safe_cells(board, deciding) != 0 {
                return is_settled.then(|| ProofNumbers::solved(succeeds, self.plies_left()));
            }
        }
        Some(ProofNumbers::solved(false, 2))
    }

    #[inline(always)]
    fn for_each_candidate(&self, mut visit: impl FnMut(Move)) {
        let deciding = self.deciding_boards(OPPONENT);
        for board in grid::places(self.playable) {
            for cell in grid::places(self.safe_cells(board, deciding)) {
                visit(Move::at(board, cell));
            }
        }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        // A won board that is on no line within its owner's reach matters to the count alone.
        let useful = |side| self.boards(side, Flag::Won) & self.lines(side, Flag::InReach).on_any;
        let count = |side| Mask::from(self.lines(side, Flag::Won).boards);
        let lead = if self.counts_boards { 10 + count(MOVER) - count(OPPONENT) } else { 0 };
        let parts = [useful(MOVER), useful(OPPONENT), self.playable, lead];
        let grid =
            parts.iter().fold(self.role(MOVER) as u64, |all, &part| all << 9 | u64::from(part));
        self.open_boards_key ^ scramble(grid)
    }
}
