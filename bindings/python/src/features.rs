//! A position as a network sees it: compact for storing, and expanded into planes and masks.

use ninefold::game::{BoardState, Move, Player, Position, Tiebreak, Variant};
use zerocopy::native_endian::U16;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub const PLANES: usize = 8;
/// The values of [`Features::target`] that are not a board.
const ANYWHERE: u8 = 9;
const NOWHERE: u8 = 10;
/// The values of [`Features::boards`]. The digits of a pattern are the first three.
const OPEN: u8 = 0;
const OWN: u8 = 1;
const OTHER: u8 = 2;
const DEAD: u8 = 3;

/// Each small board's cells as a number in base 3, as X and as O see them: cell `c` weighs `3^c`.
#[derive(Default)]
pub struct Patterns([[u16; 9]; 2]);

impl Patterns {
    pub fn mark(&mut self, cell: Move, player: Player) {
        let weight = 3_u16.pow(cell.cell() as u32);
        for (patterns, viewer) in self.0.iter_mut().zip([Player::X, Player::O]) {
            patterns[cell.board()] +=
                weight * u16::from(if viewer == player { OWN } else { OTHER });
        }
    }
}

/// A position from the mover's side. `_selfplay.py` packs its columns in this layout.
#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Features {
    pub patterns: [U16; 9],
    pub boards: [u8; 9],
    /// The only board that holds a legal move, if there is one such board.
    pub target: u8,
    pub is_o_to_move: u8,
    pub count_rule: u8,
}

impl Features {
    pub fn of(position: &Position) -> Self {
        let mut patterns = Patterns::default();
        for cell in Move::all() {
            position.mark(cell).inspect(|&player| patterns.mark(cell, player));
        }
        Self::with_patterns(position, &patterns)
    }

    /// For a caller that keeps the patterns up to date as it plays, which is much faster than [`Features::of`].
    pub fn with_patterns(position: &Position, patterns: &Patterns) -> Self {
        let is_o_to_move = position.mover() == Player::O;
        let board = |state| match state {
            _ if position.variant() != Variant::Ultimate => OPEN,
            BoardState::Open => OPEN,
            BoardState::Dead => DEAD,
            _ if (state == BoardState::O) == is_o_to_move => OWN,
            _ => OTHER,
        };
        let mut playable = position.legal_moves().map(Move::board);
        let target = match playable.next() {
            None => NOWHERE,
            Some(first) if playable.all(|board| board == first) => first as u8,
            Some(_) => ANYWHERE,
        };
        Self {
            patterns: patterns.0[usize::from(is_o_to_move)].map(U16::new),
            boards: position.boards().map(board),
            target,
            is_o_to_move: is_o_to_move.into(),
            count_rule: (position.tiebreak() == Tiebreak::Count).into(),
        }
    }

    /// Whether each move is legal, by its index.
    pub fn legal(&self) -> [u8; Move::COUNT] {
        let mut mask = [0; Move::COUNT];
        for (board, cells) in mask.as_chunks_mut::<9>().0.iter_mut().enumerate() {
            if self.is_playable(board) {
                *cells = self.digits(board).map(|digit| (digit == OPEN).into());
            }
        }
        mask
    }

    /// The planes of `ninefold.planes`, each with its rows from the top.
    pub fn planes(&self) -> [[u8; Move::COUNT]; PLANES] {
        let [mut marks, mut boards, mut playable] = [[0; Move::COUNT]; 3];
        for board in 0..9 {
            for (cell, digit) in self.digits(board).into_iter().enumerate() {
                let at = 27 * (board / 3) + 9 * (cell / 3) + 3 * (board % 3) + cell % 3;
                marks[at] = digit;
                boards[at] = self.boards[board];
                playable[at] = (self.is_playable(board) && digit == OPEN).into();
            }
        }
        let equal = |plane: [u8; Move::COUNT], wanted| plane.map(|value| (value == wanted).into());
        [
            equal(marks, OWN),
            equal(marks, OTHER),
            playable,
            equal(boards, OWN),
            equal(boards, OTHER),
            equal(boards, DEAD),
            [(self.is_o_to_move == 0).into(); Move::COUNT],
            [self.count_rule; Move::COUNT],
        ]
    }

    fn is_playable(&self, board: usize) -> bool {
        self.boards[board] == OPEN && (self.target == ANYWHERE || usize::from(self.target) == board)
    }

    fn digits(&self, board: usize) -> [u8; 9] {
        let mut rest = self.patterns[board].get();
        [(); 9].map(|()| {
            let digit = rest % 3;
            rest /= 3;
            digit as u8
        })
    }
}
