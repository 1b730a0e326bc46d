//! Files that grow.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result};

use super::{Kind, Target, cannot_write, check, fsync, redirected_to};
use crate::console::say;

const IN_USE: &str = "another run is writing to it";

/// A file, pipe or device that is open for adding to. Its errors name it.
pub struct Appender {
    file: File,
    path: PathBuf,
    is_stream: bool,
    fsync_warning: Once,
}

impl Appender {
    /// Opens or creates a file that no other run may write meanwhile. Others may read it.
    ///
    /// `others` are the command's inputs, with `-` for stdin, and its other outputs.
    pub fn open(path: &Path, kind: Kind, others: &[&Path]) -> Result<Self> {
        Self::open_with(path, kind, others, open_exclusive)
    }

    /// As [`Appender::open`], for a log that several runs may add to at once. It cannot be read or truncated.
    pub fn open_shared(path: &Path, kind: Kind, others: &[&Path]) -> Result<Self> {
        let Some(stream) = redirected_to(path) else {
            return Self::open_with(path, kind, others, open_for_appending);
        };
        // A second handle would have an offset of its own, and the two would overwrite each other.
        let file = stream.as_file().try_clone().with_context(|| cannot_write(path))?;
        Ok(Self { file, path: path.into(), is_stream: true, fsync_warning: Once::new() })
    }

    fn open_with(
        path: &Path,
        kind: Kind,
        others: &[&Path],
        open_file: fn(&Path) -> io::Result<File>,
    ) -> Result<Self> {
        let open = || -> Result<Self> {
            let is_stream = check(path, kind, others)? == Target::Stream;
            let file = if is_stream { open_for_appending(path) } else { open_file(path) }?;
            Ok(Self { file, path: path.into(), is_stream, fsync_warning: Once::new() })
        };
        open().with_context(|| cannot_write(path))
    }

    /// What the file holds, from its start: `None` for a pipe or a device.
    pub fn contents(&self) -> Result<Option<BufReader<&File>>> {
        self.unless_stream(|mut file| file.rewind().map(|()| BufReader::new(file)))
    }

    /// Drops all but the first `length` bytes, such as a record that a crash cut short.
    pub fn truncate(&self, length: u64) -> Result<()> {
        let cut = |file: &File| {
            if file.metadata()?.len() > length { file.set_len(length) } else { Ok(()) }
        };
        self.unless_stream(cut).map(drop)
    }

    /// Adds to the end in one write, with no buffer.
    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        self.unless_stream(|mut file| file.seek(SeekFrom::End(0)))?;
        (&self.file).write_all(bytes).with_context(|| cannot_write(&self.path))
    }

    /// Flushes the file to its disk. A file system with no `fsync` gets one warning, and is no error.
    pub fn sync(&self) -> Result<()> {
        if let Some(Err(cause)) = self.unless_stream(fsync)? {
            let risk = "a power cut may lose its end";
            self.fsync_warning.call_once(|| warn("sync", &self.path, &cause, risk));
        }
        Ok(())
    }

    fn unless_stream<'a, T>(
        &'a self,
        action: impl FnOnce(&'a File) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let result = (!self.is_stream).then(|| action(&self.file));
        result.transpose().with_context(|| cannot_write(&self.path))
    }
}

fn open_for_appending(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// A file system with no locks gets a warning, and is no error.
#[cfg(not(windows))]
fn open_exclusive(path: &Path) -> io::Result<File> {
    use std::fs::TryLockError;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(io::Error::other(IN_USE)),
        Err(TryLockError::Error(cause)) => {
            warn("lock", path, &cause, "let no other run write to it");
        }
    }
    Ok(file)
}

/// A lock on Windows would keep readers out too, so the file is shared for reading instead.
#[cfg(windows)]
fn open_exclusive(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ);
    options.open(path).map_err(|cause| match cause.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => io::Error::other(IN_USE),
        _ => cause,
    })
}

fn warn(action: &str, path: &Path, cause: &io::Error, consequence: &str) {
    say(&format!("warning: cannot {action} {} ({cause}): {consequence}", path.display()));
}
