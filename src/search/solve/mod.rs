//! The exact value of a position, from two proofs: can the mover force a win, and can the opponent?
//!
//! `docs/solver.md` describes the method.

mod certify;
mod child;
mod cost;
mod dfpn;
mod lines;
mod node;
mod numbers;
mod parallel;
mod patterns;
#[cfg(test)]
mod tests;
mod ultimate;

use std::cell::RefCell;

use self::child::Child;
#[cfg(feature = "cost-training")]
pub use self::cost::training;
use self::cost::{CostModel, Predictable};
use self::dfpn::{Aborted, Context, Dfpn, SolveState};
use self::lines::SolvedMove;
use self::node::ClassicNode;
use self::ultimate::UltimateNode;
use super::helpers::Helpers;
use super::table::{Extent, Table};
use super::{Budget, Job, Line, Report, Score, Solution};
use crate::eval::{Evaluator, ZeroEval};
use crate::game::{Classic, Game, Move, Ultimate};

/// What the solver keeps between solves.
#[derive(Default)]
pub struct Solver {
    extent: Extent,
    age: u8,
    /// In place of the embedded one.
    model: Option<Box<CostModel>>,
}

impl Solver {
    /// `evaluators` has one for each thread that may be used.
    pub fn solve_ultimate(
        &mut self,
        job: Job<Ultimate>,
        evaluators: &mut [impl Evaluator<Ultimate>],
    ) -> Report {
        self.solve::<UltimateNode, _>(job, evaluators)
    }

    pub fn solve_classic(&mut self, job: Job<Classic>) -> Report {
        self.solve::<ClassicNode, _>(Job { pool: None, ..job }, &mut [ZeroEval])
    }

    fn solve<N: Predictable, E: Evaluator<N::Game>>(
        &mut self,
        job: Job<N::Game>,
        evaluators: &mut [E],
    ) -> Report {
        let Job { root, moves, lines, budget, memory, pool, progress, .. } = job;
        let pool = pool.filter(|_| !budget.must_repeat());
        let (shared, helpers) = (pool.map(|_| parallel::Shared::default()), Helpers::default());
        let context = self.context(memory, budget, shared.as_ref());
        let solve = SharedSolve { root, moves, lines, context, helpers };
        solve.helpers.run(
            pool,
            evaluators,
            |evaluator| solve.helper_thread::<N, E>(evaluator),
            |evaluator| solve.main_thread::<N, E>(evaluator, progress),
        )
    }

    /// Starts a new generation of the table.
    fn context<'a>(
        &'a mut self,
        memory: &'a mut [u8],
        budget: &'a Budget<'a>,
        shared: Option<&'a parallel::Shared>,
    ) -> Context<'a> {
        self.age = self.age.wrapping_add(1);
        let model = self.model.as_deref().unwrap_or(CostModel::embedded());
        Context { table: Table::new(memory, &self.extent), age: self.age, model, budget, shared }
    }
}

/// What the threads of one solve share.
struct SharedSolve<'a, G> {
    root: G,
    moves: &'a [Move],
    lines: usize,
    context: Context<'a>,
    helpers: Helpers,
}

