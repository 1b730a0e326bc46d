//! What `ninefold.Book` and `ninefold.verify` call.

use std::path::PathBuf;

use ninefold::{book, certificate};
use ninefold_bindings::results;
use pyo3::prelude::*;

use crate::position::Position;
use crate::stream::Stream;
use crate::value_error;

#[pyclass(module = "ninefold._native", frozen)]
pub struct Book(book::Book);

#[pymethods]
impl Book {
    #[new]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self(book::Book::shipped())) };
        py.detach(|| book::Book::open(&path)).map(Self).map_err(value_error)
    }

    fn root(&self) -> Position {
        Position(self.0.root())
    }

    fn moves(&self, py: Python<'_>, position: Position) -> PyResult<String> {
        let moves = py.detach(|| self.0.moves(&position.0)).map_err(value_error)?;
        Ok(results::book_moves(&moves).to_string())
    }
}

/// The position that a certificate proves, and its value.
#[pyfunction]
pub fn verify(py: Python<'_>, read: Py<PyAny>) -> PyResult<(Position, String)> {
    let verdict = Stream::consume_with(py, read, certificate::verify)?;
    let (position, solution) = verdict.map_err(value_error)?;
    Ok((Position(position), solution.to_string()))
}
