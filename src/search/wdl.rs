//! From a search's value to the score and the chances that it reports.

use super::{Line, Score};
use crate::eval::{Calibration, Evaluator};
use crate::game::{Game, Move, Player};

/// What the chances need to know of the root. All the root's mirror images share it.
#[derive(Clone, Copy)]
pub struct WdlModel {
    calibration: Calibration,
    /// The evaluator's, in centipawns.
    drawishness: i32,
    both_may_win: bool,
    plies_left: u8,
}

impl WdlModel {
    pub fn new<G: Game>(root: &G, evaluator: &mut impl Evaluator<G>) -> Self {
        Self {
            calibration: evaluator.calibration(root),
            drawishness: evaluator.evaluate_wdl(&root.canonical()).drawishness,
            both_may_win: root.may_win(Player::X) && root.may_win(Player::O),
            plies_left: root.plies_left(),
        }
    }

    /// The line of a value that a search of so many alpha-beta nodes has found.
    pub fn line(self, score: Score, pv: Vec<Move>, nodes: u64) -> Line {
        let Score::Centipawns(value) = score else { return Line::new(score, pv) };
        let (value, drawishness) =
            self.calibration.apply(value, self.drawishness, self.plies_left, nodes);
        let drawishness = if self.both_may_win { drawishness } else { 1.0 };
        Line::with_drawishness(Score::Centipawns(value), pv, drawishness)
    }
}
