//! The choice of a player who looks one move ahead, and overlooks what some moves lead to.

use rand::RngExt;

use crate::eval::{Evaluator, MAX_VALUE};
use crate::game::{Game, Move};
use crate::rng::{self, Purpose};

#[derive(Clone, Copy)]
pub struct Careless {
    /// The percentage of moves that are seen for what they are worth. The others are taken at face value.
    pub attention: u32,
    /// The largest error of judgement, in centipawns.
    pub error: i32,
}

impl Careless {
    /// The moves, best first as they seem. `plain` gives a move's face value: the boards and threats that it makes.
    pub fn rank<G: Game>(
        self,
        root: &G,
        moves: &[Move],
        seed: u64,
        network: &mut impl Evaluator<G>,
        mut plain: impl Evaluator<G>,
    ) -> Vec<Move> {
        let offset = network.evaluate(root).value - plain.evaluate(root).value;
        let mut perceived = |mv: Move| {
            let child = root.after(mv);
            if let Some(outcome) = child.outcome() {
                return 4 * MAX_VALUE * outcome.sign_for(root.mover());
            }
            let mut rng = rng::stream(seed, Purpose::Level, [root.key(), 1 + mv.index() as u64]);
            let value = match rng.random_ratio(self.attention, 100) {
                false => offset - plain.evaluate(&child).value,
                true if child.winning_move().is_some() => -2 * MAX_VALUE,
                true => -network.evaluate(&child).value,
            };
            // The sum of two errors is mostly small, as a person's is.
            let mut error = || rng.random_range(-self.error..=self.error);
            value + error().midpoint(error())
        };
        let mut ranked = moves.to_vec();
        ranked.sort_by_cached_key(|&mv| -perceived(mv));
        ranked
    }
}
