//! Stands in for the match runner's `process` and `program`: an engine whose output is given beforehand.

use std::str::Lines;
use std::time::Duration;

use crate::record::Reason;
use crate::tournament::Spec;

pub struct Program {
    pub spec: Spec,
}

/// The engine's output.
#[derive(Clone, Copy)]
pub struct Shared<'a>(pub &'a str);

#[derive(Debug)]
pub enum Halt {
    Forfeit(Reason, String),
    Stopped,
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Process<'a>(Lines<'a>);

impl<'a> Process<'a> {
    pub fn spawn(_: &Program, _: &[String], output: Shared<'a>) -> Result<Self, Halt> {
        Ok(Self(output.0.lines()))
    }

    pub fn line(&mut self, _: Duration, _: &str) -> Result<String, Halt> {
        self.0.next().map(|line| line.trim().into()).ok_or(Halt::Stopped)
    }

    pub fn ask(&mut self, _: &str) -> Result<(), Halt> {
        Ok(())
    }

    pub fn has_unread(&self, _: impl Fn(&[u8]) -> bool) -> bool {
        false
    }

    pub fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    pub fn stderr_tail(&mut self) -> String {
        String::new()
    }

    pub fn begin_game(&mut self, _: u64) {}

    pub fn quit(self) {}
}