impl<G: Game> SharedSolve<'_, G> {
    /// The thread that grows the table and gives the result.
    fn main_thread<N: Predictable<Game = G>, E: Evaluator<G>>(
        &self,
        evaluator: &mut E,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let (budget, solved) = (self.context.budget, RefCell::new(Vec::new()));
        let report = |state: &mut SolveState<E>| Report {
            lines: state.lines::<N>(&self.root, self.moves, &solved.borrow(), self.lines),
            depth: state.depth,
            seldepth: state.depth,
            nodes: self.helpers.total_nodes(state.nodes),
            time: budget.elapsed(),
            ..Report::default()
        };
        let mut due = Budget::REPORT_INTERVAL;
        let on_poll = &mut |state: &mut SolveState<E>| {
            state.grow_table(self.helpers.nodes_to_hold(state.nodes));
            if budget.elapsed() >= due {
                progress(&report(state));
                due = budget.elapsed() + Budget::REPORT_INTERVAL;
            }
            true
        };
        let mut dfpn = Dfpn::<N, E>::new(self.context, evaluator, on_poll);
        self.solve_lines(&mut dfpn, |exact| solved.borrow_mut().push(exact));
        let solution = match solved.borrow().as_slice() {
            found if found.len() == self.lines => Solution::from_sign(found[0].value),
            _ => Solution::Unknown,
        };
        let mut lines = report(&mut dfpn.state).lines;
        if solution != Solution::Unknown {
            // A limit that comes now leaves the value known, and only the line short.
            lines.iter_mut().try_for_each(|line| play_out_mate(&mut dfpn, self.root, line)).ok();
        }
        Report { solution: Some(solution), lines, ..report(&mut dfpn.state) }
    }

    fn helper_thread<N: Predictable<Game = G>, E: Evaluator<G>>(&self, evaluator: &mut E) {
        let mut poller = self.helpers.poller();
        let on_poll = &mut |state: &mut SolveState<E>| poller(state.nodes);
        self.solve_lines(&mut Dfpn::<N, E>::new(self.context, evaluator, on_poll), |_| {});
    }

    /// Finds the best move, and then for each further line the best of the rest, until a limit is reached.
    fn solve_lines<N: Predictable<Game = G>, E: Evaluator<G>>(
        &self,
        dfpn: &mut Dfpn<N, E>,
        mut on_solved: impl FnMut(SolvedMove),
    ) {
        let (mut left, mut upper_bound) = (self.moves.to_vec(), 1);
        for _ in 0..self.lines {
            let drawing_move = self.context.budget.drawing_move();
            let Ok(exact) = best_of(dfpn, self.root, &left, upper_bound, drawing_move) else {
                return;
            };
            left.retain(|&mv| mv != exact.mv);
            upper_bound = exact.value;
            on_solved(exact);
        }
    }
}

/// Takes a mate's line to the end of the game, by proving again what the table has lost.
fn play_out_mate<N: Predictable, E: Evaluator<N::Game>>(
    dfpn: &mut Dfpn<N, E>,
    root: N::Game,
    line: &mut Line,
) -> Result<(), Aborted> {
    let Score::Mate(moves) = line.score else { return Ok(()) };
    let winner = if moves > 0 { root.mover() } else { root.mover().opponent() };
    let mut state = line.pv.iter().fold(root, |state, &mv| state.after(mv));
    while !state.is_over() {
        let mv = match state.winning_move() {
            Some(mv) => mv,
            None => dfpn.solve_root(&N::new(state, winner), &state.moves())?.mv,
        };
        line.pv.push(mv);
        state = state.after(mv);
        // The new proof may be longer than the lost one, and any bound above a true one is true.
        if line.pv.len() > 2 * moves.unsigned_abs() as usize {
            line.score = Score::mate(moves > 0, line.pv.len() as u32);
        }
    }
    Ok(())
}

/// The best of some moves, none of which is worth more than `upper_bound`: 1, 0 or −1.
fn best_of<N: Predictable, E: Evaluator<N::Game>>(
    dfpn: &mut Dfpn<N, E>,
    root: N::Game,
    moves: &[Move],
    upper_bound: i32,
    drawing_move: Option<Move>,
) -> Result<SolvedMove, Aborted> {
    let [attacking, defending] =
        [root.mover(), root.mover().opponent()].map(|attacker| N::new(root, attacker));
    let succeeds = |child: &Child| child.numbers.disproof == 0;
    let exact =
        |child: Child, value| SolvedMove { mv: child.mv, value, plies: child.numbers.plies };
    if let Some(mv) = drawing_move {
        let win = Some(dfpn.solve_root(&attacking, moves)?).filter(succeeds);
        return Ok(win.map_or(SolvedMove { mv, value: 0, plies: 0 }, |win| exact(win, 1)));
    }
    // A forced win makes the other proof needless, so the side that the evaluator favours attacks first.
    let attacks_first = upper_bound == 1 && dfpn.state.seems_better::<N>(&root, moves);
    if attacks_first && let Some(win) = Some(dfpn.solve_root(&attacking, moves)?).filter(succeeds) {
        return Ok(exact(win, 1));
    }
    let defence = dfpn.solve_root(&defending, moves)?;
    if !succeeds(&defence) {
        return Ok(exact(defence, -1));
    }
    if upper_bound == 1
        && !attacks_first
        && let Some(win) = Some(dfpn.solve_root(&attacking, moves)?).filter(succeeds)
    {
        return Ok(exact(win, 1));
    }
    Ok(exact(defence, 0))
}
