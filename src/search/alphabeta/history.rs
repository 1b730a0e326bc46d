//! How often each move has caused a cutoff where another failed to, for ordering.

use super::selectivity::PLY;
use super::tuning;
use crate::game::{Move, Player};

const LIMIT: i32 = 8192;

#[derive(Clone)]
pub struct History {
    cutoffs: [[i16; Move::COUNT]; 2],
}

impl Default for History {
    fn default() -> Self {
        Self { cutoffs: [[0; Move::COUNT]; 2] }
    }
}

impl History {
    /// A move's record, on the scale of an evaluator's ratings.
    #[inline]
    pub fn rating(&self, mover: Player, mv: Move) -> i32 {
        i32::from(self.cutoffs[mover.index()][mv.index()]) * tuning::HISTORY_WEIGHT / LIMIT
    }

    /// Rewards the move that caused a cutoff, and marks down those tried before it.
    #[inline]
    pub fn note_cutoff(
        &mut self,
        mover: Player,
        best: Move,
        failed: impl Iterator<Item = Move>,
        depth: i32,
    ) {
        let bonus = (depth * 100 / PLY).min(LIMIT / 8);
        for mv in failed {
            self.nudge(mover, best, bonus);
            self.nudge(mover, mv, -bonus);
        }
    }

    /// Steps shrink towards the limit, so recent results outweigh old ones.
    fn nudge(&mut self, mover: Player, mv: Move, bonus: i32) {
        let record = &mut self.cutoffs[mover.index()][mv.index()];
        *record += (bonus - i32::from(*record) * bonus.abs() / LIMIT) as i16;
    }
}
