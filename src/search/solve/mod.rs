//! The exact value of a position: alpha-beta over win, draw and loss, with a transposition table.

use super::table::{Extent, Table};
use super::{Budget, Job, Line, Report, Score, Solution};
use crate::game::Game;

#[derive(Default)]
pub struct Solver {
    extent: Extent,
}

struct Prover<'a> {
    table: Table<'a>,
    budget: &'a Budget<'a>,
    nodes: u64,
}

impl Solver {
    pub fn search<G: Game>(&mut self, job: Job<G>) -> Report {
        let mut prover =
            Prover { table: Table::new(job.memory, &self.extent), budget: job.budget, nodes: 0 };
        let (mut best_move, mut best, mut finished) = (job.moves[0], -1, true);
        for &mv in job.moves {
            match prover.value(&job.root.after(mv), -1, -best) {
                None => finished = false,
                Some(value) if -value > best => (best_move, best) = (mv, -value),
                Some(_) => {}
            }
            if best == 1 || !finished {
                break;
            }
        }
        let plies = job.root.plies_left().into();
        let solution = if finished { Solution::from_sign(best) } else { Solution::Unknown };
        let line = match solution {
            Solution::Win | Solution::Loss => {
                Line::new(Score::mate(best > 0, plies), vec![best_move])
            }
            Solution::Draw => Line::proven_draw(vec![best_move]),
            Solution::Unknown => Line::new(Score::Centipawns(0), vec![best_move]),
        };
        let (nodes, time) = (prover.nodes, job.budget.elapsed());
        Report {
            depth: plies,
            seldepth: plies,
            nodes,
            time,
            lines: vec![line],
            solution: Some(solution),
        }
    }
}

impl Prover<'_> {
    /// The mover's value, from −1 to 1, or a bound on it outside the window; `None` once a limit is reached.
    fn value<G: Game>(&mut self, state: &G, alpha: i32, beta: i32) -> Option<i32> {
        if self.nodes == self.budget.max_nodes()
            || (self.nodes.is_multiple_of(512) && self.budget.is_out())
        {
            return None;
        }
        self.nodes += 1;
        self.table.grow_to(self.nodes);
        if let Some(outcome) = state.outcome() {
            return Some(outcome.sign_for(state.mover()));
        }
        if state.winning_move().is_some() {
            return Some(1);
        }
        let key = state.key() ^ (alpha + 3 * beta) as u64;
        if let Some(entry) = self.table.get(key) {
            return Some(entry as i32 - 2);
        }
        let mut best = -1;
        for mv in state.moves() {
            best = best.max(-self.value(&state.after(mv), -beta, -alpha.max(best))?);
            if best >= beta {
                break;
            }
        }
        self.table.put(key, (best + 2) as u64, |entry| i32::from(entry != 0));
        Some(best)
    }
}
