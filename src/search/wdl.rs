//! From a search's value to the score and the chances that it reports.

use super::{Line, Score};
use crate::eval::{Evaluator, MAX_VALUE};
use crate::game::{Game, Move, Player};

/// It follows from the root alone, so the chances change only with the score, and all the root's images share it.
#[derive(Clone, Copy)]
pub struct WdlModel {
    value_scale: f64,
    drawishness: f64,
}

impl WdlModel {
    pub fn new<G: Game>(root: &G, evaluator: &mut impl Evaluator<G>) -> Self {
        let calibration = evaluator.calibration(root);
        let drawishness = if root.may_win(Player::X) && root.may_win(Player::O) {
            let centipawns = evaluator.evaluate_wdl(&root.canonical()).drawishness;
            let logit = f64::from(centipawns) * std::f64::consts::LN_10 / 400.0;
            1.0 / (1.0
                + libm::exp(
                    -calibration.drawishness_scale * logit - calibration.drawishness_offset,
                ))
        } else {
            1.0
        };
        Self { value_scale: calibration.value_scale, drawishness }
    }

    pub fn line(self, score: Score, pv: Vec<Move>) -> Line {
        let score = match score {
            Score::Centipawns(value) => {
                let scaled = libm::round(f64::from(value) * self.value_scale) as i32;
                Score::Centipawns(scaled.clamp(-MAX_VALUE, MAX_VALUE))
            }
            Score::Mate(_) => score,
        };
        Line::with_drawishness(score, pv, self.drawishness)
    }
}
