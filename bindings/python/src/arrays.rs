//! `NumPy` arrays, made without compiling against `NumPy`.

use ninefold::game::Move;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use zerocopy::{Immutable, IntoBytes};

use crate::features::{Features, PLANES};

/// An array with a row for each item. `row_shape` is the shape of one.
pub fn array<'py, T: IntoBytes + Immutable>(
    py: Python<'py>,
    rows: &[T],
    dtype: &str,
    row_shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    let shape = [&[rows.len()], row_shape].concat();
    let bytes = PyByteArray::new(py, rows.as_bytes());
    py.import("numpy")?.call_method1("ndarray", (shape, dtype, bytes))
}

/// uint8 of shape (N, 8, 9, 9).
pub fn planes<'py>(py: Python<'py>, positions: &[Features]) -> PyResult<Bound<'py, PyAny>> {
    array(py, &positions.iter().map(Features::planes).collect::<Vec<_>>(), "uint8", &[PLANES, 9, 9])
}

/// bool of shape (N, 81).
pub fn legal_masks<'py>(py: Python<'py>, positions: &[Features]) -> PyResult<Bound<'py, PyAny>> {
    array(py, &positions.iter().map(Features::legal).collect::<Vec<_>>(), "bool", &[Move::COUNT])
}
