//! One iteration at the root: a line at a time, each in an aspiration window.

use super::abdada::DeferredMoves;
use super::node::Frame;
use super::pv;
use super::reductions::{self, EXHAUSTIVE, PLY};
use super::time_scale::{Iteration, TimeScale};
use super::value::{self, INFINITE, PROVEN};
use super::worker::{Aborted, Worker};
use crate::eval::Evaluator;
use crate::game::{Game, Move, MoveList};
use crate::search::params;
use crate::search::{Line, WdlModel};

const ASPIRATION_DEPTH: i32 = 8;
/// The plies between selective iterations. Most moves cost more than one, so a step of one would search much again.
const SELECTIVE_STEP: i32 = 2;
/// Selective iterations go on until their depth is this many times what the game can last, or this deep.
const SELECTIVE_REACH: (i32, i32) = (2, 100);

#[derive(Clone)]
struct RootMove {
    value: i32,
    /// Whether it failed high, so that its value is only a lower bound.
    is_bound: bool,
    pv: Vec<Move>,
}

/// The root moves, best first, as far as they are known.
#[derive(Clone)]
pub struct Root<G> {
    state: G,
    root_moves: Vec<RootMove>,
    lines: usize,
    window: i32,
    wdl: WdlModel,
    /// The iteration that is exhaustive, and so the last.
    last_depth: i32,
    /// The deepest iteration that the limits allow.
    max_depth: i32,
    /// The depth of the last whole iteration.
    pub depth: i32,
    pub time_scale: TimeScale,
    /// The nodes of this iteration under the moves that were tried first.
    first_move_nodes: u64,
}

impl<G: Game> Root<G> {
    /// Ranks the moves by a look at each, so that there is an answer however small the limit.
    pub fn new<E: Evaluator<G>>(
        state: G,
        moves: &[Move],
        lines: usize,
        max_depth: Option<u32>,
        worker: &mut Worker<G, E>,
    ) -> Self {
        let mut evaluate_move = |mv: Move| {
            let child = state.after(mv);
            let value = match (child.outcome(), child.winning_move()) {
                (Some(outcome), _) => value::of_outcome(outcome, state.mover(), 1),
                (None, Some(_)) => -value::mate_in(2),
                (None, None) => -worker.evaluate(&child).value,
            };
            RootMove { value, is_bound: false, pv: vec![mv] }
        };
        let mut root_moves: Vec<_> = moves.iter().map(|&mv| evaluate_move(mv)).collect();
        root_moves.sort_by_key(|root_move| -root_move.value);
        let uncertainty = worker.evaluate(&state).uncertainty;
        let window =
            params::aspiration_window() + params::aspiration_per_uncertainty() * uncertainty / 16;
        let reach = if E::SELECTIVE { SELECTIVE_REACH.0 } else { 1 };
        let last_depth = (reach * i32::from(state.plies_left())).min(SELECTIVE_REACH.1);
        let time_scale = TimeScale::new(uncertainty, state.plies_left());
        Self {
            state,
            root_moves,
            lines,
            window,
            wdl: WdlModel::new(&state, worker.evaluator),
            last_depth,
            max_depth: max_depth.map_or(u32::MAX, |depth| depth.max(1)).min(last_depth as u32)
                as i32,
            depth: 0,
            time_scale,
            first_move_nodes: 0,
        }
    }

    pub fn lines<E: Evaluator<G>>(&self, worker: &mut Worker<G, E>) -> Vec<Line> {
        let line = |RootMove { value, mut pv, .. }| {
            pv::complete(
                worker.shared.table,
                worker.evaluator,
                &self.state,
                (value, self.depth as usize),
                &mut pv,
            );
            match value {
                0 if self.is_exact() => Line::proven_draw(pv),
                _ => self.wdl.line(value::score(value), pv, worker.nodes),
            }
        };
        self.root_moves[..self.lines].iter().cloned().map(line).collect()
    }

    /// Whether no iteration is left, or none has anything to add, as every line ends within the depth searched.
    pub fn is_finished(&self) -> bool {
        let ends = |line: &RootMove| {
            value::plies_to_end(line.value).is_some_and(|plies| plies as i32 <= self.depth)
        };
        self.depth == self.max_depth || self.root_moves[..self.lines].iter().all(ends)
    }

    fn is_exact(&self) -> bool {
        self.depth == self.last_depth
    }

    /// Searches the next iteration. If that is cut short, a single line keeps what it has gained, and several stay
    /// as they were.
    pub fn deepen<E: Evaluator<G>>(&mut self, worker: &mut Worker<G, E>) -> Result<(), Aborted> {
        let step = if E::SELECTIVE { SELECTIVE_STEP } else { 1 };
        let plies = (self.depth + step).min(self.max_depth);
        let depth = if plies == self.last_depth { EXHAUSTIVE } else { plies * PLY };
        let (before, nodes_before) = (self.root_moves[..self.lines].to_vec(), worker.nodes);
        let result = (0..self.lines).try_for_each(|line| self.search_line(worker, line, depth));
        match result {
            Ok(()) => {
                self.root_moves[..self.lines].sort_by_key(|root_move| -root_move.value);
                self.depth = plies;
                let (old, new) = (&before[0], &self.root_moves[0]);
                self.time_scale.note(Iteration {
                    values: [old.value, new.value],
                    changed_move: old.pv[0] != new.pv[0],
                    nodes: worker.nodes - nodes_before,
                    first_move_nodes: std::mem::take(&mut self.first_move_nodes),
                });
            }
            // A loss is proven only once every move has been searched. The other moves will not be read again.
            Err(Aborted) if self.lines > 1 || self.root_moves[0].value <= -PROVEN => {
                self.root_moves[..self.lines].clone_from_slice(&before);
            }
            // A move that failed high is played, but a bound is no score: the last whole iteration's stands.
            Err(Aborted) if self.root_moves[0].is_bound && self.root_moves[0].value < PROVEN => {
                let (best, last) = (&mut self.root_moves[0], &before[0]);
                if best.pv[0] == last.pv[0] {
                    best.clone_from(last);
                } else if !value::is_proven(last.value) {
                    best.value = last.value;
                }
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
        depth: i32,
    ) -> Result<(), Aborted> {
        let expected = self.root_moves[line].value;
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
            let value = self.search_moves(worker, line, depth, alpha, beta)?;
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
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<i32, Aborted> {
        let root_moves = &mut self.root_moves[line..];
        let mut best_value = -INFINITE;
        let moves: MoveList = root_moves.iter().map(|root_move| root_move.pv[0]).collect();
        let mut fresh = moves.into_iter().zip((0..).map(reductions::root_lmr_weight));
        let mut deferred = DeferredMoves::new(worker.shared.busy, depth);
        while let Some((mv, lmr_weight)) = deferred.next(&self.state, || fresh.next()) {
            let frame = Frame { ply: 0, depth, alpha, beta, is_revisit: true, cost: 0 }.child(PLY);
            let nodes_before = worker.nodes;
            let value = worker.search_child::<true>(&self.state.after(mv), frame, lmr_weight)?;
            if lmr_weight == 0 {
                self.first_move_nodes += worker.nodes - nodes_before;
            }
            best_value = best_value.max(value);
            if value > alpha {
                alpha = value;
                worker.extend_pv(0, mv);
                let place = root_moves.iter().take_while(|other| other.pv[0] != mv).count();
                root_moves[place] =
                    RootMove { value, is_bound: value >= beta, pv: worker.pv[0].to_vec() };
                root_moves[..=place].rotate_right(1);
            }
            if value >= beta {
                break;
            }
        }
        Ok(best_value)
    }
}
