//! The parallel part of a round: its tasks, in batches that each have their own blocks and random numbers.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::free_list::FreeList;
use super::leaf::Leaf;
use super::plan::{Plan, Task};
use super::simulation::Simulator;
use super::tree::{Link, MOST_BLOCKS, Tree};
use super::value::RootValue;
use crate::game::Game;
use crate::rng::{self, Purpose};

/// The blocks set aside for each simulation. Most take one or none, and a free move takes several.
const BLOCKS_EACH: usize = 4;

/// What every batch of a round shares.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub tree: Tree<'a>,
    pub seed: u64,
    pub root_value: RootValue,
    /// Its place in the life of the tree, from 1.
    pub number: u64,
}

/// One thread's work at a time. Its result does not depend on which thread, or when.
struct Batch<'a, 't, G> {
    number: u64,
    tasks: &'a mut [Task<'t, G>],
    blocks: &'a [Link],
    seldepth: u32,
}

impl Round<'_> {
    /// Runs a plan's tasks, on a thread for each leaf, up to `limit` simulations. Returns the deepest ply reached.
    ///
    /// A round that the limit may cut short runs in order on one thread. If the limit is just what the round would
    /// have done anyway, nothing is cut: that is how a node count replays a timed search.
    pub fn run<G: Game, L: Leaf<G>>(
        self,
        plan: &mut Plan<G>,
        free_list: &mut FreeList,
        leaves: &mut [L],
        mut limit: u64,
    ) -> u32 {
        let size = wanted(&plan.tasks);
        let mut batches = cut(plan);
        free_list.prepare(self.tree, size * BLOCKS_EACH + batches.len() * MOST_BLOCKS);
        let mut blocks = &free_list.ready[..];
        for batch in &mut batches {
            let share = (free_list.ready.len() * wanted(batch.tasks) / size).max(MOST_BLOCKS);
            let share = share.min(wanted(batch.tasks) * BLOCKS_EACH + MOST_BLOCKS);
            (batch.blocks, blocks) = blocks.split_at(share.min(blocks.len()));
        }

        let threads = leaves.len().min(batches.len() / 2);
        if threads < 2 || limit < size as u64 {
            for batch in &mut batches {
                self.work(batch, &mut leaves[0], &mut limit);
            }
        } else {
            let queue = Mutex::new(batches.iter_mut());
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            leaves[..threads].par_iter_mut().for_each(|leaf| {
                std::iter::from_fn(next).for_each(|batch| self.work(batch, leaf, &mut { limit }));
            });
        }

        let seldepth = batches.iter().map(|batch| batch.seldepth).max().unwrap_or(0);
        let unused: Vec<_> = batches.iter().map(|batch| batch.blocks).chain([blocks]).collect();
        free_list.ready = unused.concat();
        seldepth
    }

    fn work<G: Game, L: Leaf<G>>(self, batch: &mut Batch<G>, leaf: &mut L, limit: &mut u64) {
        let rng = rng::stream(self.seed, Purpose::Mcts, [self.number, batch.number]);
        let mut simulator = Simulator {
            tree: self.tree,
            leaf,
            rng,
            blocks: batch.blocks,
            seldepth: 0,
            root_value: self.root_value,
        };
        for task in &mut *batch.tasks {
            let (mut edge, mut done) = (task.edge, 0);
            while done < task.wanted && *limit > 0 && edge.value.is_open() {
                edge = simulator.simulate(&task.state, edge, task.ply);
                done += 1;
                *limit -= 1;
            }
            (task.edge, task.done) = (edge, done);
        }
        batch.seldepth = simulator.seldepth;
        batch.blocks = &batch.blocks[batch.blocks.len() - simulator.blocks.len()..];
    }
}

fn wanted<G>(tasks: &[Task<G>]) -> usize {
    tasks.iter().map(|task| task.wanted as usize).sum()
}

/// Groups neighbouring tasks until each group has a grain of simulations. The largest come first, to end together.
fn cut<'a, 't, G>(plan: &'a mut Plan<'t, G>) -> Vec<Batch<'a, 't, G>> {
    let (grain, mut size) = (plan.grain, 0);
    let groups = plan.tasks.split_inclusive_mut(|task| {
        size = if size < grain { size + task.wanted } else { task.wanted };
        size >= grain
    });
    let batch = |(tasks, number)| Batch { number, tasks, blocks: &[], seldepth: 0 };
    let mut batches: Vec<_> = groups.zip(0..).map(batch).collect();
    batches.sort_by_cached_key(|batch| std::cmp::Reverse(wanted(batch.tasks)));
    batches
}
