//! The three promises of reproducibility, through the real program.
//!
//! `tests/data/pins.tsv` holds results from another machine. After a change that is meant to alter a search, rewrite
//! it with `NINEFOLD_REPIN=1 cargo test --test cli reproducibility`.

mod pins;
mod replay;

use std::collections::HashSet;

use crate::common::ugi::{Client, field, last_info};

/// Every kind of search: its flags, and the words that start it.
const KINDS: [(&str, &str); 6] = [
    ("--search alphabeta", "go"),
    ("--search mcts", "go"),
    ("--search mcts --mcts-leaf playout --tiebreak count --hash 1 --multipv 2", "go"),
    ("--hash 1", "go solve"),
    ("--level normal", "go"),
    ("--level easy", "go"),
];

/// Late enough that a short game from here meets proofs, and early enough that it starts without one.
const MIDDLE_GAME: &str = "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8";

fn start(flags: &str) -> Client {
    Client::start(&flags.split_whitespace().collect::<Vec<_>>())
}

/// A search's last `info` line without its timings, and the lines after it.
fn result(output: &[String]) -> String {
    let info = last_info(output);
    let timings = format!(" nps {} time {}", field(info, "nps"), field(info, "time"));
    let ending = output.iter().filter(|line| !line.starts_with("info"));
    ending.fold(info.replace(&timings, ""), |text, line| text + "; " + line)
}

/// The results of a few moves of self-play, in which each search inherits the table or the tree.
fn play(engine: &mut Client, go: &str, plies: usize) -> Vec<String> {
    let mut position = format!("position fen {MIDDLE_GAME} moves");
    let mut ply = |_| {
        let output = engine.ask(&format!("{position}\n{go}"), "bestmove");
        position = format!("{position} {}", field(output.last().unwrap(), "bestmove"));
        result(&output)
    };
    (0..plies).map(&mut ply).collect()
}

#[test]
fn the_same_commands_give_the_same_results_at_any_threads_and_after_a_new_game() {
    for (flags, go) in KINDS {
        for limit in ["nodes 6000", "depth 4 nodes 30000"] {
            let go = format!("{go} {limit}");
            let expected = play(&mut start(flags), &go, 4);
            for threads in [2, 5] {
                let mut engine = start(&format!("{flags} --threads {threads}"));
                assert_eq!(play(&mut engine, &go, 4), expected, "{flags}, {threads} threads");
                engine.ask("go movetime 5\nuginewgame", "bestmove");
                assert_eq!(play(&mut engine, &go, 4), expected, "{flags}, after a new game");
            }
        }
    }
}

#[test]
fn an_option_that_alters_values_clears_what_was_learned() {
    for flags in ["--search alphabeta", "--search mcts"] {
        let expected = play(&mut start(flags), "go nodes 3000", 1);
        for (name, other, default) in [("Tiebreak", "count", "draw"), ("Level", "easy", "expert")] {
            let mut engine = start(&format!("{flags} --{} {other}", name.to_lowercase()));
            play(&mut engine, "go nodes 3000", 1);
            engine.send(&format!("setoption name {name} value {default}"));
            assert_eq!(play(&mut engine, "go nodes 3000", 1), expected, "{flags}: {name}");
        }
    }
}

#[test]
fn another_seed_gives_other_searches_and_other_games() {
    let seeded = |flags: &str, seed, plies| {
        play(&mut start(&format!("{flags} --seed {seed}")), "go nodes 2000", plies)
    };
    for flags in ["--search mcts", "--search mcts --mcts-leaf playout"] {
        assert_ne!(seeded(flags, 0, 2), seeded(flags, u64::MAX, 2), "{flags}");
    }
    for flags in ["--level normal", "--level easy"] {
        let moves = |seed| {
            let results = seeded(flags, seed, 8);
            results.iter().map(|text| field(text, "bestmove")).collect::<String>()
        };
        assert!((0..6).map(moves).collect::<HashSet<_>>().len() >= 4, "{flags}");
    }
}
