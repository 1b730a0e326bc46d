//! An engine's process, which can stall neither a read nor a write, and does not outlive this value.

#[cfg(target_os = "linux")]
mod orphans;
#[cfg(any(test, not(unix)))]
mod portable;
#[cfg(unix)]
mod unix;

use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use ninefold::text::quoted;

#[cfg(not(unix))]
use self::portable::Child;
#[cfg(not(unix))]
pub use self::portable::reserve_files;
#[cfg(unix)]
use self::unix::Child;
#[cfg(unix)]
pub use self::unix::reserve_files;
use super::header::Settings;
use super::log::Log;
use super::program::Program;
use super::spec::Spec;
use crate::lines::{MAX_LINE, without_bom};
use crate::record::Reason;

/// A variable in an engine's environment, which the processes that it starts inherit. Each start has another value.
#[cfg(unix)]
const MARK: &str = "NINEFOLD_ENGINE";
/// The most that an engine may write before it answers.
const MAX_OUTPUT: usize = 16 << 20;
/// How much of the end of stderr is kept.
const STDERR_TAIL: usize = 2000;
/// How much of stdout, and of stderr, reaches the log for each request.
const STDOUT_LOGGED: usize = 1 << 20;
const STDERR_LOGGED: usize = 1 << 16;
/// The longest wait between looks at the stop flag and at whether the process lives.
const SLICE: Duration = Duration::from_millis(10);
/// A look that comes this much later than planned shows that the referee itself was stopped, or kept from its core.
const PAUSE: Duration = Duration::from_millis(10);

/// An engine in a run: all that it takes to start its processes.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
    pub log: Option<&'a Log>,
    pub stop: &'a AtomicBool,
}

impl<'a> Entrant<'a> {
    pub fn spec(self) -> &'a Spec {
        &self.program.spec
    }

    /// How far it may overrun its time.
    pub fn margin(self) -> Duration {
        Duration::from_millis(self.spec().margin_ms.unwrap_or(self.settings.margin_ms))
    }
}

/// Why an exchange with an engine gave no answer.
#[derive(Debug)]
pub enum Halt {
    /// The engine's fault, with what it did.
    Forfeit(Reason, String),
    /// The match is ending, and the game does not count.
    Stopped,
    /// The match cannot go on.
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

/// What an engine did, and the last line of its stderr if it has one.
pub fn with_stderr(detail: &str, stderr: &str) -> String {
    let last_line = stderr.lines().last().map(quoted);
    last_line.map_or(detail.into(), |line| format!("{detail}; its stderr ends {line}"))
}

/// What a child has written.
#[derive(Default)]
struct Output {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    stdout_closed: bool,
}

pub struct Process<'a> {
    child: Child,
    pub entrant: Entrant<'a>,
    /// Who this is in the log.
    label: String,
    output: Output,
    /// How much of `output.stdout` has been handed out.
    consumed: usize,
    /// The engine's time since the last request, and when the referee last looked at its output.
    spent: Duration,
    looked: Instant,
    /// Whether a bot's last byte was a carriage return.
    after_return: bool,
    /// Bytes of stdout and of stderr since the last request.
    written: [usize; 2],
    /// Whether the output has been read once since the deadline. What comes after that is too late.
    is_late: bool,
}

impl<'a> Process<'a> {
    pub fn spawn(entrant: Entrant<'a>, args: &[String]) -> Result<Self, Halt> {
        let program = entrant.program;
        program.check_unchanged()?;
        let mut command = Command::new(&program.path);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = Child::spawn(command)
            .with_context(|| format!("cannot run {}", program.path.display()))?;
        Ok(Self {
            child,
            entrant,
            label: format!("- {}", program.spec.name),
            output: Output::default(),
            consumed: 0,
            spent: Duration::ZERO,
            looked: Instant::now(),
            after_return: false,
            written: [0; 2],
            is_late: false,
        })
    }

    /// Marks what follows in the log, and in [`Process::stderr_tail`], as this game's.
    pub fn begin_game(&mut self, game: u64) {
        self.label = format!("{game} {}", self.entrant.spec().name);
        self.output.stderr.clear();
    }

    /// Sends whole lines, and starts timing the answer.
    pub fn ask(&mut self, lines: &str) -> Result<(), Halt> {
        self.log('<', lines)?;
        (self.spent, self.looked) = (Duration::ZERO, Instant::now());
        (self.written, self.is_late) = ([0; 2], false);
        self.child.send(lines.as_bytes());
        Ok(())
    }

    /// Whether a whole line that passes `test` has arrived and not been read.
    pub fn has_unread(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        let mut lines = self.output.stdout[self.consumed..].split_inclusive(|&byte| byte == b'\n');
        lines.any(|line| line.ends_with(b"\n") && test(line.trim_ascii()))
    }

    pub fn close_input(&mut self) {
        self.child.close_input();
    }

    /// The engine's time since the request, up to the last look at its output.
    pub fn elapsed(&self) -> Duration {
        self.spent
    }

