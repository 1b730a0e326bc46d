//! The scale of the soft time limit: greater when the evaluation is uncertain and while the best move is unstable.

use crate::eval;
use crate::search::params;

/// The decay, at each iteration, of best move changes and score drops.
const DECAY: f64 = 0.55;
/// The measures of an ordinary move.
const USUAL_NODE_SHARE: f64 = 0.65;
const USUAL_BEST_MOVE_CHANGES: f64 = 0.3;
/// A drop in the expected score counts in full at this size.
const LARGE_SCORE_DROP: f64 = 0.033;

/// What a whole iteration showed.
#[derive(Clone, Copy)]
pub struct Iteration {
    /// The best values before and after it.
    pub values: [i32; 2],
    pub changed_move: bool,
    pub nodes: u64,
    /// Those of them under the move that was tried first.
    pub first_move_nodes: u64,
}

#[derive(Clone, Copy)]
pub struct TimeScale {
    /// The root's, over what is usual with as many plies left.
    uncertainty: f64,
    node_share: f64,
    best_move_changes: f64,
    score_drop: f64,
}

impl TimeScale {
    /// `uncertainty` is the evaluator's, about the root.
    pub fn new(uncertainty: i32, plies_left: u8) -> Self {
        // The median in games rises from 17 centipawns at the start to 190 with 32 plies left.
        let usual = 17.0 * libm::exp(0.055 * (76.0 - f64::from(plies_left.max(32))));
        Self {
            uncertainty: (f64::from(uncertainty) / usual).clamp(0.3, 2.5),
            node_share: 0.5,
            best_move_changes: 0.0,
            score_drop: 0.0,
        }
    }

    pub fn note(&mut self, iteration: Iteration) {
        let [before, after] = iteration.values.map(eval::expected_score);
        let node_share = iteration.first_move_nodes as f64 / iteration.nodes.max(1) as f64;
        self.node_share = self.node_share.midpoint(node_share);
        self.best_move_changes = DECAY * self.best_move_changes + f64::from(iteration.changed_move);
        self.score_drop = DECAY * self.score_drop + before - after;
    }

    /// The percentage of the soft limit after which no iteration starts.
    pub fn percent(self) -> u32 {
        let terms = [
            (params::time_per_uncertainty(), libm::log(self.uncertainty)),
            (params::time_per_node_share(), USUAL_NODE_SHARE - self.node_share),
            (params::time_per_best_move_change(), self.best_move_changes - USUAL_BEST_MOVE_CHANGES),
            (params::time_per_score_drop(), (self.score_drop / LARGE_SCORE_DROP).clamp(-1.0, 1.0)),
        ];
        let hundredths: f64 = terms.iter().map(|&(weight, term)| f64::from(weight) * term).sum();
        (f64::from(params::time_scale()) * libm::exp(hundredths / 100.0)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_trouble_earns_more_time() {
        let percent = |uncertainty, iteration| {
            let mut time_scale = TimeScale::new(uncertainty, 60);
            time_scale.note(iteration);
            time_scale.percent()
        };
        let calm =
            Iteration { values: [20, 20], changed_move: false, nodes: 100, first_move_nodes: 90 };
        for (uncertainty, iteration) in [
            (60, calm),
            (30, Iteration { values: [20, -10], ..calm }),
            (30, Iteration { changed_move: true, ..calm }),
            (30, Iteration { first_move_nodes: 40, ..calm }),
        ] {
            assert!(percent(uncertainty, iteration) > percent(30, calm));
        }
    }
}
