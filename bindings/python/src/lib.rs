//! The native half of the Python package. `python/ninefold/_native.pyi` has its types.
#![expect(clippy::needless_pass_by_value, reason = "PyO3 passes arguments by value")]

mod arrays;
mod batches;
mod book;
mod engine;
mod features;
mod games;
mod interrupt;
mod moves;
mod position;
mod reading;
mod selfplay;
mod stream;

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::batches::{legal_masks, planes};
    #[pymodule_export]
    use crate::book::{Book, verify};
    #[pymodule_export]
    use crate::engine::{Control, Session};
    #[pymodule_export]
    use crate::games::{Entries, read_game, write_pgn};
    #[pymodule_export]
    use crate::moves::{move_index, move_name};
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::selfplay::{read_selfplay, unpack_legal, unpack_planes};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
