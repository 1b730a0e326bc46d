//! The rules of Ultimate Tic-Tac-Toe.

use std::cmp::Ordering;

use super::error::PositionErrorKind;
use super::grid::{self, FULL, Mask};
use super::rules::scramble;
use super::{BoardState, Game, Move, Outcome, Player, Symmetry, Tiebreak, Variant};

/// X's and O's marks in each of the nine boards.
pub(crate) type Marks = [[Mask; 2]; 9];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ultimate {
    /// The Zobrist hash of the boards. A closed board counts by its result alone, as its cells no longer matter.
    boards_key: u64,
    marks: Marks,
    won: [Mask; 2],
    open: Mask,
    playable: Mask,
    /// For each side, the open boards where a line of cells is still free of the other's marks.
    winnable: [Mask; 2],
    /// The empty cells of the open boards.
    vacancies: u8,
    mover: Player,
    tiebreak: Tiebreak,
}

/// A Zobrist key for each board and side: nine for the cells, and one for having won the board.
static ZOBRIST: [[[u64; 10]; 2]; 9] = {
    let mut keys = [[[0; 10]; 2]; 9];
    let mut index = 0;
    while index < 180 {
        keys[index / 20][index / 10 % 2][index % 10] = scramble(index as u64);
        index += 1;
    }
    keys
};
const WON_KEY: usize = 9;

/// For each board, side and row of cells, the combined key of every set of marks there.
static ROW_KEYS: [[[[u64; 8]; 3]; 2]; 9] = {
    let mut keys = [[[[0; 8]; 3]; 2]; 9];
    let mut index = 0;
    while index < 9 * 2 * 3 * 8 {
        let (board, side, row, set): (_, _, _, usize) =
            (index / 48, index / 24 % 2, index / 8 % 3, index % 8);
        if set != 0 {
            let first = ZOBRIST[board][side][3 * row + set.trailing_zeros() as usize];
            keys[board][side][row][set] = keys[board][side][row][set & (set - 1)] ^ first;
        }
        index += 1;
    }
    keys
};

impl Ultimate {
    pub const START: Self = Self {
        boards_key: 0,
        marks: [[0; 2]; 9],
        won: [0; 2],
        open: FULL,
        playable: FULL,
        winnable: [FULL; 2],
        vacancies: 81,
        mover: Player::X,
        tiebreak: Tiebreak::Draw,
    };

    /// The position with these marks, the mover sent to `target` if that board is open.
    pub fn new(
        marks: Marks,
        mover: Player,
        target: Option<usize>,
    ) -> Result<Self, PositionErrorKind> {
        let mut state = Self { marks, mover, ..Self::START };
        for (board, [x, o]) in marks.into_iter().enumerate() {
            state.boards_key ^= state.cells_key(board);
            state.vacancies -= grid::count(x | o);
            state.note_blocks(board, Player::X);
            state.note_blocks(board, Player::O);
            match (grid::has_line(x), grid::has_line(o)) {
                (true, true) => return Err(PositionErrorKind::TwoLinesInBoard(board)),
                (true, false) => state.close(board, Some(Player::X)),
                (false, true) => state.close(board, Some(Player::O)),
                (false, false) if x | o == FULL => state.close(board, None),
                (false, false) => {}
            }
        }
        state.playable = match state.won.map(grid::has_line) {
            [true, true] => return Err(PositionErrorKind::TwoLinesInGrid),
            [false, false] => target.map_or(state.open, |board| state.sent_to(board)),
            _ => 0,
        };
        Ok(state)
    }

    pub fn with_tiebreak(self, tiebreak: Tiebreak) -> Self {
        Self { tiebreak, ..self }
    }

    #[inline]
    pub fn tiebreak(&self) -> Tiebreak {
        self.tiebreak
    }

    /// A side's marks in a board.
    #[inline]
    pub fn marks(&self, player: Player, board: usize) -> Mask {
        self.marks[board][player.index()]
    }

    /// Both sides' marks in each board, as one number to compare.
    #[inline]
    pub fn packed_marks(&self) -> [u32; 9] {
        zerocopy::transmute!(self.marks)
    }

