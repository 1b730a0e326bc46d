//! The result of one check.

use std::time::Duration;

use anyhow::{Result, bail};
use ninefold::text::quoted;
use serde::Serialize;
use strum::Display;

use crate::record::Reason;
use crate::tournament::process::{Halt, Process};

pub const FLUSH: &str = "flush stdout after every line: print(…, flush=True) in Python, std::endl in C++, fflush(stdout) in C";
pub const CRASH: &str = "run it with --log FILE to see what it was sent, and all of its stderr";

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

impl Problem {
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
    /// `outcome` is what the engine did well, or the problem.
    pub fn new(name: &'static str, outcome: Result<String, Problem>) -> Result<Self> {
        Ok(match outcome {
            Ok(detail) => Self { name, status: Status::Pass, detail, advice: None },
            Err(Problem::Engine(detail, advice)) => {
                Self { name, status: Status::Fail, detail, advice: Some(advice) }
            }
            Err(Problem::Fatal(error)) => bail!(error),
        })
    }

    pub fn skipped(name: &'static str, why: &str) -> Self {
        Self { name, status: Status::Skip, detail: why.into(), advice: None }
    }

    /// Makes a failure a warning.
    pub fn optional(self) -> Self {
        Self {
            status: if self.status == Status::Fail { Status::Warn } else { self.status },
            ..self
        }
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
                let stderr = process.stderr_tail();
                let last_line =
                    stderr.lines().last().map(|line| format!("; its stderr ends {}", quoted(line)));
                return Err(Halt::Forfeit(reason, detail + &last_line.unwrap_or_default()));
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
