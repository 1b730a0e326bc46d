//! Running the program to its end, and checking what it said.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{fs, thread};

use serde_json::Value;

use crate::common::ugi::ninefold;
use crate::matches::Folder;

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The words are split at spaces.
pub fn run(words: &str, input: &str) -> Run {
    Run::of(ninefold(&[]).args(words.split_whitespace()), input)
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.env_remove("CLICOLOR_FORCE").spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        // A refused call never reads its input.
        thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one value that a run printed, after checking that it succeeded.
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 0, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Checks the exit status, and that stderr has these words.
    #[track_caller]
    pub fn assert_says(&self, status: i32, words: &str) {
        assert!(self.status == status && self.stderr.contains(words), "'{words}' in {self:?}");
    }

    /// As [`Run::assert_says`], with nothing on stdout.
    #[track_caller]
    pub fn assert_refused(&self, status: i32, cause: &str) {
        self.assert_says(status, cause);
        assert_eq!(self.stdout, "");
    }
}

impl Folder {
    pub fn attempt(&self, words: &str) -> Run {
        Run::of(&mut self.command(words), "")
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

#[track_caller]
pub fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "'{words}' is not in {text}");
}
