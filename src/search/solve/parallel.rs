//! Parallel df-pn. Threads search one tree and share the table, as in ABDADA.
//!
//! Where the mover should fail, every move must be refuted, so a thread takes one that no other is on. Where the mover
//! should succeed, one move is enough, so all follow the best.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::child::Child;
use super::node::ProofNode;
use super::numbers::Entry;
use crate::search::busy::{BusyGuard, BusyTable};
use crate::search::table::Table;

/// A node whose smaller number is below this is solved too soon to be worth sharing: in some 80,000 nodes.
///
/// The unit tests' solves are shorter than that, and must share nodes too.
pub const MIN_SHARED: u64 = if cfg!(test) { 1 << 10 } else { 1 << 17 };

/// What the threads of one solve share beside the table.
#[derive(Default)]
pub struct Shared {
    busy: BusyTable,
    /// How often a thread has solved its root. A root is not in the table, as only some of its moves may count.
    roots_solved: AtomicU32,
}

/// One thread's place in the tree.
pub struct Path<'a> {
    shared: &'a Shared,
    roots_solved: u32,
    /// The keys of the shared nodes that it is in, and its claims on them.
    nodes: Vec<(u64, Option<BusyGuard<'a>>)>,
}

impl<'a> Path<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, roots_solved: 0, nodes: Vec::new() }
    }

    pub fn start_at_root(&mut self) {
        self.roots_solved = self.shared.roots_solved.load(Relaxed);
        self.nodes.clear();
    }

    pub fn announce_solved_root(&self) {
        self.shared.roots_solved.fetch_add(1, Relaxed);
    }

    /// Whether another thread may have made this one's work needless.
    pub fn is_stale(&self, table: Table) -> bool {
        let is_solved =
            |&(key, _): &(u64, _)| table.get(key).map(Entry).and_then(Entry::solved).is_some();
        self.roots_solved != self.shared.roots_solved.load(Relaxed)
            || self.nodes.iter().any(is_solved)
    }

    /// Enters a child, and gives its place: `best`, unless that is busy, `may_defer`, and another is free.
    pub fn enter(
        &mut self,
        node: &impl ProofNode,
        children: &[Child],
        best: usize,
        may_defer: bool,
    ) -> usize {
        let key = |place: usize| node.after(children[place].mv).key();
        let (mut place, mut claim) = (best, self.shared.busy.claim(key(best)));
        if claim.is_none() && may_defer {
            let mut open: Vec<_> =
                (0..children.len()).filter(|&place| children[place].numbers.proof > 0).collect();
            open.sort_by_key(|&place| children[place].numbers.disproof);
            if let Some(free) = open
                .into_iter()
                .find_map(|place| Some((place, Some(self.shared.busy.claim(key(place))?))))
            {
                (place, claim) = free;
            }
        }
        self.nodes.push((key(place), claim));
        place
    }

    pub fn leave(&mut self) {
        self.nodes.pop();
    }
}

/// Takes up what other threads have found out about a node's children.
pub fn refresh(table: Table, node: &impl ProofNode, children: &mut [Child]) {
    for child in children.iter_mut().filter(|child| child.numbers.result().is_none()) {
        let stored = table.get(node.after(child.mv).key()).map(|entry| Entry(entry).numbers());
        // The thread's own numbers come back rounded down, which could keep it under a threshold for ever.
        let own = Entry::new(child.numbers, 0, 0).numbers();
        child.numbers = stored.filter(|&stored| stored != own).unwrap_or(child.numbers);
    }
}
