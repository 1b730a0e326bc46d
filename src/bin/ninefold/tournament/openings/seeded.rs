//! The openings that follow from a match's seed.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use ninefold::game::{Move, Position, Variant};
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Opening, after};
use crate::rng::{Purpose, Stream, stream};

/// Random openings, distinct up to symmetry. When those of one length run out, the next are a ply longer.
pub struct Seeded {
    start: Position,
    random: Stream,
    lengths: RangeInclusive<usize>,
    length: usize,
    /// The canonical keys of the openings of this length so far.
    seen: HashSet<u64>,
    /// The openings of the previous length that sampling missed, which are played first.
    leftover: Vec<Vec<Move>>,
    drawn: u64,
    latest: Vec<Move>,
}

impl Seeded {
    /// After this many rejected samples in a row, it is quicker to enumerate the openings that are left.
    const MAX_REJECTIONS: usize = 100;

    pub fn new(start: Position, seed: u64) -> Self {
        let lengths = match start.variant() {
            // Longer ones leave nothing to play for. These few come round again.
            Variant::Classic => 2..=5,
            _ => 4..=16,
        };
        Self {
            start,
            random: stream(seed, Purpose::Openings, [0, 0]),
            length: *lengths.start(),
            lengths,
            seen: HashSet::new(),
            leftover: Vec::new(),
            drawn: 0,
            latest: Vec::new(),
        }
    }

    pub fn get(&mut self, round: u64) -> Opening {
        while self.drawn <= round {
            let leftover = self.leftover.pop();
            match leftover.or_else(|| (0..Self::MAX_REJECTIONS).find_map(|_| self.draw())) {
                Some(moves) => (self.latest, self.drawn) = (moves, self.drawn + 1),
                None => self.finish_length(),
            }
        }
        Opening { start: self.start, moves: self.latest.clone() }
    }

    fn draw(&mut self) -> Option<Vec<Move>> {
        let (mut position, mut moves) = (self.start, Vec::new());
        for _ in 0..self.length {
            let &mv = position.moves().choose(&mut self.random)?;
            position = after(position, mv);
            moves.push(mv);
        }
        self.admit(&position).then_some(moves)
    }

    fn admit(&mut self, position: &Position) -> bool {
        is_undecided(position) && self.seen.insert(position.canonical().0.key())
    }

    fn finish_length(&mut self) {
        self.list_unseen(self.start, &mut Vec::new());
        self.leftover.shuffle(&mut self.random);
        self.seen.clear();
        self.length =
            if self.length < *self.lengths.end() { self.length + 1 } else { *self.lengths.start() };
    }

    fn list_unseen(&mut self, position: Position, moves: &mut Vec<Move>) {
        if moves.len() < self.length {
            for mv in position.moves() {
                moves.push(mv);
                self.list_unseen(after(position, mv), moves);
                moves.pop();
            }
        } else if self.admit(&position) {
            self.leftover.push(moves.clone());
        }
    }
}

/// Whether the game goes on and, in the classic game, is a draw with best play.
fn is_undecided(position: &Position) -> bool {
    /// The negamax value, or a bound on it outside the window.
    fn value(position: Position, mut alpha: i32, beta: i32) -> i32 {
        if let Some(outcome) = position.outcome() {
            return outcome.sign_for(position.mover());
        }
        for mv in position.legal_moves() {
            alpha = alpha.max(-value(after(position, mv), -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
    position.outcome().is_none()
        && (position.variant() != Variant::Classic || value(*position, -1, 1) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(variant: Variant, seed: u64) -> Seeded {
        Seeded::new(Position::start(variant), seed)
    }

    fn key(position: Position) -> u64 {
        position.canonical().0.key()
    }

    #[test]
    fn every_four_ply_opening_comes_once_before_a_longer_one() {
        let children =
            |position: Position| position.legal_moves().map(move |mv| after(position, mv));
        let two_plies = |position| children(position).flat_map(children);
        let all = two_plies(Position::start(Variant::Ultimate)).flat_map(two_plies);
        let mut keys: HashSet<u64> = all.map(key).collect();
        let (count, mut openings) = (keys.len() as u64, seeded(Variant::Ultimate, 1));
        for round in 0..count {
            assert!(keys.remove(&key(openings.get(round).position())), "round {round}");
        }
        assert_eq!(openings.get(count).moves.len(), 5);
    }

    #[test]
    fn an_opening_depends_on_the_seed_and_its_round_alone() {
        let mut all = seeded(Variant::Ultimate, 1);
        let in_turn: Vec<Opening> = (0..50).map(|round| all.get(round)).collect();
        assert_eq!(seeded(Variant::Ultimate, 1).get(49), in_turn[49]);
        assert_ne!(seeded(Variant::Ultimate, 2).get(49), in_turn[49]);
    }

    #[test]
    fn classic_openings_are_draws_and_come_round_again() {
        let mut openings = seeded(Variant::Classic, 1);
        let keys: Vec<u64> = (0..300).map(|round| key(openings.get(round).position())).collect();
        let distinct: HashSet<&u64> = keys.iter().collect();
        assert_eq!(keys[..distinct.len()].iter().collect::<HashSet<_>>(), distinct);
        // An edge is a losing answer to the centre, and a corner is not.
        let is_played = |fen: &str| distinct.contains(&key(fen.parse().unwrap()));
        assert!(!is_played("1o1/1x1/3 x") && is_played("o2/1x1/3 x"));
    }
}
