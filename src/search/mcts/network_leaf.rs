//! Leaves valued by an evaluator: all of a position's moves at once, with a softened minimax backed up.

use arrayvec::ArrayVec;
use rand::Rng;

use super::leaf::{Leaf, Summary};
use super::tree::Edge;
use super::value::Value;
use crate::eval::{Evaluator, MAX_VALUE};
use crate::game::{Game, Move};
use crate::rng::Stream;
use crate::search::{Line, Score, WdlModel, params};

const SURE: f32 = Value::SURE as f32;
/// Values are proportional to centipawns up to about this many, and level off beyond.
const KNEE: f32 = 450.0;
/// The prior of the policy's favourite, at an uncertainty of [`USUAL_UNCERTAINTY`].
const USUAL_PRIOR: f32 = 8192.0;
const USUAL_UNCERTAINTY: f32 = 40.0;
/// A position whose moves have no visits is valued by its own estimate for one part in this many.
const OWN_WEIGHT_DAMPING: f32 = 2.8;
/// The seed adds up to this many centipawns to a value.
const NOISE: f32 = 4.0;
/// The calibration counts alpha-beta's nodes, and a simulation takes as long as this many.
const NODES_PER_SIMULATION: u64 = 6;
/// The most plies that a sample looks ahead.
const MAX_SAMPLE_PLIES: u32 = 3;

pub struct NetworkLeaf<'a, E>(pub &'a mut E);

/// A value from centipawns. Unlike the logistic curve, this one needs only arithmetic that every CPU rounds alike.
#[inline]
fn squash(centipawns: f32) -> i32 {
    (SURE * centipawns / (centipawns * centipawns + KNEE * KNEE).sqrt()) as i32
}

#[inline]
fn thousandths(count: i32) -> f32 {
    count as f32 * (SURE / 1000.0)
}

#[inline]
fn noise(rng: &mut Stream) -> f32 {
    f32::from(rng.next_u32() as u16) * (NOISE / f32::from(u16::MAX))
}

/// 2^(−gap / halving), interpolated linearly between whole exponents.
#[inline]
fn prior_decay(gap: i32) -> f32 {
    let halving = params::mcts_prior_halving();
    let gap = gap.min(8 * halving);
    (2 * halving - gap % halving) as f32 / ((2 * halving) << (gap / halving)) as f32
}

impl<G: Game, E: Evaluator<G>> Leaf<G> for NetworkLeaf<'_, E> {
    const SAMPLES: u32 = 0;
    const VALUES_MOVES: bool = true;
    const SMALLEST_BATCH: u32 = 6;
    const LARGEST_ROUND: u32 = 768;

    /// The mean value along a short line of the moves that look best. Only a full tree asks.
    fn sample(&mut self, state: &G, rng: &mut Stream) -> i32 {
        let (mut at, mut total, mut plies) = (*state, 0, 0);
        for _ in 0..=rng.next_u32() % MAX_SAMPLE_PLIES {
            let looks = at.moves().into_iter().map(|mv| at.after(mv)).map(|next| {
                let value = match next.outcome() {
                    Some(outcome) => outcome.sign_for(at.mover()) * Value::SURE,
                    None if next.winning_move().is_some() => -Value::SURE,
                    None => squash(noise(rng) - self.0.evaluate(&next).value as f32),
                };
                (value, next)
            });
            let Some((value, next)) = looks.max_by_key(|&(value, _)| value) else { break };
            total += if at.mover() == state.mover() { value } else { -value };
            (at, plies) = (next, plies + 1);
        }
        total / plies
    }

    /// A move is explored more when the policy likes it, and when its value is uncertain.
    #[inline]
    fn expand(&mut self, state: &G, moves: &mut [(Move, Edge)], rng: &mut Stream) {
        let mut logits: ArrayVec<_, { Move::COUNT }> =
            moves.iter().filter(|(_, edge)| edge.value.is_open()).map(|&(mv, _)| (0, mv)).collect();
        if logits.len() > 1 {
            self.0.policy(state, &mut logits);
        }
        let favourite = logits.iter().map(|&(logit, _)| logit).max().unwrap_or(0);
        let least = params::mcts_min_uncertainty() as f32;
        let open = moves.iter_mut().filter(|(_, edge)| edge.value.is_open());
        for ((_, edge), &(logit, mv)) in open.zip(&logits) {
            let estimate = self.0.evaluate(&state.after(mv));
            let value = squash(noise(rng) - estimate.value as f32);
            // A centipawn is worth less where the values level off.
            let size = value as f32 / SURE;
            let slope = 1.0 - size * size * params::mcts_uncertainty_decay() as f32 / 16.0;
            let uncertainty =
                (estimate.uncertainty as f32 * slope + least) / (USUAL_UNCERTAINTY + least);
            edge.value = Value::estimate(value);
            edge.prior = (USUAL_PRIOR * uncertainty * prior_decay(favourite - logit)) as u16;
        }
    }

    /// c · (visits + 1)^¼, and less the greater the lead: as in alpha-beta, one refutation of a bad move is enough.
    #[inline]
    fn exploration(visits: f32, lead: i32) -> f32 {
        let focus = 1.0 + lead.max(0) as f32 * (params::mcts_focus() as f32 / SURE);
        thousandths(params::mcts_exploration()) / USUAL_PRIOR * (visits + 1.0).sqrt().sqrt() / focus
    }

    #[inline]
    fn exploration_bonus(prior: u16, visits: u32) -> f32 {
        f32::from(prior) / (visits as f32 + params::mcts_first_visits() as f32 * 0.1).sqrt()
    }

    #[inline]
    fn backup(moves: &Summary) -> i32 {
        let own_weight = params::mcts_own_weight() as f32 / 10.0;
        let (best, visits) = (moves.best.get() as f32, moves.visits as f32);
        let above_mean = (best * visits - moves.total as f32) / visits.max(1.0);
        let soft = best - above_mean * params::mcts_mean_weight() as f32 / 100.0;
        let excess = soft - moves.estimate.get() as f32;
        (soft - excess * own_weight / (visits + OWN_WEIGHT_DAMPING * own_weight)) as i32
    }

    fn lower_confidence_bound(edge: Edge) -> f32 {
        edge.value.get() as f32
            - thousandths(params::mcts_lcb_weight()) / (edge.visits as f32 + 1.0).sqrt()
    }

    fn centipawns(edge: Edge) -> i32 {
        let value = edge.value.get() as f32 / SURE;
        ((KNEE * value / (1.0 - value * value).sqrt()) as i32).clamp(-MAX_VALUE, MAX_VALUE)
    }

    fn line(&mut self, root: &G, score: Score, mut pv: Vec<Move>, simulations: u64) -> Line {
        // A move that has had no visit gets the policy's reply.
        if let [mv] = pv[..] {
            let next = root.after(mv);
            let mut replies: Vec<_> = next.moves().into_iter().map(|reply| (0, reply)).collect();
            self.0.policy(&next, &mut replies);
            pv.extend(replies.into_iter().max().map(|(_, reply)| reply));
        }
        WdlModel::new(root, self.0).line(score, pv, simulations * NODES_PER_SIMULATION)
    }
}
