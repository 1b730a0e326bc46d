//! Depth-first proof-number search (df-pn), from guessed costs.

use arrayvec::ArrayVec;

use super::cost::{Costed, Forecast, Guesser};
use super::standing::{DEAREST, Entry, NEVER, Standing};
use crate::eval::Evaluator;
use crate::game::Move;
use crate::search::Budget;
use crate::search::table::Table;

/// The clock is read, and the table grown, once in this many nodes.
const POLL_NODES: u64 = 1024;

/// A limit was reached.
pub struct Halt;

/// A move, and the standing of the position after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub standing: Standing,
    /// Kept, if it was made, to learn from once the answer is known.
    forecast: Option<Forecast>,
}

type Children = ArrayVec<Child, { Move::COUNT }>;

/// A child that a glance does not settle.
struct Pending<Q> {
    mv: Move,
    next: Q,
    key: u64,
    entry: Option<Entry>,
}

/// The search of a position goes on while both its costs are below these.
#[derive(Clone, Copy)]
struct Allowance {
    success: u64,
    failure: u64,
}

/// All that a report is made from.
pub struct Knowledge<'a, E> {
    pub table: Table<'a>,
    pub evaluator: &'a mut E,
    pub nodes: u64,
    /// The most plies from the root that were looked at.
    pub depth: u32,
}

pub struct Prover<'a, Q, E> {
    pub known: Knowledge<'a, E>,
    guesser: Guesser,
    age: u8,
    budget: &'a Budget<'a>,
    /// Is called now and then.
    tick: &'a mut dyn FnMut(&mut Knowledge<E>),
    /// The children of the position being expanded that need the table.
    pending: Vec<Pending<Q>>,
}

impl<'a, Q: Costed, E: Evaluator<Q::Game>> Prover<'a, Q, E> {
    pub fn new(
        known: Knowledge<'a, E>,
        age: u8,
        budget: &'a Budget<'a>,
        tick: &'a mut dyn FnMut(&mut Knowledge<E>),
    ) -> Self {
        Self {
            known,
            guesser: Guesser::new(),
            age,
            budget,
            tick,
            pending: Vec::with_capacity(Move::COUNT),
        }
    }

    /// Settles whether the mover succeeds by one of `moves`. Returns such a move, or else the one that holds out longest.
    pub fn settle(&mut self, root: &Q, moves: &[Move]) -> Result<Child, Halt> {
        let mut children = Children::new();
        self.expand(root, moves, 0, &mut children)?;
        self.pursue(root, &mut children, Allowance { success: NEVER, failure: NEVER }, 0)?;
        let rank = |child: &&Child| (child.standing.failure, u8::MAX - child.standing.plies);
        Ok(*children.iter().min_by_key(rank).expect("there is a move"))
    }

    /// Searches a position that a glance does not settle, until it is settled or passes its allowance.
    fn visit(
        &mut self,
        question: &Q,
        forecast: Option<Forecast>,
        allowance: Allowance,
        ply: u32,
    ) -> Result<Standing, Halt> {
        let (key, nodes_before) = (question.key(), self.known.nodes);
        let earlier = self.known.table.get(key).map(Entry);
        // The search of another move may have come here since the caller looked.
        if let Some(standing) = earlier.map(Entry::standing).filter(|s| s.answer().is_some()) {
            return Ok(standing);
        }
        let (mut moves, mut children) = (ArrayVec::<_, { Move::COUNT }>::new(), Children::new());
        question.for_each_try(|mv| moves.push(mv));
        self.expand(question, &moves, ply, &mut children)?;
        let standing = self.pursue(question, &mut children, allowance, ply)?;
        let work = earlier.map_or(0, Entry::work) + self.known.nodes - nodes_before;
        if let Some(succeeded) = standing.answer() {
            let forecast =
                forecast.unwrap_or_else(|| self.guesser.forecast(question, self.known.evaluator));
            self.guesser.learn(question, forecast, succeeded, work);
        }
        let entry = Entry::new(standing, work, self.age);
        self.known.table.put(key, entry.0, |entry| Entry(entry).worth(self.age));
        Ok(standing)
    }

