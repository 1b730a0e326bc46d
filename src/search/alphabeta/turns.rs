//! How threads share out a node's moves: each puts off a move that another is searching, and takes the next.
//!
//! When it comes back to that move, the table usually has the answer. This is the idea of ABDADA.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::selectivity::PLY;
use crate::game::{Game, Move};

/// A shallower node is over too soon to be worth sharing.
const LEAST_DEPTH: i32 = 4 * PLY;
const MARKS: usize = 1 << 12;
const MOST_PUT_OFF: usize = 16;

/// The keys of the positions that are being searched. A mark may be overwritten, which only repeats some work.
pub struct Marks(Box<[AtomicU64]>);

impl Marks {
    pub fn new() -> Self {
        Self((0..MARKS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Marks a position until the claim is dropped, unless it is marked already.
    fn claim(&self, key: u64) -> Option<Claim<'_>> {
        let mark = &self.0[key as usize % MARKS];
        (mark.load(Relaxed) != key).then(|| {
            mark.store(key, Relaxed);
            Claim(mark)
        })
    }
}

struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// One thread's way through one node's moves. Without marks, it leaves their order alone.
pub struct Turns<'a> {
    marks: Option<&'a Marks>,
    claim: Option<Claim<'a>>,
    put_off: ArrayVec<(Move, i32), MOST_PUT_OFF>,
    has_fresh: bool,
}

impl<'a> Turns<'a> {
    #[inline]
    pub fn new(marks: Option<&'a Marks>, depth: i32) -> Self {
        let marks = marks.filter(|_| depth >= LEAST_DEPTH);
        Self { marks, claim: None, put_off: ArrayVec::new(), has_fresh: true }
    }

    /// The next move and its lateness: from `fresh` until that first gives none, and then those put off.
    #[inline]
    pub fn next(
        &mut self,
        state: &impl Game,
        mut fresh: impl FnMut() -> Option<(Move, i32)>,
    ) -> Option<(Move, i32)> {
        self.claim = None;
        while self.has_fresh
            && let Some(turn @ (mv, lateness)) = fresh()
        {
            // Every thread needs the first move's value, as it sets the window for the others.
            let Some(marks) = self.marks.filter(|_| lateness > 0) else { return Some(turn) };
            self.claim = marks.claim(state.after(mv).key());
            if self.claim.is_some() || self.put_off.try_push(turn).is_err() {
                return Some(turn);
            }
        }
        self.has_fresh = false;
        self.put_off.pop_at(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Ultimate;

    #[test]
    fn a_move_that_another_thread_is_on_comes_last() {
        let (state, marks) = (Ultimate::START, Marks::new());
        let moves = || state.moves().into_iter().zip(0..4);
        let order = || {
            let (mut turns, mut fresh) = (Turns::new(Some(&marks), LEAST_DEPTH), moves());
            let turns = std::iter::from_fn(|| turns.next(&state, || fresh.next()));
            turns.map(|(_, lateness)| lateness).collect::<Vec<_>>()
        };
        let (mut other, mut fresh) = (Turns::new(Some(&marks), LEAST_DEPTH), moves());
        for expected in [[0, 1, 2, 3], [0, 2, 3, 1], [0, 1, 3, 2]] {
            other.next(&state, || fresh.next());
            assert_eq!(order(), expected);
        }
        drop(other);
        assert_eq!(order(), [0, 1, 2, 3]);
    }
}