    /// The boards that a side has won.
    #[inline]
    pub fn won(&self, player: Player) -> Mask {
        self.won[player.index()]
    }

    /// The boards that are neither won nor full.
    #[inline]
    pub fn open(&self) -> Mask {
        self.open
    }

    /// The open boards where a side still has room for a line.
    #[inline]
    pub fn winnable(&self, player: Player) -> Mask {
        self.winnable[player.index()]
    }

    /// The empty cells that would win an open board for a side.
    #[inline]
    pub fn winning_cells(&self, player: Player, board: usize) -> Mask {
        grid::completions(self.marks(player, board)) & self.empty(board)
    }

    /// The boards that a side has won, or still could.
    #[inline]
    pub fn reach(&self, player: Player) -> Mask {
        self.won(player) | self.winnable(player)
    }

    /// The one board that the mover may play in, unless it has a choice.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        grid::only_place(self.playable)
    }

    /// The playable boards of a side that is sent to `board`: that one if it is open, or else all the open ones.
    #[inline]
    pub fn sent_to(&self, board: usize) -> Mask {
        if grid::contains(self.open, board) { grid::bit(board) } else { self.open }
    }

    pub fn board_state(&self, board: usize) -> BoardState {
        match [self.won[0], self.won[1], self.open].map(|boards| grid::contains(boards, board)) {
            [true, ..] => BoardState::X,
            [_, true, _] => BoardState::O,
            [.., true] => BoardState::Open,
            _ => BoardState::Dead,
        }
    }

    #[inline]
    fn turn_key(&self, mover: Player, playable: Mask) -> u64 {
        let turn = u64::from(playable) << 2 | (mover as u64) << 1 | self.tiebreak as u64;
        scramble(turn << 8 | 0xFF)
    }

    /// The keys of all the marks in a board.
    #[inline]
    fn cells_key(&self, board: usize) -> u64 {
        let key = |side: usize| {
            let ([top, middle, bottom], marks) =
                (&ROW_KEYS[board][side], usize::from(self.marks[board][side]));
            top[marks & 7] ^ middle[marks >> 3 & 7] ^ bottom[marks >> 6 & 7]
        };
        key(0) ^ key(1)
    }

    /// Records it if `player`'s marks leave the opponent no line in a board.
    #[inline]
    fn note_blocks(&mut self, board: usize, player: Player) {
        let blocked = !grid::has_line(!self.marks(player, board));
        self.winnable[player.opponent().index()] &= !(Mask::from(blocked) << board);
    }

    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn close(&mut self, board: usize, winner: Option<Player>) {
        self.open &= !grid::bit(board);
        self.winnable = self.winnable.map(|boards| boards & self.open);
        self.vacancies -= grid::count(self.empty(board));
        self.boards_key ^= self.cells_key(board);
        if let Some(winner) = winner {
            self.won[winner.index()] |= grid::bit(board);
            self.boards_key ^= ZOBRIST[board][winner.index()][WON_KEY];
        } else {
            self.boards_key ^= ZOBRIST[board][0][WON_KEY] ^ ZOBRIST[board][1][WON_KEY];
        }
    }

    /// Under the count rule, a move that closes the last board with the mover ahead.
    fn winning_move_by_count(&self) -> Option<Move> {
        let board = self.open.trailing_zeros() as usize;
        let [own, other] =
            [self.mover, self.mover.opponent()].map(|player| grid::count(self.won(player)));
        let cells = match self.winning_cells(self.mover, board) {
            0 if self.vacancies == 1 && own > other => self.empty(board),
            cells if own >= other => cells,
            _ => 0,
        };
        grid::places(cells).next().map(|cell| Move::at(board, cell))
    }
}

impl Game for Ultimate {
    const VARIANT: Variant = Variant::Ultimate;

    fn transformed(&self, symmetry: Symmetry) -> Self {
        let map = |set| symmetry.places(set);
        let mut marks = Marks::default();
        for (board, sides) in self.marks.iter().enumerate() {
            marks[symmetry.place(board)] = sides.map(map);
        }
        let image = Self::new(marks, self.mover, None)
            .unwrap_or_else(|_| unreachable!("the image of a valid position is valid"));
        Self { playable: map(self.playable), tiebreak: self.tiebreak, ..image }
    }

