//! One iteration at the root: a line at a time, each in an aspiration window.

use super::node::Frame;
use super::pace::{Iteration, Pace};
use super::selectivity::{self, EXHAUSTIVE, PLY};
use super::tuning;
use super::turns::Turns;
use super::value::{self, INFINITE, PROVEN};
use super::worker::{Aborted, Worker};
use crate::eval::Evaluator;
use crate::game::{Game, Move, MoveList};
use crate::search::Line;

const ASPIRATION_DEPTH: i32 = 4;
/// Selective iterations go on until their depth is this many times what the game can last, or this deep.
const SELECTIVE_REACH: (i32, i32) = (2, 100);

#[derive(Clone)]
struct Candidate {
    value: i32,
    pv: Vec<Move>,
}

/// The root moves, best first, as far as they are known.
#[derive(Clone)]
pub struct Root<G> {
    state: G,
    candidates: Vec<Candidate>,
    lines: usize,
    window: i32,
    /// The iteration that is exhaustive, and so the last.
    last_depth: i32,
    /// The depth of the last whole iteration.
    pub depth: i32,
    pub pace: Pace,
    /// The nodes of this iteration under the moves that were tried first.
    first_move_nodes: u64,
}

impl<G: Game> Root<G> {
    /// Ranks the moves by a look at each, so that there is an answer however small the limit.
    pub fn new<E: Evaluator<G>>(
        state: G,
        moves: &[Move],
        lines: usize,
        worker: &mut Worker<G, E>,
    ) -> Self {
        let mut glance = |mv: Move| {
            let child = state.after(mv);
            match (child.outcome(), child.winning_move()) {
                (Some(outcome), _) => {
                    Candidate { value: value::of_outcome(outcome, state.mover(), 1), pv: vec![mv] }
                }
                (None, Some(reply)) => Candidate { value: -value::win_at(2), pv: vec![mv, reply] },
                (None, None) => Candidate { value: -worker.estimate(&child).value, pv: vec![mv] },
            }
        };
        let mut candidates: Vec<_> = moves.iter().map(|&mv| glance(mv)).collect();
        candidates.sort_by_key(|candidate| -candidate.value);
        let doubt = worker.estimate(&state).doubt;
        let window = tuning::WINDOW + tuning::WINDOW_PER_DOUBT * doubt / 16;
        let reach = if E::SELECTIVE { SELECTIVE_REACH.0 } else { 1 };
        let last_depth = (reach * i32::from(state.plies_left())).min(SELECTIVE_REACH.1);
        let pace = Pace::new(doubt);
        Self { state, candidates, lines, window, last_depth, depth: 0, pace, first_move_nodes: 0 }
    }

    pub fn lines(&self, evaluator: &mut impl Evaluator<G>) -> Vec<Line> {
        let line = |&Candidate { value, ref pv }| match value {
            0 if self.is_exact() => Line::proven_draw(pv.clone()),
            _ => Line::judged(value::score(value), pv.clone(), &self.state, evaluator),
        };
        self.candidates[..self.lines].iter().map(line).collect()
    }

    /// Whether more depth has nothing to add: every line is exact, or ends within the depth searched.
    pub fn is_settled(&self) -> bool {
        let ends = |line: &Candidate| {
            value::plies_to_end(line.value).is_some_and(|plies| plies as i32 <= self.depth)
        };
        self.is_exact() || self.candidates[..self.lines].iter().all(ends)
    }

    fn is_exact(&self) -> bool {
        self.depth == self.last_depth
    }

    /// Searches one ply deeper. If that is cut short, a single line keeps what it has gained, and several stay as they were.
    pub fn deepen<E: Evaluator<G>>(&mut self, worker: &mut Worker<G, E>) -> Result<(), Aborted> {
        let (before, nodes_before) = (self.candidates[..self.lines].to_vec(), worker.nodes);
        let result = (0..self.lines).try_for_each(|line| self.search_line(worker, line));
        match result {
            Ok(()) => {
                self.candidates[..self.lines].sort_by_key(|candidate| -candidate.value);
                self.depth += 1;
                let (old, new) = (&before[0], &self.candidates[0]);
                self.pace.note(Iteration {
                    values: [old.value, new.value],
                    changed_move: old.pv[0] != new.pv[0],
                    nodes: worker.nodes - nodes_before,
                    first_move_nodes: std::mem::take(&mut self.first_move_nodes),
                });
            }
            // A loss is proven only once every move has been searched. The other moves will not be read again.
            Err(Aborted) if self.lines > 1 || self.candidates[0].value <= -PROVEN => {
                self.candidates[..self.lines].clone_from_slice(&before);
            }
            Err(Aborted) => {}
        }
        result
    }

    /// Finds the best of the moves from `line` on, widening the window until its value lies inside.
    fn search_line<E: Evaluator<G>>(
        &mut self,
        worker: &mut Worker<G, E>,
        line: usize,
    ) -> Result<(), Aborted> {
        let expected = self.candidates[line].value;
        let mut margin = self.window;
        let around = |value: i32, offset: i32| match value + offset {
            edge if value::is_proven(value) || value::is_proven(edge) => INFINITE * offset.signum(),
            edge => edge,
        };
        let (mut alpha, mut beta) = match self.depth {
            ..ASPIRATION_DEPTH => (-INFINITE, INFINITE),
            _ => (around(expected, -margin), around(expected, margin)),
        };
        loop {
            let value = self.search_moves(worker, line, alpha, beta)?;
            margin *= 2;
            if value <= alpha {
                alpha = around(value, -margin);
            } else if value >= beta {
                beta = around(value, margin);
            } else {
                return Ok(());
            }
        }
    }

    /// Searches the moves from `line` on, bringing each that raises alpha to the front of them.
    fn search_moves<E: Evaluator<G>>(
        &mut self,
        worker: &mut Worker<G, E>,
        line: usize,
        mut alpha: i32,
        beta: i32,
    ) -> Result<i32, Aborted> {
        let depth =
            if self.depth + 1 == self.last_depth { EXHAUSTIVE } else { (self.depth + 1) * PLY };
        let candidates = &mut self.candidates[line..];
        let mut best_value = -INFINITE;
        let moves: MoveList = candidates.iter().map(|candidate| candidate.pv[0]).collect();
        let mut fresh = moves.into_iter().zip((0..).map(selectivity::root_lateness));
        let mut turns = Turns::new(worker.shared.marks, depth);
        while let Some((mv, lateness)) = turns.next(&self.state, || fresh.next()) {
            let frame = Frame { ply: 0, depth, alpha, beta }.child(PLY);
            let nodes_before = worker.nodes;
            let value = worker.search_child::<true>(&self.state.after(mv), frame, lateness)?;
            if lateness == 0 {
                self.first_move_nodes += worker.nodes - nodes_before;
            }
            best_value = best_value.max(value);
            if value > alpha {
                alpha = value;
                worker.extend_pv(0, mv);
                let place = candidates.iter().take_while(|other| other.pv[0] != mv).count();
                candidates[place] = Candidate { value, pv: worker.pv[0].to_vec() };
                candidates[..=place].rotate_right(1);
            }
            if value >= beta {
                break;
            }
        }
        Ok(best_value)
    }
}
