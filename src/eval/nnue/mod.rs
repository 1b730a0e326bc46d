//! The NNUE evaluation: a small integer network that gives a value, a chance of a draw and a policy.

mod cache;
mod features;
mod file;
mod layer;
mod model;

use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, dispatch};

use self::cache::{RowCache, RowIndices};
pub use self::file::NetworkError;
use self::layer::ONE;
pub use self::model::Model;
use self::model::{Products, SENDING_BIAS};
use super::simd::chosen_level;
use super::{Evaluator, MAX_UNCERTAINTY, MAX_VALUE, StaticEval, WdlEval};
use crate::game::{Move, Ultimate};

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
    cache: RowCache,
    /// The position looked at last, whose value and policy share `places` and `products`.
    seen: Option<Ultimate>,
    places: RowIndices,
    products: Products,
}

impl Nnue {
    pub fn new(network: Arc<Model>) -> Self {
        let (level, cache) = (chosen_level(), RowCache::new());
        Self {
            network,
            level,
            cache,
            seen: None,
            places: RowIndices::default(),
            products: Products::default(),
        }
    }

    #[inline]
    fn refresh(&mut self, state: &Ultimate) {
        self.places = self.cache.fetch(self.level, &self.network, state);
        self.products =
            dispatch!(self.level, simd => model::products(simd, self.cache.rows(&self.places)));
        self.seen = Some(*state);
    }
}

impl Evaluator<Ultimate> for Nnue {
    const SELECTIVE: bool = true;

    #[inline]
    fn evaluate(&mut self, state: &Ultimate) -> StaticEval {
        self.refresh(state);
        let head = &self.network.heads[state.tiebreak() as usize];
        let (logit, uncertainty) = dispatch!(self.level, simd => {
            let inputs = self.network.head_inputs(simd, head, &self.products);
            (head.value.apply(simd, &inputs), head.uncertainty.apply(simd, &inputs))
        });
        StaticEval { value: in_centipawns(logit), uncertainty: power_of_two(uncertainty) }
    }

    #[inline]
    fn evaluate_wdl(&mut self, state: &Ultimate) -> WdlEval {
        self.refresh(state);
        let head = &self.network.heads[state.tiebreak() as usize];
        let logits = dispatch!(self.level, simd => {
            let inputs = self.network.head_inputs(simd, head, &self.products);
            [head.value.apply(simd, &inputs), head.drawishness.apply(simd, &inputs)]
        });
        let [value, drawishness] = logits.map(in_centipawns);
        WdlEval { value, drawishness }
    }

    #[inline]
    fn policy(&mut self, state: &Ultimate, moves: &mut [(i32, Move)]) {
        if self.seen.as_ref() != Some(state) {
            self.refresh(state);
        }
        dispatch!(self.level, simd => {
            for (score, mv) in moves {
                let playing = self.cache.policy_biases(&self.places, mv.board())[mv.cell()];
                let sending = self.cache.policy_biases(&self.places, mv.cell())[SENDING_BIAS];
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
                let mut evaluator = Nnue { level, ..Nnue::new(network()) };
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
        let mut used = Nnue::new(Model::embedded());
        for (number, state) in positions().iter().enumerate() {
            let found = outputs(&mut used, state);
            if number % 16 == 0 {
                assert_eq!(found, outputs(&mut Nnue::new(unused_network()), state));
            }
        }
    }
}