    #[inline]
    fn safe_cells(&self, board: usize, deciding: Mask) -> Mask {
        self.empty(board) & grid::safe_cells(board, self.open, deciding)
    }

    #[inline]
    fn deciding_boards(&self) -> Mask {
        let opponent = self.mover.opponent();
        let boards = grid::places(grid::completions(self.won(opponent)) & self.open);
        boards.map(|board| Mask::from(self.winning_cells(opponent, board) != 0) << board).sum()
    }

    #[inline]
    fn mover(&self) -> Player {
        self.mover
    }

    #[inline]
    fn playable(&self) -> Mask {
        self.playable
    }

    #[inline]
    fn empty(&self, board: usize) -> Mask {
        let [x, o] = self.marks[board];
        FULL & !(x | o)
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        let [x, o] = self.won;
        let lead = match (grid::has_line(x).cmp(&grid::has_line(o)), self.tiebreak) {
            (Ordering::Equal, Tiebreak::Count) => grid::count(x).cmp(&grid::count(o)),
            (by_lines, _) => by_lines,
        };
        Some(match lead {
            Ordering::Greater => Outcome::XWins,
            Ordering::Less => Outcome::OWins,
            Ordering::Equal => Outcome::Draw,
        })
    }

    // Inlined, a caller that reads one field of the result pays for that field alone.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        debug_assert!(self.is_legal(mv));
        let (board, cell, mover) = (mv.board(), mv.cell(), self.mover);
        let marks = self.marks(mover, board) | grid::bit(cell);
        let mut next = *self;
        // Every board is written, as a narrow store would stall the wide loads that follow it.
        let mark = u32::from_ne_bytes(zerocopy::transmute!(
            [0, 1].map(|side| grid::bit(cell) * Mask::from(side == mover.index()))
        ));
        let mut packed = self.packed_marks();
        for (place, marks) in (0_u32..).zip(&mut packed) {
            *marks |= if place == board as u32 { mark } else { 0 };
        }
        next.marks = zerocopy::transmute!(packed);
        next.boards_key ^= ZOBRIST[board][mover.index()][cell];
        next.vacancies -= 1;
        next.mover = mover.opponent();
        if grid::has_line(marks) {
            next.close(board, Some(mover));
            if grid::has_line(next.won(mover)) {
                next.playable = 0;
                return next;
            }
        } else if self.empty(board) == grid::bit(cell) {
            next.close(board, None);
        } else {
            next.note_blocks(board, mover);
        }
        next.playable = next.sent_to(cell);
        next
    }

    /// Only a move that closes its board is played. After any other, the replies are the target board's empty cells.
    #[inline]
    fn reply_count(&self) -> u64 {
        let mut replies = 0;
        for board in grid::places(self.playable) {
            let empty = self.empty(board);
            let closing =
                if empty.is_power_of_two() { empty } else { self.winning_cells(self.mover, board) };
            for cell in grid::places(closing) {
                replies += u64::from(self.after(Move::at(board, cell)).move_count());
            }
            let quiet = empty & !closing;
            for target in grid::places(quiet & self.open) {
                replies += u64::from(grid::count(self.empty(target)));
            }
            replies -= u64::from(grid::contains(quiet, board));
            replies += u64::from(grid::count(quiet & !self.open)) * u64::from(self.vacancies - 1);
        }
        replies
    }

    #[inline]
    fn key(&self) -> u64 {
        self.boards_key ^ self.turn_key(self.mover, self.playable)
    }

    #[inline]
    fn key_after(&self, mv: Move) -> u64 {
        let (board, cell) = (mv.board(), grid::bit(mv.cell()));
        if grid::has_line(self.marks(self.mover, board) | cell) || self.empty(board) == cell {
            return self.after(mv).key();
        }
        let mark = ZOBRIST[board][self.mover.index()][mv.cell()];
        self.boards_key ^ mark ^ self.turn_key(self.mover.opponent(), self.sent_to(mv.cell()))
    }

    #[inline]
    fn plies_left(&self) -> u8 {
        self.vacancies
    }

    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn winning_move(&self) -> Option<Move> {
        for board in grid::places(grid::completions(self.won(self.mover)) & self.playable) {
            if let Some(cell) = grid::places(self.winning_cells(self.mover, board)).next() {
                return Some(Move::at(board, cell));
            }
        }
        let last_board = self.open & self.open.wrapping_sub(1) == 0 && !self.is_over();
        if last_board && self.tiebreak == Tiebreak::Count {
            self.winning_move_by_count()
        } else {
            None
        }
    }

    #[inline]
    fn may_win(&self, player: Player) -> bool {
        let within_reach = self.reach(player);
        grid::has_line(within_reach)
            || (self.tiebreak == Tiebreak::Count
                && grid::count(within_reach) > grid::count(self.won(player.opponent())))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Every position of some random games, each with its last move and the outcome of its game.
    fn random_positions() -> Vec<(Ultimate, Move, Outcome)> {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut positions = Vec::new();
        for tiebreak in [Tiebreak::Draw, Tiebreak::Count].repeat(1000) {
            let (mut state, mut game) = (Ultimate::START.with_tiebreak(tiebreak), Vec::new());
            while let Some(&mv) = state.moves().choose(&mut rng) {
                state = state.after(mv);
                game.push((state, mv));
            }
            positions
                .extend(game.into_iter().map(|(seen, mv)| (seen, mv, state.outcome().unwrap())));
        }
        positions
    }

    #[test]
    fn playing_moves_and_setting_up_marks_give_the_same_state() {
        for (state, last, _) in random_positions() {
            let built = Ultimate::new(state.marks, state.mover, Some(last.cell())).unwrap();
            assert_eq!(built.with_tiebreak(state.tiebreak), state);
        }
    }

    #[test]
    fn a_winning_move_is_found_exactly_when_there_is_one() {
        for (state, ..) in random_positions() {
            let wins = |&mv: &Move| state.after(mv).outcome() == Some(Outcome::won_by(state.mover));
            assert_eq!(state.winning_move().is_some(), state.moves().iter().any(wins), "{state:?}");
            assert!(state.winning_move().iter().all(wins), "{state:?}");
        }
    }

    #[test]
    fn a_move_to_an_unsafe_cell_allows_a_win() {
        let mut found = 0;
        for (state, ..) in
            random_positions().iter().filter(|(state, ..)| state.winning_move().is_none())
        {
            let is_safe = |mv: Move| {
                grid::contains(state.safe_cells(mv.board(), state.deciding_boards()), mv.cell())
            };
            for mv in state.moves().into_iter().filter(|&mv| !is_safe(mv)) {
                assert!(state.after(mv).winning_move().is_some(), "{mv} in {state:?}");
                found += 1;
            }
        }
        assert!(found > 1000);
    }

    #[test]
    fn replies_are_counted_as_if_each_move_were_played() {
        for (state, ..) in random_positions() {
            let replies: usize =
                state.moves().iter().map(|&mv| state.after(mv).moves().len()).sum();
            assert_eq!(state.reply_count(), replies as u64, "{state:?}");
        }
    }

    #[test]
    fn a_key_is_found_as_if_the_move_were_played() {
        for (state, ..) in random_positions() {
            let agrees = |&mv: &Move| state.key_after(mv) == state.after(mv).key();
            assert!(state.moves().iter().all(agrees), "{state:?}");
        }
    }

    #[test]
    fn the_winner_could_always_win() {
        for (state, _, outcome) in random_positions() {
            assert!(outcome.winner().is_none_or(|winner| state.may_win(winner)), "{state:?}");
        }
    }

    #[test]
    fn the_cells_of_a_closed_board_leave_the_key_alone() {
        let with_first_board = |cells| {
            let mut marks = [[0; 2]; 9];
            marks[0] = cells;
            Ultimate::new(marks, Player::X, None).unwrap().key()
        };
        assert_eq!(with_first_board([0o007, 0o030]), with_first_board([0o421, 0o002]));
        assert_ne!(with_first_board([0o007, 0o030]), with_first_board([0o030, 0o007]));
    }
}
