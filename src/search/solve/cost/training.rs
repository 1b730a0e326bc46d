//! Trains the solver's cost model by bootstrapping: a node's targets come from the predictions for its children.
//!
//! It needs only the embedded network, and repeats exactly. `examples/train_cost_model.rs` is its program. This module is
//! a developer's tool, and may change in any release.

#![expect(
    clippy::inline_always,
    reason = "vector code takes on its caller's instruction set only when inlined"
)]

use std::time::Duration;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rand::prelude::*;
use rayon::prelude::*;

use super::features;
use super::model::{self, Bucket, CostModel, NETWORK_THRESHOLD, Row, WEIGHT_SCALE, WIDTH, load};
use super::prediction::{Prediction, exp2, log2};
use crate::eval::{Evaluator, Model, Nnue};
use crate::game::{Game, Player, Position, State, Tiebreak, Ultimate};
use crate::rng::{self, Purpose, Stream};
use crate::search::solve::Solver;
use crate::search::solve::node::ProofNode;
use crate::search::solve::ultimate::UltimateNode;
use crate::search::{Budget, Control, Job, Limits, Memory, Report};

/// The nodes that each of two learners sees in a step.
const BATCH: usize = 1024;
const LEARNING_RATE: f32 = 0.01;

/// What a node's prediction should be. A cost is `None` if that result is ruled out.
struct Target {
    chance: f32,
    proof: Option<f32>,
    disproof: Option<f32>,
}

impl Target {
    /// `children` are the unsolved ones, the most promising first. `wins` says that some move succeeds statically.
    fn new(candidates: usize, wins: bool, children: &[Prediction]) -> Self {
        let own = candidates as f32 + 2.0;
        if wins {
            return Self { chance: 1.0, proof: Some(log2(own)), disproof: None };
        }
        // The moves are tried in turn. One that fails is given up once it has cost twice what the next should.
        let (mut unproven, mut spent, mut chances, mut bits) = (1.0, own, 0.0, 0.0);
        for (place, child) in children.iter().enumerate() {
            let chance = unproven * (1.0 - child.chance());
            chances += chance;
            bits += chance * log2(spent + exp2(child.disproof));
            unproven *= child.chance();
            spent += children
                .get(place + 1)
                .map_or(0.0, |next| exp2(child.proof.min(next.log_costs()[1] + 1.0)));
        }
        Self {
            chance: children.iter().map(|child| 1.0 - child.chance()).fold(0.0, f32::max),
            proof: (chances > 0.0).then(|| bits / chances),
            disproof: Some(log2(own + children.iter().map(|child| exp2(child.proof)).sum::<f32>())),
        }
    }

    /// The loss's gradient at the three outputs: cross-entropy, and Huber losses weighted by their result's probability.
    fn gradients(&self, found: Prediction) -> [f32; 3] {
        let huber = |found: f32, wanted: Option<f32>, chance: f32| {
            wanted.map_or(0.0, |wanted| (chance + 0.02) * (found - wanted).clamp(-2.0, 2.0))
        };
        [
            3.0 * (found.chance() - self.chance),
            huber(found.proof, self.proof, self.chance),
            huber(found.disproof, self.disproof, 1.0 - self.chance),
        ]
    }
}

/// Walks down the lines that proofs would take, and sums the gradient of what it meets.
struct Learner {
    rng: Stream,
    network: Nnue,
    next: Option<UltimateNode>,
    gradient: Box<CostModel>,
}

impl Learner {
    fn new(number: u64) -> Self {
        let (rng, network) = (
            rng::stream(0, Purpose::SelfPlay, [number, 0]),
            Nnue::new(Model::embedded()).expect("a few MiB are free"),
        );
        Self { rng, network, next: None, gradient: CostModel::zeroed() }
    }

    /// A node from the middle of a game between random moves and the network's first choices.
    fn new_node(&mut self) -> UltimateNode {
        let rng = &mut self.rng;
        loop {
            let rule = if rng.random() { Tiebreak::Count } else { Tiebreak::Draw };
            let (skill, cells) =
                ([0.0, 0.5, 0.9][rng.random_range(0..3)], rng.random_range(35..60));
            let mut state = Ultimate::START.with_tiebreak(rule);
            while !state.is_over() && state.plies_left() > cells {
                let mut moves: Vec<_> = state.moves().into_iter().map(|mv| (0, mv)).collect();
                moves.shuffle(rng);
                if state.plies_left() < 78 && rng.random_bool(skill) {
                    self.network.policy(&state, &mut moves);
                }
                state = state.after(
                    moves.iter().max_by_key(|(rating, _)| rating).expect("the game goes on").1,
                );
            }
            let node = UltimateNode::new(state, if rng.random() { Player::X } else { Player::O });
            if node.static_result().is_none() {
                return node;
            }
        }
    }

