//! The ladder of levels, in seeded games. `cargo test --test library levels -- --nocapture` prints the scores.

use std::collections::HashSet;

use ninefold::engine::{Control, Limits, Options};
use ninefold::game::{Move, Player, Position, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::common::games::after;
use crate::{changed, engine, nodes, search_at};

/// A level, a step of `Skill`, or `random`. It is given the position and the game's seed.
fn player(name: &str) -> Box<dyn FnMut(Position, u64) -> Move> {
    if name == "random" {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        return Box::new(move |position, _| *position.moves().choose(&mut rng).unwrap());
    }
    let option = if name.parse::<u8>().is_ok() { "Skill" } else { "Level" };
    let mut engine = engine(&[(option, name)]);
    Box::new(move |position, seed| {
        engine.configure(changed(engine.options(), &[("Seed", &seed.to_string())])).unwrap();
        engine.set_position(position);
        engine.search(&nodes(5000)).unwrap().best_move().unwrap()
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
fn each_level_beats_the_one_below_and_easy_can_lose_to_random_moves() {
    assert!((0.60..=0.90).contains(&score("easy", "random", 300)));
    assert!(score("normal", "easy", 100) >= 0.85);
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
    let position = after(Position::start(Variant::Ultimate), "e5".parse().unwrap());
    let settings = [("Level", "easy"), ("Level", "normal"), ("Skill", "2")];
    let mut moves = HashSet::new();
    for (seed, setting) in (0..60).zip(settings.into_iter().cycle()) {
        let weak = search_at(position, &[setting, ("Seed", &seed.to_string())], &Limits::default());
        let line = &weak.lines[0];
        let truth = search_at(position, &[], &nodes(3000).search_moves([line.pv[0]]));
        assert!((line.score.expected() - truth.lines[0].score.expected()).abs() < 0.1, "{line:?}");
        moves.insert(line.pv[0]);
    }
    assert_eq!(moves.len(), 8);
}

#[test]
fn a_lower_level_ends_by_itself_and_overrides_skill_and_search() {
    let search = |settings: &[_]| engine(settings).search(&Limits::default()).unwrap();
    for (level, overridden) in [
        (("Level", "normal"), ("Skill", "3")),
        (("Level", "easy"), ("Search", "mcts")),
        (("Level", "normal"), ("Search", "mcts")),
        (("Skill", "4"), ("Search", "mcts")),
        (("Skill", "14"), ("Search", "mcts")),
    ] {
        let (plain, other) = (search(&[level]), search(&[level, overridden]));
        assert_eq!((plain.nodes, plain.lines), (other.nodes, other.lines));
    }
}

#[test]
fn options_with_a_skill_of_0_can_be_asked_about_before_an_engine_checks_them() {
    let mut options = Options::default();
    options.skill = 0;
    assert!(options.is_unlimited(&Limits::default(), &Control::default()));
}
