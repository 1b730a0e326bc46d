//! Walks down the lines that proofs would take under one tiebreak, and learns from the children that it passes.

use arrayvec::ArrayVec;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use rand::prelude::*;
use zerocopy::FromZeros;

use super::optimizer::{self, Optimizer};
use super::target::{Target, bits};
use crate::eval::simd::chosen_level;
use crate::eval::{Evaluator, Model, Nnue};
use crate::game::{Game, Move, Player, Tiebreak, Ultimate};
use crate::rng::{self, Purpose, Stream};
use crate::search::solve::cost::features;
use crate::search::solve::cost::model::{self, Bucket, NETWORK_THRESHOLD, Parent, WIDTH};
use crate::search::solve::cost::prediction::{BIT, Prediction, exp2};
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::{MOVER, UltimateNode};

/// The children that a step learns from.
const BATCH: usize = 2048;
/// The share of a walk's moves that are random.
const EXPLORATION: f32 = 0.3;
/// Walks from one position share the rows that the network has cached.
const WALKS_PER_ROOT: usize = 6;

/// A node's children with no static result, the most promising first, and what its own prediction should be.
struct Expansion {
    children: Vec<(Move, Prediction)>,
    target: Target,
}

pub struct Learner {
    tiebreak: Tiebreak,
    pub buckets: Box<[Bucket; 2]>,
    optimizers: [Optimizer; 2],
    rng: Stream,
    network: Nnue,
    /// Where the walk is, on top of the roots of the next walks.
    waiting: Vec<UltimateNode>,
    /// The sum of the gradients' sizes at the outputs, and the number of children, since the last step.
    errors: (f32, usize),
}

impl Learner {
    pub fn new(tiebreak: Tiebreak) -> Self {
        let mut rng = rng::stream(0, Purpose::SelfPlay, [tiebreak as u64, 0]);
        let mut buckets = <[Bucket; 2]>::new_box_zeroed().expect("a megabyte is free");
        let optimizers = buckets.each_mut().map(|bucket| Optimizer::new(bucket, &mut rng));
        let network = Nnue::new(Model::embedded()).expect("a few MiB are free");
        Self { tiebreak, buckets, optimizers, rng, network, waiting: Vec::new(), errors: (0.0, 0) }
    }

    /// One step of Adam. Returns the mean size of the gradient at the outputs, which falls with the loss.
    pub fn step(&mut self, rate: f32) -> f32 {
        dispatch!(chosen_level(), simd => {
            while self.errors.1 < BATCH {
                match self.waiting.pop() {
                    Some(node) => self.visit(simd, &node),
                    None => self.add_roots(),
                }
            }
            for (optimizer, bucket) in self.optimizers.iter_mut().zip(&mut *self.buckets) {
                optimizer.step(bucket, rate);
            }
        });
        let (sum, children) = std::mem::take(&mut self.errors);
        sum / children as f32
    }

    /// Takes a position from the middle of a game between random moves and the network's first choices.
    fn add_roots(&mut self) {
        let rng = &mut self.rng;
        let (skill, cells) = ([0.3, 0.7, 0.95][rng.random_range(0..3)], rng.random_range(40..64));
        let mut state = Ultimate::START.with_tiebreak(self.tiebreak);
        while !state.is_over() && state.plies_left() > cells {
            let mut moves: Vec<_> = state.moves().into_iter().map(|mv| (0, mv)).collect();
            moves.shuffle(rng);
            if state.plies_left() < 78 && rng.random_bool(skill) {
                self.network.policy(&state, &mut moves);
            }
            let best = moves.iter().max_by_key(|(rating, _)| rating).expect("the game goes on");
            state = state.after(best.1);
        }
        let roots = [Player::X, Player::O].map(|attacker| UltimateNode::new(state, attacker));
        let open = roots.into_iter().filter(|root| root.static_result().is_none());
        self.waiting.extend(open.cycle().take(WALKS_PER_ROOT));
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, node: &UltimateNode) -> Expansion {
        let (mut candidates, mut wins) = (0, false);
        let mut open = ArrayVec::<_, { Move::COUNT }>::new();
        node.for_each_candidate(
            #[inline(always)]
            |mv| {
                let child = node.after(mv);
                candidates += 1;
                match child.static_result() {
                    Some(numbers) => wins |= numbers.disproof == 0,
                    None => open.push((mv, child)),
                }
            },
        );
        if wins {
            return Expansion { children: Vec::new(), target: Target::won(candidates) };
        }
        let parent = Parent::new(simd, &self.buckets[node.role(MOVER)], node);
        let mut children = Vec::with_capacity(open.len());
        for (mv, child) in &open {
            children.push((*mv, parent.predict(*mv, child, &mut self.network)));
        }
        children.sort_by_key(|(_, prediction)| prediction.log_costs()[1]);
        let predictions: ArrayVec<_, { Move::COUNT }> =
            children.iter().map(|&(_, prediction)| prediction).collect();
        Expansion { target: Target::new(candidates, &predictions), children }
    }

