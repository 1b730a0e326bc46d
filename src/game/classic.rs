//! The rules of the classic game.

use super::error::PositionErrorKind;
use super::grid::{self, FULL, Mask};
use super::rules::scramble;
use super::{Game, Move, Outcome, Player, Symmetry, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Classic {
    marks: [Mask; 2],
    mover: Player,
}

impl Classic {
    pub const START: Self = Self { marks: [0; 2], mover: Player::X };

    /// The position with X's and O's marks, if play can reach it.
    pub(super) fn new(marks: [Mask; 2], mover: Player) -> Result<Self, PositionErrorKind> {
        let [x, o] = marks;
        if grid::has_line(x) && grid::has_line(o) {
            Err(PositionErrorKind::Unreachable("both sides hold a line"))
        } else if grid::count(x) != grid::count(o) + u8::from(mover == Player::O) {
            Err(PositionErrorKind::Unreachable("the mark counts do not fit the side to move"))
        } else if grid::has_line(marks[mover.index()]) {
            Err(PositionErrorKind::Unreachable("a move was made after a line"))
        } else {
            Ok(Self { marks, mover })
        }
    }

    #[inline]
    pub fn marks(self, player: Player) -> Mask {
        self.marks[player.index()]
    }

    #[inline]
    pub fn vacant(self) -> Mask {
        FULL & !(self.marks[0] | self.marks[1])
    }
}

impl Game for Classic {
    const VARIANT: Variant = Variant::Classic;

    fn transformed(&self, symmetry: Symmetry) -> Self {
        Self { marks: self.marks.map(|marks| symmetry.places(marks)), ..*self }
    }

    fn mover(&self) -> Player {
        self.mover
    }

    fn playable(&self) -> Mask {
        if self.outcome().is_some() { 0 } else { grid::bit(Move::CLASSIC_BOARD) }
    }

    fn empty(&self, board: usize) -> Mask {
        if board == Move::CLASSIC_BOARD { self.vacant() } else { 0 }
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = self.mover.opponent();
        if grid::has_line(self.marks(last)) {
            Some(Outcome::won_by(last))
        } else {
            (self.vacant() == 0).then_some(Outcome::Draw)
        }
    }

    fn after(&self, mv: Move) -> Self {
        debug_assert!(self.is_legal(mv));
        let mut marks = self.marks;
        marks[self.mover.index()] |= grid::bit(mv.cell());
        Self { marks, mover: self.mover.opponent() }
    }

    fn key(&self) -> u64 {
        scramble(u64::from(self.marks[0]) << 9 | u64::from(self.marks[1]))
    }

    fn plies_left(&self) -> u8 {
        grid::count(self.vacant())
    }

    fn winning_move(&self) -> Option<Move> {
        let cells = grid::completions(self.marks(self.mover)) & self.vacant();
        grid::places(cells)
            .next()
            .filter(|_| !self.is_over())
            .map(|cell| Move::at(Move::CLASSIC_BOARD, cell))
    }

    fn may_win(&self, player: Player) -> bool {
        grid::has_line(!self.marks(player.opponent()))
    }
}
