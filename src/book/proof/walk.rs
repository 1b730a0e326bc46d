//! The verifier's walk of a tree, made quick and resumable, to find the move that the tree has for a position.
//!
//! A tree stores its moves in the walk's order with no index, so the walk must go from the start as far as the position.
//! Where the verifier compares positions in full, this walk compares 64-bit hashes that it updates move by move.

use super::met::Met;
use crate::book::error::Cause;
use crate::certificate::identity::Identity;
use crate::certificate::tree::Goal;
use crate::certificate::verify::Lemma;
use crate::game::grid::{self, Mask};
use crate::game::{Game, Move, Ultimate, scramble};

/// The prover's moves are kept in this many lists, by hash. Appending misses no cache, and a list is quick to scan.
const LISTS: usize = 256;
/// In a list, a move's index takes the place of these bits of its position's hash.
const MOVE_BITS: u64 = 127;
/// The moves that are read between two looks at whether the walk has gone far enough.
const STRIDE: usize = 4096;

pub struct TreeWalk {
    /// The lemma's number, for errors.
    number: usize,
    goal: Goal,
    bytes: Vec<u8>,
    digits_read: usize,
    stack: Vec<Frame>,
    /// The positions that have been met with the opponent to move.
    met: Met,
    /// The prover's moves so far.
    moves: Vec<Vec<u64>>,
}

/// A position, and the sum of its boards' hashes.
#[derive(Clone, Copy)]
struct Hashed {
    state: Ultimate,
    boards: u64,
}

/// A position with the opponent to move, and the replies that are left.
struct Frame {
    position: Hashed,
    deciding: Mask,
    /// The boards that have not been begun.
    boards: Mask,
    board: usize,
    cells: Mask,
}

impl Hashed {
    fn new(state: &Ultimate) -> Self {
        let boards = (0..9).fold(0, |sum, board| sum ^ board_hash(state, board));
        Self { state: *state, boards }
    }

    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        let state = self.state.after(mv);
        let change = board_hash(&self.state, mv.board()) ^ board_hash(&state, mv.board());
        Self { state, boards: self.boards ^ change }
    }

    /// A hash of its [`Identity`].
    #[inline]
    fn hash(&self) -> u64 {
        let [grid, turn] = Identity::grid_words(&self.state).map(u64::from);
        self.boards ^ scramble(1 << 63 | grid << 32 | turn)
    }
}

#[inline]
fn board_hash(state: &Ultimate, board: usize) -> u64 {
    let word =
        if grid::contains(state.open(), board) { Identity::board_word(state, board) } else { 0 };
    scramble(u64::from(word) << 4 | board as u64)
}

impl Frame {
    #[inline]
    fn new(position: Hashed) -> Self {
        let (deciding, boards) = (position.state.deciding_boards(), position.state.playable());
        Self { position, deciding, boards, board: 0, cells: 0 }
    }

    /// It skips the replies that let the prover win at once, as the tree has nothing for them.
    #[inline]
    fn next_reply(&mut self) -> Option<Move> {
        while self.cells == 0 {
            self.board = grid::places(self.boards).next()?;
            self.boards &= self.boards - 1;
            self.cells = self.position.state.safe_cells(self.board, self.deciding);
        }
        let cell = self.cells.trailing_zeros() as usize;
        self.cells &= self.cells - 1;
        Some(Move::at(self.board, cell))
    }
}

impl TreeWalk {
    pub fn new(number: usize, lemma: &Lemma, bytes: Vec<u8>) -> Result<Self, Cause> {
        // Each position in the set but the root follows a digit, so the set never fills.
        let met = Met::new(2 * bytes.len() + 2)?;
        let (goal, moves) = (lemma.goal, vec![Vec::new(); LISTS]);
        let mut walk = Self { number, goal, bytes, digits_read: 0, stack: Vec::new(), met, moves };
        let root = Hashed::new(&lemma.state);
        let entered =
            if root.state.mover() == goal.prover { walk.answer(&root) } else { walk.enter(root) };
        entered.ok_or(Cause::Lemma(number))?;
        Ok(walk)
    }

    /// The first move that the tree has for a position, which must be in it with the prover to move.
    pub fn move_in(
        &mut self,
        state: &Ultimate,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Move, Cause> {
        let (hash, mut scanned) = (Hashed::new(state).hash(), 0);
        loop {
            let list = &self.moves[list_of(hash)];
            if let Some(found) = list[scanned..].iter().find(|&entry| entry ^ hash <= MOVE_BITS) {
                let mv = Move::from_index((found & MOVE_BITS) as usize);
                return mv.filter(|&mv| state.is_legal(mv)).ok_or(Cause::Lemma(self.number));
            }
            scanned = list.len();
            if !keep_going() {
                return Err(Cause::Stopped);
            }
            self.advance().ok_or(Cause::Lemma(self.number))?;
        }
    }

    /// Walks on a little. `None` if the tree has ended or is damaged.
    fn advance(&mut self) -> Option<()> {
        self.stack.first()?;
        let end = self.digits_read + STRIDE;
        while self.digits_read < end
            && let Some(frame) = self.stack.last_mut()
        {
            match frame.next_reply() {
                Some(reply) => {
                    let position = frame.position.after(reply);
                    self.answer(&position)?;
                }
                None => drop(self.stack.pop()),
            }
        }
        Some(())
    }

    /// Visits a position with the prover to move.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn answer(&mut self, position: &Hashed) -> Option<()> {
        let state = &position.state;
        if let Some(is_reached) = self.goal.settled(state) {
            return is_reached.then_some(());
        }
        let board = state.target().or_else(|| self.digit())?;
        let mv = Some(Move::at(board, self.digit()?)).filter(|&mv| state.is_legal(mv))?;
        let hash = position.hash();
        self.moves[list_of(hash)].push(hash & !MOVE_BITS | mv.index() as u64);
        self.enter(position.after(mv))
    }

    /// Visits a position with the opponent to move.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn enter(&mut self, position: Hashed) -> Option<()> {
        if let Some(is_reached) = self.goal.settled(&position.state) {
            return is_reached.then_some(());
        }
        if self.met.insert(position.hash()) {
            self.stack.push(Frame::new(position));
        }
        Some(())
    }

    /// The next board or cell.
    #[inline]
    fn digit(&mut self) -> Option<usize> {
        let byte = self.bytes.get(self.digits_read / 2)?;
        let digit = if self.digits_read.is_multiple_of(2) { byte >> 4 } else { byte & 15 };
        self.digits_read += 1;
        (digit < 9).then_some(digit.into())
    }
}

fn list_of(hash: u64) -> usize {
    (hash >> 56) as usize % LISTS
}
