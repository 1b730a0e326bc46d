//! The ladder of levels, in seeded games. `cargo test --test library levels -- --nocapture` prints the scores.

use ninefold::engine::Limits;
use ninefold::game::{Move, Player, Position, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine;

fn player(name: &str, seed: u64) -> Box<dyn FnMut(Position) -> Move> {
    if name == "random" {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        return Box::new(move |position| *position.moves().choose(&mut rng).unwrap());
    }
    let mut engine = engine(&[("Level", name), ("Seed", &seed.to_string())]);
    Box::new(move |position| {
        engine.set_position(position);
        engine.search(&Limits::default().nodes(20_000)).unwrap().best_move().unwrap()
    })
}

/// The first player's share of the points, with sides changed after each game.
fn score(first: &str, second: &str, games: u64) -> f64 {
    let points = |game: u64| {
        let side = if game.is_multiple_of(2) { Player::X } else { Player::O };
        let mut players = [player(first, 2 * game), player(second, 2 * game + 1)];
        let mut position = Position::start(Variant::Ultimate);
        loop {
            if let Some(outcome) = position.outcome() {
                return outcome.winner().map_or(0.5, |winner| f64::from(winner == side));
            }
            position.play(players[usize::from(position.mover() != side)](position)).unwrap();
        }
    };
    let score = (0..games).map(points).sum::<f64>() / games as f64;
    println!("{first} scores {:.1}% against {second} in {games} games", 100.0 * score);
    score
}

#[test]
fn easy_beats_random_moves_but_not_always() {
    assert!((0.60..=0.90).contains(&score("easy", "random", 1000)));
}

#[test]
fn normal_beats_easy() {
    assert!(score("normal", "easy", 400) >= 0.85);
}

#[test]
fn expert_beats_normal() {
    assert!(score("expert", "normal", 30) >= 0.85);
}

#[test]
fn a_lower_level_ends_by_itself_under_any_search() {
    for level in ["easy", "normal"] {
        let [plain, other] = ["auto", "mcts"].map(|search| {
            engine(&[("Level", level), ("Search", search)]).search(&Limits::default()).unwrap()
        });
        assert_eq!((plain.nodes, plain.lines), (other.nodes, other.lines));
    }
}
