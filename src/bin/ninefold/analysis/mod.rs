//! Answers for files: a search of each position, and a review of each game.

mod answer;
mod format;
pub mod review;
pub mod text;

use ninefold::engine::Limits;
use serde::Serialize;

pub use self::answer::{Analyst, Answer, Question, questions};
pub use self::format::{Format, Layout};

/// An entry that has no answer or no review: where it is in its file, and why.
#[derive(Serialize)]
pub struct Failure<Origin> {
    #[serde(flatten)]
    origin: Origin,
    error: String,
}

/// The limits for an entry: its own if they end a search, else the command's, else `nodes`.
fn limits_for(own: &Limits, command: &Limits, nodes: u64) -> Limits {
    let mut limits = if own.has_bound() { own } else { command }.clone();
    limits.solve = own.solve || command.solve;
    limits.search_moves.clone_from(&own.search_moves);
    if limits.has_bound() { limits } else { limits.nodes(nodes) }
}
