//! Games from text, with their warnings raised as Python's.

use ninefold::notation::Game;
use ninefold_bindings::games::{self, Reading};
use pyo3::prelude::*;

use crate::value_error;

/// Reads a game, with a Python warning for each way in which the text may mean another.
pub fn read(py: Python<'_>, text: Option<&str>, reading: &Reading) -> PyResult<Game> {
    let game = games::read(text, reading).map_err(value_error)?;
    for warning in &game.warnings {
        py.import("warnings")?.call_method1("warn", (warning.to_string(),))?;
    }
    Ok(game)
}
