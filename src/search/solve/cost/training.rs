//! Trains the cost model on itself: a question's targets come from the forecasts of the questions one move on.
//!
//! It needs only the embedded network, and repeats exactly. `docs/solver.md` has the command.

#![expect(
    clippy::inline_always,
    reason = "vector code takes on its caller's instruction set only when inlined"
)]

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rand::prelude::*;
use rayon::prelude::*;

use super::features;
use super::forecast::{Forecast, exp2, log2};
use super::model::{self, LANES, Model, Models, Row, STORED_ONE, WORTH_AN_OPINION, load};
use crate::eval::{self, Evaluator, Nnue};
use crate::game::{Game, Player, Tiebreak, Ultimate};
use crate::rng::{self, Purpose, Stream};
use crate::search::solve::question::Question;
use crate::search::solve::ultimate::UltimateQuestion;

/// The questions that each of two learners sees in a step.
const BATCH: usize = 1024;
const STEPS: u32 = 12_000;
const LEARNING_RATE: f32 = 0.01;

/// What a question's forecast should be. A cost is `None` if that answer is ruled out.
struct Target {
    chance: f32,
    success: Option<f32>,
    failure: Option<f32>,
}

impl Target {
    /// `children` are the open ones, the most promising first. `wins` says that some move succeeds at a glance.
    fn new(tries: usize, wins: bool, children: &[Forecast]) -> Self {
        let own = tries as f32 + 2.0;
        if wins {
            return Self { chance: 1.0, success: Some(log2(own)), failure: None };
        }
        // The moves are tried in turn. One that fails is given up once it has cost twice what the next should.
        let (mut unproven, mut spent, mut chances, mut bits) = (1.0, own, 0.0, 0.0);
        for (place, child) in children.iter().enumerate() {
            let chance = unproven * (1.0 - child.chance());
            chances += chance;
            bits += chance * log2(spent + exp2(child.failure));
            unproven *= child.chance();
            spent += children
                .get(place + 1)
                .map_or(0.0, |next| exp2(child.success.min(next.bits()[1] + 1.0)));
        }
        Self {
            chance: children.iter().map(|child| 1.0 - child.chance()).fold(0.0, f32::max),
            success: (chances > 0.0).then(|| bits / chances),
            failure: Some(log2(
                own + children.iter().map(|child| exp2(child.success)).sum::<f32>(),
            )),
        }
    }

    /// The slopes of the loss by the three outputs. A cost counts as far as its answer is likely.
    fn slopes(&self, found: Forecast) -> [f32; 3] {
        let miss = |found: f32, wanted: Option<f32>, chance: f32| {
            wanted.map_or(0.0, |wanted| (chance + 0.02) * (found - wanted).clamp(-2.0, 2.0))
        };
        [
            3.0 * (found.chance() - self.chance),
            miss(found.success, self.success, self.chance),
            miss(found.failure, self.failure, 1.0 - self.chance),
        ]
    }
}

/// Walks down the lines that proofs would take, and sums the gradient of what it meets.
struct Learner {
    rng: Stream,
    network: Nnue,
    next: Option<UltimateQuestion>,
    gradient: Box<Models>,
}

impl Learner {
    fn new(number: u64) -> Self {
        let (rng, network) =
            (rng::stream(0, Purpose::SelfPlay, [number, 0]), Nnue::new(eval::Model::embedded()));
        Self { rng, network, next: None, gradient: Models::zeroed() }
    }

