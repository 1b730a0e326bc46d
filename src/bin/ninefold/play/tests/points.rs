//! What earns points, and that nothing earns them twice.

use std::thread;

use serde_json::json;

use super::Input::{Accept, Hint, Mark, NewRound, Undo};
use super::*;
use crate::play::app::Recorded;

#[test]
fn a_win_earns_its_levels_points_once() {
    for (level, points) in [(Level::Easy, 10), (Level::Normal, 30), (Level::Expert, 100)] {
        for side in [Player::X, Player::O] {
            let home = Home::new();
            let (mut app, last) = home.about_to_win(Setup { side, ..against(level) });
            app.press(&[Mark(last), Mark(last), Undo, Undo, Mark(last), NewRound]);
            drop(app);
            home.start(Request::default());
            assert_eq!(home.points("player"), points);
        }
    }
}

#[test]
fn a_win_between_two_players_earns_nothing() {
    let (home, mut app) = start(two_players());
    app.click(X_WINS);
    assert_eq!((app.recorded, home.points("player")), (Some(Recorded::Now), 0));
}

#[test]
fn a_hint_forfeits_the_points_even_if_the_program_dies_before_showing_it() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Expert));
    app.press(&[Hint, Hint]);
    drop(app);
    let mut app = home.start(Request::default());
    app.handle(Mark(last));
    assert_eq!((app.round.winner(), home.points("player")), (Some(Player::X), 0));
}

#[test]
fn help_before_the_first_move_is_remembered() {
    for inputs in [&[Hint, Hint][..], &[Accept, Undo, Undo]] {
        let home = Home::new();
        home.start(at_level(Level::Easy)).press(inputs);
        let mut app = home.start(at_level(Level::Easy));
        assert_eq!((app.round.moves().len(), app.round.points_for_a_win()), (0, 0));
        app.handle(NewRound);
        assert_eq!(app.round.points_for_a_win(), 10);
    }
}

#[test]
fn one_stray_key_costs_nothing() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Normal));
    app.handle(Hint);
    assert_eq!(app.said(), "A hint gives up this game's 30 points. Press h again.");
    app.press(&[Undo, Mark(last)]);
    assert_eq!(home.points("player"), 30);
}

#[test]
fn no_help_is_given_that_the_file_would_forget() {
    let home = Home::new();
    let (mut app, _) = home.about_to_win(against(Level::Easy));
    let path = home.file_of(&app.round);
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    app.press(&[Hint, Hint]);
    assert_eq!((app.is_busy(), app.round.points_for_a_win()), (false, 10));
}

#[test]
fn a_crash_at_either_step_of_a_finish_counts_the_game_once() {
    for was_recorded in [false, true] {
        let (home, won) = (Home::new(), round("ada", against(Level::Easy), &moves(X_WINS)));
        home.leave(&won);
        if was_recorded {
            home.store().record(&won).unwrap();
        }
        home.start(Request::default());
        assert_eq!((home.points("ada"), home.unfinished_files()), (10, 0));
    }
}

#[test]
fn a_restored_copy_of_a_game_does_not_count_again() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Easy));
    let copy = app.round.clone();
    app.handle(Mark(last));
    home.leave(&copy);
    let mut app = home.start(Request::default());
    app.handle(Mark(last));
    assert_eq!((app.recorded, home.points("player")), (Some(Recorded::Before), 10));
}

#[test]
fn games_that_end_at_once_all_count() {
    let home = Home::new();
    let (home, names) = (&home, |job| (0..5).map(move |game| format!("p{job}{game}")));
    thread::scope(|scope| {
        for job in 0..4 {
            scope.spawn(move || {
                for name in names(job) {
                    home.record(&name, against(Level::Easy), X_WINS);
                }
            });
        }
    });
    assert_eq!((0..4).flat_map(names).map(|name| home.points(&name)).sum::<u64>(), 200);
}

#[test]
fn a_win_that_repeats_an_earlier_one_earns_nothing() {
    let home = Home::new();
    for expected in [Recorded::Now, Recorded::Repeat] {
        let (mut app, last) = home.about_to_win(against(Level::Easy));
        app.handle(Mark(last));
        assert_eq!((app.recorded, home.points("player")), (Some(expected), 10));
    }
    let won = round("player", against(Level::Easy), &moves(X_WINS));
    let repeats =
        |profile, level, plies| round(profile, against(level), &won.moves()[..plies]).repeats(&won);
    assert!(repeats("PLAYER", Level::Easy, 17), "whatever follows");
    assert!(!repeats("player", Level::Easy, 16));
    assert!(!repeats("bo", Level::Easy, 33) && !repeats("player", Level::Normal, 33));
}

#[test]
fn the_leaderboard_ranks_profiles_by_points() {
    let home = Home::new();
    let as_o = Setup { side: Player::O, ..against(Level::Easy) };
    for (profile, setup, game) in [
        ("cy", against(Level::Expert), O_WINS),
        ("Ada", against(Level::Easy), X_WINS),
        ("ADA", as_o, O_WINS),
        ("ada", Setup { tiebreak: Tiebreak::Count, ..against(Level::Easy) }, X_WINS),
        ("bo", against(Level::Normal), X_WINS),
        ("bo", against(Level::Normal), DRAWN),
    ] {
        home.record(profile, setup, game);
    }
    let board = Leaderboard::of(&home.store().finished_games().unwrap());
    assert_eq!(
        serde_json::to_value(board).unwrap(),
        json!({ "profiles": [
            { "rank": 1, "profile": "Ada", "points": 30, "wins": 3, "draws": 0, "losses": 0,
              "best": [{ "level": "easy", "moves": 16 }] },
            { "rank": 1, "profile": "bo", "points": 30, "wins": 1, "draws": 1, "losses": 0,
              "best": [{ "level": "normal", "moves": 17 }] },
            { "rank": 3, "profile": "cy", "points": 0, "wins": 0, "draws": 0, "losses": 1, "best": [] },
        ]})
    );
}
