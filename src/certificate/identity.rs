//! When two positions are the same game from here on.

use crate::game::grid::{self, FULL, Mask};
use crate::game::{Game, Player, Symmetry, Tiebreak, Ultimate};

const SIDES: [Player; 2] = [Player::X, Player::O];

/// Everything that affects the rest of a game under a given tiebreak, in full and not as a hash.
///
/// A line is *open* to a side that may still complete it. Its places that are not free are that side's already. A set of
/// open lines is given by the places on them, which loses nothing: a line with no blocked place is open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity([u32; 11]);

impl Identity {
    /// The least identity of a position's rotations and reflections.
    pub fn up_to_symmetry(state: &Ultimate) -> Self {
        Symmetry::all()
            .map(|symmetry| Self::of(&state.transformed(symmetry)))
            .fold(Self::of(state), Self::min)
    }

    pub fn of(state: &Ultimate) -> Self {
        let mut words = [0; 11];
        for board in grid::places(state.open()) {
            words[board] = Self::board_word(state, board);
        }
        [words[9], words[10]] = Self::grid_words(state);
        Self(words)
    }

    /// An open board's empty cells, and the lines that are open to X and to O.
    #[inline]
    pub fn board_word(state: &Ultimate, board: usize) -> u32 {
        let [x, o] = SIDES.map(|side| grid::on_open_lines(state.marks(side.opponent(), board)));
        pack([state.empty(board), x, o])
    }

    #[inline]
    pub fn grid_words(state: &Ultimate) -> [u32; 2] {
        // The playable boards, and the big grid's lines that are open to X and to O.
        let [x, o] = SIDES.map(|side| grid::on_open_lines(FULL & !state.reach(side)));
        let boards = pack([state.playable(), x, o]);
        // The mover, the outcome, and under the count rule, X's lead in boards.
        let [x, o] = SIDES.map(|side| Mask::from(grid::count(state.won(side))));
        let lead = if state.tiebreak() == Tiebreak::Count { 9 + x - o } else { 0 };
        let outcome = state.outcome().map_or(0, |outcome| 1 + outcome as Mask);
        [boards, pack([state.mover() as Mask, outcome, lead])]
    }
}

/// Three numbers of nine bits each.
fn pack(numbers: [Mask; 3]) -> u32 {
    numbers.into_iter().fold(0, |word, number| word << 9 | u32::from(number))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::rng::{self, Purpose};

    /// By induction, they then have the same value.
    #[test]
    fn positions_of_one_identity_have_the_same_moves_to_the_same_identities() {
        let (mut rng, mut merged) = (rng::stream(3, Purpose::SelfPlay, [0, 0]), 0);
        for rule in [Tiebreak::Draw, Tiebreak::Count].repeat(10) {
            let mut game = |start| {
                let next =
                    |state: &Ultimate| state.moves().choose(&mut rng).map(|&mv| state.after(mv));
                std::iter::successors(Some(start), next).collect::<Vec<_>>()
            };
            let Some(&late) = game(Ultimate::START.with_tiebreak(rule)).get(48) else { continue };
            let mut firsts = HashMap::new();
            for state in (0..200).flat_map(|_| game(late)) {
                let first = *firsts.entry(Identity::of(&state)).or_insert(state);
                assert_eq!(state.moves(), first.moves());
                for mv in state.moves() {
                    assert!(
                        Identity::of(&state.after(mv)) == Identity::of(&first.after(mv)),
                        "{state:?} {first:?}"
                    );
                }
                merged += usize::from(state.key() != first.key());
            }
        }
        assert!(merged > 1000, "{merged}");
    }
}