    /// A question from the middle of a game between random moves and the network's first choices.
    fn new_question(&mut self) -> UltimateQuestion {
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
                state = state.after(moves.iter().max_by_key(|(rating, _)| rating).unwrap().1);
            }
            let question =
                UltimateQuestion::new(state, if rng.random() { Player::X } else { Player::O });
            if question.at_a_glance().is_none() {
                return question;
            }
        }
    }

    /// Learns from one question and moves on. Returns the question, and what its forecast should be.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, models: &Models) -> (UltimateQuestion, Target) {
        let question = self.next.take().unwrap_or_else(|| self.new_question());
        let mut tries = Vec::new();
        question.for_each_try(|mv| tries.push(question.after(mv)));
        let wins = tries
            .iter()
            .any(|next| next.at_a_glance().is_some_and(|standing| standing.failure == 0));
        let mut open = Vec::new();
        for next in tries.iter().filter(|next| !wins && next.at_a_glance().is_none()) {
            open.push((models.forecast(simd, next, &mut self.network), next));
        }
        open.sort_by(|(first, _), (second, _)| first.bits()[1].total_cmp(&second.bits()[1]));
        let children: Vec<_> = open.iter().map(|&(forecast, _)| forecast).collect();
        let target = Target::new(tries.len(), wins, &children);
        self.learn(simd, models, &question, &target);
        let chosen = if self.rng.random_bool(0.3) {
            open.choose(&mut self.rng)
        } else if self.rng.random::<f32>() < target.chance {
            open.first()
        } else {
            open.choose_weighted(&mut self.rng, |(child, _)| exp2(0.7 * child.success)).ok()
        };
        self.next = chosen.map(|&(_, &next)| next);
        (question, target)
    }

    /// Learns without the network's opinion, and with it, each mostly for the sizes at which a solve would.
    #[inline(always)]
    fn learn<S: Simd>(
        &mut self,
        simd: S,
        models: &Models,
        question: &UltimateQuestion,
        target: &Target,
    ) {
        let index = Models::index(question);
        let (model, gradient) = (&models.0[index], &mut self.gradient.0[index]);
        let mut rows = Vec::with_capacity(40);
        features::of_question(simd, question, |row| rows.push(row));
        let size = model.read(model.sum(simd, &rows)).size();
        model.add_gradient(
            simd,
            gradient,
            &rows,
            target,
            if size < WORTH_AN_OPINION + 2.0 { 1.0 } else { 0.15 },
        );
        if size > WORTH_AN_OPINION - 2.0 {
            rows.extend(model::opinion(question, &mut self.network).1);
            model.add_gradient(simd, gradient, &rows, target, 1.0);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(row: &mut Row, terms: f32x16<S>) {
    *row = (load(terms.simd, row) + terms).to_array();
}

impl Model {
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, rows: &[usize]) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for &row in rows {
            sum += load(simd, &self.rows[row]);
        }
        sum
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
        let (sum, zero) = (self.sum(simd, rows), f32x16::splat(simd, 0.0));
        let (hidden, mut by_hidden, mut by_sum) = (self.hidden_layer(sum), zero, [0.0; LANES]);
        for (output, slope) in target.slopes(self.read(sum)).into_iter().enumerate() {
            by_sum[output] = weight * slope;
            add(&mut gradient.outputs[output], hidden * by_sum[output]);
            by_hidden += load(simd, &self.outputs[output]) * by_sum[output];
        }
        let by_hidden = hidden.simd_gt(0.0).select(by_hidden, zero);
        for lane in (0..LANES).filter(|&lane| sum[lane] >= 0.0) {
            add(&mut gradient.hidden[lane], by_hidden * sum[lane]);
            by_sum[lane] += (by_hidden * load(simd, &self.hidden[lane])).reduce_sum();
        }
        for &row in rows {
            add(&mut gradient.rows[row], load(simd, &by_sum));
        }
    }
}

/// The contents of `weights.bin` after so many steps of Adam, at a rate that falls in a line.
fn train(steps: u32) -> Vec<u8> {
    let (mut models, mut rng) = (Models::zeroed(), rng::stream(0, Purpose::SelfPlay, [0, 0]));
    for model in &mut models.0 {
        for row in model.hidden.iter_mut().chain(&mut model.outputs) {
            row.fill_with(|| rng.random_range(-0.3..0.3));
        }
        model.rows[features::BIAS].fill([0.2; LANES]);
    }
    let mut learners = [1, 2].map(Learner::new);
    let mut moments = vec![[0.0_f32; 2]; models.weights().len()];
    for step in 0..steps {
        learners.par_iter_mut().for_each(|learner| {
            dispatch!(Level::new(), simd => for _ in 0..BATCH {
                learner.step(simd, &models);
            });
        });
        let warmed = ((step + 1) as f32 / 200.0).min(1.0);
        let rate = LEARNING_RATE * warmed * (1.0 - step as f32 / steps as f32);
        let [first, second] = learners.each_mut().map(|learner| learner.gradient.weights());
        let slopes =
            first.iter_mut().zip(second).map(|(a, b)| std::mem::take(a) + std::mem::take(b));
        for ((weight, [mean, square]), slope) in
            models.weights().iter_mut().zip(&mut moments).zip(slopes)
        {
            // Without the tiny term, an unused row's moments would fade into subnormal floats, which are slow.
            let slope = slope + 1e-12;
            *mean += 0.2 * (slope - *mean);
            *square += 0.005 * (slope * slope - *square);
            *weight -= rate * (*mean / (square.sqrt() + 0.3) + 0.03 * *weight);
        }
    }
    models
        .weights()
        .iter()
        .flat_map(|weight| ((weight * STORED_ONE).round() as i16).to_le_bytes())
        .collect()
}

#[test]
#[ignore = "takes minutes, and rewrites weights.bin"]
fn train_the_cost_model() {
    let weights = train(STEPS);
    assert!(mean_miss(&Models::from_stored(&weights)) < GOOD_MISS);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/search/solve/cost/weights.bin");
    std::fs::write(path, weights).unwrap();
}

/// The [`mean_miss`] that a trained model stays under.
const GOOD_MISS: f32 = 1.0;

/// How far forecasts are from their targets, on questions that no training has seen.
fn mean_miss(models: &Models) -> f32 {
    let mut learner = Learner::new(3);
    let misses = (0..BATCH).map(|_| {
        dispatch!(Level::new(), simd => {
            let (question, target) = learner.step(simd, models);
            let slopes = target.slopes(models.forecast(simd, &question, &mut learner.network));
            slopes.map(f32::abs).iter().sum::<f32>()
        })
    });
    misses.sum::<f32>() / BATCH as f32
}

#[test]
fn training_lessens_the_misses_and_the_embedded_model_is_trained() {
    let [untrained, begun] = [0, 25].map(|steps| mean_miss(&Models::from_stored(&train(steps))));
    let embedded = mean_miss(Models::embedded());
    assert!(
        embedded < GOOD_MISS && GOOD_MISS < begun && begun < 0.9 * untrained,
        "{embedded} {begun} {untrained}"
    );
}
