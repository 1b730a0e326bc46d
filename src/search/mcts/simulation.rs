//! One simulation: select, expand, value, back up.

use arrayvec::ArrayVec;

use super::leaf::{Leaf, Summary};
use super::tree::{Edge, Link, NONE, Slot, Tree, WIDTH};
use super::value::{RootValue, Value};
use crate::game::{Game, Move};
use crate::rng::Stream;

/// A leaf of a full tree averages about this many of its latest samples. More would vanish in its 16 bits.
const MAX_AVERAGED: u32 = 1024;

/// Simulates in subtrees that no other thread is in.
pub struct Simulator<'a, L> {
    pub tree: Tree<'a>,
    pub leaf: &'a mut L,
    pub rng: Stream,
    /// The blocks that it may still use.
    pub blocks: &'a [Link],
    pub seldepth: u32,
    pub root_value: RootValue,
}

impl<L> Simulator<'_, L> {
    /// Simulates once through an open edge, which leads to `state` at `ply`. Returns the edge as it then is.
    pub fn simulate<G: Game>(&mut self, state: &G, mut edge: Edge, ply: u32) -> Edge
    where
        L: Leaf<G>,
    {
        let visits = edge.visits;
        edge.visits = visits.saturating_add(1);
        if edge.replies == NONE {
            self.seldepth = self.seldepth.max(ply);
            if visits >= L::SAMPLES {
                edge.replies = self.expand(state, edge.value.before());
            }
            if edge.replies == NONE {
                let error = -self.leaf.sample(state, &mut self.rng) - edge.value.get();
                let weight = (visits.min(MAX_AVERAGED) + u32::from(L::VALUES_MOVES) + 1) as i32;
                return Edge { value: Value::estimate(edge.value.get() + error / weight), ..edge };
            }
            let value = backup::<G, L>(self.tree, state, edge.replies);
            if L::VALUES_MOVES || !value.is_open() {
                self.seldepth = self.seldepth.max(ply + 1);
                return Edge { value, ..edge };
            }
        }
        let exploration =
            L::exploration(visits as f32, self.root_value.lead(edge.value.before(), ply));
        let slot = select::<G, L>(self.tree, edge.replies, exploration);
        slot.set(self.simulate(&state.after(slot.mv()), slot.get(), ply + 1));
        Edge { value: backup::<G, L>(self.tree, state, edge.replies), ..edge }
    }

    /// Adds the moves of an unfinished position to the tree. Returns [`NONE`] if there is no room.
    pub fn expand<G: Game>(&mut self, state: &G, estimate: Value) -> Link
    where
        L: Leaf<G>,
    {
        let needed = usize::from(state.move_count()).div_ceil(WIDTH);
        let Some(chain) = self.blocks.split_off(..needed) else { return NONE };
        let mut moves = ArrayVec::<_, { Move::COUNT }>::new();
        state.for_each_move(|mv| moves.push((mv, Edge::new(terminal_value(&state.after(mv))))));
        self.leaf.expand(state, &mut moves, &mut self.rng);
        self.tree.write(chain, estimate, &moves);
        chain[0]
    }
}

/// What the rules alone say of the move that led to `state`.
#[inline]
fn terminal_value<G: Game>(state: &G) -> Value {
    let (mover, last) = (state.mover(), state.mover().opponent());
    match state.outcome().map(|outcome| outcome.sign_for(last)) {
        Some(1) => Value::win(1),
        Some(-1) => Value::loss(1),
        None if state.winning_move().is_some() => Value::loss(2),
        None if state.safe_move_count(state.deciding_boards()) == 0 => Value::win(3),
        None if state.may_win(mover) || state.may_win(last) => Value::ZERO,
        _ => Value::DRAW,
    }
}

/// The open move that most needs a simulation. A proven one needs none.
#[inline]
fn select<G: Game, L: Leaf<G>>(tree: Tree<'_>, position: Link, exploration: f32) -> Slot<'_> {
    let mut best = (0, None);
    for block in tree.blocks(position) {
        // Positive floats sort as their bits do, so one integer maximum finds the move without a branch.
        let keys = block.slots().zip(0..).map(|(slot, index)| {
            let (value, exploration_bonus) =
                (slot.value(), L::exploration_bonus(slot.prior(), slot.visits()));
            let selection_score =
                (value.get() + 2 * Value::SURE) as f32 + exploration * exploration_bonus;
            std::hint::select_unpredictable(
                value.is_open(),
                selection_score.to_bits() & !15 | index,
                0,
            )
        });
        let key = keys.fold(0, u32::max);
        if key > best.0 {
            best = (key, Some(block.slot(key as usize & 15)));
        }
    }
    best.1.expect("an open position has an open move")
}

/// The value of the move that led to `state`, from its replies alone: so the order of simulations leaves no trace.
#[inline]
pub fn backup<G: Game, L: Leaf<G>>(tree: Tree, state: &G, replies: Link) -> Value {
    let mut moves =
        Summary { estimate: tree.estimate(replies), best: Value::ABSENT, visits: 0, total: 0 };
    let mut can_draw = false;
    for block in tree.blocks(replies) {
        for slot in block.slots() {
            let value = slot.value();
            let visits = i64::from(slot.visits()) * i64::from(value > Value::DRAW);
            moves.best = moves.best.max(value);
            moves.visits += visits;
            moves.total += visits * i64::from(value.get());
            can_draw |= value == Value::DRAW;
        }
    }
    let value = match can_draw {
        _ if !moves.best.is_open() => moves.best,
        true if !state.may_win(state.mover()) => Value::DRAW,
        true => Value::estimate(L::backup(&moves).max(0)),
        false => Value::estimate(L::backup(&moves)),
    };
    value.before()
}
