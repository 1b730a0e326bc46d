//! Simplified ABDADA: a thread defers a move that another is searching, and takes the next.
//!
//! When it comes back to that move, the table usually has the answer.

use arrayvec::ArrayVec;

use super::reductions::PLY;
use crate::game::{Game, Move};
use crate::search::busy::{BusyGuard, BusyTable};

/// A shallower node is over too soon to be worth sharing.
const MIN_DEPTH: i32 = 4 * PLY;
const MAX_DEFERRED: usize = 16;

/// One thread's way through one node's moves. Without a busy table, it leaves their order alone.
pub struct DeferredMoves<'a> {
    busy: Option<&'a BusyTable>,
    claim: Option<BusyGuard<'a>>,
    deferred: ArrayVec<(Move, i32), MAX_DEFERRED>,
    has_fresh: bool,
}

impl<'a> DeferredMoves<'a> {
    #[inline]
    pub fn new(busy: Option<&'a BusyTable>, depth: i32) -> Self {
        let busy = busy.filter(|_| depth >= MIN_DEPTH);
        Self { busy, claim: None, deferred: ArrayVec::new(), has_fresh: true }
    }

    /// The next move and its LMR weight: from `fresh` until that first gives none, and then the deferred ones.
    #[inline]
    pub fn next(
        &mut self,
        state: &impl Game,
        mut fresh: impl FnMut() -> Option<(Move, i32)>,
    ) -> Option<(Move, i32)> {
        self.claim = None;
        while self.has_fresh
            && let Some(turn @ (mv, lmr_weight)) = fresh()
        {
            // Every thread needs the first move's value, as it sets the window for the others.
            let Some(busy) = self.busy.filter(|_| lmr_weight > 0) else { return Some(turn) };
            self.claim = busy.claim(state.key_after(mv));
            if self.claim.is_some() || self.deferred.try_push(turn).is_err() {
                return Some(turn);
            }
        }
        self.has_fresh = false;
        self.deferred.pop_at(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Ultimate;

    #[test]
    fn a_move_that_another_thread_is_on_comes_last() {
        let (state, busy) = (Ultimate::START, BusyTable::default());
        let moves = || state.moves().into_iter().zip(0..4);
        let order = || {
            let (mut deferred, mut fresh) = (DeferredMoves::new(Some(&busy), MIN_DEPTH), moves());
            let deferred = std::iter::from_fn(|| deferred.next(&state, || fresh.next()));
            deferred.map(|(_, lmr_weight)| lmr_weight).collect::<Vec<_>>()
        };
        let (mut other, mut fresh) = (DeferredMoves::new(Some(&busy), MIN_DEPTH), moves());
        for expected in [[0, 1, 2, 3], [0, 2, 3, 1], [0, 1, 3, 2]] {
            other.next(&state, || fresh.next());
            assert_eq!(order(), expected);
        }
        drop(other);
        assert_eq!(order(), [0, 1, 2, 3]);
    }
}
