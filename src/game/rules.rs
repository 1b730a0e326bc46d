//! What the searches need from a game.

use super::grid::{self, Mask};
use super::{Move, MoveList, Outcome, Player, Symmetry, Variant};

/// A position of either game, small enough to copy at every move.
pub(crate) trait Game: Copy + Eq + Send + Sync + 'static {
    const VARIANT: Variant;

    fn mover(&self) -> Player;

    /// The boards that the mover may play in: none once the game is over.
    fn playable(&self) -> Mask;

    /// The empty cells of a board.
    fn empty(&self, board: usize) -> Mask;

    /// How the game ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// The position after a move, which must be legal.
    fn after(&self, mv: Move) -> Self;

    /// A hash of all that bears on the rest of the game.
    fn key(&self) -> u64;

    /// The key after a move, which a game may find without playing it.
    #[inline]
    fn key_after(&self, mv: Move) -> u64 {
        self.after(mv).key()
    }

    /// The most plies that the game can still last.
    fn plies_left(&self) -> u8;

    /// A move that wins the game at once, if there is one.
    fn winning_move(&self) -> Option<Move>;

    /// False only if no sequence of moves lets `player` win.
    fn may_win(&self, player: Player) -> bool;

    /// The position's image under a symmetry.
    fn transformed(&self, symmetry: Symmetry) -> Self;

    /// The cells of a playable board, less those that send the opponent to one of their `deciding` boards.
    #[inline]
    fn safe_cells(&self, board: usize, _deciding: Mask) -> Mask {
        self.empty(board)
    }

    /// The boards where one mark of the opponent would win the game. A game may leave them out.
    #[inline]
    fn deciding_boards(&self) -> Mask {
        0
    }

    /// How many of the legal moves are to [`Game::safe_cells`].
    #[inline]
    fn safe_move_count(&self, deciding: Mask) -> u8 {
        if deciding == 0 {
            return self.move_count();
        }
        grid::places(self.playable())
            .map(|board| grid::count(self.safe_cells(board, deciding)))
            .sum()
    }

    /// The image that stands for all of the position's reflections and rotations.
    fn canonical(&self) -> Self {
        Symmetry::all()
            .map(|symmetry| self.transformed(symmetry))
            .min_by_key(Self::key)
            .unwrap_or(*self)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.playable() == 0
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        grid::contains(self.playable(), mv.board())
            && grid::contains(self.empty(mv.board()), mv.cell())
    }

    #[inline]
    fn move_count(&self) -> u8 {
        match self.playable() {
            0 => 0,
            one if one.is_power_of_two() => grid::count(self.empty(one.trailing_zeros() as usize)),
            _ => self.plies_left(),
        }
    }

    /// The replies to all the legal moves, added up.
    fn reply_count(&self) -> u64 {
        self.moves().iter().map(|&mv| u64::from(self.after(mv).move_count())).sum()
    }

    /// Visits the legal moves in their sort order.
    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for board in grid::places(self.playable()) {
            for cell in grid::places(self.empty(board)) {
                visit(Move::at(board, cell));
            }
        }
    }

    #[inline]
    fn moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The number of move sequences of exactly `depth` plies, or `None` if `keep_going` said no.
    fn perft(&self, depth: u32, keep_going: &impl Fn() -> bool) -> Option<u64> {
        let mut leaves = 0;
        match depth {
            0 => leaves = 1,
            1 => leaves = self.move_count().into(),
            2 => leaves = self.reply_count(),
            3 => self.for_each_move(|mv| leaves += self.after(mv).reply_count()),
            _ if depth > self.plies_left().into() => {}
            _ if !keep_going() => return None,
            _ => {
                for mv in self.moves() {
                    leaves += self.after(mv).perft(depth - 1, keep_going)?;
                }
            }
        }
        Some(leaves)
    }
}

/// The finaliser of `SplitMix64`: a bijection that spreads every input bit, to make hash keys from.
#[inline]
pub(crate) const fn scramble(number: u64) -> u64 {
    let mut mixed = number.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