    /// Learns from one node and moves on. Returns the node, and what its prediction should be.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, model: &CostModel) -> (UltimateNode, Target) {
        let node = self.next.take().unwrap_or_else(|| self.new_node());
        let mut candidates = Vec::new();
        node.for_each_candidate(|mv| candidates.push(node.after(mv)));
        let wins = candidates
            .iter()
            .any(|next| next.static_result().is_some_and(|numbers| numbers.disproof == 0));
        let mut open = Vec::new();
        for next in candidates.iter().filter(|next| !wins && next.static_result().is_none()) {
            open.push((model.predict(simd, next, &mut self.network), next));
        }
        open.sort_by(|(first, _), (second, _)| {
            first.log_costs()[1].total_cmp(&second.log_costs()[1])
        });
        let children: Vec<_> = open.iter().map(|&(prediction, _)| prediction).collect();
        let target = Target::new(candidates.len(), wins, &children);
        self.learn(simd, model, &node, &target);
        let chosen = if self.rng.random_bool(0.3) {
            open.choose(&mut self.rng)
        } else if self.rng.random::<f32>() < target.chance {
            open.first()
        } else {
            open.choose_weighted(&mut self.rng, |(child, _)| exp2(0.7 * child.proof)).ok()
        };
        self.next = chosen.map(|&(_, &next)| next);
        (node, target)
    }

    /// Learns without the network's features below [`NETWORK_THRESHOLD`], and with them above it, with some overlap.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, model: &CostModel, node: &UltimateNode, target: &Target) {
        let index = CostModel::index(node);
        let (bucket, gradient) = (&model.0[index], &mut self.gradient.0[index]);
        let mut rows = Vec::with_capacity(40);
        features::of_node(simd, node, |row| rows.push(row));
        let size = bucket.forward(bucket.sum(simd, &rows)).log_nodes();
        bucket.add_gradient(
            simd,
            gradient,
            &rows,
            target,
            if size < NETWORK_THRESHOLD + 2.0 { 1.0 } else { 0.15 },
        );
        if size > NETWORK_THRESHOLD - 2.0 {
            rows.extend(model::network_eval(node, &mut self.network).1);
            bucket.add_gradient(simd, gradient, &rows, target, 1.0);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(row: &mut Row, terms: f32x16<S>) {
    *row = (load(terms.simd, row) + terms).to_array();
}

impl Bucket {
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, rows: &[usize]) -> f32x16<S> {
        let mut accumulator = f32x16::splat(simd, 0.0);
        for &row in rows {
            accumulator += load(simd, &self.rows[row]);
        }
        accumulator
    }

    #[inline(always)]
    fn add_gradient<S: Simd>(
        &self,
        simd: S,
        gradient: &mut Self,
        rows: &[usize],
        target: &Target,
        weight: f32,
    ) {
        let (accumulator, zero) = (self.sum(simd, rows), f32x16::splat(simd, 0.0));
        let (hidden, mut by_hidden, mut by_sum) =
            (self.hidden_layer(accumulator), zero, [0.0; WIDTH]);
        for (output, derivative) in
            target.gradients(self.forward(accumulator)).into_iter().enumerate()
        {
            by_sum[output] = weight * derivative;
            add(&mut gradient.outputs[output], hidden * by_sum[output]);
            by_hidden += load(simd, &self.outputs[output]) * by_sum[output];
        }
        let by_hidden = hidden.simd_gt(0.0).select(by_hidden, zero);
        for lane in (0..WIDTH).filter(|&lane| accumulator[lane] >= 0.0) {
            add(&mut gradient.hidden[lane], by_hidden * accumulator[lane]);
            by_sum[lane] += (by_hidden * load(simd, &self.hidden[lane])).reduce_sum();
        }
        for &row in rows {
            add(&mut gradient.rows[row], load(simd, &by_sum));
        }
    }
}

