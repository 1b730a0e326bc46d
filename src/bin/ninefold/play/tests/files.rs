//! That no game is lost: to other flags, a second program, damage, a newer version or a folder that refuses.

use super::Input::*;
use super::*;
use crate::play::app::Topic;

#[test]
fn flags_that_do_not_fit_the_saved_game_leave_it_for_later() {
    let home = Home::new();
    let saved = round("player", against(Level::Expert), &moves("e5 d6"));
    home.leave(&saved);
    let expert = || at_level(Level::Expert);
    for request in [
        classic(),
        two_players(),
        at_level(Level::Easy),
        Request { side: Some(Player::O), ..expert() },
        Request { seed: Some(8), ..expert() },
        Request { profile: "bo".parse().unwrap(), ..expert() },
    ] {
        let mut app = home.start(request);
        assert!(app.round.moves().is_empty());
        app.settle();
        app.handle(Accept);
    }
    let fitting = Request { seed: Some(7), side: Some(Player::X), ..expert() };
    assert_eq!(home.start(Request { profile: "PLAYER".parse().unwrap(), ..fitting }).round, saved);
}

#[test]
fn the_menu_goes_back_to_an_unfinished_game() {
    let (home, mut app) = start(two_players());
    app.click("e5 d6");
    app.press(&[Menu, Right, Accept]);
    app.click("b2");
    app.press(&[Menu, Up, Accept]);
    assert_eq!(app.round.moves(), moves("e5 d6"));
    drop(app);
    assert_eq!(home.start(classic()).round.moves(), moves("b2"));
}

#[test]
fn a_game_is_played_in_one_window_at_a_time() {
    let (home, mut first) = start(two_players());
    first.click("e5");
    let mut second = home.start(two_players());
    assert_eq!(second.said(), "Your unfinished game is open in another window.");
    second.click("a1");
    second.press(&[Menu, Up, Accept]);
    assert_eq!(second.said(), "That game is open in another window, or has ended.");
    first.click("d6");
    drop(first);
    second.handle(Accept);
    assert_eq!(second.round.moves(), moves("e5 d6"));
}

#[test]
fn a_damaged_game_is_set_aside_and_never_overwritten() {
    let home = Home::new();
    let path = home.leave(&round("player", Setup::default(), &moves("e5 d6")));
    let valid = fs::read_to_string(&path).unwrap();
    let damaged = [
        String::new(),
        valid[..valid.len() / 2].into(),
        valid.replace("\"d6\"", "\"a1\""),
        valid.replace("player\"", "\\u001b[2J\""),
        valid.replace("\"id\":\"", "\"id\":\"../"),
        valid.replace("\"format\":1,", ""),
    ];
    for text in &damaged {
        fs::write(&path, text).unwrap();
        let app = home.start(Request::default());
        assert!(matches!(app.page.unwrap().topic, Topic::Notices(_)));
        assert!(app.notices[0].contains("set aside") && !path.exists(), "{text}");
    }
    for (text, number) in damaged.iter().zip(1..) {
        let aside = path.with_extension(format!("json.damaged-{number}"));
        assert_eq!(&fs::read_to_string(aside).unwrap(), text);
    }
}

#[test]
fn damage_during_play_is_set_aside_too() {
    let (home, mut app) = start(two_players());
    app.click("e5");
    let path = home.file_of(&app.round);
    fs::write(&path, "oops").unwrap();
    app.click("d6");
    drop(app);
    assert_eq!(fs::read(path.with_extension("json.damaged-1")).unwrap(), b"oops");
    assert_eq!(home.start(two_players()).round.moves(), moves("e5 d6"));
}

#[test]
fn a_damaged_journal_keeps_its_valid_games() {
    let home = Home::new();
    for level in [Level::Easy, Level::Normal, Level::Expert] {
        home.record("ada", against(level), X_WINS);
    }
    let journal = home.path("games.jsonl");
    let text = fs::read_to_string(&journal).unwrap().replace("\"points\":30", "\0\0");
    fs::write(&journal, &text).unwrap();
    assert!(home.start(Request::default()).notices[0].contains("damaged (at line 3)"));
    assert_eq!(fs::read_to_string(home.path("games.jsonl.damaged-1")).unwrap(), text);
    assert!(home.start(Request::default()).notices.is_empty());
    assert_eq!(home.points("ada"), 110);

    let (mut app, last) = home.about_to_win(Setup::default());
    app.handle(Mark(last));
    assert!(app.review_command().unwrap().ends_with(" --index 3"), "2 is another game's");
}

#[test]
fn fields_from_a_later_release_outlast_a_new_game() {
    let home = Home::new();
    let record = || home.record("ada", Setup::default(), X_WINS);
    record();
    let journal = home.path("games.jsonl");
    let text = fs::read_to_string(&journal).unwrap().replace("\"game\":0", "\"game\":0,\"more\":1");
    fs::write(&journal, &text).unwrap();
    record();
    assert!(fs::read_to_string(&journal).unwrap().starts_with(&text));
}

#[test]
fn files_from_a_newer_version_are_left_alone() {
    const NEWER: &str = "{\"format\":2,\"all\":\"changed\"}\n";
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Easy));
    let (game, journal) = (home.path("unfinished/new.json"), home.path("games.jsonl"));
    fs::write(&game, NEWER).unwrap();
    fs::write(&journal, NEWER).unwrap();
    app.press(&[Mark(last), Back, NewRound]);
    assert!(app.notices[0].starts_with("the result will count at the next start"));
    let refusal = home.try_start(Request::default(), QUICK).err().unwrap().to_string();
    assert!(refusal.contains("newer ninefold (format 2"), "{refusal}");
    assert_eq!(fs::read_to_string(&journal).unwrap(), NEWER);

    fs::remove_file(journal).unwrap();
    assert!(home.start(Request::default()).notices[0].contains("new.json is from a newer"));
    assert_eq!((fs::read_to_string(game).unwrap().as_str(), home.points("player")), (NEWER, 10));
}

#[test]
fn play_goes_on_without_a_folder_and_saves_once_there_is_one() {
    let (home, mut app) = start(two_players());
    fs::write(home.path("unfinished"), "in the way").unwrap();
    app.click("e5");
    assert!(app.unsaved && app.notices[0].starts_with("the game is not saved: cannot create"));
    app.handle(Back);
    app.click("d6");
    assert!(app.page.is_none());

    fs::remove_file(home.path("unfinished")).unwrap();
    app.click("b8");
    assert!(!app.unsaved);
    drop(app);
    assert_eq!(home.start(two_players()).round.moves(), moves("e5 d6 b8"));
}

#[cfg(unix)]
#[test]
fn a_linked_journal_is_written_through_and_stays_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (home, elsewhere) = (Home::new(), Home::new());
    let (link, real) = (home.path("games.jsonl"), elsewhere.path("games.jsonl"));
    elsewhere.record("ada", against(Level::Easy), X_WINS);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    home.record("ada", against(Level::Normal), X_WINS);
    assert_eq!((link.is_symlink(), elsewhere.points("ada")), (true, 40));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_damaged_files_name_and_contents_stay_text() {
    let home = Home::new();
    fs::create_dir(home.path("unfinished")).unwrap();
    fs::write(home.path("unfinished/\x1b[2J.json"), "{\"format\":\"\u{202e}\"}").unwrap();
    let notice = home.start(Request::default()).notices.remove(0);
    assert!(notice.contains(r"\u{1b}[2J.json") && notice.is_ascii(), "{notice}");
}
