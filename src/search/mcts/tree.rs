//! The tree's storage: blocks of one size, so that any freed block serves any position.
//!
//! The fields are relaxed atomics only so that threads can share the memory. No two ever touch one block at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU8, AtomicU16, AtomicU32};

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::value::Value;
use crate::game::Move;

/// The edges in a block: enough for a move in one board. A free move takes a chain of blocks.
pub const WIDTH: usize = 9;
/// The longest chain.
pub const MOST_BLOCKS: usize = Move::COUNT / WIDTH;

/// The number of a block. The first block is never used, so that 0 can mean none.
pub type Link = u32;
pub const NONE: Link = 0;

/// What is known of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub value: Value,
    /// Its weight in exploration.
    pub prior: u16,
    /// The simulations through it. The count stops at its greatest value, where exploration is nil anyway.
    pub visits: u32,
    /// The first block of the replies, once they are in the tree.
    pub replies: Link,
}

impl Edge {
    const ABSENT: Self = Self::new(Value::ABSENT);

    pub const fn new(value: Value) -> Self {
        Self { value, prior: 0, visits: 0, replies: NONE }
    }
}

/// Two cache lines.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Block {
    visits: [AtomicU32; WIDTH],
    replies: [AtomicU32; WIDTH],
    next: AtomicU32,
    values: [AtomicI16; WIDTH],
    priors: [AtomicU16; WIDTH],
    /// The mover's estimate of the position, from before it had edges.
    estimate: AtomicI16,
    moves: [AtomicU8; WIDTH],
    unused: [AtomicU8; 5],
}
const _: () = assert!(size_of::<Block>() == 128);

impl Block {
    /// Every place for an edge, so that loops have a fixed length. The unused ones are [`Value::ABSENT`].
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        (0..WIDTH).map(|index| self.slot(index))
    }

    #[inline]
    pub fn slot(&self, index: usize) -> Slot<'_> {
        Slot { block: self, index }
    }
}

/// Where an edge is stored.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    block: &'a Block,
    index: usize,
}

impl Slot<'_> {
    #[inline]
    pub fn mv(self) -> Move {
        let index = self.block.moves[self.index].load(Relaxed);
        Move::from_index(index.into()).expect("only moves are stored")
    }

    #[inline]
    pub fn value(self) -> Value {
        Value(self.block.values[self.index].load(Relaxed))
    }

    #[inline]
    pub fn prior(self) -> u16 {
        self.block.priors[self.index].load(Relaxed)
    }

    #[inline]
    pub fn visits(self) -> u32 {
        self.block.visits[self.index].load(Relaxed)
    }

    #[inline]
    pub fn replies(self) -> Link {
        self.block.replies[self.index].load(Relaxed)
    }

    #[inline]
    pub fn get(self) -> Edge {
        let (value, prior) = (self.value(), self.prior());
        Edge { value, prior, visits: self.visits(), replies: self.replies() }
    }

    #[inline]
    pub fn set(self, edge: Edge) {
        self.block.values[self.index].store(edge.value.0, Relaxed);
        self.block.priors[self.index].store(edge.prior, Relaxed);
        self.block.visits[self.index].store(edge.visits, Relaxed);
        self.block.replies[self.index].store(edge.replies, Relaxed);
    }
}

/// The memory, seen as blocks. A position is known by the first block of its moves.
#[derive(Clone, Copy)]
pub struct Tree<'a>(&'a [Block]);

impl<'a> Tree<'a> {
    pub fn new(memory: &'a mut [u8]) -> Self {
        let (blocks, _) =
            <[Block]>::mut_from_prefix(memory).expect("the memory is aligned to 8 bytes");
        Self(blocks)
    }

    /// The greatest link that the memory has room for.
    pub fn last(self) -> Link {
        Link::try_from(self.0.len() - 1).unwrap_or(Link::MAX)
    }

    /// The chain of blocks that holds a position's moves.
    #[inline]
    pub fn blocks(self, mut link: Link) -> impl Iterator<Item = &'a Block> {
        std::iter::from_fn(move || {
            let block = (link != NONE).then(|| self.block(link))?;
            link = block.next.load(Relaxed);
            Some(block)
        })
    }

    /// A position's moves, in their sort order.
    #[inline]
    pub fn slots(self, link: Link) -> impl Iterator<Item = Slot<'a>> {
        self.blocks(link).flat_map(Block::slots).take_while(|slot| slot.value() != Value::ABSENT)
    }

    /// The mover's estimate of a position, from before it had edges.
    #[inline]
    pub fn estimate(self, link: Link) -> Value {
        Value(self.block(link).estimate.load(Relaxed))
    }

    /// All that one block leads to, with [`NONE`] in the gaps.
    #[inline]
    pub fn links(self, link: Link) -> impl Iterator<Item = Link> {
        let block = self.block(link);
        block.replies.iter().chain([&block.next]).map(|link| link.load(Relaxed))
    }

    /// Stores a position's moves in `chain`, a block for each [`WIDTH`] of them, whatever those held.
    #[inline]
    pub fn write(self, chain: &[Link], estimate: Value, moves: &[(Move, Edge)]) {
        for (place, (&link, moves)) in chain.iter().zip(moves.chunks(WIDTH)).enumerate() {
            let block = self.block(link);
            block.next.store(chain.get(place + 1).copied().unwrap_or(NONE), Relaxed);
            block.estimate.store(estimate.0, Relaxed);
            block.slots().for_each(|slot| slot.set(Edge::ABSENT));
            for (index, &(mv, edge)) in moves.iter().enumerate() {
                block.moves[index].store(mv.index() as u8, Relaxed);
                block.slot(index).set(edge);
            }
        }
    }

    #[inline]
    fn block(self, link: Link) -> &'a Block {
        &self.0[link as usize]
    }
}