/// The contents of `weights.bin` after so many steps of Adam, with a linear decay of the learning rate.
///
/// `on_step` is called after each.
pub fn train(steps: u32, mut on_step: impl FnMut()) -> Vec<u8> {
    let (mut model, mut rng) = (CostModel::zeroed(), rng::stream(0, Purpose::SelfPlay, [0, 0]));
    for bucket in &mut model.0 {
        for row in bucket.hidden.iter_mut().chain(&mut bucket.outputs) {
            row.fill_with(|| rng.random_range(-0.3..0.3));
        }
        bucket.rows[features::BIAS].fill([0.2; WIDTH]);
    }
    let mut learners = [1, 2].map(Learner::new);
    let mut moments = vec![[0.0_f32; 2]; model.weights().len()];
    for step in 0..steps {
        learners.par_iter_mut().for_each(|learner| {
            dispatch!(Level::new(), simd => for _ in 0..BATCH {
                learner.step(simd, &model);
            });
        });
        let warmed = ((step + 1) as f32 / 200.0).min(1.0);
        let rate = LEARNING_RATE * warmed * (1.0 - step as f32 / steps as f32);
        let [first, second] = learners.each_mut().map(|learner| learner.gradient.weights());
        let gradients =
            first.iter_mut().zip(second).map(|(a, b)| std::mem::take(a) + std::mem::take(b));
        for ((weight, [mean, square]), derivative) in
            model.weights().iter_mut().zip(&mut moments).zip(gradients)
        {
            // Without the tiny term, an unused row's moments would fade into subnormal floats, which are slow.
            let derivative = derivative + 1e-12;
            *mean += 0.2 * (derivative - *mean);
            *square += 0.005 * (derivative * derivative - *square);
            *weight -= rate * (*mean / (square.sqrt() + 0.3) + 0.03 * *weight);
        }
        on_step();
    }
    model
        .weights()
        .iter()
        .flat_map(|weight| ((weight * WEIGHT_SCALE).round() as i16).to_le_bytes())
        .collect()
}

/// Solves an unfinished position of Ultimate within `nodes`, with these weights or else the embedded ones.
///
/// # Errors
/// If the weights are for other features, the position is not such a one, or the system refuses the memory.
pub fn solve(weights: Option<&[u8]>, position: &Position, nodes: u64) -> Result<Report, String> {
    const MEBIBYTES: usize = 256;
    let read = |weights| CostModel::from_bytes(weights).ok_or("the weights are for other features");
    let mut solver = Solver { model: weights.map(read).transpose()?, ..Solver::default() };
    let (State::Ultimate(root), None) = (*position.state(), position.outcome()) else {
        return Err(format!("{position} is not an unfinished game of Ultimate"));
    };
    let mut memory = Memory::new(MEBIBYTES).map_err(|cause| cause.to_string())?;
    let (limits, control) = (Limits::default().nodes(nodes), Control::default());
    let job = Job {
        root,
        moves: &position.moves(),
        lines: 1,
        seed: 0,
        budget: &Budget::start(&limits, &control, &root, Duration::ZERO),
        memory: memory.bytes(),
        pool: None,
        progress: &mut |_| {},
    };
    let network = Nnue::new(Model::embedded()).map_err(|cause| cause.to_string())?;
    Ok(solver.solve_ultimate(job, &mut [network]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Solution;

    /// How far predictions are from their targets, on nodes that no training has seen.
    fn mean_error(weights: &[u8]) -> f32 {
        let (model, mut learner) = (CostModel::from_bytes(weights).unwrap(), Learner::new(3));
        let errors = (0..BATCH).map(|_| {
            dispatch!(Level::new(), simd => {
                let (node, target) = learner.step(simd, &model);
                let gradients = target.gradients(model.predict(simd, &node, &mut learner.network));
                gradients.map(f32::abs).iter().sum::<f32>()
            })
        });
        errors.sum::<f32>() / BATCH as f32
    }

    #[test]
    fn training_lowers_the_error() {
        let [untrained, begun] = [0, 25].map(|steps| mean_error(&train(steps, || {})));
        assert!(begun < 0.9 * untrained, "{begun} {untrained}");
    }

    #[test]
    fn the_embedded_model_solves_in_fewer_nodes_than_an_untrained_one() {
        let fen = "1xxxo4/3oxxo2/1o3x1xx/o3o2xo/o1x5o/ox3ox1o/2o3oo1/xxxx1ox2/3o1ooxx x 20 a5";
        let position = fen.parse().unwrap();
        let embedded = solve(None, &position, u64::MAX).unwrap();
        let untrained = solve(Some(&train(0, || {})), &position, embedded.nodes * 3 / 2).unwrap();
        assert_eq!(untrained.solution, Some(Solution::Unknown));
        assert!(solve(Some(b"other"), &position, 1).is_err());
    }
}
