//! Finding the next search's root in the last one's tree.

use super::tree::{Edge, Link, NONE, Slot, Tree};
use crate::game::{Game, grid};

/// The most positions looked at. A few moves played take a handful, and the rest is for long jumps ahead.
const MAX_VISITED: u32 = 1000;

/// Cuts the moves of `wanted` out of the tree below `state`, if they are there.
///
/// It goes by the marks, so the position may come from a FEN, or by moves in another order.
pub fn detach<G: Game>(tree: Tree, top: Link, state: &G, wanted: &G) -> Option<Link> {
    let slot = find(tree, top, state, wanted, &mut { MAX_VISITED })?;
    let edge = slot.get();
    slot.set(Edge { replies: NONE, ..edge });
    Some(edge.replies)
}

/// The most visited edge that leads to `wanted`.
fn find<'a, G: Game>(
    tree: Tree<'a>,
    position: Link,
    state: &G,
    wanted: &G,
    remaining: &mut u32,
) -> Option<Slot<'a>> {
    *remaining = remaining.checked_sub(1)?;
    let was_played =
        |slot: &Slot| !grid::contains(wanted.empty(slot.mv().board()), slot.mv().cell());
    let candidates = tree.slots(position).filter(|slot| slot.replies() != NONE).filter(was_played);
    let found = candidates.filter_map(|slot| match state.after(slot.mv()) {
        next if next == *wanted => Some(slot),
        next => find(tree, slot.replies(), &next, wanted, remaining),
    });
    found.max_by_key(|slot| slot.visits())
}
