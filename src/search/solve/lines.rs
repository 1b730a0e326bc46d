//! The lines of a report: exact where there is a proof, and the evaluator's opinion elsewhere.

use std::cmp::Reverse;

use super::prover::Knowledge;
use super::question::Question;
use super::standing::{Entry, Standing};
use crate::eval::{Evaluator, MAX_VALUE};
use crate::game::{Game, Move};
use crate::search::{Line, Score};

/// The exact value of a move.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub mv: Move,
    /// For the side that plays it: 1, 0 or −1.
    pub value: i32,
    /// Unless it is a draw: the winner wins within this many plies after it.
    pub plies: u8,
}

/// What is known of a move.
enum Finding {
    Exact(Verdict),
    StaticEval {
        /// The evaluator's centipawns.
        guess: i32,
        /// The least and the most that the proofs leave possible: 1, 0 or −1.
        bounds: [i32; 2],
        /// The move and the expected reply.
        pv: Vec<Move>,
    },
}

impl Finding {
    /// Centipawns within what is proven. Beyond every estimate lie the wins, the quickest furthest, and the losses.
    fn value(&self) -> i32 {
        match *self {
            Self::Exact(Verdict { value, plies, .. }) => {
                value * (MAX_VALUE + 256 - i32::from(plies))
            }
            Self::StaticEval { guess, bounds: [least, most], .. } => {
                guess.clamp(least * MAX_VALUE, most * MAX_VALUE)
            }
        }
    }

    /// Higher is better. At one value, a proof comes first, then a move that cannot lose, then the better guess.
    fn rank(&self) -> [i32; 3] {
        match *self {
            Self::Exact(_) => [self.value(), 1, 0],
            Self::StaticEval { guess, bounds: [least, _], .. } => [self.value(), least, guess],
        }
    }

    fn first_move(&self) -> Move {
        match self {
            Self::Exact(verdict) => verdict.mv,
            Self::StaticEval { pv, .. } => pv[0],
        }
    }
}

impl<E> Knowledge<'_, E> {
    /// The best `count` lines. `verdicts` are of the best moves, so no other move is worth more than the last.
    pub(super) fn lines<Q>(
        &mut self,
        root: &Q::Game,
        moves: &[Move],
        verdicts: &[Verdict],
        count: usize,
    ) -> Vec<Line>
    where
        Q: Question,
        E: Evaluator<Q::Game>,
    {
        let mut findings: Vec<_> = verdicts.iter().copied().map(Finding::Exact).collect();
        if verdicts.len() < count {
            let ceiling = verdicts.last().map_or(1, |verdict| verdict.value);
            let others = moves.iter().filter(|&&mv| verdicts.iter().all(|known| known.mv != mv));
            findings.extend(others.map(|&mv| self.appraise::<Q>(root, mv, ceiling, true)));
        }
        findings.sort_by_key(|finding| Reverse(finding.rank()));
        findings.truncate(count);
        let line = |finding: Finding| match (finding.value(), finding) {
            (_, Finding::Exact(verdict)) => self.proven_line::<Q>(root, verdict),
            (value, Finding::StaticEval { pv, .. }) => {
                Line::evaluated(Score::Centipawns(value), pv, root, self.evaluator)
            }
        };
        findings.into_iter().map(line).collect()
    }

    /// Whether one of the moves seems to leave the mover better off than the opponent.
    pub(super) fn seems_better<Q>(&mut self, root: &Q::Game, moves: &[Move]) -> bool
    where
        Q: Question,
        E: Evaluator<Q::Game>,
    {
        moves.iter().any(|&mv| self.appraise::<Q>(root, mv, 1, false).value() > 0)
    }

    /// The standing of a question, if it is settled.
    fn settled(&self, question: &impl Question) -> Option<Standing> {
        let stored = || Some(Entry(self.table.get(question.key())?).standing());
        question.at_a_glance().or_else(stored).filter(|standing| standing.answer().is_some())
    }

    /// What the proofs so far say of a move, and within that the evaluator, after the best reply if `deeper`.
    fn appraise<Q>(&mut self, state: &Q::Game, mv: Move, ceiling: i32, deeper: bool) -> Finding
    where
        Q: Question,
        E: Evaluator<Q::Game>,
    {
        let (next, mut bounds) = (state.after(mv), [-1, ceiling]);
        for (attacker, value) in [(state.mover(), 1), (next.mover(), -1)] {
            let question = Q::new(next, attacker);
            let Some(standing) = self.settled(&question) else { continue };
            if standing.answer() == Some(question.mover_attacks()) {
                return Finding::Exact(Verdict { mv, value, plies: standing.plies });
            }
            let bound = &mut bounds[usize::from(value == 1)];
            *bound = if *bound == value { 0 } else { *bound };
        }
        let [least, most] = bounds;
        if least >= most {
            return Finding::Exact(Verdict { mv, value: most, plies: next.plies_left() });
        }
        let (value, pv) = if deeper {
            let replies = next.moves().into_iter();
            let findings = replies.map(|reply| self.appraise::<Q>(&next, reply, 1, false));
            let best = findings.max_by_key(Finding::rank).expect("a finished game is settled");
            (best.value(), vec![mv, best.first_move()])
        } else {
            (self.evaluator.evaluate(&next).value, vec![mv])
        };
        Finding::StaticEval { guess: -value, bounds, pv }
    }

    /// A line in which every move keeps the value, as far as the table still holds the proofs.
    fn proven_line<Q: Question>(&self, root: &Q::Game, verdict: Verdict) -> Line {
        let (mut state, mut pv) = (root.after(verdict.mv), vec![verdict.mv]);
        let bound = verdict.plies.min(state.plies_left());
        let (mut value, mut plies) = (-verdict.value, verdict.plies);
        loop {
            // In a draw, a move keeps the value if it leaves the opponent no win.
            let attacker = if value == 1 { state.mover() } else { state.mover().opponent() };
            let question = Q::new(state, attacker);
            let keeping = state.moves().into_iter().filter_map(|mv| {
                let next = self.settled(&question.after(mv))?;
                let in_time = value == 0 || next.plies < plies;
                (next.answer() == Some(value == -1) && in_time).then_some((mv, next.plies))
            });
            let Some((mv, left)) = keeping.min_by_key(|&(_, left)| value * i32::from(left)) else {
                break;
            };
            pv.push(mv);
            (state, value, plies) = (state.after(mv), -value, left);
        }
        match verdict.value {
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
        let estimate = |guess, bounds| Finding::StaticEval { guess, bounds, pv: Vec::new() };
        let best_first = [
            Finding::Exact(Verdict { mv: Move::at(0, 0), value: 0, plies: 9 }),
            estimate(-50, [0, 1]),
            estimate(90, [-1, 0]),
            estimate(20, [-1, 0]),
        ];
        assert!(best_first.iter().all(|finding| finding.value() == 0));
        assert!(best_first.is_sorted_by(|a, b| a.rank() > b.rank()));
    }
}
