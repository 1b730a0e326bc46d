//! The principal variation search of one node.

use super::entry::{Bound, Entry};
use super::picker::Picker;
use super::selectivity::{self, EXHAUSTIVE, PLY};
use super::tuning;
use super::turns::Turns;
use super::value::{self, INFINITE, PROVEN};
use super::worker::{Aborted, Worker};
use crate::eval::{Estimate, Evaluator};
use crate::game::Game;

/// Where a node stands in the search, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
}

impl Frame {
    /// The frame of a child, `step` shallower, seen from the other side.
    #[inline]
    pub fn child(self, step: i32) -> Self {
        let depth = if self.depth == EXHAUSTIVE { EXHAUSTIVE } else { self.depth - step };
        Self { ply: self.ply + 1, depth, alpha: -self.beta, beta: -self.alpha }
    }
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// The parent's value of a child. After the first, a child must beat alpha in a null window to earn an open one.
    #[inline]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        child: &G,
        frame: Frame,
        lateness: i32,
    ) -> Result<i32, Aborted> {
        if !PV || lateness > 0 {
            let value =
                self.search::<false>(child, Frame { alpha: frame.beta - 1, ..frame }, lateness)?;
            if !PV || value >= frame.beta {
                return Ok(-value);
            }
        }
        Ok(-self.search::<true>(child, frame, 0)?)
    }

    /// The mover's value, or a bound on it outside the window. `PV` says that the window is open.
    fn search<const PV: bool>(
        &mut self,
        state: &G,
        frame: Frame,
        lateness: i32,
    ) -> Result<i32, Aborted> {
        self.enter::<PV>(frame.ply)?;
        if let Some(known) = self.known_value::<PV>(state, frame) {
            return Ok(known);
        }
        let key = state.key();
        let mut entry = self.recall(state, key);

        // A node that should fail high may show it in a shallower search, or by its estimate alone.
        if !PV && is_selective::<G, E>(frame) && frame.depth > 0 {
            let lead = selectivity::lead(entry.best_guess(), entry.estimate.doubt, frame.beta);
            let reduction = selectivity::reduction(frame.depth, lateness, lead);
            if reduction >= tuning::LEAST_REDUCTION {
                let value = self.resolve::<PV>(
                    state,
                    key,
                    &mut entry,
                    Frame { depth: frame.depth - reduction, ..frame },
                )?;
                if value >= frame.beta {
                    return Ok(value);
                }
            }
        }
        self.resolve::<PV>(state, key, &mut entry, frame)
    }

    /// The value from the table, from the estimate or from the moves, whichever the depth allows.
    #[inline]
    fn resolve<const PV: bool>(
        &mut self,
        state: &G,
        key: u64,
        entry: &mut Entry,
        frame: Frame,
    ) -> Result<i32, Aborted> {
        let stored = value::delayed(entry.value, frame.ply as i32);
        // A proof holds at any depth.
        let proof = value::is_proven(stored) && (stored > 0) == (stored >= frame.beta);
        if !PV
            && (entry.depth >= frame.depth || proof)
            && entry.bound.settles(stored, frame.alpha, frame.beta)
        {
            return Ok(stored);
        }
        if frame.depth <= 0 {
            return Ok(entry.best_guess());
        }
        let value = self.search_moves::<PV>(state, entry, frame)?;
        self.remember(key, *entry);
        Ok(value)
    }

    /// Searches the moves, and writes what they show into the entry.
    fn search_moves<const PV: bool>(
        &mut self,
        state: &G,
        entry: &mut Entry,
        mut frame: Frame,
    ) -> Result<i32, Aborted> {
        let (selective, mut latest) = (is_selective::<G, E>(frame), i32::MAX);
        if selective {
            let lead = selectivity::lead(entry.best_guess(), entry.estimate.doubt, frame.alpha);
            latest = selectivity::latest(frame.depth, lead);
        }

        let mut picker = Picker::new(entry.best);
        let (mut best_value, mut bound) = (-INFINITE, Bound::Upper);
        let mut turns = Turns::new(self.shared.marks, frame.depth);
        while let Some((mv, lateness)) = turns.next(state, || {
            let next = picker.next(state, self.evaluator, self.history);
            next.filter(|&(_, lateness)| lateness <= latest || best_value <= -PROVEN)
        }) {
            let child = state.after(mv);
            let step = if selective { selectivity::step(state, &child) } else { PLY };
            let value = self.search_child::<PV>(&child, frame.child(step), lateness)?;
            best_value = best_value.max(value);
            if value > frame.alpha {
                (frame.alpha, entry.best, bound) = (value, Some(mv), Bound::Exact);
                if PV {
                    self.extend_pv(frame.ply, mv);
                }
            }
            if value >= frame.beta {
                bound = Bound::Lower;
                self.history.note_cutoff(state.mover(), mv, picker.before(mv), frame.depth);
                break;
            }
        }

        let value = value::delayed(best_value, -(frame.ply as i32));
        *entry = Entry { value, depth: frame.depth, bound, age: self.shared.age, ..*entry };
        Ok(best_value)
    }

    /// The value, or a bound that settles the window, where the rules alone give one.
    #[inline]
    fn known_value<const PV: bool>(
        &mut self,
        state: &G,
        Frame { ply, alpha, beta, .. }: Frame,
    ) -> Option<i32> {
        if let Some(outcome) = state.outcome() {
            return Some(value::of_outcome(outcome, state.mover(), ply));
        }
        if let Some(mv) = state.winning_move() {
            if PV {
                self.pv[ply].push(mv);
            }
            return Some(value::win_at(ply + 1));
        }
        let most = if state.may_win(state.mover()) { value::win_at(ply + 2) } else { 0 };
        let least =
            if state.may_win(state.mover().opponent()) { -value::win_at(ply + 1) } else { 0 };
        if most <= alpha { Some(most) } else { (least >= beta || least == most).then_some(least) }
    }

    /// The table's entry for a node. A new node is evaluated and stored, as a look-up costs less than the network.
    #[inline]
    fn recall(&mut self, state: &G, key: u64) -> Entry {
        if let Some(packed) = self.shared.table.get(key) {
            return Entry::unpack(packed);
        }
        let entry = Entry::unsearched(self.estimate(state), self.shared.age);
        self.remember(key, entry);
        entry
    }

    #[inline]
    fn remember(&self, key: u64, entry: Entry) {
        self.shared.table.put(key, entry.pack(), |old| Entry::worth(old, self.shared.age));
    }

    /// The evaluator's estimate, within what the rules still allow.
    #[inline]
    pub(super) fn estimate(&mut self, state: &G) -> Estimate {
        let estimate = self.evaluator.estimate(state);
        let favourite = if estimate.value > 0 { state.mover() } else { state.mover().opponent() };
        if state.may_win(favourite) { estimate } else { Estimate { value: 0, ..estimate } }
    }
}

#[inline]
fn is_selective<G: Game, E: Evaluator<G>>(frame: Frame) -> bool {
    E::SELECTIVE && frame.depth != EXHAUSTIVE
}
