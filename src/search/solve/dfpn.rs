//! Depth-first proof-number search (df-pn), with heuristic initialization (df-pn+) and the 1 + ε trick.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::child::{self, Child, Children, Selection};
use super::cost::{CorrectionHistory, CostModel, Predictable, Prediction};
use super::numbers::{Entry, INFINITY, ProofNumbers};
use super::parallel::{self, MIN_SHARED, Path};
use crate::eval::Evaluator;
use crate::eval::simd::chosen_level;
use crate::game::Move;
use crate::search::Budget;
use crate::search::table::Table;

/// The clock is read, and the table grown, once in this many nodes.
const POLL_NODES: u64 = 1024;

/// A limit was reached, or below the root, another thread has made the work needless.
pub struct Aborted;

/// A child with no static result, which waits for its table probe.
struct Pending<N> {
    mv: Move,
    node: N,
    key: u64,
}

/// A node is searched while both its numbers are below these.
#[derive(Clone, Copy)]
struct Thresholds {
    proof: u64,
    disproof: u64,
}

/// The part of the search that a report is made from.
pub struct SolveState<'a, E> {
    pub table: Table<'a>,
    pub evaluator: &'a mut E,
    pub nodes: u64,
    /// The deepest ply reached.
    pub depth: u32,
}

impl<E> SolveState<'_, E> {
    /// Makes room for what so many nodes store. Most are never searched, and store nothing.
    pub fn grow_table(&self, nodes: u64) {
        self.table.grow_to(nodes / 10);
    }
}

/// Is called now and then, and says whether to go on.
pub type Poll<'a, E> = &'a mut dyn FnMut(&mut SolveState<E>) -> bool;

/// What all the threads of a solve start from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub table: Table<'a>,
    /// The table's generation.
    pub age: u8,
    pub model: &'a CostModel,
    pub budget: &'a Budget<'a>,
    /// `None` on one thread.
    pub shared: Option<&'a parallel::Shared>,
}

/// One thread's search.
pub struct Dfpn<'a, N, E> {
    pub state: SolveState<'a, E>,
    model: &'a CostModel,
    corrections: CorrectionHistory,
    level: Level,
    age: u8,
    pub budget: &'a Budget<'a>,
    on_poll: Poll<'a, E>,
    /// `None` on one thread.
    path: Option<Path<'a>>,
    /// Whether the last poll found that the search should start again from the root.
    is_stale: bool,
    /// A buffer for [`Dfpn::expand`].
    pending: Vec<Pending<N>>,
}

impl<'a, N: Predictable, E: Evaluator<N::Game>> Dfpn<'a, N, E> {
    pub fn new(context: Context<'a>, evaluator: &'a mut E, on_poll: Poll<'a, E>) -> Self {
        let Context { table, age, model, budget, shared } = context;
        Self {
            state: SolveState { table, evaluator, nodes: 0, depth: 1 },
            model,
            corrections: CorrectionHistory::new(),
            level: chosen_level(),
            age,
            budget,
            on_poll,
            path: shared.map(Path::new),
            is_stale: false,
            pending: Vec::with_capacity(Move::COUNT),
        }
    }

    /// Solves the root among `moves`. Returns a move that succeeds, or else the one that holds out longest.
    pub fn solve_root(&mut self, root: &N, moves: &[Move]) -> Result<Child, Aborted> {
        let mut children = Children::new();
        loop {
            children.clear();
            self.path.iter_mut().for_each(Path::start_at_root);
            let unlimited = Thresholds { proof: INFINITY, disproof: INFINITY };
            let expanded = self.expand(root, moves, 0, &mut children);
            match expanded.and_then(|()| self.mid(root, &mut children, unlimited, 0)) {
                Ok(_) => break,
                Err(Aborted) if self.is_stale => {}
                Err(Aborted) => return Err(Aborted),
            }
        }
        self.path.iter().for_each(Path::announce_solved_root);
        let rank = |child: &&Child| (child.numbers.disproof, u8::MAX - child.numbers.plies);
        Ok(*children.iter().min_by_key(rank).expect("there is a move"))
    }

    /// The root's numbers as the table has them, with no search.
    pub fn root_numbers(&mut self, root: &N, moves: &[Move]) -> Result<ProofNumbers, Aborted> {
        let mut children = Children::new();
        self.expand(root, moves, 0, &mut children)?;
        self.mid(root, &mut children, Thresholds { proof: 0, disproof: 0 }, 0)
    }

    /// Searches a node with no static result, until it is solved or reaches a threshold.
    fn search(
        &mut self,
        node: &N,
        prediction: Option<Prediction>,
        thresholds: Thresholds,
        ply: u32,
    ) -> Result<ProofNumbers, Aborted> {
        // Table probe: a transposition may have solved the node since its parent was expanded.
        let (key, nodes_before) = (node.key(), self.state.nodes);
        let earlier = self.state.table.get(key).map(Entry);
        if let Some(numbers) = earlier.and_then(Entry::solved) {
            return Ok(numbers);
        }

        // Expansion and MID.
        let (mut moves, mut children) = (ArrayVec::<_, { Move::COUNT }>::new(), Children::new());
        node.for_each_candidate(|mv| moves.push(mv));
        self.expand(node, &moves, ply, &mut children)?;
        let numbers = self.mid(node, &mut children, thresholds, ply)?;

        // Correction history update.
        let work = earlier.map_or(0, Entry::work) + self.state.nodes - nodes_before;
        if let Some((prediction, succeeded)) = prediction.zip(numbers.result()) {
            self.corrections.update(prediction, node.contexts(), succeeded, work);
        }

        // Another thread may have solved the node meanwhile.
        if self.path.is_some()
            && let Some(solved) = self.state.table.get(key).map(Entry).and_then(Entry::solved)
        {
            return Ok(solved);
        }
        self.store(key, numbers, work);
        Ok(numbers)
    }

