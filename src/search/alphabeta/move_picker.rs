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

const GROUP: usize = 8;
const PLACE_BITS: u32 = 7;
const LAST_PLACE: i32 = (1 << PLACE_BITS) - 1;
const GIVEN: i32 = i32::MIN;

/// Gives the TT move first. The others are scored only if that one does not settle the node.
pub struct MovePicker<'a> {
    tt_move: Option<Move>,
    /// The table, if the node has been searched before, so that its children are likely to be there.
    table: Option<Table<'a>>,
    /// The node's own value, which its children's are measured from.
    eval: i32,
    /// The moves and their policy logits.
    moves: ArrayVec<(i32, Move), { Move::COUNT }>,
    /// For each of those, its score above its place, or [`GIVEN`]. Whole groups spare the search for the best a branch.
    ranks: ArrayVec<[i32; GROUP], { Move::COUNT.div_ceil(GROUP) }>,
    top_score: i32,
    given: usize,
    /// The opponent's deciding boards: no move that sends there is given.
    deciding: Mask,
    /// How many moves it gives in all.
    pub count: usize,
}

impl<'a> MovePicker<'a> {
    #[expect(clippy::inline_always)]
    #[inline(always)]
    pub fn new(state: &impl Game, entry: &TtEntry, table: Table<'a>, deciding: Mask) -> Self {
        let is_safe = |mv: &Move| {
            grid::contains(state.playable(), mv.board())
                && grid::contains(state.safe_cells(mv.board(), deciding), mv.cell())
        };
        Self {
            tt_move: entry.best.filter(is_safe),
            table: entry.is_searched().then_some(table),
            eval: entry.adjusted_eval(),
            moves: ArrayVec::new(),
            ranks: ArrayVec::new(),
            top_score: i32::MIN,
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
        if self.moves.is_empty() {
            self.score(state, evaluator, history);
        }
        // Most nodes need only a move or two, so a selection beats a sort.
        let (place, score) = self.best();
        self.ranks.as_flattened_mut()[place] = GIVEN;
        Some((self.moves[place].1, reductions::lmr_weight(tried, self.top_score - score)))
    }

    /// The place and the score of the best move that is left. The first of equals wins.
    #[inline]
    fn best(&self) -> (usize, i32) {
        let mut best = GIVEN;
        for &[a, b, c, d, e, f, g, h] in &self.ranks {
            best = best.max(a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h))));
        }
        ((!best & LAST_PLACE) as usize, best >> PLACE_BITS)
    }

    /// The moves given before the last one.
    #[inline]
    pub fn before(&self, last: Move) -> impl Iterator<Item = Move> {
        let earlier = if self.given > 1 { &self.moves[..] } else { &[] };
        let ranked = earlier.iter().zip(self.ranks.as_flattened());
        ranked.filter(move |&(&(_, mv), &rank)| rank == GIVEN && mv != last).map(|(&(_, mv), _)| mv)
    }

    /// A move's score is its policy logit, plus its history, plus a term for its child's value in the table.
    #[inline(never)]
    fn score<G: Game>(&mut self, state: &G, evaluator: &mut impl Evaluator<G>, history: &History) {
        let mut keys = ArrayVec::<u64, { Move::COUNT }>::new();
        for board in grid::places(state.playable()) {
            for cell in grid::places(state.safe_cells(board, self.deciding)) {
                self.moves.push((0, Move::at(board, cell)));
                // The policy runs while the children's buckets come from memory.
                if let Some(table) = self.table {
                    let key = state.key_after(Move::at(board, cell));
                    table.prefetch(key);
                    keys.push(key);
                }
            }
        }
        if self.count > 1 {
            evaluator.policy(state, &mut self.moves);
        }
        self.ranks.extend(std::iter::repeat_n([GIVEN; GROUP], self.count.div_ceil(GROUP)));
        let ranks = self.ranks.as_flattened_mut();
        for (place, (&(logit, mv), rank)) in self.moves.iter().zip(ranks).enumerate() {
            let mut score = logit + history.score(state.mover(), mv);
            if let Some(table) = self.table {
                let (child, limit) = (table.get_or_zero(keys[place]), params::child_value_limit());
                let gain =
                    (-TtEntry::unpack(child).adjusted_eval() - self.eval).max(-limit).min(limit);
                score +=
                    select_unpredictable(child == 0, 0, gain * params::child_value_weight() / 16);
            }
            self.top_score = self.top_score.max(score);
            let ranked = score << PLACE_BITS | (LAST_PLACE - place as i32);
            *rank = select_unpredictable(Some(mv) == self.tt_move, GIVEN, ranked);
        }
    }
}
