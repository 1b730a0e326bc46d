//! The ladder of levels, in seeded games. `cargo test --test library levels -- --nocapture` prints the scores.

use std::collections::HashSet;

use ninefold::engine::Limits;
use ninefold::game::{Move, Player, Position, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine;

/// A level, a step of `Skill`, or `random`. It is given the position and the game's seed.
fn player(name: &str) -> Box<dyn FnMut(Position, u64) -> Move> {
    if name == "random" {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        return Box::new(move |position, _| *position.moves().choose(&mut rng).unwrap());
    }
    let option = if name.parse::<u8>().is_ok() { "Skill" } else { "Level" };
    let mut engine = engine(&[(option, name)]);
    Box::new(move |position, seed| {
        let mut options = engine.options().clone();
        options.seed = seed;
        engine.configure(options).unwrap();
        engine.set_position(position);
        engine.search(&Limits::default().nodes(5000)).unwrap().best_move().unwrap()
    })
}

/// The first player's share of the points, with sides changed after each game.
fn score(first: &str, second: &str, games: u64) -> f64 {
    let mut players = [player(first), player(second)];
    let points = |game: u64| {
        let side = if game.is_multiple_of(2) { Player::X } else { Player::O };
        let mut position = Position::start(Variant::Ultimate);
        loop {
            if let Some(outcome) = position.outcome() {
                return outcome.winner().map_or(0.5, |winner| f64::from(winner == side));
            }
            let seat = usize::from(position.mover() != side);
            position.play(players[seat](position, 2 * game + seat as u64)).unwrap();
        }
    };
    let score = (0..games).map(points).sum::<f64>() / games as f64;
    println!("{first} scores {:.1}% against {second} in {games} games", 100.0 * score);
    score
}

#[test]
fn easy_beats_random_moves_but_not_always() {
    assert!((0.60..=0.90).contains(&score("easy", "random", 300)));
}

#[test]
fn normal_beats_easy() {
    assert!(score("normal", "easy", 100) >= 0.85);
}

#[test]
fn expert_beats_normal() {
    assert!(score("expert", "normal", 30) >= 0.85);
}

#[test]
fn skill_starts_little_above_random_moves_and_rises() {
    assert!((0.55..=0.80).contains(&score("1", "random", 200)));
    for (higher, lower) in [("5", "1"), ("10", "5"), ("15", "10")] {
        assert!(score(higher, lower, 30) >= 0.75);
    }
}

#[test]
fn a_weak_player_errs_in_its_move_and_not_in_its_score() {
    let mut moves = HashSet::new();
    for (seed, setting) in
        (0..60).zip([("Level", "easy"), ("Level", "normal"), ("Skill", "2")].into_iter().cycle())
    {
        let mut weak = engine(&[setting, ("Seed", &seed.to_string())]);
        let mut strong = engine(&[]);
        for engine in [&mut weak, &mut strong] {
            engine.play("e5".parse().unwrap()).unwrap();
        }
        let line = weak.search(&Limits::default()).unwrap().lines.remove(0);
        let truth =
            strong.search(&Limits::default().nodes(3000).search_moves([line.pv[0]])).unwrap();
        assert!((line.score.expected() - truth.lines[0].score.expected()).abs() < 0.1, "{line:?}");
        moves.insert(line.pv[0]);
    }
    assert_eq!(moves.len(), 8);
}

#[test]
fn a_lower_level_overrides_skill() {
    let [plain, other] = ["20", "3"].map(|skill| {
        engine(&[("Level", "normal"), ("Skill", skill)]).search(&Limits::default()).unwrap()
    });
    assert_eq!((plain.nodes, plain.lines), (other.nodes, other.lines));
}

#[test]
fn a_lower_level_ends_by_itself_under_any_search() {
    for setting in [("Level", "easy"), ("Level", "normal"), ("Skill", "4"), ("Skill", "14")] {
        let [plain, other] = ["auto", "mcts"].map(|search| {
            engine(&[setting, ("Search", search)]).search(&Limits::default()).unwrap()
        });
        assert_eq!((plain.nodes, plain.lines), (other.nodes, other.lines));
    }
}
