//! The root: which of its moves are searched, when nothing is left to find, and what is reported.

use std::cmp::Reverse;

use super::leaf::Leaf;
use super::tree::{Edge, Link, Slot, Tree};
use super::value::{Proof, RootValue, Value};
use crate::game::{Game, Move};
use crate::search::{Line, Score};

/// A view of the tree's top. It writes nothing there, so other `searchmoves` can use the same tree.
pub struct Root<'a, G> {
    pub state: G,
    tree: Tree<'a>,
    slots: Vec<Slot<'a>>,
    lines: usize,
}

impl<'a, G: Game> Root<'a, G> {
    pub fn new(tree: Tree<'a>, top: Link, state: G, moves: &[Move], lines: usize) -> Self {
        let slots = tree.slots(top).filter(|slot| moves.contains(&slot.mv())).collect();
        Self { state, tree, slots, lines }
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> {
        self.slots.iter().copied()
    }

    /// Whether every line asked for is proven, and no open move could do better.
    pub fn is_settled(&self) -> bool {
        self.lines_to_find() == 0 || !self.slots().any(|slot| slot.value().is_open())
    }

    /// The value of the last line asked for. Better moves count as no better, so that all lines get a like effort.
    pub fn ceiling(&self) -> i32 {
        let Some(last @ 1..) = self.lines_to_find().checked_sub(1) else { return i32::MAX };
        let mut values: Vec<_> =
            self.slots().map(Slot::value).filter(|value| value.is_open()).collect();
        values.sort_unstable_by_key(|&value| Reverse(value));
        values.iter().take(last + 1).next_back().map_or(i32::MAX, |value| value.get())
    }

    /// The value that a move must beat to be among the lines asked for.
    pub fn value(&self) -> RootValue {
        let open = self.slots().map(Slot::value).filter(|value| value.is_open());
        let best = open.map(Value::get).max().unwrap_or(0).min(self.ceiling());
        let can_draw = self.lines == 1 && self.slots().any(|slot| slot.value() == Value::DRAW);
        RootValue(if can_draw { best.max(0) } else { best })
    }

    /// The part of the visits, in hundredths, that the best move has had.
    pub fn best_move_visit_share<L: Leaf<G>>(&self) -> u64 {
        let best = best::<G, L>(&self.state, self.slots());
        best.map_or(0, |slot| 100 * u64::from(slot.visits()) / self.visits().max(1))
    }

    /// The length of the best line.
    pub fn depth<L: Leaf<G>>(&self) -> usize {
        self.pv::<L>(self.best_moves::<L>()[0]).len()
    }

    /// The lines asked for, best first.
    pub fn lines<L: Leaf<G>>(&self, leaf: &mut L) -> Vec<Line> {
        let simulations = self.visits();
        let line = |slot: Slot<'a>| {
            let pv = self.pv::<L>(slot);
            let line = match slot.value().proof() {
                None => leaf.line(
                    &self.state,
                    Score::Centipawns(self.centipawns::<L>(slot)),
                    pv,
                    simulations,
                ),
                Some(Proof::Win(plies)) => Line::new(Score::mate(true, plies), pv),
                Some(Proof::Draw) => Line::proven_draw(pv),
                Some(Proof::Loss(plies)) => Line::new(Score::mate(false, plies), pv),
            };
            Line { visits: Some(slot.visits().into()), ..line }
        };
        self.best_moves::<L>().into_iter().map(line).collect()
    }

    /// A move for each line: chosen by rank, and put in the order of their scores.
    fn best_moves<L: Leaf<G>>(&self) -> Vec<Slot<'a>> {
        let mut slots = self.slots.clone();
        slots.sort_by_cached_key(|slot| Reverse(rank::<G, L>(&self.state, slot.get())));
        slots.truncate(self.lines);
        slots.sort_by_key(|&slot| match slot.value() {
            Value::DRAW => Reverse(0),
            value if value.is_open() => Reverse(self.centipawns::<L>(slot)),
            value => Reverse(value.get()),
        });
        slots
    }

    fn visits(&self) -> u64 {
        self.slots().map(|slot| u64::from(slot.visits())).sum()
    }

    fn lines_to_find(&self) -> usize {
        let may_win = self.state.may_win(self.state.mover());
        let is_final = |slot: &Slot| match slot.value().proof() {
            Some(Proof::Win(_)) => true,
            Some(Proof::Draw) => !may_win,
            Some(Proof::Loss(_)) | None => false,
        };
        self.lines.saturating_sub(self.slots().filter(is_final).count())
    }

    fn centipawns<L: Leaf<G>>(&self, slot: Slot) -> i32 {
        let most = if self.state.may_win(self.state.mover()) { i32::MAX } else { 0 };
        L::centipawns(slot.get()).min(most)
    }

    fn pv<L: Leaf<G>>(&self, first: Slot<'a>) -> Vec<Move> {
        let (mut state, mut pv) = (self.state, Vec::new());
        let mut next = Some(first);
        while let Some(slot) = next {
            pv.push(slot.mv());
            state = state.after(slot.mv());
            next = best::<G, L>(&state, self.tree.slots(slot.replies()));
        }
        // The tree does not hold the last move of a mate in one, nor any reply in a position that is mated in two.
        if !state.is_over()
            && state.winning_move().is_none()
            && state.safe_move_count(state.deciding_boards()) == 0
        {
            let reply = state.moves()[0];
            pv.push(reply);
            state = state.after(reply);
        }
        pv.extend(state.winning_move());
        pv
    }
}

/// The first of the moves that rank highest.
fn best<'a, G: Game, L: Leaf<G>>(
    state: &G,
    slots: impl Iterator<Item = Slot<'a>>,
) -> Option<Slot<'a>> {
    slots.min_by_key(|slot| Reverse(rank::<G, L>(state, slot.get())))
}

/// Wins, then open moves and draws by their lower confidence bound, then losses. A side that cannot win takes a sure draw.
fn rank<G: Game, L: Leaf<G>>(state: &G, edge: Edge) -> (i8, i32) {
    match edge.value.proof() {
        Some(Proof::Win(_)) => (1, edge.value.get()),
        None => (0, L::lower_confidence_bound(edge) as i32),
        Some(Proof::Draw) => (i8::from(!state.may_win(state.mover())), 0),
        Some(Proof::Loss(_)) => (-1, edge.value.get()),
    }
}
