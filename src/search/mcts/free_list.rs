//! Where blocks come from, and how those of freed branches come back without a pause.

use super::tree::{Link, MOST_BLOCKS, NONE, Tree, WIDTH};

/// Abandoned blocks are read this many at a time, so that their cache misses overlap.
const SWEEP: usize = 32;

/// The blocks that are not in the tree. The default is all of them.
#[derive(Default)]
pub struct FreeList {
    /// Blocks that are ready for use: about a round's worth.
    pub ready: Vec<Link>,
    /// The tops of freed branches, which are taken apart only as blocks are needed.
    freed: Vec<Link>,
    /// The last block ever handed out. The memory beyond it is untouched.
    frontier: Link,
}

impl FreeList {
    /// Gives back a block and all below it.
    pub fn free(&mut self, top: Link) {
        self.freed.push(top);
    }

    /// Makes `count` blocks ready, or as many as there are. Old ones come first, to keep the process small.
    pub fn prepare(&mut self, tree: Tree, count: usize) {
        while self.ready.len() < count && !self.freed.is_empty() {
            let start = self.ready.len();
            self.ready.extend(self.freed.drain(self.freed.len().saturating_sub(SWEEP)..));
            let (mut below, mut found) = ([NONE; SWEEP * (WIDTH + 1)], 0);
            for &block in &self.ready[start..] {
                tree.links(block).for_each(|link| {
                    below[found] = link;
                    found += usize::from(link != NONE);
                });
            }
            self.freed.extend(&below[..found]);
        }
        let fresh =
            (tree.last() - self.frontier).min(count.saturating_sub(self.ready.len()) as u32);
        self.ready.extend((self.frontier..self.frontier + fresh).map(|before| before + 1));
        self.frontier += fresh;
    }

    /// Whether some position would find no room.
    pub fn is_exhausted(&self, tree: Tree) -> bool {
        self.ready.len() < MOST_BLOCKS && self.freed.is_empty() && self.frontier == tree.last()
    }
}
