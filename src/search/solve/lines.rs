//! The lines of a report: exact where there is a proof, and the evaluator's estimates elsewhere.

use std::cmp::Reverse;

use super::dfpn::SolveState;
use super::node::ProofNode;
use super::numbers::{Entry, ProofNumbers};
use crate::eval::{Evaluator, MAX_VALUE};
use crate::game::{Game, Move};
use crate::search::{Line, Score, WdlModel};

/// The exact value of a move.
#[derive(Clone, Copy)]
pub struct SolvedMove {
    pub mv: Move,
    /// For the side that plays it: 1, 0 or −1.
    pub value: i32,
    /// Unless it is a draw: the winner wins within this many plies after it.
    pub plies: u8,
}

/// What is known of a move.
enum MoveValue {
    Exact(SolvedMove),
    Estimate {
        /// The evaluator's value.
        centipawns: i32,
        /// The lower and upper bound that the proofs give: 1, 0 or −1.
        bounds: [i32; 2],
        /// The move and the expected reply.
        pv: Vec<Move>,
    },
}

impl MoveValue {
    /// Centipawns: an estimate clamped to its bounds, or ±(`MAX_VALUE` + 256 − plies) for a proven win or loss.
    fn value(&self) -> i32 {
        match *self {
            Self::Exact(SolvedMove { value, plies, .. }) => {
                value * (MAX_VALUE + 256 - i32::from(plies))
            }
            Self::Estimate { centipawns, bounds: [lower, upper], .. } => {
                centipawns.clamp(lower * MAX_VALUE, upper * MAX_VALUE)
            }
        }
    }

    /// Higher is better. At one value, a proof comes first, then a move that cannot lose, then the better estimate.
    fn rank(&self) -> [i32; 3] {
        match *self {
            Self::Exact(_) => [self.value(), 1, 0],
            Self::Estimate { centipawns, bounds: [lower, _], .. } => {
                [self.value(), lower, centipawns]
            }
        }
    }

    fn first_move(&self) -> Move {
        match self {
            Self::Exact(exact) => exact.mv,
            Self::Estimate { pv, .. } => pv[0],
        }
    }
}

impl<E> SolveState<'_, E> {
    /// The best `count` lines. `solved` holds the best moves, so no other move is worth more than the last.
    pub(super) fn lines<N>(
        &mut self,
        root: &N::Game,
        moves: &[Move],
        solved: &[SolvedMove],
        count: usize,
    ) -> Vec<Line>
    where
        N: ProofNode,
        E: Evaluator<N::Game>,
    {
        let mut values: Vec<_> = solved.iter().copied().map(MoveValue::Exact).collect();
        if solved.len() < count {
            let upper_bound = solved.last().map_or(1, |exact| exact.value);
            let others = moves.iter().filter(|&&mv| solved.iter().all(|known| known.mv != mv));
            values.extend(others.map(|&mv| self.evaluate_move::<N>(root, mv, upper_bound, true)));
        }
        values.sort_by_key(|found| Reverse(found.rank()));
        values.truncate(count);
        let line = |best: MoveValue| match (best.value(), best) {
            (_, MoveValue::Exact(exact)) => self.proven_line::<N>(root, exact),
            (value, MoveValue::Estimate { pv, .. }) => {
                WdlModel::new(root, self.evaluator).line(Score::Centipawns(value), pv, 0)
            }
        };
        values.into_iter().map(line).collect()
    }

    /// Whether one of the moves seems to leave the mover better off than the opponent.
    pub(super) fn seems_better<N>(&mut self, root: &N::Game, moves: &[Move]) -> bool
    where
        N: ProofNode,
        E: Evaluator<N::Game>,
    {
        moves.iter().any(|&mv| self.evaluate_move::<N>(root, mv, 1, false).value() > 0)
    }

    /// The numbers of a node, if it is solved.
    fn probe_result(&self, node: &impl ProofNode) -> Option<ProofNumbers> {
        node.static_result().or_else(|| Entry(self.table.get(node.key())?).solved())
    }

    /// A move's exact value, or else its bounds and a static evaluation: after the best reply if `deeper`.
    fn evaluate_move<N>(
        &mut self,
        state: &N::Game,
        mv: Move,
        upper_bound: i32,
        deeper: bool,
    ) -> MoveValue
    where
        N: ProofNode,
        E: Evaluator<N::Game>,
    {
        let (next, mut bounds) = (state.after(mv), [-1, upper_bound]);
        for (attacker, value) in [(state.mover(), 1), (next.mover(), -1)] {
            let node = N::new(next, attacker);
            let Some(numbers) = self.probe_result(&node) else { continue };
            if numbers.result() == Some(node.mover_attacks()) {
                return MoveValue::Exact(SolvedMove { mv, value, plies: numbers.plies });
            }
            let bound = &mut bounds[usize::from(value == 1)];
            *bound = if *bound == value { 0 } else { *bound };
        }
        let [lower, upper] = bounds;
        if lower >= upper {
            return MoveValue::Exact(SolvedMove { mv, value: upper, plies: next.plies_left() });
        }
        let (value, pv) = if deeper {
            let replies = next.moves().into_iter();
            let values = replies.map(|reply| self.evaluate_move::<N>(&next, reply, 1, false));
            let best = values.max_by_key(MoveValue::rank).expect("a finished game is solved");
            (best.value(), vec![mv, best.first_move()])
        } else {
            (self.evaluator.evaluate(&next).value, vec![mv])
        };
        MoveValue::Estimate { centipawns: -value, bounds, pv }
    }

    /// A line in which every move keeps the value, as far as the table still holds the proofs.
    fn proven_line<N: ProofNode>(&self, root: &N::Game, exact: SolvedMove) -> Line {
        let (mut state, mut pv) = (root.after(exact.mv), vec![exact.mv]);
        let bound = exact.plies.min(state.plies_left());
        let (mut value, mut plies) = (-exact.value, exact.plies);
        loop {
            // In a draw, a move keeps the value if it leaves the opponent no win.
            let attacker = if value == 1 { state.mover() } else { state.mover().opponent() };
            let node = N::new(state, attacker);
            let keeping = state.moves().into_iter().filter_map(|mv| {
                let next = self.probe_result(&node.after(mv))?;
                let in_time = value == 0 || next.plies < plies;
                (next.result() == Some(value == -1) && in_time).then_some((mv, next.plies))
            });
            let Some((mv, left)) = keeping.min_by_key(|&(_, left)| value * i32::from(left)) else {
                break;
            };
            pv.push(mv);
            (state, value, plies) = (state.after(mv), -value, left);
        }
        match exact.value {
            0 => Line::proven_draw(pv),
            value => Line::new(Score::mate(value == 1, u32::from(bound) + 1), pv),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn among_level_moves_the_safest_ranks_first() {
        let estimate =
            |centipawns, bounds| MoveValue::Estimate { centipawns, bounds, pv: Vec::new() };
        let best_first = [
            MoveValue::Exact(SolvedMove { mv: Move::at(0, 0), value: 0, plies: 9 }),
            estimate(-50, [0, 1]),
            estimate(90, [-1, 0]),
            estimate(20, [-1, 0]),
        ];
        assert!(best_first.iter().all(|found| found.value() == 0));
        assert!(best_first.is_sorted_by(|a, b| a.rank() > b.rank()));
    }
}
