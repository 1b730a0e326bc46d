//! What works, or is refused, with no terminal.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{format_1_home, run, standings};

#[test]
fn a_format_1_journal_gives_its_table() {
    let home = format_1_home();
    let output = run(home.path(), &["leaderboard"]);
    assert_eq!(
        output.stdout,
        "#  Profile  Points  Won  Drawn  Lost  Best win\n\
         1  Zoë         100    2      0     0  expert in 17 moves\n\
         2  player       10    1      1     1  easy in 16 moves\n"
    );
    assert!(output.stderr.is_empty());
    assert_eq!(standings(home.path())[0]["best"], json!([{ "level": "expert", "moves": 17 }]));
}

#[test]
fn looking_at_an_empty_leaderboard_creates_nothing() {
    let parent = TempDir::new().unwrap();
    let home = parent.path().join("home");
    assert_eq!(standings(&home), json!([]));
    assert!(run(&home, &["leaderboard"]).stdout.starts_with("No results yet."));
    assert!(!home.exists());
}

#[test]
fn a_journal_that_an_editor_has_saved_is_not_damaged() {
    let home = format_1_home();
    let (path, before) = (home.path().join("games.jsonl"), standings(home.path()));
    let text = fs::read_to_string(&path).unwrap().replace('\n', "\r\n\r\n");
    fs::write(&path, format!("\u{feff}{}", text.trim_end())).unwrap();
    assert_eq!(standings(home.path()), before);
    assert!(!home.path().join("games.jsonl.damaged-1").exists());
}

#[test]
fn damage_is_a_warning_and_a_newer_format_an_error() {
    let home = TempDir::new().unwrap();
    for (text, status, words) in [("{\"form", 0, "set aside"), ("{\"format\":2}", 1, "newer")] {
        fs::write(home.path().join("games.jsonl"), text).unwrap();
        run(home.path(), &["leaderboard", "--json"]).assert_says(status, words);
    }
}

#[test]
fn play_names_the_cause_when_it_cannot_start() {
    let home = TempDir::new().unwrap();
    for (args, status, words) in [
        (&["play"][..], 1, "play needs a terminal"),
        (&["play", "--level", "hard"], 2, "expert, normal, easy"),
        (&["play", "--two-player", "--side", "o"], 2, "cannot be used with"),
        (&["play", "--profile", ""], 2, "needs a name"),
        (&["play", "--profile", "a\tb"], 2, "U+0009"),
        (&["play", "--seed", "-1"], 2, "--seed"),
    ] {
        run(home.path(), args).assert_refused(status, words);
    }
}
