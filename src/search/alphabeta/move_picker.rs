//! The order in which a node's moves are tried.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::history::History;
use super::reductions;
use super::tt_entry::TtEntry;
use crate::eval::Evaluator;
use crate::game::grid::{self, Mask};
use crate::game::{Game, Move};
use crate::search::params;
use crate::search::table::Table;

/// Gives the TT move first. The others are scored only if that one does not settle the node.
pub struct MovePicker<'a> {
    tt_move: Option<Move>,
    /// The table, if the node has been searched before, so that its children are likely to be there.
    table: Option<Table<'a>>,
    /// The node's own value, which its children's are measured from.
    eval: i32,
    /// The scored moves: first those given, in order, then the rest.
    scored: ArrayVec<(i32, Move), { Move::COUNT }>,
    top_logit: i32,
    given: usize,
    /// The opponent's deciding boards: no move that sends there is given.
    deciding: Mask,
    /// How many moves it gives in all.
    pub count: usize,
}

impl<'a> MovePicker<'a> {
    #[inline]
    pub fn new(state: &impl Game, entry: &TtEntry, table: Table<'a>, deciding: Mask) -> Self {
        let is_safe = |mv: &Move| {
            grid::contains(state.playable(), mv.board())
                && grid::contains(state.safe_cells(mv.board(), deciding), mv.cell())
        };
        Self {
            tt_move: entry.best.filter(is_safe),
            table: entry.is_searched().then_some(table),
            eval: entry.adjusted_eval(),
            scored: ArrayVec::new(),
            top_logit: i32::MIN,
            given: 0,
            deciding,
            count: state.safe_move_count(deciding).into(),
        }
    }

    /// The next move and its LMR weight, which is 0 for the first move alone.
    #[inline]
    pub fn next<G: Game>(
        &mut self,
        state: &G,
        evaluator: &mut impl Evaluator<G>,
        history: &History,
    ) -> Option<(Move, i32)> {
        let tried = self.given;
        self.given += 1;
        if let Some(mv) = self.tt_move.filter(|_| tried == 0) {
            return Some((mv, 0));
        }
        if tried == self.count {
            return None;
        }
        if self.scored.is_empty() {
            self.score(state, evaluator, history);
        }
        // Most nodes need only a move or two, so a selection beats a sort.
        let rest = &mut self.scored[tried..];
        // The place rides in the low bits, so that the maximum needs no branch. The first of equals wins.
        let ranks = rest.iter().zip(0..).map(|(&(logit, _), place)| logit * 128 + 127 - place);
        let best = 127 - (ranks.fold(i32::MIN, i32::max) & 127) as usize;
        rest.swap(0, best);
        Some((rest[0].1, reductions::lmr_weight(tried, self.top_logit - rest[0].0)))
    }

    /// The moves given before this one.
    #[inline]
    pub fn before(&self, given: Move) -> impl Iterator<Item = Move> {
        self.scored.iter().map(|&(_, mv)| mv).take_while(move |&mv| mv != given)
    }

    /// A move's score is its policy logit, plus its history, plus a term for its child's value in the table.
    fn score<G: Game>(&mut self, state: &G, evaluator: &mut impl Evaluator<G>, history: &History) {
        for board in grid::places(state.playable()) {
            for cell in grid::places(state.safe_cells(board, self.deciding)) {
                self.scored.push((0, Move::at(board, cell)));
            }
        }
        if self.count > 1 {
            self.add_policy_and_child_values(state, evaluator);
        }
        for (logit, mv) in &mut self.scored {
            *logit += history.score(state.mover(), *mv);
            self.top_logit = self.top_logit.max(*logit);
        }
        if let Some(place) = self.scored.iter().position(|&(_, mv)| Some(mv) == self.tt_move) {
            self.scored.swap(0, place);
        }
    }

    /// The policy runs while the children's buckets come from memory.
    #[inline]
    fn add_policy_and_child_values<G: Game>(
        &mut self,
        state: &G,
        evaluator: &mut impl Evaluator<G>,
    ) {
        let mut keys = ArrayVec::<u64, { Move::COUNT }>::new();
        if let Some(table) = self.table {
            keys.extend(self.scored.iter().map(|&(_, mv)| state.key_after(mv)));
            keys.iter().for_each(|&key| table.prefetch(key));
        }
        evaluator.policy(state, &mut self.scored);
        if let Some(table) = self.table {
            for ((logit, _), key) in self.scored.iter_mut().zip(keys) {
                let (child, limit) = (table.get_or_zero(key), params::child_value_limit());
                let gain =
                    (-TtEntry::unpack(child).adjusted_eval() - self.eval).clamp(-limit, limit);
                *logit +=
                    select_unpredictable(child == 0, 0, gain * params::child_value_weight() / 16);
            }
        }
    }
}
