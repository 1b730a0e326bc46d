//! The NNUE evaluation: a small integer network that gives a value, a chance of a draw and a policy.

mod cache;
mod features;
mod file;
mod layer;
mod model;

use std::io;
use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, dispatch};

use self::cache::{RowCache, RowIndices};
pub use self::file::NetworkError;
use self::layer::ONE;
pub use self::model::Model;
use self::model::{Products, SENDING_BIAS};
use super::simd::chosen_level;
use super::{Calibration, Evaluator, MAX_UNCERTAINTY, MAX_VALUE, StaticEval, WdlEval};
use crate::game::{Move, Ultimate};
use crate::memory::Memory;

/// 400 / ln 10, to the nearest whole number.
const CENTIPAWNS_PER_LOGIT: i32 = 174;

impl Model {
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Model>> = LazyLock::new(|| {
            Arc::new(Model::from_bytes(include_bytes!("default.net")).expect("a test loads it"))
        });
        EMBEDDED.clone()
    }

    /// Eight hexadecimal digits that tell networks apart.
    pub fn id(&self) -> String {
        format!("{:08x}", self.checksum)
    }
}

#[inline]
fn in_centipawns(logit: i32) -> i32 {
    (logit * CENTIPAWNS_PER_LOGIT / i32::from(ONE)).clamp(-MAX_VALUE, MAX_VALUE)
}

/// 2^exponent logits, in centipawns, interpolated linearly between whole exponents.
#[inline]
fn power_of_two(exponent: i32) -> i32 {
    let one = i32::from(ONE);
    let above_least = (exponent + 6 * one).clamp(0, 9 * one);
    let power = (one + above_least % one) << (above_least / one);
    (power * CENTIPAWNS_PER_LOGIT / (one << 6)).min(MAX_UNCERTAINTY)
}

/// One thread's evaluator. What it caches never changes a result.
pub struct Nnue {
    network: Arc<Model>,
    level: Level,
    /// Holds a [`RowCache`].
    cache: Memory,
    /// The position looked at last, whose value and policy share `indices` and `products`.
    seen: Option<Ultimate>,
    indices: RowIndices,
    products: Products,
}

impl Nnue {
    pub fn new(network: Arc<Model>) -> io::Result<Self> {
        let (level, cache) = (chosen_level(), RowCache::allocate()?);
        let (indices, products) = Default::default();
        Ok(Self { network, level, cache, seen: None, indices, products })
    }

    pub fn set_network(&mut self, network: Arc<Model>) {
        RowCache::in_memory(&mut self.cache).clear();
        (self.network, self.seen) = (network, None);
    }

    /// Sums the accumulator and takes its pairwise products.
    fn refresh(&mut self, state: &Ultimate) {
        let cache = RowCache::in_memory(&mut self.cache);
        cache.fetch(self.level, &self.network, state, &mut self.indices);
        dispatch!(self.level, simd => self.products = model::products(simd, cache.rows(&self.indices)));
        self.seen = Some(*state);
    }

    /// The logits of the value, and of the head's output that `other` picks.
    fn forward(&mut self, state: &Ultimate, other: Output) -> [i32; 2] {
        self.refresh(state);
        let head = &self.network.heads[state.tiebreak() as usize];
        let other = match other {
            Output::Drawishness => &head.drawishness,
            Output::Uncertainty => &head.uncertainty,
        };
        dispatch!(self.level, simd => {
            let inputs = self.network.head_inputs(simd, head, &self.products);
            [head.value.apply(simd, &inputs), other.apply(simd, &inputs)]
        })
    }
}

#[derive(Clone, Copy)]
enum Output {
    Drawishness,
    Uncertainty,
}

// The vector code is compiled once for each instruction set, so none of it is inlined into the searches.
impl Evaluator<Ultimate> for Nnue {
    const SELECTIVE: bool = true;

