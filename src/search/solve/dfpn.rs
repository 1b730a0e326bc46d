//! Depth-first proof-number search (df-pn), with heuristic initialization (df-pn+) and the 1 + ε trick.

use arrayvec::ArrayVec;

use super::cost::{Initializer, Predictable, Prediction};
use super::numbers::{Entry, INFINITY, MAX_FINITE, ProofNumbers};
use crate::eval::Evaluator;
use crate::game::Move;
use crate::search::Budget;
use crate::search::table::Table;

/// The clock is read, and the table grown, once in this many nodes.
const POLL_NODES: u64 = 1024;

/// A limit was reached.
pub struct Aborted;

/// A move, and the numbers of the node after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub numbers: ProofNumbers,
    /// Kept, if one was made, to update the correction history once the child is solved.
    prediction: Option<Prediction>,
}

type Children = ArrayVec<Child, { Move::COUNT }>;

/// A child with no static result, which waits for its table probe.
struct Pending<N> {
    mv: Move,
    node: N,
    key: u64,
    entry: Option<Entry>,
}

/// A node is searched while both its numbers are below these.
#[derive(Clone, Copy)]
struct Thresholds {
    proof: u64,
    disproof: u64,
}

/// The part of the search that a report is made from.
pub struct SearchState<'a, E> {
    pub table: Table<'a>,
    pub evaluator: &'a mut E,
    pub nodes: u64,
    /// The deepest ply reached.
    pub depth: u32,
}

pub struct Dfpn<'a, N, E> {
    pub state: SearchState<'a, E>,
    initializer: Initializer<'a>,
    /// The table's generation.
    age: u8,
    budget: &'a Budget<'a>,
    on_poll: &'a mut dyn FnMut(&mut SearchState<E>),
    /// A buffer for [`Dfpn::expand`].
    pending: Vec<Pending<N>>,
}

impl<'a, N: Predictable, E: Evaluator<N::Game>> Dfpn<'a, N, E> {
    pub fn new(
        state: SearchState<'a, E>,
        initializer: Initializer<'a>,
        age: u8,
        budget: &'a Budget<'a>,
        on_poll: &'a mut dyn FnMut(&mut SearchState<E>),
    ) -> Self {
        Self { state, initializer, age, budget, on_poll, pending: Vec::with_capacity(Move::COUNT) }
    }

    /// Solves the root among `moves`. Returns a move that succeeds, or else the one that holds out longest.
    pub fn solve_root(&mut self, root: &N, moves: &[Move]) -> Result<Child, Aborted> {
        let mut children = Children::new();
        self.expand(root, moves, 0, &mut children)?;
        self.mid(root, &mut children, Thresholds { proof: INFINITY, disproof: INFINITY }, 0)?;
        let rank = |child: &&Child| (child.numbers.disproof, u8::MAX - child.numbers.plies);
        Ok(*children.iter().min_by_key(rank).expect("there is a move"))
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
        if let Some(numbers) = earlier.map(Entry::numbers).filter(|n| n.result().is_some()) {
            return Ok(numbers);
        }

        // Expansion and MID.
        let (mut moves, mut children) = (ArrayVec::<_, { Move::COUNT }>::new(), Children::new());
        node.for_each_candidate(|mv| moves.push(mv));
        self.expand(node, &moves, ply, &mut children)?;
        let numbers = self.mid(node, &mut children, thresholds, ply)?;

        // Correction history update.
        let work = earlier.map_or(0, Entry::work) + self.state.nodes - nodes_before;
        if let Some(succeeded) = numbers.result() {
            let prediction =
                prediction.unwrap_or_else(|| self.initializer.predict(node, self.state.evaluator));
            self.initializer.update(node, prediction, succeeded, work);
        }

        self.store(key, numbers, work);
        Ok(numbers)
    }

    #[inline]
    fn store(&self, key: u64, numbers: ProofNumbers, work: u64) {
        let entry = Entry::new(numbers, work, self.age);
        self.state.table.put(key, entry.0, |entry| Entry(entry).priority(self.age));
    }

    /// Gives each child its numbers, by the cheapest means first. It stops at a move that is known to succeed.
    #[inline]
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

        // Static results.
        self.pending.clear();
        for &mv in moves {
            self.count_node()?;
            let node = node.after(mv);
            match node.static_result() {
                Some(numbers) => {
                    children.push(Child { mv, numbers, prediction: None });
                    if numbers.disproof == 0 {
                        return Ok(());
                    }
                }
                None => self.pending.push(Pending { mv, node, key: node.key(), entry: None }),
            }
        }

        // Table probes, in a loop of their own so that the CPU waits for all the cache misses at once.
        for pending in &mut self.pending {
            pending.entry = self.state.table.get(pending.key).map(Entry);
        }
        for &Pending { mv, entry, .. } in &self.pending {
            if let Some(numbers) = entry.map(Entry::numbers) {
                children.push(Child { mv, numbers, prediction: None });
                if numbers.disproof == 0 {
                    return Ok(());
                }
            }
        }

        // Heuristic initialization.
        for Pending { mv, node, .. } in self.pending.iter().filter(|child| child.entry.is_none()) {
            let prediction = self.initializer.predict(node, self.state.evaluator);
            let numbers = self.initializer.initial_numbers(node, prediction);
            children.push(Child { mv: *mv, numbers, prediction: Some(prediction) });
        }
        Ok(())
    }

    /// Multiple iterative deepening (MID): searches the most-proving child until the node reaches a threshold.
    ///
    /// A node's proof number is the least of its children's disproof numbers, and its disproof number is the sum of
    /// their proof numbers.
    #[inline]
    fn mid(
        &mut self,
        node: &N,
        children: &mut [Child],
        thresholds: Thresholds,
        ply: u32,
    ) -> Result<ProofNumbers, Aborted> {
        loop {
            let (mut best, mut least, mut second, mut sum) = (0, INFINITY, INFINITY, 0);
            for (index, Child { numbers, .. }) in children.iter().enumerate() {
                if numbers.disproof == 0 {
                    return Ok(ProofNumbers::solved(true, numbers.plies + 1));
                }
                sum += numbers.proof;
                second = second.min(numbers.disproof.max(least));
                if numbers.disproof < least {
                    (best, least) = (index, numbers.disproof);
                }
            }
            if sum == 0 {
                // A move that is no candidate loses in two plies.
                let longest = children.iter().map(|child| child.numbers.plies).fold(1, u8::max);
                return Ok(ProofNumbers::solved(false, longest + 1));
            }
            if least >= thresholds.proof || sum.min(MAX_FINITE) >= thresholds.disproof {
                return Ok(ProofNumbers::unsolved(least, sum));
            }
            let child = &mut children[best];
            let child_thresholds = Thresholds {
                proof: thresholds.disproof - sum.min(MAX_FINITE) + child.numbers.proof,
                // The 1 + ε trick, with ε = 3/8, saves switching back and forth between the two best children.
                disproof: thresholds.proof.min(second + second / 8 * 3 + 1),
            };
            child.numbers =
                self.search(&node.after(child.mv), child.prediction, child_thresholds, ply + 1)?;
        }
    }

    /// The only place where nodes or time end a solve, so that a node count replays it.
    #[inline]
    fn count_node(&mut self) -> Result<(), Aborted> {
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
        let going_on = !self.budget.is_out();
        if going_on {
            self.state.table.grow_to(self.state.nodes / 4);
            (self.on_poll)(&mut self.state);
        }
        going_on
    }
}
