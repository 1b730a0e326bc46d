//! Whole games, and every way out, in a real pseudo-terminal.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use ninefold::engine::{Engine, Limits, Options};
use ninefold::game::{Move, Player, Position, Variant};
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

use super::pty::Window;
use super::{format_1_home, run, standings};

const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

fn click_on(window: &Window, cell: Move) {
    let (column, from_top) = (cell.column(), 8 - cell.row());
    window.click(6 + column / 3 * 15 + column % 3 * 4, 1 + from_top / 3 * 7 + from_top % 3 * 2);
}

/// The moves on disk: of the one unfinished game, or else of the latest finished one.
fn stored_moves(home: &Path) -> Option<Vec<Move>> {
    let mut files = fs::read_dir(home.join("unfinished")).ok()?.flatten().map(|entry| entry.path());
    let game = files.find(|path| path.extension().is_some_and(|ending| ending == "json"));
    let text = fs::read_to_string(game.unwrap_or(home.join("games.jsonl"))).ok()?;
    let mut record: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    serde_json::from_value(record["moves"].take()).ok()
}

#[test]
fn a_whole_game_earns_its_points_through_a_kill() {
    let home = TempDir::new().unwrap();
    let args = ["--profile", "ada", "--seed", "1"];
    let mut window = Window::open(home.path(), &args);
    window.wait_for("Start, for 30 points");
    window.send(&format!("{DOWN}{DOWN}{LEFT}\r"));
    window.wait_for("A win earns 10 points.");

    let mut engine = Engine::new(Options::default()).unwrap();
    let (mut position, mut plies) = (Position::start(Variant::Ultimate), 0);
    while position.outcome().is_none() {
        engine.set_position(position);
        let best = engine.search(&Limits::default().nodes(50_000)).unwrap().best_move().unwrap();
        click_on(&window, best);
        if plies == 10 {
            window.wait_until(|_| stored_moves(home.path()).filter(|moves| moves.len() > plies));
            window.signal(Signal::KILL);
            window.wait_for_exit();
            window = Window::open(home.path(), &args);
            window.wait_for("Your unfinished game is back.");
        }
        (position, plies) = window.wait_until(|_| {
            let moves =
                stored_moves(home.path()).filter(|moves| moves.get(plies) == Some(&best))?;
            let mut position = Position::start(Variant::Ultimate);
            moves.iter().try_for_each(|&mv| position.play(mv)).unwrap();
            (position.mover() == Player::X || position.outcome().is_some())
                .then_some((position, moves.len()))
        });
    }
    window.wait_for("You win!");
    window.wait_for("+10 points");
    window.send("l");
    window.wait_for(&format!("easy in {} moves", plies.div_ceil(2)));
    window.send("q");
    assert!(window.wait_for_exit().success() && window.is_restored());
    assert_eq!(standings(home.path())[0]["points"], 10);
}

#[test]
fn a_classic_game_by_keys_survives_resizes_and_is_reviewed() {
    let home = format_1_home();
    let mut window = Window::open(home.path(), &["--game", "classic"]);
    window.wait_for("Your move.");
    window.send("\r ");
    window.wait_for("a3 is taken.");
    window.resize(20, 5);
    window.wait_for("Too small");
    window.resize(120, 40);
    window.wait_for("Your move.");
    window.send(&format!("{DOWN}{DOWN}{RIGHT}{RIGHT} {LEFT}{LEFT}\r{RIGHT} "));
    window.wait_for("You win!");
    window.send("r");
    window.wait_for("player (X) against ninefold policy (O)");
    window.resize(400, 24);
    window.send("q");
    window.wait_for("games.jsonl --index 7");

    let journal = home.path().join("games.jsonl");
    let review = run(home.path(), &["review", journal.to_str().unwrap(), "--index", "7", "--json"]);
    let review = review.json();
    assert_eq!((&review["x"], &review["moves"][6]["move"]), (&"player".into(), &"b1".into()));
}

#[test]
fn a_format_1_game_is_resumed_and_two_windows_both_score() {
    let home = format_1_home();
    let sample = fs::read_dir(home.path().join("unfinished")).unwrap().next().unwrap().unwrap();
    let other = fs::read_to_string(sample.path()).unwrap().replace("\"id\":\"", "\"id\":\"0");
    // At the same level, the second win would be a repeat.
    let other = other.replace("normal", "expert");
    fs::write(home.path().join("unfinished/other.json"), other).unwrap();

    let mut windows = [(); 2].map(|()| Window::open(home.path(), &[]));
    for window in &mut windows {
        window.wait_for("Your unfinished game is back.");
    }
    for window in &windows {
        click_on(window, "h1".parse().unwrap());
    }
    for window in &mut windows {
        let is_expert = window.text().contains("expert");
        window.wait_for(if is_expert { "+100 points" } else { "+30 points" });
    }
    assert_eq!(standings(home.path())[0]["points"], 140);
}

#[test]
fn the_terminal_is_restored_after_a_signal_or_a_key() {
    let home = TempDir::new().unwrap();
    let thinking = || {
        let mut window = Window::open(home.path(), &["--level", "expert", "--side", "o"]);
        window.wait_for("ninefold expert");
        assert!(!window.is_restored());
        window
    };
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let mut window = thinking();
        window.signal(signal);
        assert_eq!(window.wait_for_exit().signal(), Some(signal.as_raw()));
        assert!(window.is_restored());
    }
    let mut window = thinking();
    window.send("\x03");
    assert!(window.wait_for_exit().success() && window.is_restored());
}

#[test]
fn closing_the_window_ends_the_program_and_keeps_the_game() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(home.path(), &["--two-player"]);
    window.wait_for("X to move.");
    window.send("\r");
    window.wait_for("O to move.");
    window.close();
    assert_ne!(window.wait_for_exit().code(), Some(101), "it panicked");
    Window::open(home.path(), &[]).wait_for("1. a9");
}
