//! The NNUE evaluation: a small integer network that gives a value, a chance of a draw and a policy.

mod accumulator;
mod boards;
mod features;
mod file;
mod grid_cache;
mod layer;
mod model;
mod row;

use std::io;
use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, Simd, dispatch};
use zerocopy::FromBytes;

use self::accumulator::Accumulator;
use self::features::BoardView;
pub use self::file::NetworkError;
use self::grid_cache::GridCache;
use self::layer::ONE;
pub use self::model::Model;
use self::row::Products;
use super::simd::chosen_level;
use super::{Calibration, Evaluator, MAX_UNCERTAINTY, MAX_VALUE, StaticEval, WdlEval};
use crate::game::{Game, Move, Ultimate};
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
    /// Holds the [`GridCache`]. One huge page spares it a TLB miss on most rows.
    memory: Memory,
    accumulators: [Accumulator; 2],
    /// The key of the position looked at last, whose value and policy share `products`.
    seen: Option<u64>,
    products: Products,
}

#[inline]
fn cache(memory: &mut Memory) -> &mut GridCache {
    FromBytes::mut_from_prefix(memory.bytes()).expect("the memory is large enough, and aligned").0
}

impl Nnue {
    pub fn new(network: Arc<Model>) -> io::Result<Self> {
        let memory = Memory::new(size_of::<GridCache>().div_ceil(1 << 20))?;
        Ok(Self {
            network,
            level: chosen_level(),
            memory,
            accumulators: Default::default(),
            seen: None,
            products: Products::default(),
        })
    }

    pub fn set_network(&mut self, network: Arc<Model>) {
        self.network = network;
        cache(&mut self.memory).clear();
        (self.accumulators, self.seen) = Default::default();
    }

    /// Finds a position's products.
    #[expect(clippy::inline_always)]
    #[inline(always)]
    fn look_at<S: Simd>(&mut self, simd: S, state: &Ultimate) {
        let accumulator = &mut self.accumulators[state.mover().index()];
        self.products = accumulator.products(simd, &self.network, cache(&mut self.memory), state);
        self.seen = Some(state.key());
    }

    /// The logits of the value, and of the head's output that `other` picks.
    fn forward(&mut self, state: &Ultimate, other: Output) -> [i32; 2] {
        dispatch!(self.level, simd => {
            self.look_at(simd, state);
            let head = self.network.head(state);
            let inputs = head.activations(simd, state, &self.products);
            let other = match other {
                Output::Drawishness => &head.drawishness,
                Output::Uncertainty => &head.uncertainty,
            };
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
        dispatch!(self.level, simd => {
            if self.seen != Some(state.key()) {
                self.look_at(simd, state);
            }
            for (score, mv) in moves {
                let playing = self.network.board(self.level, BoardView::new(state, mv.board())).playing_bias(mv.cell());
                let sending = self.network.board(self.level, BoardView::new(state, mv.cell())).sending_bias();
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
    use crate::game::Tiebreak;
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

    fn changed_network(change: impl Fn(&mut [u8])) -> Arc<Model> {
        let mut bytes = include_bytes!("default.net").to_vec();
        let end = bytes.len() - 4;
        change(&mut bytes[..end]);
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        Arc::new(Model::from_bytes(&bytes).unwrap())
    }

    /// A network of random weights, whose sums overflow and saturate.
    fn wild_network() -> Arc<Model> {
        changed_network(|bytes| {
            rand::Rng::fill_bytes(&mut rng::stream(2, Purpose::SelfPlay, [0, 0]), &mut bytes[64..]);
        })
    }

    #[test]
    fn a_mirror_images_rows_are_those_that_the_weights_give() {
        let unfolded = changed_network(|bytes| assert_eq!(std::mem::take(&mut bytes[16]), 1));
        let [mut folded, mut unfolded] =
            [Model::embedded(), unfolded].map(|network| Nnue::new(network).unwrap());
        for state in positions() {
            assert_eq!(outputs(&mut folded, &state), outputs(&mut unfolded, &state));
        }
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
