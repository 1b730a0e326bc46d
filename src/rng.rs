//! Seeded ChaCha streams: the only source of randomness.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub type Stream = ChaCha8Rng;

/// What a stream is for, so that two uses of one seed never share numbers.
///
/// The numbers are part of every seeded result: add to them, and never change one.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Level = 1,
    Mcts = 2,
    Openings = 3,
    PairSeed = 4,
    SelfPlay = 5,
    #[cfg(feature = "play")]
    Play = 9,
}

/// The stream for a seed, a purpose and a place in the work, such as a round and a task.
pub fn stream(seed: u64, purpose: Purpose, place: [u64; 2]) -> Stream {
    let mut key = [0; 32];
    for (bytes, word) in key.chunks_exact_mut(8).zip([seed, purpose as u64, place[0], place[1]]) {
        bytes.copy_from_slice(&word.to_le_bytes());
    }
    Stream::from_seed(key)
}
