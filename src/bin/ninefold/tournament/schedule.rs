//! Who plays which game.
//!
//! A round is one opening, played by every pairing from both sides. Games are numbered from 0, round after round, so a
//! longer match only adds games at the end.

use rand::RngExt;

use crate::rng::{Purpose, stream};
use crate::shard::Shard;

pub struct Schedule {
    /// The engines `a` and `b` of each pairing.
    pub pairings: Vec<[usize; 2]>,
}

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub round: u64,
    pub pairing: usize,
    /// The engines that play X and O. In the first game of a pair, `a` is X.
    pub seats: [usize; 2],
}

impl Schedule {
    /// Every engine against every other or, in a gauntlet, the first against the rest.
    pub fn new(engines: usize, gauntlet: bool) -> Self {
        let firsts = 0..if gauntlet { 1 } else { engines };
        Self { pairings: firsts.flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect() }
    }

    pub fn slot(&self, game: u64) -> Slot {
        let (pair, count) = (game / 2, self.pairings.len() as u64);
        let pairing = (pair % count) as usize;
        let [a, b] = self.pairings[pairing];
        let seats = if game.is_multiple_of(2) { [a, b] } else { [b, a] };
        Slot { round: pair / count, pairing, seats }
    }

    /// The first of the two games of a pairing in a round.
    pub fn first_game(&self, round: u64, pairing: usize) -> u64 {
        2 * (round * self.pairings.len() as u64 + pairing as u64)
    }

    /// How many games the whole match has, given the number for each pairing.
    pub fn length(&self, games: u64) -> u64 {
        games.saturating_mul(self.pairings.len() as u64)
    }
}

/// The `Seed` of a game's pair. It fits any engine's 32-bit integer, and no two of 2³¹ pairs share one.
pub fn pair_seed(seed: u64, game: u64) -> u64 {
    const ODD: u64 = 0x4f1b_bcdd;
    let first: u64 = stream(seed, Purpose::PairSeed, [0, 0]).random();
    first.wrapping_add((game / 2).wrapping_mul(ODD)) % (1 << 31)
}

/// How many of a match's games are a shard's. Shards are dealt whole pairs.
pub fn games_in(shard: Shard, length: u64) -> u64 {
    2 * shard.share(length / 2)
}

/// The number of a shard's game, given its index within the shard.
pub fn game_of(shard: Shard, place: u64) -> u64 {
    2 * shard.item(place / 2) + place % 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_deal_out_whole_pairs_and_miss_no_game() {
        for (length, count) in [(2, 3), (20, 1), (20, 3), (22, 11)] {
            let mut games = Vec::new();
            for shard in (1..=count).map(|index| Shard::Dealt { index, count }) {
                let own: Vec<u64> =
                    (0..games_in(shard, length)).map(|place| game_of(shard, place)).collect();
                assert!(own.chunks(2).all(|pair| pair[0] / 2 == pair[1] / 2));
                games.extend(own);
            }
            games.sort_unstable();
            assert_eq!(games, (0..length).collect::<Vec<_>>());
        }
    }

    #[test]
    fn each_pair_has_its_own_seed() {
        let seeds: std::collections::HashSet<u64> =
            (0..20_000).map(|game| pair_seed(7, game)).collect();
        assert_eq!(seeds.len(), 10_000);
        assert_eq!(pair_seed(7, 4), pair_seed(7, 5));
        assert_ne!(pair_seed(7, 4), pair_seed(8, 4));
    }
}
