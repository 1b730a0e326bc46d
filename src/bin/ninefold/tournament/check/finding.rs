//! The result of one check.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;
use strum::Display;

use crate::record::Reason;
use crate::tournament::process::{Halt, Process, with_stderr};

pub const FLUSH: &str = "flush stdout after every line: print(…, flush=True) in Python, std::endl in C++, fflush(stdout) in C";
const CRASH: &str = "run it with --log FILE to see what it was sent, and all of its stderr";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[strum(to_string = "ok")]
    Pass,
    /// It can play, but not under every setting.
    #[strum(to_string = "warn")]
    Warn,
    #[strum(to_string = "FAIL")]
    Fail,
    #[strum(to_string = "skip")]
    Skip,
}

#[derive(Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    pub advice: Option<&'static str>,
}

/// Why a check did not pass.
pub enum Problem {
    /// What the engine did, and how to fix it.
    Engine(String, &'static str),
    /// The checks cannot go on.
    Fatal(anyhow::Error),
}

/// What the engine did well, or the problem.
pub type Outcome = Result<String, Problem>;

/// The engine fails a check by what `detail` says.
pub fn fail<T>(detail: impl Into<String>, advice: &'static str) -> Result<T, Problem> {
    Err(Problem::Engine(detail.into(), advice))
}

impl Problem {
    pub fn unflushed(answer: &str) -> Self {
        Self::Engine(format!("it does not flush: {answer} comes only once its input ends"), FLUSH)
    }

    /// `advice` is for a fault other than a crash.
    pub fn of(halt: Halt, advice: &'static str) -> Self {
        match halt {
            Halt::Forfeit(Reason::Crash, detail) => Self::Engine(format!("it {detail}"), CRASH),
            Halt::Forfeit(_, detail) => Self::Engine(format!("it {detail}"), advice),
            Halt::Stopped => Self::Fatal(anyhow::anyhow!("interrupted")),
            Halt::Failed(error) => Self::Fatal(error),
        }
    }
}

impl From<Halt> for Problem {
    fn from(halt: Halt) -> Self {
        Self::of(halt, CRASH)
    }
}

impl Finding {
    pub fn new(name: &'static str, outcome: Outcome) -> Result<Self> {
        let (status, detail, advice) = match outcome {
            Ok(detail) => (Status::Pass, detail, None),
            Err(Problem::Engine(detail, advice)) => (Status::Fail, detail, Some(advice)),
            Err(Problem::Fatal(error)) => bail!(error),
        };
        Ok(Self { name, status, detail, advice })
    }

    pub fn skipped(name: &'static str, why: &str) -> Self {
        Self { name, status: Status::Skip, detail: why.into(), advice: None }
    }

    pub fn rest_skipped() -> Self {
        Self::skipped("the rest", "they need the check above to pass")
    }

    pub fn has_failed(&self) -> bool {
        self.status == Status::Fail
    }

    /// Makes a failure a warning.
    pub fn optional(self) -> Self {
        if self.has_failed() { Self { status: Status::Warn, ..self } } else { self }
    }
}

/// The first line that passes `test`, or `None` if none comes within `allowed` of the request.
pub fn await_line(
    process: &mut Process,
    allowed: Duration,
    awaited: &str,
    test: impl Fn(&str) -> bool,
) -> Result<Option<String>, Halt> {
    loop {
        match process.line(allowed, awaited) {
            Ok(line) if test(&line) => return Ok(Some(line)),
            Ok(_) => {}
            Err(Halt::Forfeit(Reason::Time, _)) if process.elapsed() >= allowed => return Ok(None),
            Err(Halt::Forfeit(reason, detail)) => {
                return Err(Halt::Forfeit(reason, with_stderr(&detail, &process.stderr_tail())));
            }
            Err(halt) => return Err(halt),
        }
    }
}

/// Whether a line that passes `test` comes once the engine's input ends, as it does from a buffer that was not flushed.
pub fn comes_at_exit(process: &mut Process, test: impl Fn(&str) -> bool) -> Result<bool, Halt> {
    process.ask("")?;
    process.close_input();
    match await_line(process, Duration::from_millis(500), "exit", test) {
        Err(Halt::Forfeit(..)) => Ok(false),
        line => Ok(line?.is_some()),
    }
}
