//! `ninefold match`, `report`, `check`, `rate`, `tune` and `codingame`, run as users run them.

#[cfg(unix)]
mod check;
mod codingame;
mod fairness;
#[cfg(unix)]
mod faults;
mod journal;
mod rate;
mod repeats;
#[cfg(unix)]
mod signals;
mod sprt;
#[cfg(unix)]
mod tune;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const NINEFOLD: &str = env!("CARGO_BIN_EXE_ninefold");

/// Two quick engines, of which `a` is far the stronger.
const DUEL: &str = "match --engine name=a option.Hash=1 --engine name=b option.Hash=1 option.Level=easy --nodes 200";

/// A journal that version 0.1 wrote.
const RELEASED: &str = include_str!("../../data/format-1.jsonl");

/// A folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("engine.sh", include_str!("engine.sh"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The words are split at spaces, and then `NINEFOLD` stands for the program's path.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(NINEFOLD);
        command.args(words.split_whitespace().map(|word| word.replace("NINEFOLD", NINEFOLD)));
        command.current_dir(self.0.path());
        command
    }

    /// Gives stdout and stderr, after checking the exit status.
    pub fn run(&self, words: &str, status: i32) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(words).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "{words}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    fn json(&self, words: &str) -> Value {
        without_times(&self.run(&format!("{words} --json"), 0).0)
    }

    pub fn assert_fails(&self, words: &str, status: i32, cause: &str) {
        let (stdout, stderr) = self.run(words, status);
        assert!(stdout.is_empty() && stderr.contains(cause), "{words}\n{stdout}{stderr}");
    }

    fn lines(&self, journal: &str) -> Vec<Value> {
        self.read(journal).lines().map(without_times).collect()
    }

    /// A journal's games, by index.
    fn games(&self, journal: &str) -> Vec<Value> {
        let mut games = self.lines(journal).split_off(1);
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }
}

/// A result or a game without what differs between runs.
fn without_times(json: &str) -> Value {
    let mut value: Value = serde_json::from_str(json).unwrap();
    for (list, field) in [("engines", "slowest_move"), ("searches", "time")] {
        let items = value.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.filter_map(Value::as_object_mut).for_each(|item| _ = item.remove(field));
    }
    value
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Checks the fields that `expected` has, and no others.
#[track_caller]
fn assert_has(found: &Value, expected: &Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "{field} in {found}");
    }
}

/// A match of the scripted engine, `bad`, against a working one.
#[cfg(unix)]
fn scripted(mode: &str, flags: &str) -> String {
    format!(
        "match --engine name=good option.Hash=1 depth=1 --engine name=bad cmd=sh arg=engine.sh arg={mode} arg=NINEFOLD {flags}"
    )
}
