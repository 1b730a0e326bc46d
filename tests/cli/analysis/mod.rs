//! `ninefold analyze` and `ninefold review`, as a script sees them.

mod analyze;
mod review;
mod rules;

use ninefold::game::{Move, Position, Symmetry, Variant};
use serde_json::Value;

use crate::common::games::{after, played_out};

fn random_game(variant: Variant, seed: u64) -> Vec<Move> {
    played_out(Position::start(variant), seed).moves
}

fn image(moves: &[Move], symmetry: Symmetry, variant: Variant) -> Vec<Move> {
    moves.iter().map(|&mv| symmetry.apply(mv, variant)).collect()
}

fn line_of(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// A record without some of its fields.
fn without(record: &Value, keys: &[&str]) -> Value {
    let mut fields = record.as_object().unwrap().clone();
    fields.retain(|key, _| !keys.contains(&key.as_str()));
    fields.into()
}

/// The mover's score under perfect play.
fn minimax(position: Position) -> f64 {
    let score = |mv| 1.0 - minimax(after(position, mv));
    match position.outcome() {
        Some(outcome) => outcome.winner().map_or(0.5, |side| f64::from(side == position.mover())),
        None => position.legal_moves().map(score).fold(0.0, f64::max),
    }
}
