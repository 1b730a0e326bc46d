//! The classic game's fixed policy. It has no look-ahead, so a fork beats it, on purpose.

use super::{Job, Line, Report, Score};
use crate::game::grid::{self, Mask};
use crate::game::{Classic, Game, Move};

/// A win at ply p is worth `WIN` − p.
const WIN: i32 = 10;

/// The policy's move: `None` in a finished game.
pub fn choose(state: Classic) -> Option<Move> {
    choose_among(state, state.vacant()).filter(|_| !state.is_over())
}

/// The first allowed cell, in reading order, of the first step that has one.
fn choose_among(state: Classic, allowed: Mask) -> Option<Move> {
    let (own, other) = (state.marks(state.mover()), state.marks(state.mover().opponent()));
    let steps = [
        grid::completions(own),
        grid::completions(other),
        grid::CENTRE,
        grid::CORNERS & grid::on_open_lines(other),
        grid::CORNERS,
        grid::EDGES,
    ];
    let cell = steps.into_iter().find_map(|cells| grid::places(cells & allowed).next())?;
    Some(Move::at(Move::CLASSIC_BOARD, cell))
}

/// The policy as a search of one node. Further lines are what it would play were the earlier moves forbidden.
/// Each has its move's true value, which plays no part in the choice.
pub fn search(job: &Job<Classic>) -> Report {
    let mut allowed = job.moves.iter().fold(0, |cells, mv| cells | grid::bit(mv.cell()));
    let choices = std::iter::from_fn(|| {
        choose_among(job.root, allowed).inspect(|mv| allowed ^= grid::bit(mv.cell()))
    });
    let lines = choices.take(job.lines).map(|mv| match -value(job.root.after(mv), 1) {
        0 => Line::proven_draw(vec![mv]),
        value => Line::new(Score::mate(value > 0, (WIN - value.abs()) as u32), vec![mv]),
    });
    Report {
        depth: 1,
        seldepth: 1,
        nodes: 1,
        time: job.budget.elapsed(),
        lines: lines.collect(),
        ..Report::default()
    }
}

/// The mover's value under perfect play, `ply` moves from the root.
fn value(state: Classic, ply: i32) -> i32 {
    match state.outcome() {
        Some(outcome) => outcome.sign_for(state.mover()) * (WIN - ply),
        None if state.winning_move().is_some() => WIN - ply - 1,
        None => {
            state.moves().into_iter().map(|mv| -value(state.after(mv), ply + 1)).max().unwrap_or(0)
        }
    }
}
