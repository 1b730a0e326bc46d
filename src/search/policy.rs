//! The classic game's fixed policy. It has no look-ahead, so a fork beats it, on purpose.

use super::{Job, Line, Report, Score};
use crate::game::grid::{self, Mask};
use crate::game::{Classic, Game, Move};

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
    Some(Move::at(Classic::BOARD, cell))
}

/// The policy as a search of one node. Further lines are what it would play were the earlier moves forbidden.
pub fn search(job: &Job<Classic>) -> Report {
    let mut allowed = job.moves.iter().fold(0, |cells, mv| cells | grid::bit(mv.cell()));
    let choices = std::iter::from_fn(|| {
        choose_among(job.root, allowed).inspect(|mv| allowed ^= grid::bit(mv.cell()))
    });
    let lines = choices.take(job.lines).map(|mv| match job.root.after(mv).outcome() {
        None => Line::new(Score::Centipawns(0), vec![mv]),
        Some(outcome) if outcome.winner().is_some() => Line::new(Score::Mate(1), vec![mv]),
        Some(_) => Line::proven_draw(vec![mv]),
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
