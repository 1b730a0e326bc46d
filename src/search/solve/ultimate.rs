//! The proof node of Ultimate, with every shortcut that the solver takes. `docs/solver.md` says why each is sound.

use super::node::{ProofNode, terminal_result};
use super::numbers::ProofNumbers;
use super::patterns::{BoardPattern, PatternTables};
use crate::game::grid::{self, LINES, Mask};
use crate::game::{Game, Move, Player, Tiebreak, Ultimate, scramble};

const ATTACKER: usize = 0;
const DEFENDER: usize = 1;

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

/// A position, with sums over its boards that are updated incrementally. Pairs are the attacker's, then the defender's.
#[derive(Clone, Copy)]
pub struct UltimateNode {
    state: Ultimate,
    tables: &'static PatternTables,
    open_boards_key: u64,
    /// A byte for each line of the big grid: the marks that it still needs.
    pub needs: [u64; 2],
    /// The boards that one mark would win.
    pub threats: [Mask; 2],
    /// The open boards that one mark of the defender would put out of the attacker's reach.
    spoilable: Mask,
    sides: [Player; 2],
}

impl UltimateNode {
    #[inline]
    pub fn pattern(&self, board: usize) -> BoardPattern {
        self.tables.board(self.sides.map(|side| self.state.marks(side, board)))
    }

    #[inline]
    fn replace(&mut self, board: usize, old: BoardPattern, new: BoardPattern) {
        self.open_boards_key ^= (old.key ^ new.key).rotate_left(7 * board as u32);
        let set = |boards: Mask, on: bool| boards & !grid::bit(board) | Mask::from(on) << board;
        for side in [ATTACKER, DEFENDER] {
            self.needs[side] -= u64::from(old.needs[side]) * ON_LINES[board];
            self.needs[side] += u64::from(new.needs[side]) * ON_LINES[board];
            self.threats[side] = set(self.threats[side], new.needs[side] == 1);
        }
        self.spoilable = set(self.spoilable, new.spoilable);
    }

    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(!self.mover_attacks())
    }

    #[inline]
    pub fn won(&self, side: usize) -> Mask {
        self.state.won(self.sides[side])
    }

    /// The boards that a side has won, or still could.
    #[inline]
    pub fn reach(&self, side: usize) -> Mask {
        self.state.reach(self.sides[side])
    }

    #[inline]
    pub fn counts_boards(&self) -> bool {
        self.state.tiebreak() == Tiebreak::Count
    }

    /// The boards where a side would succeed with one move: by a line, or by ending the attacker's last one.
    #[inline]
    pub fn deciding_boards(&self, side: usize) -> Mask {
        let by_a_line = grid::completions(self.won(side)) & self.threats[side];
        if side == ATTACKER || self.counts_boards() {
            return by_a_line;
        }
        by_a_line | self.tables.lines(self.reach(ATTACKER)).on_all & self.spoilable
    }

    /// Whether the attacker wins whatever is played: the defender can neither make a line nor catch up.
    #[inline]
    fn attacker_must_win(&self) -> bool {
        let reach = self.reach(DEFENDER);
        self.counts_boards()
            && !grid::has_line(reach)
            && grid::count(self.won(ATTACKER)) > grid::count(reach)
    }

    /// For each playable board, the cells that do not hand the opponent a deciding board elsewhere.
    #[inline]
    pub fn candidates(&self) -> impl Iterator<Item = (usize, Mask)> {
        let deciding = self.deciding_boards(1 - self.mover());
        grid::places(self.state.playable())
            .map(move |board| (board, self.state.safe_cells(board, deciding)))
    }
}

impl ProofNode for UltimateNode {
    type Game = Ultimate;

    fn new(state: Ultimate, attacker: Player) -> Self {
        let mut node = Self {
            state,
            tables: PatternTables::get(),
            open_boards_key: 0,
            needs: [0; 2],
            threats: [0; 2],
            spoilable: 0,
            sides: [attacker, attacker.opponent()],
        };
        for board in 0..9 {
            node.replace(board, BoardPattern::default(), node.pattern(board));
        }
        node
    }

    #[inline]
    fn state(&self) -> &Ultimate {
        &self.state
    }

    #[inline]
    fn mover_attacks(&self) -> bool {
        self.state.mover() == self.sides[ATTACKER]
    }

    // Inlined, the new position is built in place: a copy would stall on its narrow writes.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        let (board, mover) = (mv.board(), self.mover());
        let marks = self.sides.map(|side| self.state.marks(side, board));
        let added = |side| marks[side] | Mask::from(side == mover) << mv.cell();
        let mut next = Self { state: self.state.after(mv), ..*self };
        let new = self.tables.board([added(ATTACKER), added(DEFENDER)]);
        next.replace(board, self.tables.board(marks), new);
        next
    }

    #[inline]
    fn static_result(&self) -> Option<ProofNumbers> {
        if self.state.is_over() {
            terminal_result(self)
        } else if !self.state.may_win(self.sides[ATTACKER]) {
            Some(ProofNumbers::solved(!self.mover_attacks(), 0))
        } else if self.deciding_boards(self.mover()) & self.state.playable() != 0 {
            Some(ProofNumbers::solved(true, 1))
        } else if self.candidates().all(|(_, cells)| cells == 0) {
            Some(ProofNumbers::solved(false, 2))
        } else if self.attacker_must_win() {
            Some(ProofNumbers::solved(self.mover_attacks(), self.state.plies_left()))
        } else {
            None
        }
    }

    #[inline]
    fn for_each_candidate(&self, mut visit: impl FnMut(Move)) {
        for (board, cells) in self.candidates() {
            grid::places(cells).for_each(|cell| visit(Move::at(board, cell)));
        }
    }

    #[inline]
    fn key(&self) -> u64 {
        // A won board that is on no line within its owner's reach matters to the count alone.
        let useful = |side| self.won(side) & self.tables.lines(self.reach(side)).on_any;
        let count = |side| Mask::from(grid::count(self.won(side)));
        let lead = if self.counts_boards() { 10 + count(ATTACKER) - count(DEFENDER) } else { 0 };
        let parts = [useful(ATTACKER), useful(DEFENDER), self.state.playable(), lead];
        let grid = parts.iter().fold(self.mover() as u64, |all, &part| all << 9 | u64::from(part));
        self.open_boards_key ^ scramble(grid)
    }
}
