//! Runs a [`Builder`]'s searches on many threads, and keeps its file up to date.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use ninefold::book::Builder;
use ninefold::engine::Engine;
use ninefold::game::Position;

use crate::ordered::ReorderBuffer;
use crate::output::{Kind, Replacement};
use crate::progress::Progress;

const KIND: Kind =
    Kind { name: "a ninefold book", matches: |head| head.starts_with(b"ninefold-book ") };
/// The file is written at most this often.
const SAVE_INTERVAL: Duration = Duration::from_millis(500);
/// After a slow write, the next waits this many times as long, so that a large book's time goes to its searches.
const SAVE_WAIT: u32 = 20;

/// A book's file, which is replaced whole at each save.
pub struct BookFile {
    path: PathBuf,
    out: Replacement,
    /// What it holds: nothing if it is new.
    bytes: Vec<u8>,
    due: Instant,
}

impl BookFile {
    /// `inputs` are the command's other files.
    pub fn open(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let out = Replacement::prepare(path, KIND, inputs)?;
        let is_stream = out.is_stdout() || path.metadata().is_ok_and(|found| !found.is_file());
        ensure!(!is_stream, "cannot write {out}: a book is saved many times, so it needs a file");
        Ok(Self { bytes: read(path)?, path: path.into(), out, due: Instant::now() })
    }

    /// A builder that starts from what the file holds.
    pub fn builder(&self, network: &str, positions: usize) -> Result<Builder> {
        if self.bytes.is_empty() {
            return Ok(Builder::new(network, positions));
        }
        Builder::resume(&self.bytes, network, positions)
            .with_context(|| format!("cannot grow {}, which is left as it is", self.out))
    }

    fn save(&mut self, builder: &Builder) -> Result<()> {
        let (started, bytes) = (Instant::now(), builder.to_bytes());
        if bytes != self.bytes && builder.positions() > 0 {
            if read(&self.path)? != self.bytes {
                bail!("another program has changed {}, which is left as it is", self.out);
            }
            self.out.write(&bytes)?;
            self.bytes = bytes;
        }
        self.due = Instant::now() + SAVE_INTERVAL.max(SAVE_WAIT * started.elapsed());
        Ok(())
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        bytes => bytes.with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Grows the book with `nodes` nodes for each position, and a thread for each engine.
pub fn run(
    builder: &mut Builder,
    file: &mut BookFile,
    engines: &mut [Engine],
    nodes: u64,
    progress: &Progress,
) -> Result<()> {
    while let batch @ [_, ..] = &builder.next_batch()[..] {
        run_batch(batch, (builder, file), engines, nodes, progress)?;
    }
    file.save(builder)
}

fn run_batch(
    batch: &[Position],
    (builder, file): (&mut Builder, &mut BookFile),
    engines: &mut [Engine],
    nodes: u64,
    progress: &Progress,
) -> Result<()> {
    let tasks = Mutex::new((0..).zip(batch));
    let next_task = || tasks.lock().ok()?.next();
    let mut waiting = ReorderBuffer::new();
    (0..batch.len() as u64).for_each(|task| waiting.reserve(task));
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for engine in engines.iter_mut().take(batch.len()) {
            let sender = sender.clone();
            let work = move || {
                while let Some((task, position)) = next_task()
                    && sender.send((task, engine.expand(position, nodes))).is_ok()
                {}
            };
            thread::Builder::new().spawn_scoped(scope, work).context("cannot start a job")?;
        }
        drop(sender);
        loop {
            match results.recv_timeout(SAVE_INTERVAL) {
                Ok((task, expansion)) => {
                    waiting.fill(task, expansion?);
                    progress.advance();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some(expansion) = waiting.pop() {
                builder.add(expansion);
            }
            progress.report(String::new);
            if Instant::now() >= file.due {
                file.save(builder)?;
            }
        }
    })
}
