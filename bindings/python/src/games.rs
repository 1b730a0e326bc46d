//! What `ninefold.Game` calls.

use ninefold_bindings::games::{self, Reading};
use pyo3::prelude::*;

use crate::position::Position;
use crate::reading::read;
use crate::value_error;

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
