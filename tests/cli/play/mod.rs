//! `ninefold play` and `ninefold leaderboard`, as the real program.

mod leaderboard;
#[cfg(unix)]
mod pty;
#[cfg(unix)]
mod terminal;

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::ugi::ninefold;
use crate::program::Run;

/// Runs the program with no terminal.
fn run(home: &Path, args: &[&str]) -> Run {
    Run::of(ninefold(args).env("NINEFOLD_HOME", home), "")
}

fn standings(home: &Path) -> Value {
    run(home, &["leaderboard", "--json"]).json()["profiles"].take()
}

/// A copy of a data folder in format 1. Every later release must open it as it is.
fn format_1_home() -> TempDir {
    let home = TempDir::new().unwrap();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/play-format-1");
    fs::create_dir(home.path().join("unfinished")).unwrap();
    for name in ["games.jsonl", "unfinished/5c1f0e7a9b3d2468.json"] {
        fs::copy(samples.join(name), home.path().join(name)).unwrap();
    }
    home
}
