//! The exact value of a position: alpha-beta over win, draw and loss, with a transposition table.

use arrayvec::ArrayVec;

use super::table::{Extent, Table};
use super::{Budget, Job, Line, Report, Score, Solution};
use crate::game::{Game, Move};

#[derive(Default)]
pub struct Solver {
    extent: Extent,
}

struct Prover<'a> {
    table: Table<'a>,
    budget: &'a Budget<'a>,
    nodes: u64,
    /// Is told the node count now and then.
    tick: &'a mut dyn FnMut(u64),
}

impl Solver {
    pub fn search<G: Game>(&mut self, job: Job<G>) -> Report {
        let Job { root, moves, budget, memory, progress, .. } = job;
        let lines = vec![Line::new(Score::Centipawns(0), vec![moves[0]])];
        let mut latest = Report { depth: 1, seldepth: 1, lines, ..Report::default() };
        let tick = &mut |nodes| {
            if budget.elapsed() >= latest.time + Budget::REPORT_INTERVAL {
                (latest.nodes, latest.time) = (nodes, budget.elapsed());
                progress(&latest);
            }
        };
        let table = Table::new(memory, &self.extent);
        let mut prover = Prover { table, budget, nodes: 0, tick };
        let (mut best_move, mut best, mut finished) = (moves[0], -1, true);
        for mv in ordered(&root, moves) {
            match prover.value(&root.after(mv), -1, -best, 1) {
                None => finished = false,
                Some(value) if -value > best => (best_move, best) = (mv, -value),
                Some(_) => {}
            }
            if best == 1 || !finished {
                break;
            }
        }
        let plies = root.plies_left().into();
        let solution = if finished { Solution::from_sign(best) } else { Solution::Unknown };
        let line = match solution {
            Solution::Win | Solution::Loss => {
                Line::new(Score::mate(best > 0, plies), vec![best_move])
            }
            Solution::Draw => Line::proven_draw(vec![best_move]),
            Solution::Unknown => Line::new(Score::Centipawns(0), vec![best_move]),
        };
        let (nodes, time) = (prover.nodes, budget.elapsed());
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
    fn value<G: Game>(&mut self, state: &G, alpha: i32, beta: i32, ply: u32) -> Option<i32> {
        if self.nodes == self.budget.max_nodes()
            || (self.nodes.is_multiple_of(512) && self.budget.is_out())
        {
            return None;
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(4096) {
            (self.tick)(self.nodes);
        }
        self.table.grow_to(self.nodes);
        if let Some(outcome) = state.outcome() {
            return Some(outcome.sign_for(state.mover()));
        }
        if state.winning_move().is_some() {
            return Some(1);
        }
        let most = i32::from(state.may_win(state.mover()));
        let least = -i32::from(state.may_win(state.mover().opponent()));
        let (alpha, beta) = (alpha.max(least), beta.min(most));
        if alpha >= beta {
            return Some(if most <= alpha { most } else { least });
        }
        if ply >= self.budget.max_depth() {
            return None;
        }
        let key = state.key() ^ (alpha + 3 * beta) as u64;
        if let Some(entry) = self.table.get(key) {
            return Some(entry as i32 - 2);
        }
        let mut best = -1;
        for mv in ordered(state, &state.moves()) {
            best = best.max(-self.value(&state.after(mv), -beta, -alpha.max(best), ply + 1)?);
            if best >= beta {
                break;
            }
        }
        self.table.put(key, (best + 2) as u64, |entry| i32::from(entry != 0));
        Some(best)
    }
}

/// Forcing moves first: those that leave few replies, and few cells to play on.
fn ordered<G: Game>(state: &G, moves: &[Move]) -> impl Iterator<Item = Move> + use<G> {
    let burden = |child: G| 2 * u32::from(child.move_count()) + 3 * u32::from(child.plies_left());
    let mut moves: ArrayVec<_, { Move::COUNT }> =
        moves.iter().map(|&mv| (burden(state.after(mv)), mv)).collect();
    moves.sort_unstable();
    moves.into_iter().map(|(_, mv)| mv)
}
