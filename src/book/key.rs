//! A hash that a position shares with its mirror images.
//!
//! It is several times quicker than making the eight images, and opening a book needs one for every move.

use std::array;
use std::sync::LazyLock;

use crate::game::{BoardState, Game, Move, Player, Symmetry, Ultimate, grid, scramble};

/// A number for each symmetry, in the order of [`Symmetry::all`].
type Lanes = [u64; 8];

/// The features of a board: X's cells, O's cells, and then these.
const WON: usize = 18;
const DEAD: usize = 20;
const TARGET: usize = 21;
const FEATURES: usize = 22;

/// For each board and feature, the Zobrist key of its image under each symmetry.
static ZOBRIST: LazyLock<[[Lanes; FEATURES]; 9]> = LazyLock::new(|| {
    let symmetries: Vec<_> = Symmetry::all().collect();
    let key = |board, feature, symmetry: Symmetry| {
        let image =
            if feature < WON { feature / 9 * 9 + symmetry.place(feature % 9) } else { feature };
        scramble((symmetry.place(board) * FEATURES + image) as u64)
    };
    array::from_fn(|board| {
        array::from_fn(|feature| array::from_fn(|lane| key(board, feature, symmetries[lane])))
    })
});

/// The hashes of a position's eight images.
pub struct Images(Lanes);

impl Images {
    pub fn of(state: &Ultimate) -> Self {
        let mut images = Self([state.mover().index() as u64; 8]);
        for (board, keys) in ZOBRIST.iter().enumerate() {
            match state.board_state(board) {
                BoardState::X => images.toggle(&keys[WON]),
                BoardState::O => images.toggle(&keys[WON + 1]),
                BoardState::Dead => images.toggle(&keys[DEAD]),
                BoardState::Open => {
                    for side in [Player::X, Player::O] {
                        grid::places(state.marks(side, board))
                            .for_each(|cell| images.toggle(&keys[9 * side.index() + cell]));
                    }
                }
            }
        }
        images.toggle_target(state);
        images
    }

    /// The hashes after a move from `state`, whose hashes these are.
    pub fn after(&self, state: &Ultimate, mv: Move) -> Self {
        let next = state.after(mv);
        if next.board_state(mv.board()) != BoardState::Open {
            return Self::of(&next);
        }
        let mut images = Self(self.0.map(|hash| hash ^ 1));
        images.toggle(&ZOBRIST[mv.board()][9 * state.mover().index() + mv.cell()]);
        images.toggle_target(state);
        images.toggle_target(&next);
        images
    }

    fn toggle(&mut self, keys: &Lanes) {
        self.0 = array::from_fn(|lane| self.0[lane] ^ keys[lane]);
    }

    fn toggle_target(&mut self, state: &Ultimate) {
        if let Some(board) = state.target() {
            self.toggle(&ZOBRIST[board][TARGET]);
        }
    }

    /// The hash of the canonical image, which is the one with the least.
    pub fn key(&self) -> u64 {
        self.0.into_iter().fold(u64::MAX, u64::min)
    }

    /// The symmetries that give the canonical image: more than one if the position is symmetric.
    pub fn to_canonical(&self) -> impl Iterator<Item = Symmetry> + use<> {
        let key = self.key();
        Symmetry::all().zip(self.0).filter(move |&(_, hash)| hash == key).map(|(image, _)| image)
    }
}

pub fn key(state: &Ultimate) -> u64 {
    Images::of(state).key()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::rng::{self, Purpose};

    #[test]
    fn two_positions_share_a_key_exactly_when_they_are_mirror_images() {
        let (mut rng, mut seen) = (rng::stream(1, Purpose::Openings, [0, 0]), HashMap::new());
        for _ in 0..200 {
            let mut state = Ultimate::START;
            while let Some(&mv) = state.moves().choose(&mut rng) {
                assert!(Symmetry::all().all(|image| key(&state.transformed(image)) == key(&state)));
                let canonical = state.canonical().key();
                assert_eq!(*seen.entry(key(&state)).or_insert(canonical), canonical);
                assert_eq!(Images::of(&state).after(&state, mv).0, Images::of(&state.after(mv)).0);
                state = state.after(mv);
            }
        }
    }
}
