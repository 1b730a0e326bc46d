//! A Python file as a Rust reader.

use std::io::{self, BufRead, Read};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// Reads by calling a Python function that gives the next bytes, and none at the end. It checks for Ctrl-C each time.
pub struct Stream {
    read: Py<PyAny>,
    chunk: Option<PyBackedBytes>,
    consumed: usize,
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
    pub fn new(read: Py<PyAny>) -> (Self, Failure) {
        let failure = Failure::default();
        (Self { read, chunk: None, consumed: 0, failure: failure.clone() }, failure)
    }

    /// Runs `work` on a stream without the GIL. An exception from the file is raised in place of the work's result.
    pub fn consume_with<T: Send>(
        py: Python<'_>,
        read: Py<PyAny>,
        work: impl FnOnce(Self) -> T + Send,
    ) -> PyResult<T> {
        let (stream, failure) = Self::new(read);
        let result = py.detach(|| work(stream));
        failure.check(py).map(|()| result)
    }

    fn rest(&self) -> &[u8] {
        self.chunk.as_ref().map_or(&[], |chunk| &chunk[self.consumed..])
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.rest().is_empty() {
            let next = Python::attach(|py| -> PyResult<PyBackedBytes> {
                py.check_signals()?;
                Ok(self.read.call0(py)?.extract(py)?)
            });
            let next = next.map_err(|exception| {
                self.failure.0.set(exception).ok();
                io::ErrorKind::Other
            })?;
            (self.chunk, self.consumed) = (Some(next), 0);
        }
        Ok(self.rest())
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