    /// Learns from some of a node's children, and walks on to one.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, node: &UltimateNode) {
        let Expansion { children, target } = self.expand(simd, node);
        let Some(&(best, prediction)) = children.first() else { return };
        let next = if self.rng.random::<f32>() < EXPLORATION {
            children.choose(&mut self.rng)
        } else if self.rng.random::<f32>() < target.chance {
            None
        } else {
            children.choose_weighted(&mut self.rng, |(_, child)| exp2(0.7 * bits(child.proof))).ok()
        };
        let next = next.map_or(best, |&(mv, _)| mv);
        self.waiting.push(node.after(next));

        // A large child's target takes the network for each of its own children, so fewer of those are sampled.
        let others = if prediction.log_nodes() < NETWORK_THRESHOLD { 5.0 } else { 1.5 };
        let mut samples = Vec::with_capacity(children.len());
        for &(mv, _) in &children {
            if mv == next || self.rng.random::<f32>() * (children.len() as f32) < others {
                samples.push((mv, self.expand(simd, &node.after(mv)).target));
            }
        }
        self.learn(simd, node, &samples);
    }

    /// Learns without the network's features below [`NETWORK_THRESHOLD`], and with them above it, with some overlap.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, node: &UltimateNode, samples: &[(Move, Target)]) {
        let role = node.role(MOVER);
        let (bucket, optimizer) = (&self.buckets[role], &mut self.optimizers[role]);
        let (parent, mut by_parent) = (Parent::new(simd, bucket, node), [0.0; WIDTH]);
        for (mv, target) in samples {
            let (child, mut rows) = (node.after(*mv), ArrayVec::<_, 16>::new());
            features::of_child(simd, &child, mv.board(), &parent.stakes, |row| rows.push(row));
            let mut accumulator = parent.accumulator;
            for &row in &rows {
                accumulator += model::load(simd, &bucket.rows[row]);
            }
            let found = bucket.forward(accumulator);
            let weight = if found.log_nodes() < NETWORK_THRESHOLD + 2 * BIT { 1.0 } else { 0.15 };
            let by_output = target.gradients(found).map(|derivative| weight * derivative);
            let mut by_child = optimizer.backward(&accumulator.to_array(), by_output);
            self.errors.0 += by_output.map(f32::abs).iter().sum::<f32>();
            self.errors.1 += 1;

            if found.log_nodes() > NETWORK_THRESHOLD - BIT {
                let (_, network_rows) = model::network_eval(&child, &mut self.network);
                for row in network_rows {
                    accumulator += model::load(simd, &bucket.rows[row]);
                }
                let by_output = target.gradients(bucket.forward(accumulator));
                let by_lane = optimizer.backward(&accumulator.to_array(), by_output);
                for row in network_rows {
                    optimizer.add_gradient(row, &by_lane);
                }
                optimizer::add(&mut by_child, &by_lane);
            }
            for &row in &rows {
                optimizer.add_gradient(row, &by_child);
            }
            optimizer::add(&mut by_parent, &by_child);
        }
        features::of_parent(
            simd,
            node,
            #[inline(always)]
            |row| optimizer.add_gradient(row, &by_parent),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn training_lowers_the_error() {
        let mut learner = Learner::new(Tiebreak::Count);
        let errors: Vec<_> = (0..40).map(|_| learner.step(0.005)).collect();
        let [first, last] = [&errors[..5], &errors[35..]].map(|some| some.iter().sum::<f32>());
        assert!(last < 0.9 * first, "{errors:?}");
    }
}
