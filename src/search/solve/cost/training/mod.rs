//! Trains the solver's cost model by bootstrapping: a node's targets come from the predictions for its children.
//!
//! It needs only the embedded network, and repeats exactly. `examples/train_cost_model.rs` is its program. This module is
//! a developer's tool, and may change in any release.

mod learner;
mod optimizer;
mod target;

use std::time::Duration;

use rayon::prelude::*;
use zerocopy::IntoBytes;

use self::learner::Learner;
use super::model::CostModel;
use crate::eval::{Model, Nnue};
use crate::game::{Position, State, Tiebreak};
use crate::search::solve::Solver;
use crate::search::{Budget, Control, Job, Limits, Memory, Report};

const LEARNING_RATE: f32 = 0.01;
const WARM_UP_STEPS: f32 = 200.0;

/// The contents of `weights.bin` after so many steps of Adam, with a linear decay of the learning rate.
///
/// The two tiebreaks are learned side by side. `on_step` is called after each step of either, with its mean error.
pub fn train(steps: u32, on_step: impl Fn(f32) + Sync) -> Vec<u8> {
    let learn = |tiebreak| {
        let mut learner = Learner::new(tiebreak);
        for step in 0..steps {
            let warmed = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            on_step(learner.step(LEARNING_RATE * warmed * (1.0 - step as f32 / steps as f32)));
        }
        learner.buckets.as_bytes().to_vec()
    };
    [Tiebreak::Draw, Tiebreak::Count].into_par_iter().flat_map_iter(learn).collect()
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

    #[test]
    fn the_embedded_model_solves_in_fewer_nodes_than_an_untrained_one() {
        let fen = "1xxxo4/3oxxo2/1o3x1xx/o3o2xo/o1x5o/ox3ox1o/2o3oo1/xxxx1ox2/3o1ooxx x 20 a5";
        let position = fen.parse().unwrap();
        let embedded = solve(None, &position, u64::MAX).unwrap();
        let untrained = solve(Some(&train(0, |_| {})), &position, embedded.nodes * 3 / 2).unwrap();
        assert_eq!(untrained.solution, Some(Solution::Unknown));
        assert!(solve(Some(b"other"), &position, 1).is_err());
    }
}