    #[inline]
    fn evaluate(&mut self, state: &Ultimate) -> StaticEval {
        let [value, uncertainty] = self.forward(state, Output::Uncertainty);
        StaticEval { value: in_centipawns(value), uncertainty: power_of_two(uncertainty) }
    }

    fn evaluate_wdl(&mut self, state: &Ultimate) -> WdlEval {
        let [value, drawishness] = self.forward(state, Output::Drawishness).map(in_centipawns);
        WdlEval { value, drawishness }
    }

    fn calibration(&self, state: &Ultimate) -> Calibration {
        self.network.calibrations[state.tiebreak() as usize]
    }

    fn policy(&mut self, state: &Ultimate, moves: &mut [(i32, Move)]) {
        if self.seen.as_ref() != Some(state) {
            self.refresh(state);
        }
        let cache = RowCache::in_memory(&mut self.cache);
        dispatch!(self.level, simd => {
            for (score, mv) in moves {
                let playing = cache.policy_biases(&self.indices, mv.board())[mv.cell()];
                let sending = cache.policy_biases(&self.indices, mv.cell())[SENDING_BIAS];
                let logit = self.network.policy[mv.index()].apply(simd, &self.products);
                *score = (logit + i32::from(playing) + i32::from(sending)) * 100 / i32::from(ONE);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::eval::simd::vector_levels;
    use crate::game::{Game, Tiebreak};
    use crate::rng::{self, Purpose};

    fn positions() -> Vec<Ultimate> {
        let mut rng = rng::stream(1, Purpose::SelfPlay, [0, 0]);
        let starts = [Tiebreak::Draw, Tiebreak::Count]
            .repeat(10)
            .into_iter()
            .map(|rule| Ultimate::START.with_tiebreak(rule));
        let mut next = |state: &Ultimate| state.moves().choose(&mut rng).map(|&mv| state.after(mv));
        let games = starts
            .flat_map(|start| std::iter::successors(Some(start), &mut next).collect::<Vec<_>>());
        games.filter(|state| !state.is_over()).collect()
    }

    fn outputs(evaluator: &mut Nnue, state: &Ultimate) -> (Vec<(i32, Move)>, StaticEval, WdlEval) {
        let mut moves: Vec<_> = state.moves().into_iter().map(|mv| (0, mv)).collect();
        evaluator.policy(state, &mut moves);
        (moves, evaluator.evaluate(state), evaluator.evaluate_wdl(state))
    }

    /// The embedded network, with nothing cached.
    fn unused_network() -> Arc<Model> {
        Arc::new(Model::from_bytes(include_bytes!("default.net")).unwrap())
    }

    /// A network of random weights, whose sums overflow and saturate.
    fn wild_network() -> Arc<Model> {
        let mut bytes = include_bytes!("default.net").to_vec();
        let end = bytes.len() - 4;
        rand::Rng::fill_bytes(&mut rng::stream(2, Purpose::SelfPlay, [0, 0]), &mut bytes[16..end]);
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        Arc::new(Model::from_bytes(&bytes).unwrap())
    }

    #[test]
    fn every_instruction_set_gives_the_scalar_bits() {
        for network in [unused_network, wild_network] {
            let all_outputs = |level| {
                let mut evaluator = Nnue { level, ..Nnue::new(network()).unwrap() };
                positions().iter().map(|state| outputs(&mut evaluator, state)).collect::<Vec<_>>()
            };
            let scalar = all_outputs(Level::fallback());
            for level in vector_levels() {
                assert!(all_outputs(level) == scalar, "{level:?}");
            }
        }
    }

    #[test]
    fn the_cache_changes_no_result() {
        let mut used = Nnue::new(Model::embedded()).unwrap();
        for (number, state) in positions().iter().enumerate() {
            let found = outputs(&mut used, state);
            if number % 16 == 0 {
                assert_eq!(found, outputs(&mut Nnue::new(unused_network()).unwrap(), state));
            }
        }
    }
}
