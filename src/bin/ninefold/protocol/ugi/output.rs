//! Writes replies from any thread, so that lines never interleave.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Output(Mutex<Batch>);

struct Batch {
    text: Vec<u8>,
    sink: Box<dyn Write + Send>,
    /// Why the sink failed. Nothing is written after that.
    error: Option<io::Error>,
}

impl Output {
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Batch { text: Vec::new(), sink: Box::new(sink), error: None }))
    }

    /// Adds a reply to the batch.
    pub fn send(&self, reply: impl Display) {
        // A vector takes every write.
        writeln!(self.lock().text, "{reply}").ok();
    }

    /// Writes the batch, and says whether anyone still listens.
    pub fn flush(&self) -> bool {
        let Batch { text, sink, error } = &mut *self.lock();
        if error.is_none() && !text.is_empty() {
            *error = sink.write_all(text).and_then(|()| sink.flush()).err();
        }
        text.clear();
        error.is_none()
    }

    /// The error that ended the output, if one did.
    pub fn finish(&self) -> io::Result<()> {
        self.lock().error.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Batch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
