//! Monte Carlo tree search on one tree, with the same result on any number of threads.
//!
//! The search goes in rounds. Each is planned serially, run in parallel on disjoint subtrees, and merged serially.
//! A round's size follows from the node count, and the clock only decides whether another one starts.

mod free_list;
mod leaf;
mod network_leaf;
mod plan;
mod playout_leaf;
mod reuse;
mod root;
mod round;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;
mod value;

use self::free_list::FreeList;
use self::leaf::Leaf;
pub use self::network_leaf::NetworkLeaf;
use self::plan::Plan;
pub use self::playout_leaf::PlayoutLeaf;
use self::root::Root;
use self::round::Round;
use self::simulation::Simulator;
use self::tree::{Link, MOST_BLOCKS, Tree};
use self::value::{RootValue, Value};
use super::{Budget, Job, Report};
use crate::game::Game;
use crate::rng::{self, Purpose};

/// A round adds one simulation for each this many that the search has done.
const GROWTH: u64 = 24;

/// What MCTS keeps between moves, beside the tree in the job's memory.
pub struct Mcts<G> {
    /// The position at the top of the tree, and its moves.
    top: Option<(G, Link)>,
    free_list: FreeList,
    rounds: u64,
}

impl<G> Default for Mcts<G> {
    fn default() -> Self {
        Self { top: None, free_list: FreeList::default(), rounds: 0 }
    }
}

impl<G: Game> Mcts<G> {
    /// Searches on as many of the job's threads as there are `leaves`: one at least.
    pub fn search<L: Leaf<G>>(&mut self, job: Job<G>, leaves: &mut [L]) -> Report {
        match job.pool {
            Some(pool) => pool.install(|| self.run(job, leaves)),
            None => self.run(job, &mut leaves[..1]),
        }
    }

    fn run<L: Leaf<G>>(&mut self, job: Job<G>, leaves: &mut [L]) -> Report {
        let Job { root: state, moves, lines, seed, budget, memory, progress, .. } = job;
        let tree = Tree::new(memory);
        let top =
            self.reuse(tree, &state).unwrap_or_else(|| self.new_tree(tree, &state, seed, leaves));
        self.top = Some((state, top));
        let root = Root::new(tree, top, state, moves, lines);
        let mut plan = Plan::new(tree);
        let (mut nodes, mut seldepth) = (0, 0);
        let mut next_report = Budget::REPORT_INTERVAL / 16;
        while nodes < budget.max_nodes() && !self.is_done::<L>(tree, &root, budget) {
            let time = budget.elapsed();
            if time >= next_report {
                progress(&report(&root, &mut leaves[0], nodes, seldepth, budget));
                next_report = time + time.min(Budget::REPORT_INTERVAL);
            }
            self.rounds += 1;
            plan.make::<L>(&root, (nodes / GROWTH).clamp(1, L::LARGEST_ROUND.into()) as u32);
            let round = Round { tree, seed, root_value: plan.root_value, number: self.rounds };
            let deepest =
                round.run(&mut plan, &mut self.free_list, leaves, budget.max_nodes() - nodes);
            seldepth = seldepth.max(deepest);
            nodes += u64::from(plan.merge::<L>());
        }
        report(&root, &mut leaves[0], nodes, seldepth, budget)
    }

    /// The moves of `state` in the last search's tree, the rest of which is given back.
    fn reuse(&mut self, tree: Tree, state: &G) -> Option<Link> {
        let (last, top) = self.top?;
        if last == *state {
            return Some(top);
        }
        reuse::detach(tree, top, &last, state).inspect(|_| self.free_list.free(top))
    }

    /// Starts a new tree.
    fn new_tree<L: Leaf<G>>(&mut self, tree: Tree, state: &G, seed: u64, leaves: &mut [L]) -> Link {
        *self = Self::default();
        self.free_list.prepare(tree, MOST_BLOCKS);
        let (rng, blocks) = (rng::stream(seed, Purpose::Mcts, [0, 0]), &self.free_list.ready[..]);
        let mut simulator = Simulator {
            tree,
            leaf: &mut leaves[0],
            rng,
            blocks,
            seldepth: 0,
            root_value: RootValue::default(),
        };
        let top = simulator.expand(state, Value::ZERO);
        self.free_list.ready = simulator.blocks.to_vec();
        top
    }

    fn is_done<L: Leaf<G>>(&self, tree: Tree, root: &Root<G>, budget: &Budget) -> bool {
        let is_deep =
            |depth: u32| self.free_list.is_exhausted(tree) || root.depth::<L>() >= depth as usize;
        root.is_settled()
            || budget.is_out()
            || (budget.is_past_soft_limit(0) && budget.is_past_soft_limit(time_scale::<G, L>(root)))
            || budget.max_depth().is_some_and(is_deep)
    }
}

/// The percentage of the soft time limit to use: 180 − 1.5 · the best move's percentage of the visits.
fn time_scale<G: Game, L: Leaf<G>>(root: &Root<G>) -> u32 {
    if root.slots().count() == 1 {
        0
    } else {
        180 - 3 * root.best_move_visit_share::<L>() as u32 / 2
    }
}

fn report<G: Game, L: Leaf<G>>(
    root: &Root<G>,
    leaf: &mut L,
    nodes: u64,
    seldepth: u32,
    budget: &Budget,
) -> Report {
    let lines = root.lines(leaf);
    let depth = root.depth::<L>() as u32;
    let visits = root.slots().map(|slot| (slot.mv(), slot.visits().into())).collect();
    Report { depth, seldepth, nodes, time: budget.elapsed(), lines, solution: None, visits }
}
