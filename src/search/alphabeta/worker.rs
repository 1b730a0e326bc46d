//! One thread's state in a search, and how it learns that it must end.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::history::History;
use super::value::MAX_PLY;
use crate::game::Move;
use crate::search::busy::BusyTable;
use crate::search::table::Table;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 512;

/// A limit was reached. The nodes under way store nothing.
pub struct Aborted;

/// Is told a worker's node count and deepest ply now and then, and says whether to go on.
pub type Poll<'a> = &'a mut dyn FnMut(u64, u32) -> bool;

/// What all the workers of a search read and write.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub table: Table<'a>,
    pub age: u8,
    pub busy: Option<&'a BusyTable>,
}

pub struct Worker<'a, G, E> {
    pub shared: Shared<'a>,
    pub evaluator: &'a mut E,
    pub history: &'a mut History,
    /// For each ply, the best line from the open-window node that is being searched there.
    pub pv: [ArrayVec<Move, MAX_PLY>; MAX_PLY],
    pub nodes: u64,
    pub seldepth: u32,
    max_nodes: u64,
    next_poll: u64,
    poll: Poll<'a>,
    game: PhantomData<G>,
}

impl<'a, G, E> Worker<'a, G, E> {
    pub fn new(
        shared: Shared<'a>,
        evaluator: &'a mut E,
        history: &'a mut History,
        max_nodes: u64,
        poll: Poll<'a>,
    ) -> Self {
        let pv = std::array::from_fn(|_| ArrayVec::new());
        Self {
            shared,
            evaluator,
            history,
            pv,
            nodes: 0,
            seldepth: 1,
            max_nodes,
            next_poll: 0,
            poll,
            game: PhantomData,
        }
    }

    /// Counts a node. Every limit is met here, before the node, so a timed search ends just as one by nodes would.
    #[inline]
    pub fn enter<const PV: bool>(&mut self, ply: usize) -> Result<(), Aborted> {
        if self.nodes == self.next_poll {
            if self.nodes == self.max_nodes || !(self.poll)(self.nodes, self.seldepth) {
                return Err(Aborted);
            }
            self.next_poll = self.max_nodes.min(self.nodes + POLL_INTERVAL);
        }
        self.nodes += 1;
        self.seldepth = self.seldepth.max(ply as u32);
        if PV {
            self.pv[ply].clear();
        }
        Ok(())
    }

    /// Makes the line at `ply` a move and the line below it.
    pub fn extend_pv(&mut self, ply: usize, mv: Move) {
        self.pv[ply] = std::iter::once(mv).chain(self.pv[ply + 1].iter().copied()).collect();
    }
}
