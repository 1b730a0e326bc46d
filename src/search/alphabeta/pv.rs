//! Completes a principal variation that a cutoff left short. It only reads the table, so it changes no later search.

use super::tt_entry::TtEntry;
use super::value::{self, INFINITE};
use crate::eval::Evaluator;
use crate::game::{Game, Move, Player};
use crate::search::table::Table;

/// The most positions looked at to prove again the parts of a mate that the table has lost.
const MATE_NODES: u32 = 20_000;

/// Plays a mate out to the end of the game. Any other line follows the table for up to `depth` plies, and has a reply.
pub fn complete<G: Game>(
    table: Table,
    evaluator: &mut impl Evaluator<G>,
    root: &G,
    (value, depth): (i32, usize),
    pv: &mut Vec<Move>,
) {
    let mut state = pv.iter().fold(*root, |state, &mv| state.after(mv));
    let winner = if value > 0 { root.mover() } else { root.mover().opponent() };
    let mut mate = MateSearch { table, winner, nodes_left: MATE_NODES };
    while !state.is_over() {
        let next = match value::plies_to_end(value) {
            Some(plies) => mate.best_move(&state, plies.saturating_sub(pv.len() as u32)),
            None if pv.len() < 2 || (pv.len() < depth && was_searched(table, &state)) => {
                expected_move(table, evaluator, &state)
            }
            None => None,
        };
        let Some(mv) = next else { return };
        pv.push(mv);
        state = state.after(mv);
    }
}

fn probe(table: Table, state: &impl Game) -> Option<TtEntry> {
    table.get(state.key()).map(TtEntry::unpack)
}

fn tt_move(table: Table, state: &impl Game) -> Option<Move> {
    probe(table, state)?.best.filter(|&mv| state.is_legal(mv))
}

fn was_searched(table: Table, state: &impl Game) -> bool {
    probe(table, state).is_some_and(|entry| entry.is_searched())
}

/// The TT move. A node that failed low has none, and takes the move whose child is worst for the opponent.
fn expected_move<G: Game>(
    table: Table,
    evaluator: &mut impl Evaluator<G>,
    state: &G,
) -> Option<Move> {
    let opponents_value = |&mv: &Move| {
        let child = state.after(mv);
        match (child.outcome(), child.winning_move(), probe(table, &child)) {
            (Some(outcome), ..) => outcome.sign_for(child.mover()) * INFINITE,
            (_, Some(_), _) => INFINITE - 1,
            (.., Some(entry)) => entry.adjusted_eval(),
            _ => evaluator.evaluate(&child).value,
        }
    };
    let known = state.winning_move().or_else(|| tt_move(table, state));
    known.or_else(|| state.moves().into_iter().min_by_key(opponents_value))
}

struct MateSearch<'a> {
    table: Table<'a>,
    winner: Player,
    nodes_left: u32,
}

impl MateSearch<'_> {
    /// A move that wins within `plies`, or the loser's move that is known to hold out longest.
    fn best_move<G: Game>(&mut self, state: &G, plies: u32) -> Option<Move> {
        let mut moves = state.moves();
        let known = |&mv: &Move| self.known_plies(&state.after(mv));
        if state.mover() != self.winner {
            return moves.into_iter().max_by_key(known);
        }
        let first = tt_move(self.table, state);
        moves.sort_by_cached_key(|mv| {
            (known(mv).filter(|&left| left < plies).unwrap_or(plies), Some(*mv) != first)
        });
        moves.into_iter().find(|&mv| plies > 0 && self.wins(&state.after(mv), plies - 1))
    }

    /// Whether the winner is shown to win within `plies`.
    fn wins<G: Game>(&mut self, state: &G, plies: u32) -> bool {
        if self.known_plies(state).is_some_and(|left| left <= plies) {
            return true;
        }
        if state.is_over() || plies == 0 || !state.may_win(self.winner) || self.nodes_left == 0 {
            return false;
        }
        self.nodes_left -= 1;
        if state.mover() == self.winner {
            self.best_move(state, plies).is_some()
        } else {
            state.winning_move().is_none()
                && state.moves().into_iter().all(|mv| self.wins(&state.after(mv), plies - 1))
        }
    }

    /// The plies within which the rules or the table show the win.
    fn known_plies(&self, state: &impl Game) -> Option<u32> {
        if let Some(outcome) = state.outcome() {
            return (outcome.winner() == Some(self.winner)).then_some(0);
        }
        let is_mover = state.mover() == self.winner;
        if state.winning_move().is_some() {
            return is_mover.then_some(1);
        }
        let proves = |entry: &TtEntry| {
            (entry.value > 0) == is_mover && entry.bound.allows_cutoff(entry.value, 0, 0)
        };
        probe(self.table, state).filter(proves).and_then(|entry| value::plies_to_end(entry.value))
    }
}
