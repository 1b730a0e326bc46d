//! How a command ends: its result, and its status.

use std::fmt::Display;
use std::io::{self, Write};

use clap::error::ErrorKind;
use ninefold::text::printable;
use serde::Serialize;

use crate::console::json_line;
use crate::tournament::Finished;

/// Exits as for any wrong call, with no usage, as the cause says what to give.
pub fn wrong_call(cause: &str) -> ! {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{cause}\n")).exit()
}

/// As [`wrong_call`], for a position in an argument. The cause may quote it.
pub fn wrong_position(cause: &str) -> ! {
    wrong_call(&printable(&format!("cannot read the position: {cause}")))
}

pub fn print(result: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    let text = if json { json_line(result) } else { result.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Prints the result, and then fails if the run fell short.
pub fn conclude(finished: Finished<impl Serialize + Display>, json: bool) -> anyhow::Result<()> {
    let printed = print(&finished.result, json);
    finished.status.and(printed)
}