    #[inline]
    fn store(&self, key: u64, numbers: ProofNumbers, work: u64) {
        let entry = Entry::new(numbers, work, self.age);
        self.state.table.put(key, entry.0, |entry| Entry(entry).priority(self.age));
    }

    /// Gives each child its numbers: static, stored or predicted. It stops at a move that is known to succeed.
    fn expand(
        &mut self,
        node: &N,
        moves: &[Move],
        ply: u32,
        children: &mut Children,
    ) -> Result<(), Aborted> {
        if self.budget.max_depth().is_some_and(|depth| ply >= depth) {
            return Err(Aborted);
        }
        self.state.depth = self.state.depth.max(ply + 1);
        dispatch!(self.level, simd => self.expand_with(simd, node, moves, ply, children))
    }

    #[expect(clippy::inline_always, reason = "it takes on its caller's instruction set")]
    #[inline(always)]
    fn expand_with<S: Simd>(
        &mut self,
        simd: S,
        node: &N,
        moves: &[Move],
        ply: u32,
        children: &mut Children,
    ) -> Result<(), Aborted> {
        // Static results.
        self.pending.clear();
        for &mv in moves {
            self.count_node()?;
            let node = node.after(mv);
            if let Some(numbers) = node.static_result() {
                children.push(Child { mv, numbers, prediction: None });
                if numbers.disproof == 0 {
                    return Ok(());
                }
            } else {
                let key = node.key();
                self.state.table.prefetch(key);
                self.pending.push(Pending { mv, node, key });
            }
        }

        // A lone child needs no prediction: with numbers of 1 it is searched at once, under this node's thresholds.
        // The root's has one all the same, as `root_numbers` reports it.
        if self.pending.len() <= usize::from(ply > 0) {
            for &Pending { mv, key, .. } in &self.pending {
                let stored = self.state.table.get(key).map(|entry| Entry(entry).numbers());
                let numbers = stored.unwrap_or(ProofNumbers::unsolved(1, 1));
                children.push(Child { mv, numbers, prediction: None });
            }
            return Ok(());
        }

        // Table probes, or else heuristic initialization. The predictor is made first, while the entries are being fetched.
        let mut predict = node.predictor(simd, self.model, self.state.evaluator);
        for &Pending { mv, ref node, key } in &self.pending {
            if let Some(entry) = self.state.table.get(key) {
                let numbers = Entry(entry).numbers();
                children.push(Child { mv, numbers, prediction: None });
                if numbers.disproof == 0 {
                    return Ok(());
                }
            } else {
                let prediction = predict(mv, node);
                let numbers = self.corrections.apply(prediction, node.contexts()).numbers();
                children.push(Child { mv, numbers, prediction: Some(prediction) });
            }
        }
        Ok(())
    }

    /// Multiple iterative deepening (MID): searches the most-proving child until the node reaches a threshold.
    #[inline]
    fn mid(
        &mut self,
        node: &N,
        children: &mut [Child],
        thresholds: Thresholds,
        ply: u32,
    ) -> Result<ProofNumbers, Aborted> {
        loop {
            let Selection { mut best, numbers, second } = match child::select(children) {
                ControlFlow::Continue(selection) => selection,
                ControlFlow::Break(solved) => return Ok(solved),
            };
            if numbers.proof >= thresholds.proof || numbers.disproof >= thresholds.disproof {
                return Ok(numbers);
            }
            let should_fail = numbers.disproof < numbers.proof;
            let mut disproof = thresholds.proof.min(widened(second, should_fail));
            let is_shared =
                self.path.is_some() && numbers.proof.min(numbers.disproof) >= MIN_SHARED;
            if let Some(path) = self.path.as_mut().filter(|_| is_shared) {
                best = path.enter(node, children, best, should_fail);
                if children[best].numbers.disproof > numbers.proof {
                    disproof = widened(children[best].numbers.disproof, should_fail);
                }
            }
            let child = &mut children[best];
            let proof = thresholds.disproof - numbers.disproof + child.numbers.proof;
            let child_thresholds = Thresholds { proof, disproof };
            child.numbers =
                self.search(&node.after(child.mv), child.prediction, child_thresholds, ply + 1)?;
            if let Some(path) = self.path.as_mut().filter(|_| is_shared) {
                path.leave();
                parallel::refresh(self.state.table, node, children);
            }
        }
    }

    /// The only place where nodes or time end a solve, so that a node count replays it.
    #[inline]
    pub fn count_node(&mut self) -> Result<(), Aborted> {
        let nodes = self.state.nodes;
        if nodes == self.budget.max_nodes() || (nodes.is_multiple_of(POLL_NODES) && !self.poll()) {
            return Err(Aborted);
        }
        self.state.nodes += 1;
        Ok(())
    }

    /// Whether the search may go on.
    #[cold]
    fn poll(&mut self) -> bool {
        let going_on = !self.budget.is_out() && (self.on_poll)(&mut self.state);
        self.is_stale =
            going_on && self.path.as_ref().is_some_and(|path| path.is_stale(self.state.table));
        going_on && !self.is_stale
    }
}

/// The 1 + ε trick saves switching back and forth between the two best children.
///
/// Where the mover should fail, every child must be solved anyway, so ε is 7. Elsewhere it is 1/4.
#[inline]
fn widened(number: u64, should_fail: bool) -> u64 {
    1 + if should_fail { 8 * number } else { number + number / 4 }
}
