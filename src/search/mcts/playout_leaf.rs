//! Leaves valued by random games: UCT, with means backed up.

use rand::Rng;

use super::leaf::{Leaf, Summary};
use super::tree::Edge;
use super::value::Value;
use crate::eval;
use crate::game::{Move, Playout};
use crate::rng::{self, Purpose, Stream};
use crate::search::{Line, Score};

const SURE: f32 = Value::SURE as f32;
const EXPLORATION: f32 = 0.9 * SURE;
/// A move's lower confidence bound is its mean less this many of the greatest standard errors.
const LCB_WEIGHT: f32 = 2.0 * SURE;
/// The games that estimate the root's drawishness.
const DRAW_GAMES: u32 = 128;

#[derive(Clone, Copy)]
pub struct PlayoutLeaf;

impl<G: Playout> Leaf<G> for PlayoutLeaf {
    const SAMPLES: u32 = 2;
    const VALUES_MOVES: bool = false;
    const SMALLEST_BATCH: u32 = 24;
    const LARGEST_ROUND: u32 = 4096;

    #[inline]
    fn sample(&mut self, state: &G, rng: &mut Stream) -> i32 {
        state.playout(|| rng.next_u32(), |_| {}).sign_for(state.mover()) * Value::SURE
    }

    /// The priors differ just enough to shuffle the order of first visits.
    #[inline]
    fn expand(&mut self, _state: &G, moves: &mut [(Move, Edge)], rng: &mut Stream) {
        for (_, edge) in moves {
            edge.prior = u16::MAX - (rng.next_u32() >> 24) as u16;
        }
    }

    #[inline]
    fn exploration(visits: f32, _lead: i32) -> f32 {
        EXPLORATION / f32::from(u16::MAX) * libm::logf(visits + 2.0).sqrt()
    }

    #[inline]
    fn exploration_bonus(prior: u16, visits: u32) -> f32 {
        f32::from(prior) / (visits as f32 + 0.25).sqrt()
    }

    #[inline]
    fn backup(moves: &Summary) -> i32 {
        let samples = i64::from(<Self as Leaf<G>>::SAMPLES);
        let total = moves.total + samples * i64::from(moves.estimate.get());
        (total as f32 / (moves.visits + samples) as f32) as i32
    }

    fn lower_confidence_bound(edge: Edge) -> f32 {
        edge.value.get() as f32 - LCB_WEIGHT / (edge.visits as f32 + 0.25).sqrt()
    }

    /// Two drawn games are added, so that a few lucky ones do not read as a won position.
    fn centipawns(edge: Edge) -> i32 {
        let weight = f64::from(edge.visits) / (f64::from(edge.visits) + 2.0);
        eval::centipawns(0.5 + 0.5 * weight * f64::from(edge.value.get()) / f64::from(Value::SURE))
    }

    /// The tree keeps no count of draws, so a few more games tell. They use no stream of the search's.
    fn line(&mut self, root: &G, score: Score, pv: Vec<Move>, _simulations: u64) -> Line {
        let (state, mut counts) = (root.canonical(), [0_u32; 3]);
        let mut rng = rng::stream(state.key(), Purpose::Mcts, [0, 1]);
        for _ in 0..DRAW_GAMES {
            counts[(self.sample(&state, &mut rng).signum() + 1) as usize] += 1;
        }
        let [losses, draws, wins] = counts;
        let drawishness = f64::from(draws) / f64::from((draws + 2 * losses.min(wins)).max(1));
        Line::with_drawishness(score, pv, drawishness)
    }
}
