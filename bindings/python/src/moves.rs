//! Moves as Python has them: a name such as `e5`, or an index.

use ninefold::game::{Move, Position};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use crate::value_error;

/// Each name is made once, as making strings would be most of the cost of listing moves.
static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();

/// A move's place in alphabetical order.
fn rank(mv: Move) -> usize {
    9 * mv.column() + mv.row()
}

/// The names, in alphabetical order.
fn all_names(py: Python<'_>) -> &[Py<PyString>] {
    NAMES.get_or_init(py, || {
        let mut moves: Vec<_> = Move::all().collect();
        moves.sort_by_key(|&mv| rank(mv));
        moves.iter().map(|mv| PyString::intern(py, &mv.to_string()).unbind()).collect()
    })
}

/// The names of some moves, in alphabetical order.
pub fn names(py: Python<'_>, moves: impl Iterator<Item = Move>) -> PyResult<Bound<'_, PyList>> {
    let names = all_names(py);
    let mut set = moves.fold(0_u128, |set, mv| set | 1 << rank(mv));
    let listed = (0..set.count_ones()).map(|_| {
        let first = set.trailing_zeros() as usize;
        set &= set - 1;
        &names[first]
    });
    PyList::new(py, listed)
}

/// The cell that a name or an index stands for.
pub fn cell(value: &Bound<'_, PyAny>) -> PyResult<Move> {
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_str()?.parse().map_err(value_error);
    }
    match value.extract() {
        Ok(index) => Move::from_index(index),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => None,
        Err(_) => {
            let kind = value.get_type().name()?;
            let message = format!("a move is a name such as 'e5' or an index, not {kind}");
            return Err(PyTypeError::new_err(message));
        }
    }
    .ok_or_else(|| value_error(format!("{value} is not a move's index, which is from 0 to 80")))
}

/// As [`cell`], but a name is read as the position's game reads it.
pub fn in_game(position: &Position, value: &Bound<'_, PyAny>) -> PyResult<Move> {
    match value.cast::<PyString>() {
        Ok(name) => position.parse_move(name.to_str()?).map_err(value_error),
        Err(_) => cell(value),
    }
}

/// A move's index: 9 × board + cell, both from 0 in reading order.
#[pyfunction]
#[pyo3(signature = (value, /))]
pub fn move_index(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    cell(value).map(Move::index)
}

/// A move's name, such as "e5".
#[pyfunction]
#[pyo3(signature = (value, /))]
pub fn move_name(value: &Bound<'_, PyAny>) -> PyResult<String> {
    cell(value).map(|mv| mv.to_string())
}
