//! The real program, driven over its line protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Only a hang takes this long, however slow the machine.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn ninefold(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

/// The whole output for a piped script.
pub fn run(arguments: &[&str], script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Client::start(arguments);
    engine.write(script.as_ref());
    engine.finish()
}

/// A running engine. Every line that it writes is checked for its spacing.
pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<Vec<u8>>,
}

impl Client {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = ninefold(arguments).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).split(b'\n');
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { input: child.stdin.take(), child, output }
    }

    pub fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// The lines up to and with the first that starts with `prefix`.
    pub fn read_until(&mut self, prefix: &str) -> Vec<String> {
        let (mut lines, deadline) = (Vec::<String>::new(), Instant::now() + PATIENCE);
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            let Some(line) = self.read_line(deadline) else { panic!("no {prefix} in {lines:?}") };
            lines.push(line);
        }
        lines
    }

    /// Sends lines, and reads up to and with the first that starts with `prefix`.
    pub fn ask(&mut self, lines: &str, prefix: &str) -> Vec<String> {
        self.send(lines);
        self.read_until(prefix)
    }

    /// Ends the input, and then does as [`Client::wait`].
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        self.wait()
    }

    /// The rest of the output, which must end in a clean exit.
    pub fn wait(mut self) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let lines: Vec<_> = std::iter::from_fn(|| self.read_line(deadline)).collect();
        assert!(self.child.wait().unwrap().success(), "{lines:?}");
        lines
    }

    fn read_line(&self, deadline: Instant) -> Option<String> {
        let line = match self.output.recv_timeout(deadline - Instant::now()) {
            Ok(line) => String::from_utf8(line).unwrap(),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        };
        let is_word = |word: &str| !word.is_empty() && !word.contains(char::is_whitespace);
        assert!(line.split(' ').all(is_word), "bad spacing in {line:?}");
        Some(line)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The word after `keyword` in a line.
pub fn field<'a>(line: &'a str, keyword: &str) -> &'a str {
    let value = line.split(' ').skip_while(|&word| word != keyword).nth(1);
    value.unwrap_or_else(|| panic!("no {keyword} in {line:?}"))
}

/// The last `info` line of a search.
pub fn last_info(lines: &[String]) -> &str {
    lines.iter().rfind(|line| line.starts_with("info depth")).expect("an info line")
}

/// The lines that start with `prefix`.
pub fn starting<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines.iter().map(String::as_str).filter(|line| line.starts_with(prefix)).collect()
}
