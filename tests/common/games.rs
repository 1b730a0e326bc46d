//! Positions to test on: those with known answers, and those of seeded random games.

use ninefold::game::{Move, Position, Tiebreak, Variant};
use ninefold::notation::Game;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// A position whose value is known.
pub struct Endgame {
    pub position: Position,
    /// `win`, `draw` or `loss`, for the side to move.
    pub value: &'static str,
    /// Every move that keeps the value.
    pub best: Vec<Move>,
}

/// The rows of a tab-separated table, without its comments.
pub fn rows(table: &str) -> Vec<Vec<&str>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<_> = lines.map(|line| line.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn endgames() -> Vec<Endgame> {
    let endgame = |row: Vec<&'static str>| {
        let tiebreak = if row[1] == "count" { Tiebreak::Count } else { Tiebreak::Draw };
        let position = row[0].parse::<Position>().unwrap().with_tiebreak(tiebreak);
        Endgame { position, value: row[2], best: moves(row[3]) }
    };
    rows(include_str!("../data/endgames.tsv")).into_iter().map(endgame).collect()
}

pub fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub fn after(mut position: Position, mv: Move) -> Position {
    position.play(mv).unwrap();
    position
}

/// A random game, played to its end.
pub fn played_out(start: Position, seed: u64) -> Game {
    let (mut rng, mut now) = (ChaCha8Rng::seed_from_u64(seed), start);
    let next = || now.moves().choose(&mut rng).copied().inspect(|&mv| now = after(now, mv));
    Game::new(start, std::iter::from_fn(next).collect())
}

/// Every position of a random game, from the start to the end. Odd seeds play under the count rule.
pub fn random_game(variant: Variant, seed: u64) -> Vec<Position> {
    let tiebreak = if seed % 2 == 1 { Tiebreak::Count } else { Tiebreak::Draw };
    played_out(Position::start(variant).with_tiebreak(tiebreak), seed).positions().collect()
}
