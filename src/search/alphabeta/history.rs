//! How often each move has caused a cutoff, for ordering.

use crate::game::{Move, Player};

const LIMIT: i32 = 8192;

#[derive(Clone)]
pub struct History([[i16; Move::COUNT]; 2]);

impl Default for History {
    fn default() -> Self {
        Self([[0; Move::COUNT]; 2])
    }
}

impl History {
    /// A move's record, on the scale of an evaluator's promise.
    #[inline]
    pub fn get(&self, mover: Player, mv: Move) -> i32 {
        i32::from(self.0[mover.index()][mv.index()]) / 128
    }

    /// Rewards the move that caused a cutoff, and marks down those tried before it.
    pub fn note_cutoff(
        &mut self,
        mover: Player,
        best: Move,
        failed: impl Iterator<Item = Move>,
        depth: i32,
    ) {
        let bonus = (depth * 100).min(LIMIT / 8);
        self.nudge(mover, best, bonus);
        failed.for_each(|mv| self.nudge(mover, mv, -bonus));
    }

    /// Steps shrink towards the limit, so recent results outweigh old ones.
    fn nudge(&mut self, mover: Player, mv: Move, bonus: i32) {
        let record = &mut self.0[mover.index()][mv.index()];
        *record += (bonus - i32::from(*record) * bonus.abs() / LIMIT) as i16;
    }
}
