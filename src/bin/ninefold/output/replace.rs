//! Files that are written whole.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ninefold::text::printable;
use same_file::Handle;

use super::atomic::{draft_of, folder_of, follow_links, replace_atomically};
use super::{Kind, Target, cannot_write, check, identity};

/// A file to be written whole at the end of some work, or stdout for `-`.
pub struct Replacement {
    path: PathBuf,
    kind: Kind,
}

impl Replacement {
    /// Checks that the file can be written, so that a long job does not fail at its very end.
    ///
    /// `others` are the command's inputs, with `-` for stdin, and its other outputs.
    pub fn prepare(path: &Path, kind: Kind, others: &[&Path]) -> Result<Self> {
        let replacement = Self { path: path.into(), kind };
        let probe = || {
            if !replacement.is_stdout() && !replacement.is_stream(others)? {
                let target = follow_links(path);
                ensure!(folder_of(&target).is_dir(), "its folder does not exist");
                draft_of(&target)?;
            }
            Ok(())
        };
        probe().with_context(|| cannot_write(path))?;
        Ok(replacement)
    }

    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Writes all of `contents`, or leaves the file as it was.
    pub fn write(&self, contents: &[u8]) -> Result<()> {
        self.write_with(|out| out.write_all(contents))
    }

    /// As [`Replacement::write`], for contents that are too large to hold at once.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if self.is_stdout() {
            let mut stdout = io::stdout();
            return Ok(fill(&mut stdout).and_then(|()| stdout.flush())?);
        }
        // Checked again, as another file may have taken the name during the work.
        let write = || -> Result<()> {
            if self.is_stream(&[])? {
                Ok(fill(&mut File::options().append(true).open(&self.path)?)?)
            } else {
                Ok(replace_atomically(&self.path, fill)?)
            }
        };
        write().with_context(|| cannot_write(&self.path))
    }

    /// A file that stdout is redirected to counts as a stream: a rename would leave stdout writing to the old one.
    fn is_stream(&self, others: &[&Path]) -> Result<bool> {
        Ok(match check(&self.path, self.kind, others)? {
            Target::Missing => false,
            Target::File => identity(&self.path) == Handle::stdout().ok(),
            Target::Stream => true,
        })
    }
}

/// The path, as printable text.
impl fmt::Display for Replacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path.to_string_lossy()))
    }
}
