//! The count rule, a skill, a start from a position, resigning, and the choice of a profile.

use ninefold::game::Outcome;

use super::Input::*;
use super::*;
use crate::input::{self, Settings};

const START: usize = crate::play::app::Menu::START;

fn type_in(app: &mut App, text: &str) {
    assert!(app.is_typing());
    text.chars().for_each(|letter| app.handle(Type(letter)));
    app.handle(Accept);
}

/// The last game of a file, as `review` and `analyze` read it.
fn read_back(path: &std::path::Path) -> ninefold::reader::Record {
    input::open(path, &Settings::default()).unwrap().last().unwrap().unwrap().record.unwrap()
}

#[test]
fn the_count_rule_decides_a_game_with_no_line() {
    let (home, mut app) = start(Request { tiebreak: Some(Tiebreak::Count), ..two_players() });
    app.click(DRAWN);
    let winner = app.round.winner().unwrap();
    let record = read_back(&home.path("games.jsonl"));
    assert_eq!(record.game.end().outcome(), Some(Outcome::won_by(winner)));
    assert_eq!(record.game.tag("Reason"), Some("count"));
    assert_eq!(home.store().finished_games().unwrap()[0].round, app.round);
}

#[test]
fn a_game_from_a_position_is_resumed_and_undone_from_there_and_earns_nothing() {
    let home = Home::new();
    let request = Request { tiebreak: Some(Tiebreak::Count), ..at_level(Level::Easy) };
    let request = || request.clone().starting_from("e5").unwrap();
    let mut app = home.start(request());
    assert_eq!((app.round.setup().side, app.round.points_for_a_win()), (Player::O, 0));
    app.click("d6");
    let round = app.round.clone();
    drop(app);
    let saved = home.file_of(&round);
    assert_eq!(read_back(&saved).game.end(), *round.position());
    for other in ["a1", "startpos", r#"{"moves": "e5", "tiebreak": "draw"}"#] {
        let request = at_level(Level::Easy).starting_from(other).unwrap();
        assert!(home.start(request).round.moves().is_empty(), "{other}");
    }

    let mut app = home.start(request());
    assert_eq!((&app.round, app.round.moves().len()), (&round, 2));
    app.handle(Undo);
    assert_eq!(app.round.position().to_string(), "9/9/9/9/4x4/9/9/9/9 o 1 e5");
}

#[test]
fn a_position_that_cannot_be_played_is_refused() {
    for (request, text, cause) in [
        (Request::default(), X_WINS, "the game is over"),
        (Request::default(), "e5 e5", "taken"),
        (classic(), "9/9/9/9/4x4/9/9/9/9 o 1 e5", "--game is classic"),
    ] {
        let refusal = request.starting_from(text).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_menu_takes_a_skill_a_rule_and_a_position() {
    let (_home, mut app) = start(Request::default());
    app.press(&[Down, Down, Down, Right, Right, Down, Down, Right, Down, Right]);
    type_in(&mut app, "e5 e5");
    assert!(app.said().contains("taken"), "{}", app.said());
    app.press(&[Erase, Erase]);
    type_in(&mut app, "d6");
    app.handle(Accept);
    app.click("c8");
    assert_eq!(app.round.setup().title(), "Ultimate · skill 2 · count");
    assert_eq!((app.round.moves().len(), app.round.position().move_number()), (2, 3));
    assert_eq!(app.round.name_of(Player::O), "ninefold skill 2");
}

#[test]
fn a_skill_earns_no_points_and_no_rank() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(Setup { skill: Some(20), ..against(Level::Expert) });
    app.handle(Mark(last));
    assert_eq!(app.round.winner(), Some(Player::X));
    assert_eq!(app.leaderboard.place_of(&app.round.details.profile), None);
}

#[test]
fn resigning_takes_two_keys_and_counts_as_a_loss() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Easy));
    app.press(&[Resign, Up, Resign]);
    assert!(!app.round.is_over());
    app.press(&[Resign, Mark(last)]);
    assert_eq!((app.round.winner(), home.unfinished_files()), (Some(Player::O), 0));
    let board = serde_json::to_value(&home.start(Request::default()).leaderboard).unwrap();
    assert_eq!(board["profiles"][0]["losses"], 1);
    let record = read_back(&home.path("games.jsonl"));
    assert_eq!(record.game.result, Some(Outcome::won_by(Player::O)));
    assert_eq!(record.game.tag("Reason"), Some("resigned"));
}

#[test]
fn the_menu_switches_to_a_known_profile_or_a_new_one() {
    let home = Home::new();
    let adas = round("ada", Setup::default(), &moves("e5 d6"));
    home.leave(&adas);
    let mut app = home.start(Request::default());
    app.press(&[Up, Up, Left, Down, Down, Accept]);
    assert_eq!(app.round, adas);

    app.press(&[Menu, Pick { row: START - 1, choice: 1 }]);
    type_in(&mut app, " ");
    assert_eq!(app.said(), "No: a profile needs a name.");
    type_in(&mut app, "Quinn");
    app.press(&[Accept, NewRound]);
    assert_eq!(app.round.details.profile.to_string(), "Quinn");

    app.press(&[Menu, Pick { row: START - 1, choice: 0 }, Back, NewRound]);
    assert_eq!(app.round.details.profile.to_string(), "Quinn", "Esc changes nothing");
}
