//! Games from text or from a `ninefold.Game`, with their warnings raised as Python's.

use std::fmt::Display;

use ninefold::game::Position;
use ninefold::notation::Game;
use ninefold::reader::Record;
use ninefold_bindings::games;
use ninefold_bindings::reading::{Reading, Rules};
use pyo3::prelude::*;

use crate::value_error;

pub fn read(py: Python<'_>, text: &str, reading: &Reading) -> PyResult<Record> {
    let record = reading.read(text).map_err(value_error)?;
    warn(py, &record.warnings).map(|()| record)
}

pub fn restore(py: Python<'_>, start: Position, json: &str, rules: Rules) -> PyResult<Game> {
    let game = games::restore(start, json, rules).map_err(value_error)?;
    warn(py, &game.warnings).map(|()| game)
}

pub fn warn(py: Python<'_>, warnings: &[impl Display]) -> PyResult<()> {
    for warning in warnings {
        py.import("warnings")?.call_method1("warn", (warning.to_string(),))?;
    }
    Ok(())
}
