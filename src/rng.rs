//! Seeded ChaCha streams: the searches' only source of randomness.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub type Stream = ChaCha8Rng;

/// What a stream is for, so that two uses of one seed never share numbers.
///
/// The numbers are part of every seeded result: add to them, and never change one. The tools use 3 and up.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Book = 0,
    Level = 1,
    Mcts = 2,
    #[cfg(test)]
    Openings = 3,
    #[cfg(any(test, feature = "cost-training"))]
    SelfPlay = 5,
}

/// The stream for a seed, a purpose and a place in the work, such as a round and a task.
pub fn stream(seed: u64, purpose: Purpose, [major, minor]: [u64; 2]) -> Stream {
    Stream::from_seed(zerocopy::transmute!([seed, purpose as u64, major, minor].map(u64::to_le)))
}
