//! The record of all traffic with the engines.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};

pub struct Log {
    file: File,
    path: PathBuf,
    opened: Instant,
}

impl Log {
    /// A resumed match adds to its log.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot open the log {}", path.display()))?;
        Ok(Self { file, path: path.into(), opened: Instant::now() })
    }

    /// Writes each line of `text` after the time, `who` and a sign for the direction.
    pub fn write(&self, who: &str, sign: char, text: &str) -> Result<()> {
        let (seconds, mut lines) = (self.opened.elapsed().as_secs_f64(), Vec::new());
        for line in text.lines() {
            writeln!(lines, "{seconds:.4} {who} {sign} {line}")?;
        }
        // One write, so that the lines of games in parallel do not run into each other.
        (&self.file)
            .write_all(&lines)
            .with_context(|| format!("cannot write the log {}", self.path.display()))
    }
}