    /// The next line, if it comes within `allowed` of the request. `awaited` names the answer for messages.
    pub fn line(&mut self, allowed: Duration, awaited: &str) -> Result<String, Halt> {
        loop {
            if let Some(line) = self.take_line() {
                if self.written[0] <= STDOUT_LOGGED || line.starts_with("bestmove") {
                    self.log('>', &line)?;
                }
                return Ok(line);
            }
            let flood = |what: &str, most: usize| {
                let detail =
                    format!("flooded its output: {what} {} MiB and no {awaited}", most >> 20);
                Err(Halt::Forfeit(Reason::Time, detail))
            };
            if self.output.stdout.len() > MAX_LINE {
                return flood("a line of more than", MAX_LINE);
            } else if self.written[0] > MAX_OUTPUT {
                return flood("more than", MAX_OUTPUT);
            } else if self.is_stopped() {
                return Err(Halt::Stopped);
            } else if self.output.stdout_closed {
                return Err(self.crash(awaited));
            } else if self.is_late {
                let detail = format!("gave no {awaited} within {} ms", allowed.as_millis());
                return Err(Halt::Forfeit(Reason::Time, detail));
            }
            let left = allowed.saturating_sub(self.elapsed());
            self.is_late = left.is_zero();
            // A process that the engine started may hold the pipe open after the engine has gone.
            if !self.receive(left.min(SLICE))? && self.child.status().is_some() {
                self.output.stdout_closed |= !self.receive(Duration::ZERO)?;
            }
        }
    }

    /// The end of what the engine has written to stderr.
    pub fn stderr_tail(&mut self) -> String {
        // The end of stderr may still be in the pipe.
        for _ in 0..16 {
            self.receive(Duration::ZERO).ok();
        }
        let stderr = &self.output.stderr;
        String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(STDERR_TAIL)..]).trim().into()
    }

    /// Closes the engine's input, and gives it a moment to end by itself.
    pub fn quit(mut self) {
        self.child.close_input();
        self.await_exit(Duration::from_millis(500));
    }

    /// A bot's line is given exactly as it was written, as CodinGame trims nothing.
    fn take_line(&mut self) -> Option<String> {
        let unread = &self.output.stdout[self.consumed..];
        // Half a line before the output ends is a crash, not an answer.
        let Some(end) = unread.iter().position(|&byte| byte == b'\n') else {
            self.output.stdout.drain(..std::mem::take(&mut self.consumed));
            return None;
        };
        self.consumed += end + 1;
        Some(if self.entrant.spec().is_bot() {
            String::from_utf8_lossy(&unread[..end]).into()
        } else {
            String::from_utf8_lossy(without_bom(&unread[..end])).trim().into()
        })
    }

    /// Waits for output, and says whether any came on stdout.
    fn receive(&mut self, timeout: Duration) -> Result<bool, Halt> {
        let (stdout, stderr) = (self.output.stdout.len(), self.output.stderr.len());
        self.child.receive(timeout, &mut self.output).context("cannot read from an engine")?;
        self.charge(timeout, self.output.stdout.len() > stdout);
        if self.entrant.spec().is_bot() {
            self.unify_line_breaks(stdout);
        }
        let noise = &self.output.stderr[stderr..];
        if self.entrant.log.is_some() && !noise.is_empty() && self.written[1] < STDERR_LOGGED {
            self.log('!', &String::from_utf8_lossy(noise))?;
        }
        self.written[0] += self.output.stdout.len() - stdout;
        self.written[1] += noise.len();
        self.output.stderr.drain(..self.output.stderr.len().saturating_sub(STDERR_TAIL));
        Ok(self.output.stdout.len() > stdout)
    }

    /// Charges the engine for a wait, but never for the referee's own lateness.
    fn charge(&mut self, timeout: Duration, has_output: bool) {
        let now = Instant::now();
        let waited = now - std::mem::replace(&mut self.looked, now);
        self.spent += match (has_output, waited > timeout + PAUSE) {
            (false, false) => waited,
            // The output may have come at the very start of the pause.
            (true, true) => Duration::ZERO,
            _ => waited.min(timeout),
        };
    }

    /// CodinGame ends a line at CR, LF or CRLF. This makes each an LF, in the output from `start` on.
    fn unify_line_breaks(&mut self, start: usize) {
        for byte in self.output.stdout.split_off(start) {
            let follows_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            if !(byte == b'\n' && follows_return) {
                self.output.stdout.push(if byte == b'\r' { b'\n' } else { byte });
            }
        }
    }

    fn crash(&mut self, awaited: &str) -> Halt {
        let status = self.await_exit(Duration::from_millis(500));
        if status.is_some_and(Child::was_told_to_end) {
            // A shutdown signals every process. Wait for the referee's own signal, so that the engine is not blamed.
            std::thread::sleep(Duration::from_millis(300));
        }
        if self.is_stopped() {
            return Halt::Stopped;
        }
        let what = status.map_or("closed its output".into(), |status| format!("ended ({status})"));
        Halt::Forfeit(Reason::Crash, format!("{what} before its {awaited}"))
    }

    fn await_exit(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        while self.child.status().is_none() && began.elapsed() < timeout {
            self.output.stdout.truncate(self.consumed);
            self.receive(Duration::ZERO).ok();
            std::thread::sleep(Duration::from_millis(1));
        }
        self.child.status()
    }

    fn is_stopped(&self) -> bool {
        self.entrant.stop.load(Ordering::Relaxed)
    }

    fn log(&self, sign: char, text: &str) -> anyhow::Result<()> {
        self.entrant.log.map_or(Ok(()), |log| log.write(&self.label, sign, text))
    }
}
