//! Tries an engine for a few seconds, and says what is wrong with it and how to fix it.

mod codingame;
mod finding;
mod handshake;
mod rules;
mod ugi;

use std::fmt;

use anyhow::Result;
use ninefold::text::printable;
use serde::Serialize;

use self::finding::Finding;
use super::run::{Finished, Run};
use super::runner::Runner;

/// `run` has the engine to check.
pub fn check(run: &Run) -> Result<Finished<Checked>> {
    let runner = Runner::new(run)?;
    let check = if run.engines[0].is_bot() { codingame::check } else { ugi::check };
    let checks = check(runner.entrant(0))?;
    let failed = checks.iter().filter(|finding| finding.has_failed()).count();
    let status = match failed {
        0 => Ok(()),
        _ => Err(anyhow::anyhow!("the engine fails {failed} of the {} checks", checks.len())),
    };
    Ok(Finished { result: Checked { passed: failed == 0, checks }, status })
}

#[derive(Serialize)]
pub struct Checked {
    passed: bool,
    checks: Vec<Finding>,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding { name, status, detail, advice } in &self.checks {
            writeln!(f, "{status:<4}  {name:<14}  {}", printable(detail))?;
            if let Some(advice) = advice {
                writeln!(f, "{:22}To fix it: {advice}", "")?;
            }
        }
        Ok(())
    }
}
