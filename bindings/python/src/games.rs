//! What `ninefold.Game` calls.

use ninefold::notation::Game;
use ninefold_bindings::games::{self, Reading};
use pyo3::prelude::*;

use crate::position::Position;
use crate::value_error;

/// Reads a game, with a Python warning for each way in which the text may mean another.
pub fn read(py: Python<'_>, text: Option<&str>, reading: &Reading) -> PyResult<Game> {
    let game = games::read(text, reading).map_err(value_error)?;
    for warning in &game.warnings {
        py.import("warnings")?.call_method1("warn", (warning.to_string(),))?;
    }
    Ok(game)
}

#[pyfunction]
pub fn read_game(
    py: Python<'_>,
    text: &str,
    game: Option<&str>,
    tiebreak: Option<&str>,
    notation: Option<&str>,
) -> PyResult<(Position, String)> {
    let game = read(py, Some(text), &Reading { game, tiebreak, notation })?;
    Ok((Position(game.start), games::describe(&game).to_string()))
}

#[pyfunction]
pub fn write_pgn(
    start: Position,
    moves: Vec<String>,
    result: &str,
    tags: Vec<(String, String)>,
) -> PyResult<String> {
    games::pgn(start.0, &moves, result, tags).map_err(value_error)
}
