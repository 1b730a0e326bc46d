//! The principal variation search of one node.

use super::abdada::DeferredMoves;
use super::move_picker::MovePicker;
use super::reductions::{self, EXHAUSTIVE, PLY};
use super::tt_entry::{Bound, TtEntry};
use super::value::{self, INFINITE, PROVEN};
use super::worker::{Aborted, Worker};
use crate::eval::{Evaluator, StaticEval};
use crate::game::Game;
use crate::game::grid::Mask;
use crate::memory::CAN_PREFETCH;
use crate::search::params;

/// Where a node stands in the search, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether the parent has been searched before, so that the table probably holds the node.
    pub is_revisit: bool,
    /// The depth that the move to the node cost.
    pub cost: i32,
}

impl Frame {
    /// The frame of a child, `cost` shallower, seen from the other side.
    #[inline]
    pub fn child(self, cost: i32) -> Self {
        let depth = if self.depth == EXHAUSTIVE { EXHAUSTIVE } else { self.depth - cost };
        Self { ply: self.ply + 1, depth, alpha: -self.beta, beta: -self.alpha, cost, ..self }
    }
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// The parent's value of a child. After the first, a child must beat alpha in a null window to earn an open one.
    #[inline]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        child: &G,
        frame: Frame,
        lmr_weight: i32,
    ) -> Result<i32, Aborted> {
        if !PV || lmr_weight > 0 {
            let value =
                self.search::<false>(child, Frame { alpha: frame.beta - 1, ..frame }, lmr_weight)?;
            if !PV || value >= frame.beta {
                return Ok(-value);
            }
        }
        Ok(-self.search::<true>(child, Frame { is_revisit: true, ..frame }, 0)?)
    }

    /// The mover's value, or a bound on it outside the window. `PV` says that the window is open.
    fn search<const PV: bool>(
        &mut self,
        state: &G,
        mut frame: Frame,
        lmr_weight: i32,
    ) -> Result<i32, Aborted> {
        // Step 1. Count the node, and stop at a limit.
        self.enter::<PV>(frame.ply)?;

        // Step 2. Game over, mate in one, and mate distance pruning.
        if let Some(value) = self.terminal_value::<PV>(state, frame) {
            return Ok(value);
        }

        // Step 3. Mated in two: every move sends the opponent to a board that wins the game.
        let deciding = if E::SELECTIVE { state.deciding_boards() } else { 0 };
        if deciding != 0 && state.safe_move_count(deciding) == 0 {
            return Ok(-value::mate_in(frame.ply + 2));
        }

        // Step 4. Transposition table probe, and static evaluation on a miss.
        let key = state.key();
        let mut entry = self.probe(state, key, frame.is_revisit);

        // Step 4a. Uncertainty extension. At the horizon, it does the job of a quiescence search.
        if is_selective::<G, E>(frame) {
            frame.depth += reductions::extension(entry.eval.uncertainty, frame.cost);
        }

        // Step 4b. ProbCut by the table: a shallower search has failed low by far.
        if !PV && is_selective::<G, E>(frame) && fails_low_by_far(&entry, frame) {
            return Ok(entry.value);
        }

        // Step 5. Late move and internal iterative reductions, and reverse futility pruning where they leave no depth.
        // A reduced search that fails low is followed by the full one.
        let mut depth = frame.depth - Self::reduction::<PV>(state, &entry, frame, lmr_weight);
        loop {
            let attempt = Frame { depth, ..frame };
            let value = if let Some(value) = tt_cutoff::<PV>(&entry, attempt) {
                // Step 6. Transposition table cutoff.
                value
            } else if depth <= 0 {
                // Step 7. A leaf returns its static eval.
                entry.adjusted_eval()
            } else {
                // Step 8. The move loop, and the transposition table store.
                let value = self.search_moves::<PV>(state, &mut entry, attempt, deciding)?;
                self.store(key, entry);
                value
            };
            if depth == frame.depth || value >= frame.beta {
                return Ok(value);
            }
            depth = frame.depth;
        }
    }

    /// Searches the moves, and writes what they show into the entry.
    fn search_moves<const PV: bool>(
        &mut self,
        state: &G,
        entry: &mut TtEntry,
        mut frame: Frame,
        deciding: Mask,
    ) -> Result<i32, Aborted> {
        let (selective, mut lmp_limit) = (is_selective::<G, E>(frame), i32::MAX);
        if selective {
            let margin =
                reductions::margin(entry.adjusted_eval(), entry.eval.uncertainty, frame.alpha);
            lmp_limit = reductions::lmp_limit(frame.depth, margin);
        }

        // Step 8a. Move ordering: the TT move, then the best scored. Moves that are mated at once are left out.
        let mut picker = MovePicker::new(state, entry, self.shared.table, deciding);
        let (moves, has_tt_move) = (picker.count, entry.best.is_some());
        frame.is_revisit = entry.is_searched();
        let (mut best_value, mut bound) = (-INFINITE, Bound::Upper);
        let mut deferred = DeferredMoves::new(self.shared.busy, frame.depth);
        while let Some((mv, lmr_weight)) = deferred.next(state, || {
            // Step 8b. Late move pruning, once a move is found that may not lose.
            let next = picker.next(state, self.evaluator, self.history);
            next.filter(|&(_, lmr_weight)| lmr_weight <= lmp_limit || best_value <= -PROVEN)
        }) {
            // Step 8c. Extensions.
            let child = state.after(mv);
            self.shared.table.prefetch(child.key());
            let cost = if selective { reductions::move_cost(state, &child, moves) } else { PLY };

            // Step 8d. Principal variation search.
            let value = self.search_child::<PV>(&child, frame.child(cost), lmr_weight)?;
            if value > best_value {
                best_value = value;
                // Even a move that fails low is a better first guess than none.
                entry.best = if has_tt_move { entry.best } else { Some(mv) };
            }
            if value > frame.alpha {
                (frame.alpha, entry.best, bound) = (value, Some(mv), Bound::Exact);
                if PV {
                    self.extend_pv(frame.ply, mv);
                }
            }

            // Step 8e. Beta cutoff, and the history update.
            if value >= frame.beta {
                bound = Bound::Lower;
                self.history.update(state.mover(), mv, picker.before(mv), frame.depth);
                break;
            }
        }

        // Step 8f. A fail-soft value comes from reduced searches, so it is drawn towards the window.
        if !PV && selective && !value::is_proven(best_value) && !value::is_proven(frame.beta) {
            let edge = frame.beta - i32::from(bound == Bound::Upper);
            best_value -= (best_value - edge) * params::fail_soft_damping() / 16;
        }

        let value = value::value_to_tt(best_value, frame.ply);
        *entry = TtEntry { value, depth: frame.depth, bound, age: self.shared.age, ..*entry };
        Ok(best_value)
    }

    /// How much shallower an expected cut node is searched first.
    #[inline]
    fn reduction<const PV: bool>(state: &G, entry: &TtEntry, frame: Frame, lmr_weight: i32) -> i32 {
        if PV || !is_selective::<G, E>(frame) || frame.depth <= 0 {
            return 0;
        }
        let margin = reductions::margin(entry.adjusted_eval(), entry.eval.uncertainty, frame.beta);
        let reduction = reductions::reduction(frame.depth, lmr_weight, margin, state.plies_left())
            + reductions::reduction_by_moves(margin, state.move_count())
            + params::no_tt_move_reduction()
                * i32::from(!entry.is_searched() && frame.depth > 2 * PLY);
        if reduction >= params::min_reduction() { reduction } else { 0 }
    }

    /// The value, or a bound that settles the window, where the rules alone give one.
    #[inline]
    fn terminal_value<const PV: bool>(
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
            return Some(value::mate_in(ply + 1));
        }
        let most = if state.may_win(state.mover()) { value::mate_in(ply + 2) } else { 0 };
        let least =
            if state.may_win(state.mover().opponent()) { -value::mate_in(ply + 1) } else { 0 };
        if most <= alpha { Some(most) } else { (least >= beta || least == most).then_some(least) }
    }

    /// The table's entry for a node. A new node is evaluated and stored, as a look-up costs less than the network.
    #[inline]
    fn probe(&mut self, state: &G, key: u64, is_revisit: bool) -> TtEntry {
        // Where a miss is likely, the network runs while the bucket, which the parent has prefetched, comes from memory.
        let early = (CAN_PREFETCH && !is_revisit).then(|| self.evaluate(state));
        if let Some(packed) = self.shared.table.get(key) {
            return TtEntry::unpack(packed);
        }
        let entry =
            TtEntry::unsearched(early.unwrap_or_else(|| self.evaluate(state)), self.shared.age);
        self.store(key, entry);
        entry
    }

    #[inline]
    fn store(&self, key: u64, entry: TtEntry) {
        self.shared.table.put(key, entry.pack(), |old| TtEntry::priority(old, self.shared.age));
    }

    /// The static eval, within what the rules still allow.
    #[inline]
    pub(super) fn evaluate(&mut self, state: &G) -> StaticEval {
        let eval = self.evaluator.evaluate(state);
        let favourite = if eval.value > 0 { state.mover() } else { state.mover().opponent() };
        if state.may_win(favourite) { eval } else { StaticEval { value: 0, ..eval } }
    }
}

#[inline]
fn is_selective<G: Game, E: Evaluator<G>>(frame: Frame) -> bool {
    E::SELECTIVE && frame.depth != EXHAUSTIVE
}

#[inline]
fn fails_low_by_far(entry: &TtEntry, Frame { depth, beta, .. }: Frame) -> bool {
    let margin = || reductions::margin(entry.value, entry.eval.uncertainty, beta);
    entry.bound == Bound::Upper
        && entry.value < beta
        && !value::is_proven(entry.value)
        && depth <= entry.depth + reductions::upper_bound_reach(margin())
}

/// The stored value, if it answers for the node. A proof holds at any depth.
#[inline]
fn tt_cutoff<const PV: bool>(entry: &TtEntry, frame: Frame) -> Option<i32> {
    let value = value::value_from_tt(entry.value, frame.ply);
    let is_proof = value::is_proven(value) && (value > 0) == (value >= frame.beta);
    let is_deep_enough = entry.depth >= frame.depth || is_proof;
    (!PV && is_deep_enough && entry.bound.allows_cutoff(value, frame.alpha, frame.beta))
        .then_some(value)
}
