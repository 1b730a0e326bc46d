//! The exact value of a position, from two proofs: can the mover force a win, and can the opponent?
//!
//! `docs/solver.md` describes the method.

mod cost;
mod lines;
mod prover;
mod question;
mod shapes;
mod standing;
#[cfg(test)]
mod tests;
mod ultimate;

use std::cell::RefCell;

use self::cost::Costed;
use self::lines::Verdict;
use self::prover::{Child, Halt, Knowledge, Prover};
use self::question::ClassicQuestion;
use self::ultimate::UltimateQuestion;
use super::table::{Extent, Table};
use super::{Budget, Job, Report, Solution};
use crate::eval::Evaluator;
use crate::game::{Classic, Game, Move, Ultimate};

/// What the solver keeps between solves.
#[derive(Default)]
pub struct Solver {
    extent: Extent,
    age: u8,
}

impl Solver {
    pub fn solve_ultimate(
        &mut self,
        job: Job<Ultimate>,
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> Report {
        self.solve::<UltimateQuestion, _>(job, evaluator)
    }

    pub fn solve_classic(
        &mut self,
        job: Job<Classic>,
        evaluator: &mut impl Evaluator<Classic>,
    ) -> Report {
        self.solve::<ClassicQuestion, _>(job, evaluator)
    }

    fn solve<Q: Costed, E: Evaluator<Q::Game>>(
        &mut self,
        job: Job<Q::Game>,
        evaluator: &mut E,
    ) -> Report {
        let Job { root, moves, lines, budget, memory, progress, .. } = job;
        self.age = self.age.wrapping_add(1);
        let verdicts = RefCell::new(Vec::new());
        let report = |known: &mut Knowledge<E>| Report {
            lines: known.lines::<Q>(&root, moves, &verdicts.borrow(), lines),
            depth: known.depth,
            seldepth: known.depth,
            nodes: known.nodes,
            time: budget.elapsed(),
            solution: None,
        };
        let mut due = Budget::REPORT_INTERVAL;
        let tick = &mut |known: &mut Knowledge<E>| {
            if budget.elapsed() >= due {
                progress(&report(known));
                due = budget.elapsed() + Budget::REPORT_INTERVAL;
            }
        };
        let table = Table::new(memory, &self.extent);
        let known = Knowledge { table, evaluator, nodes: 0, depth: 1 };
        let mut prover = Prover::<Q, E>::new(known, self.age, budget, tick);
        let (mut left, mut ceiling) = (moves.to_vec(), 1);
        while verdicts.borrow().len() < lines
            && let Ok(verdict) = best_of(&mut prover, root, &left, ceiling)
        {
            left.retain(|&mv| mv != verdict.mv);
            ceiling = verdict.value;
            verdicts.borrow_mut().push(verdict);
        }
        let solution = match verdicts.borrow().as_slice() {
            found if found.len() == lines => Solution::from_sign(found[0].value),
            _ => Solution::Unknown,
        };
        Report { solution: Some(solution), ..report(&mut prover.known) }
    }
}

/// The best of some moves, none of which is worth more than `ceiling`.
fn best_of<Q: Costed, E: Evaluator<Q::Game>>(
    prover: &mut Prover<Q, E>,
    root: Q::Game,
    moves: &[Move],
    ceiling: i32,
) -> Result<Verdict, Halt> {
    let [attacking, defending] =
        [root.mover(), root.mover().opponent()].map(|attacker| Q::new(root, attacker));
    let succeeds = |child: &Child| child.standing.failure == 0;
    let verdict =
        |child: Child, value| Verdict { mv: child.mv, value, plies: child.standing.plies };
    // A forced win makes the other proof needless, so the side that stands better attacks first.
    let hopeful = ceiling == 1 && prover.known.seems_better::<Q>(&root, moves);
    if hopeful && let Some(win) = Some(prover.settle(&attacking, moves)?).filter(succeeds) {
        return Ok(verdict(win, 1));
    }
    let defence = prover.settle(&defending, moves)?;
    if !succeeds(&defence) {
        return Ok(verdict(defence, -1));
    }
    if ceiling == 1
        && !hopeful
        && let Some(win) = Some(prover.settle(&attacking, moves)?).filter(succeeds)
    {
        return Ok(verdict(win, 1));
    }
    Ok(verdict(defence, 0))
}
