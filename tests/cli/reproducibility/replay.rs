//! Timed, stopped and pondered play, replayed by node count.

use std::thread;
use std::time::Duration;

use super::{KINDS, MIDDLE_GAME, start};
use crate::common::ugi::{field, last_info};

/// The ways in which a clock ends a search: its limits, and what is sent a moment later.
const ENDINGS: [(&str, &str); 7] = [
    ("movetime 8", ""),
    ("p1time 150 p2time 150 p1inc 2 p2inc 2", ""),
    ("infinite", "stop"),
    ("ponder p1time 100 p2time 100", "ponderhit"),
    ("movetime 0", ""),
    ("ponder movetime 1000", "stop"),
    ("movetime 100000000", "stop"),
];

fn move_and_line(output: &[String]) -> (String, String) {
    let line = last_info(output).split_once(" pv ").unwrap().1;
    (field(output.last().unwrap(), "bestmove").into(), line.into())
}

/// Plays a game by the clock under some flags, and again by node count under others.
fn assert_replays(go: &str, timed_flags: &str, replay_flags: &str) {
    let (mut timed, mut replay) = (start(timed_flags), start(replay_flags));
    let mut position = format!("position fen {MIDDLE_GAME} moves");
    for (limits, signal) in ENDINGS.iter().cycle() {
        if timed.ask(&format!("{position}\nquery gameover"), "response") == ["response true"] {
            return;
        }
        timed.send(&format!("{go} {limits}"));
        thread::sleep(Duration::from_millis(4));
        let original = timed.ask(signal, "bestmove");
        let nodes = field(last_info(&original), "nodes");
        let repeated = replay.ask(&format!("{position}\n{go} nodes {nodes}"), "bestmove");
        let (best, line) = move_and_line(&original);
        let context = format!("{timed_flags}: {position}: {go} {limits}, {nodes} nodes");
        assert_eq!(move_and_line(&repeated), (best.clone(), line), "{context}");
        position = format!("{position} {best}");
    }
}

#[test]
fn every_search_replays_on_one_thread() {
    for (flags, go) in KINDS {
        assert_replays(go, flags, flags);
    }
    let several_lines = "--search alphabeta --multipv 3 --hash 1";
    assert_replays("go", several_lines, several_lines);
}

#[test]
fn mcts_replays_across_thread_counts() {
    assert_replays("go", "--search mcts --threads 3", "--search mcts");
    assert_replays("go", "--search mcts", "--search mcts --threads 2");
}
