//! When two positions are the same game from here on.

use crate::game::grid::{self, FULL, Mask};
use crate::game::{Game, Outcome, Player, Tiebreak, Ultimate};

/// All that bears on the rest of a game under a given tiebreak, in full and not as a hash.
///
/// A line is *open* to a side that may still complete it. Its places that are not free are that side's already. A set of
/// open lines is given by the places on them, which loses nothing: a line with no blocked place is open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity {
    /// For each open board: its empty cells, and the lines that are open to X and to O.
    boards: [[Mask; 3]; 9],
    /// The big grid's lines that are open to X and to O.
    lines: [Mask; 2],
    /// X's boards less O's, under the count rule.
    lead: i8,
    playable: Mask,
    mover: Player,
    outcome: Option<Outcome>,
}

impl Identity {
    pub fn of(state: &Ultimate) -> Self {
        let (sides, mut boards) = ([Player::X, Player::O], [[0; 3]; 9]);
        for board in grid::places(state.open()) {
            let [x, o] = sides.map(|side| grid::on_open_lines(state.marks(side.opponent(), board)));
            boards[board] = [state.empty(board), x, o];
        }
        let lines = sides.map(|side| grid::on_open_lines(FULL & !state.reach(side)));
        let [x, o] = sides.map(|side| grid::count(state.won(side)) as i8);
        let lead = if state.tiebreak() == Tiebreak::Count { x - o } else { 0 };
        Self {
            boards,
            lines,
            lead,
            playable: state.playable(),
            mover: state.mover(),
            outcome: state.outcome(),
        }
    }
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
