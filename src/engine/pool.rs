//! An engine's threads.

use std::num::NonZero;
use std::{mem, process, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Error;

/// The threads of an engine that has more than one.
#[derive(Default)]
pub struct Pool {
    /// With the id of the process that started them. A forked child inherits this, but not the threads.
    started: Option<(ThreadPool, u32)>,
}

impl Pool {
    pub fn new(threads: usize) -> Result<Self, Error> {
        if threads == 1 || cfg!(target_family = "wasm") {
            return Ok(Self::default());
        }
        // Threads far beyond the cores gain nothing, and would keep `stop` waiting for a turn on one.
        let useful = 2 * thread::available_parallelism().map_or(threads, NonZero::get);
        Self::start(threads.min(useful))
    }

    pub fn get(&self) -> Option<&ThreadPool> {
        self.started.as_ref().map(|(pool, _)| pool)
    }

    /// In a forked child, starts the threads again: a search would wait for the parent's forever.
    pub fn restart_if_forked(&mut self) -> Result<(), Error> {
        if let Some(pool) = self.get().filter(|_| self.is_inherited()) {
            *self = Self::start(pool.current_num_threads())?;
        }
        Ok(())
    }

    fn start(threads: usize) -> Result<Self, Error> {
        match ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => Ok(Self { started: Some((pool, process::id())) }),
            Err(cause) => Err(Error::Threads { threads, cause: cause.to_string() }),
        }
    }

    fn is_inherited(&self) -> bool {
        self.started.as_ref().is_some_and(|&(_, owner)| owner != process::id())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Ending the threads takes locks, which the parent's threads may have held at the fork.
        if self.is_inherited() {
            mem::forget(self.started.take());
        }
    }
}
