//! The history heuristic: how often each move has caused a cutoff where another failed to.

use super::reductions::PLY;
use crate::game::{Move, Player};
use crate::search::params;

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
    /// A move's history, on the scale of the policy's logits.
    #[inline]
    pub fn score(&self, mover: Player, mv: Move) -> i32 {
        i32::from(self.cutoffs[mover.index()][mv.index()]) * params::history_weight() / LIMIT
    }

    /// Rewards the move that caused a cutoff, and marks down those tried before it.
    #[inline]
    pub fn update(
        &mut self,
        mover: Player,
        best: Move,
        failed: impl Iterator<Item = Move>,
        depth: i32,
    ) {
        let bonus = (depth * 100 / PLY).min(LIMIT / 8);
        for mv in failed {
            self.add_bonus(mover, best, bonus);
            self.add_bonus(mover, mv, -bonus);
        }
    }

    /// History gravity: steps shrink towards the limit, so recent results outweigh old ones.
    fn add_bonus(&mut self, mover: Player, mv: Move, bonus: i32) {
        let record = &mut self.cutoffs[mover.index()][mv.index()];
        *record += (bonus - i32::from(*record) * bonus.abs() / LIMIT) as i16;
    }
}
