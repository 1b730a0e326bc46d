//! The serial part of a round: sharing its simulations among disjoint subtrees, and merging what they found.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::leaf::Leaf;
use super::root::Root;
use super::simulation::backup;
use super::tree::{Edge, NONE, Slot, Tree};
use super::value::RootValue;
use crate::game::{Game, Move};

/// A round is cut into about this many batches, which bounds the threads that it can keep busy.
const BATCHES: u32 = 48;
/// A position hands out its simulations in at least this many steps.
const STEPS: u32 = 8;

/// Simulations to run in one subtree.
pub struct Task<'a, G> {
    slot: Slot<'a>,
    /// A copy of the subtree's edge, whose block other threads would otherwise share.
    pub edge: Edge,
    pub state: G,
    pub ply: u32,
    pub wanted: u32,
    /// Less than `wanted` if the subtree is proven first, or the search's node limit is reached.
    pub done: u32,
}

/// A position above the tasks.
struct InnerNode<'a, G> {
    slot: Slot<'a>,
    state: G,
    tasks: Range<usize>,
}

/// A round's work. It follows from the tree and the round's size, and from nothing else.
pub struct Plan<'a, G> {
    tree: Tree<'a>,
    pub tasks: Vec<Task<'a, G>>,
    /// Each comes after those below it.
    inner_nodes: Vec<InnerNode<'a, G>>,
    /// The simulations that make a batch. No task has more, unless its subtree is a leaf.
    pub grain: u32,
    /// As the round starts.
    pub root_value: RootValue,
}

impl<'a, G: Game> Plan<'a, G> {
    pub fn new(tree: Tree<'a>) -> Self {
        Self {
            tree,
            tasks: Vec::new(),
            inner_nodes: Vec::new(),
            grain: 0,
            root_value: RootValue::default(),
        }
    }

    /// Plans a round of `size` simulations from a root that is not settled.
    pub fn make<L: Leaf<G>>(&mut self, root: &Root<'a, G>, size: u32) {
        self.tasks.clear();
        self.inner_nodes.clear();
        self.grain = (size / BATCHES).max(L::SMALLEST_BATCH);
        self.root_value = root.value();
        self.share::<L>(&root.state, root.slots(), (root.ceiling(), 0), size, 1);
    }

    /// Stores the tasks' results, and backs them up the inner nodes. Returns the simulations done.
    pub fn merge<L: Leaf<G>>(&self) -> u32 {
        let done = |tasks: &[Task<G>]| tasks.iter().map(|task| task.done).sum::<u32>();
        self.tasks.iter().for_each(|task| task.slot.set(task.edge));
        for InnerNode { slot, state, tasks } in &self.inner_nodes {
            let edge = slot.get();
            let visits = edge.visits.saturating_add(done(&self.tasks[tasks.clone()]));
            slot.set(Edge {
                value: backup::<G, L>(self.tree, state, edge.replies),
                visits,
                ..edge
            });
        }
        done(&self.tasks)
    }

    /// Shares simulations among a position's moves as selection would, were their values to stay as they are.
    ///
    /// No value counts as more than `ceiling`, and `lead` is the mover's over the root's value.
    fn share<L: Leaf<G>>(
        &mut self,
        state: &G,
        slots: impl Iterator<Item = Slot<'a>>,
        (ceiling, lead): (i32, i32),
        size: u32,
        ply: u32,
    ) {
        let mut shares: ArrayVec<_, { Move::COUNT }> = ArrayVec::new();
        let mut visits = 0.0;
        slots.for_each(|slot| {
            visits += slot.visits() as f32;
            if slot.value().is_open() {
                shares.push((slot, 0));
            }
        });
        let exploration = L::exploration(visits, lead);
        let selection_score = |&(slot, share): &(Slot, u32)| {
            let exploration_bonus =
                L::exploration_bonus(slot.prior(), slot.visits().saturating_add(share));
            slot.value().get().min(ceiling) as f32 + exploration * exploration_bonus
        };
        let mut selection_scores: ArrayVec<_, { Move::COUNT }> =
            shares.iter().map(selection_score).collect();
        let mut left = size;
        while left > 0 {
            let best = first_greatest(&selection_scores);
            let (slot, share) = &mut shares[best];
            // Small steps for a move with few visits, whose score falls fast.
            let step = (slot.visits() / 4 + *share / 4 + 1).min(size.div_ceil(STEPS)).min(left);
            *share += step;
            left -= step;
            selection_scores[best] = selection_score(&shares[best]);
        }
        for &(slot, share) in shares.iter().filter(|(_, share)| *share > 0) {
            self.assign::<L>(slot, state.after(slot.mv()), share, ply);
        }
    }

    fn assign<L: Leaf<G>>(&mut self, slot: Slot<'a>, state: G, wanted: u32, ply: u32) {
        let edge = slot.get();
        if wanted <= self.grain || edge.replies == NONE {
            self.tasks.push(Task { slot, edge, state, ply, wanted, done: 0 });
        } else {
            let first = self.tasks.len();
            let lead = self.root_value.lead(edge.value.before(), ply);
            self.share::<L>(
                &state,
                self.tree.slots(edge.replies),
                (i32::MAX, lead),
                wanted,
                ply + 1,
            );
            self.inner_nodes.push(InnerNode { slot, state, tasks: first..self.tasks.len() });
        }
    }
}

fn first_greatest(numbers: &[f32]) -> usize {
    let mut best = (0, f32::MIN);
    for (index, &number) in numbers.iter().enumerate() {
        best = std::hint::select_unpredictable(number > best.1, (index, number), best);
    }
    best.0
}
