//! From a search's value to the score and the chances that it reports.

use super::{Line, Score};
use crate::eval::{Calibration, Evaluator, MAX_VALUE};
use crate::game::{Game, Move, Player};

/// It follows from the root alone, so the chances change only with the score, and all the root's images share it.
#[derive(Clone, Copy)]
pub struct WdlModel {
    calibration: Calibration,
    /// The evaluator's, in centipawns. `None` where a side can no longer win.
    drawishness: Option<i32>,
}

impl WdlModel {
    pub fn new<G: Game>(root: &G, evaluator: &mut impl Evaluator<G>) -> Self {
        let both_may_win = root.may_win(Player::X) && root.may_win(Player::O);
        let drawishness =
            both_may_win.then(|| evaluator.evaluate_wdl(&root.canonical()).drawishness);
        Self { calibration: evaluator.calibration(root), drawishness }
    }

    pub fn line(self, score: Score, pv: Vec<Move>) -> Line {
        let Score::Centipawns(value) = score else { return Line::new(score, pv) };
        let scaled = libm::round(f64::from(value) * self.calibration.value_scale) as i32;
        self.calibrated_line(scaled.clamp(-MAX_VALUE, MAX_VALUE), pv)
    }

    /// The line of a value that the calibration has scaled already, as a reported one is.
    pub fn calibrated_line(self, value: i32, pv: Vec<Move>) -> Line {
        let Calibration { drawishness_scale, drawishness_offset, drawishness_per_value, .. } =
            self.calibration;
        let drawishness = self.drawishness.map_or(1.0, |drawishness| {
            let calibrated = drawishness_scale * logit(drawishness)
                + drawishness_offset
                + drawishness_per_value * logit(value).abs();
            1.0 / (1.0 + libm::exp(-calibrated))
        });
        Line::with_drawishness(Score::Centipawns(value), pv, drawishness)
    }
}

fn logit(centipawns: i32) -> f64 {
    f64::from(centipawns) * std::f64::consts::LN_10 / 400.0
}