    /// Gives each move its standing, by the cheapest means first. A move that is known to succeed is the only child.
    #[inline]
    fn expand(
        &mut self,
        question: &Q,
        moves: &[Move],
        ply: u32,
        children: &mut Children,
    ) -> Result<(), Halt> {
        if self.budget.max_depth().is_some_and(|depth| ply >= depth) {
            return Err(Halt);
        }
        self.known.depth = self.known.depth.max(ply + 1);
        self.pending.clear();
        for &mv in moves {
            self.count_node()?;
            let next = question.after(mv);
            match next.at_a_glance() {
                Some(standing) => {
                    children.push(Child { mv, standing, forecast: None });
                    if standing.failure == 0 {
                        return Ok(());
                    }
                }
                None => self.pending.push(Pending { mv, next, key: next.key(), entry: None }),
            }
        }
        // A loop of its own lets the CPU wait for all the table's cache misses at once.
        for pending in &mut self.pending {
            pending.entry = self.known.table.get(pending.key).map(Entry);
        }
        for &Pending { mv, entry, .. } in &self.pending {
            if let Some(standing) = entry.map(Entry::standing) {
                children.push(Child { mv, standing, forecast: None });
                if standing.failure == 0 {
                    return Ok(());
                }
            }
        }
        for Pending { mv, next, .. } in self.pending.iter().filter(|child| child.entry.is_none()) {
            let forecast = self.guesser.forecast(next, self.known.evaluator);
            let standing = self.guesser.guess(next, forecast);
            children.push(Child { mv: *mv, standing, forecast: Some(forecast) });
        }
        Ok(())
    }

    /// Searches the most promising child, again and again, while the allowance lasts.
    #[inline]
    fn pursue(
        &mut self,
        question: &Q,
        children: &mut [Child],
        allowance: Allowance,
        ply: u32,
    ) -> Result<Standing, Halt> {
        loop {
            let (mut best, mut least, mut second, mut sum) = (0, NEVER, NEVER, 0);
            for (index, Child { standing, .. }) in children.iter().enumerate() {
                if standing.failure == 0 {
                    return Ok(Standing::settled(true, standing.plies + 1));
                }
                sum += standing.success;
                second = second.min(standing.failure.max(least));
                if standing.failure < least {
                    (best, least) = (index, standing.failure);
                }
            }
            if sum == 0 {
                // The moves that were not tried last two plies.
                let longest = children.iter().map(|child| child.standing.plies).fold(1, u8::max);
                return Ok(Standing::settled(false, longest + 1));
            }
            if least >= allowance.success || sum.min(DEAREST) >= allowance.failure {
                return Ok(Standing::open(least, sum));
            }
            let child = &mut children[best];
            let share = Allowance {
                success: allowance.failure - sum.min(DEAREST) + child.standing.success,
                // Going some way past the runner-up saves switching back and forth.
                failure: allowance.success.min(second + second / 8 * 3 + 1),
            };
            child.standing =
                self.visit(&question.after(child.mv), child.forecast, share, ply + 1)?;
        }
    }

    /// The only place where nodes or time end a solve, so that a node count replays it.
    #[inline]
    fn count_node(&mut self) -> Result<(), Halt> {
        let nodes = self.known.nodes;
        if nodes == self.budget.max_nodes() || (nodes.is_multiple_of(POLL_NODES) && !self.poll()) {
            return Err(Halt);
        }
        self.known.nodes += 1;
        Ok(())
    }

    #[cold]
    fn poll(&mut self) -> bool {
        let going_on = !self.budget.is_out();
        if going_on {
            self.known.table.grow_to(self.known.nodes / 4);
            (self.tick)(&mut self.known);
        }
        going_on
    }
}
