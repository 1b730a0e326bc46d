//! A Python file as a Rust reader.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

/// Reads by calling a Python function that gives the next bytes, and none at the end. It checks for Ctrl-C each time.
pub struct Stream {
    read: Py<PyAny>,
    chunk: Cursor<PyBackedBytes>,
    failure: Failure,
}

/// The exception that stopped a [`Stream`]. The library's readers keep only an error's text, so it is kept here.
#[derive(Clone, Default)]
pub struct Failure(Arc<OnceLock<PyErr>>);

impl Failure {
    pub fn check(&self, py: Python<'_>) -> PyResult<()> {
        self.0.get().map_or(Ok(()), |exception| Err(exception.clone_ref(py)))
    }
}

impl Stream {
    pub fn new(py: Python<'_>, read: Py<PyAny>) -> (Self, Failure) {
        let (chunk, failure) = (Cursor::new(PyBytes::new(py, &[]).into()), Failure::default());
        (Self { read, chunk, failure: failure.clone() }, failure)
    }

    /// Runs `work` on a stream without the GIL. An exception from the file is raised in place of the work's result.
    pub fn consume_with<T: Send>(
        py: Python<'_>,
        read: Py<PyAny>,
        work: impl FnOnce(Self) -> T + Send,
    ) -> PyResult<T> {
        let (stream, failure) = Self::new(py, read);
        let result = py.detach(|| work(stream));
        failure.check(py).map(|()| result)
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            let next = Python::attach(|py| -> PyResult<PyBackedBytes> {
                py.check_signals()?;
                Ok(self.read.call0(py)?.extract(py)?)
            });
            self.chunk = next.map(Cursor::new).map_err(|exception| {
                self.failure.0.set(exception).ok();
                io::ErrorKind::Other
            })?;
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.chunk.consume(amount);
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
