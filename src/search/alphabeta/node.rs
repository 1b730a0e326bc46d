//! The principal variation search of one node.

use arrayvec::ArrayVec;

use super::entry::{Bound, Entry};
use super::value::{self, INFINITE, PROVEN};
use super::worker::{Aborted, Worker};
use crate::eval::Evaluator;
use crate::game::{Game, Move};

/// A node this far above beta for each ply left is taken to fail high.
const FUTILITY_PER_PLY: i32 = 60;
const FUTILITY_DEPTH: i32 = 6;

type Ordered = ArrayVec<(i32, Move), { Move::COUNT }>;

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// The mover's value, or a bound on it outside the window. `PV` says that the window is open.
    pub(super) fn search<const PV: bool>(
        &mut self,
        state: &G,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> Result<i32, Aborted> {
        self.enter::<PV>(ply)?;
        if let Some(known) = self.known_value::<PV>(state, alpha, beta, ply) {
            return Ok(known);
        }
        if depth <= 0 {
            return Ok(self.estimate(state));
        }

        let key = state.key();
        let entry = self.table.get(key).map(Entry::unpack);
        if let Some(entry) = entry.filter(|entry| !PV && entry.depth >= depth) {
            let value = value::delayed(entry.value, ply as i32);
            if entry.bound.settles(value, alpha, beta) {
                return Ok(value);
            }
        }

        // A search that reaches every end of the game prunes nothing, so its value is exact.
        let selective = E::INFORMED && depth < state.plies_left().into();
        let estimate = entry.map_or_else(|| self.estimate(state), |entry| entry.estimate);
        if !PV
            && selective
            && depth <= FUTILITY_DEPTH
            && estimate - FUTILITY_PER_PLY * depth >= beta
            && beta > -PROVEN
        {
            return Ok(estimate);
        }

        let moves = self.ordered_moves(state, entry.and_then(|entry| entry.best));
        let child_depth = depth - i32::from(moves.len() > 1);
        let (mut best_value, mut best, mut bound) = (-INFINITE, None, Bound::Upper);
        for (tried, &(_, mv)) in moves.iter().enumerate() {
            let reduction =
                if selective && best_value > -PROVEN { reduction(depth, tried) } else { 0 };
            let value = self.search_child::<PV>(
                &state.after(mv),
                tried,
                child_depth,
                reduction,
                (alpha, beta),
                ply,
            )?;
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best, bound) = (value, Some(mv), Bound::Exact);
                if PV {
                    self.extend_pv(ply, mv);
                }
            }
            if value >= beta {
                bound = Bound::Lower;
                self.history.note_cutoff(
                    state.mover(),
                    mv,
                    moves[..tried].iter().map(|&(_, mv)| mv),
                    depth,
                );
                break;
            }
        }

        let best = best.or(entry.and_then(|entry| entry.best));
        let (value, age) = (value::delayed(best_value, -(ply as i32)), self.age);
        let entry = Entry { value, estimate, best, depth, bound, age };
        self.table.put(key, entry.pack(), |old| Entry::unpack(old).worth(age));
        Ok(best_value)
    }

    /// The parent's value of a child. After the first, a child must beat alpha in a cheap search to earn a full one.
    #[inline]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        child: &G,
        tried: usize,
        depth: i32,
        reduction: i32,
        (alpha, beta): (i32, i32),
        ply: usize,
    ) -> Result<i32, Aborted> {
        if tried > 0 || !PV {
            let mut value =
                -self.search::<false>(child, depth - reduction, -alpha - 1, -alpha, ply + 1)?;
            if value > alpha && reduction > 0 {
                value = -self.search::<false>(child, depth, -alpha - 1, -alpha, ply + 1)?;
            }
            if !PV || value <= alpha {
                return Ok(value);
            }
        }
        Ok(-self.search::<true>(child, depth, -beta, -alpha, ply + 1)?)
    }

    /// The value, or a bound that settles the window, where the rules alone give one.
    #[inline]
    fn known_value<const PV: bool>(
        &mut self,
        state: &G,
        alpha: i32,
        beta: i32,
        ply: usize,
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

    /// The evaluator's value, within what the rules still allow.
    #[inline]
    pub(super) fn estimate(&mut self, state: &G) -> i32 {
        let value = self.evaluator.value(state);
        let favourite = if value > 0 { state.mover() } else { state.mover().opponent() };
        if state.may_win(favourite) { value } else { 0 }
    }

    fn ordered_moves(&self, state: &G, first: Option<Move>) -> Ordered {
        let mut moves = Ordered::new();
        state.for_each_move(|mv| {
            let promise = self.evaluator.promise(state, mv) + self.history.get(state.mover(), mv);
            moves.push((if Some(mv) == first { i32::MIN } else { -promise }, mv));
        });
        moves.sort_unstable();
        moves
    }
}

/// Late moves of a deep node are seldom best, so they are first searched less deeply.
#[inline]
fn reduction(depth: i32, tried: usize) -> i32 {
    if depth < 3 || tried == 0 {
        return 0;
    }
    (((depth.ilog2() * (tried + 1).ilog2()) / 2) as i32).min(depth - 2)
}
