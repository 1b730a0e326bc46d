//! Seeded ChaCha streams: the tools' only source of randomness.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub type Stream = ChaCha8Rng;

/// What a stream is for, so that two uses of one seed never share numbers.
///
/// The numbers are part of every seeded result: add to them, and never change one. The searches use 1 and 2.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Openings = 3,
    PairSeed = 4,
    SelfPlay = 5,
    Variation = 6,
    Tune = 7,
    Check = 8,
    #[cfg(feature = "play")]
    Play = 9,
    Estimate = 10,
    Shuffle = 11,
}

/// The stream for a seed, a purpose and a place in the work, such as a game's index.
pub fn stream(seed: u64, purpose: Purpose, [major, minor]: [u64; 2]) -> Stream {
    Stream::from_seed(zerocopy::transmute!([seed, purpose as u64, major, minor].map(u64::to_le)))
}
