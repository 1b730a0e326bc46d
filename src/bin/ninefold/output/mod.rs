//! The one rule for every file that a command writes.
//!
//! - A command replaces or appends to a file only if that is empty or of the command's own [`Kind`], and never to one
//!   of its inputs, under any name.
//! - A replacement is atomic, and keeps the file's permissions. The next one in that folder removes the draft of a
//!   run that was killed.
//! - A symbolic link is written through.
//! - A pipe or a character device is written as a stream, and never read.
//! - Stdout may not be redirected to a file that the command reads, or writes in another way.

mod append;
mod atomic;
mod replace;
#[cfg(test)]
mod tests;

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
#[cfg(unix)]
use rustix::io::Errno;
use same_file::Handle;

pub use self::append::Appender;
#[cfg(feature = "play")]
pub use self::atomic::{follow_links, replace_atomically};
pub use self::replace::Replacement;

/// How many of a file's first bytes a [`Kind`] is given.
const HEAD: u64 = 4096;

/// A kind of file that a command writes.
#[derive(Clone, Copy)]
pub struct Kind {
    /// For messages, with its article: `a match journal`.
    pub name: &'static str,
    /// Whether a file that starts with these bytes, one or more, is of this kind.
    pub matches: fn(&[u8]) -> bool,
}

/// Whether a file starts with `start`, or with as much of it as a write that was cut short has left.
pub fn may_start_with(head: &[u8], start: &[u8]) -> bool {
    head.starts_with(start) || start.starts_with(head)
}

/// What a path names, once links are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Missing,
    File,
    Stream,
}

/// Applies the rule. `others` are the command's inputs, with `-` for stdin, and its other outputs.
fn check(path: &Path, kind: Kind, others: &[&Path]) -> Result<Target> {
    let metadata = match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Target::Missing),
        metadata => metadata?,
    };
    ensure!(!metadata.is_dir(), "it is a folder");
    ensure!(!is_disk(&metadata), "it is a disk");
    if !metadata.is_file() {
        return Ok(Target::Stream);
    }
    let handle = Handle::from_path(path)?;
    match others.iter().find(|other| identity(other).is_some_and(|other| other == handle)) {
        Some(other) if *other == Path::new("-") => bail!("it is this command's input on stdin"),
        Some(other) => bail!("it is the same file as {}, which this command uses", other.display()),
        None => {}
    }
    let mut head = Vec::new();
    handle.as_file().take(HEAD).read_to_end(&mut head)?;
    ensure!(
        head.is_empty() || (kind.matches)(&head),
        "it is not {}, and is left as it is",
        kind.name
    );
    Ok(Target::File)
}

/// Refuses a stdout that is redirected to one of these files, with `-` for stdin.
///
/// What is printed would be read again without end, or would overwrite what the file is given.
pub fn check_stdout(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let Some(stdout) = Handle::stdout().ok().filter(is_file) else { return Ok(()) };
    for file in files {
        let file = file.as_ref();
        ensure!(
            identity(file).is_none_or(|handle| handle != stdout),
            "stdout is the same file as {}, which this command uses",
            if file == Path::new("-") { Path::new("stdin") } else { file }.display()
        );
    }
    Ok(())
}

fn is_file(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Stdout or stderr, if it is redirected to this file.
fn redirected_to(path: &Path) -> Option<Handle> {
    let file = identity(path).filter(is_file)?;
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)
}

/// Only regular files are opened, as opening a pipe may wait for ever.
fn identity(path: &Path) -> Option<Handle> {
    if path == Path::new("-") {
        Handle::stdin().ok()
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

#[cfg(unix)]
fn is_disk(metadata: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_disk(_: &Metadata) -> bool {
    false
}

/// Flushes a file to its disk. The inner error is that of a file system with no `fsync`, where the data is still written.
fn fsync(file: &File) -> io::Result<io::Result<()>> {
    match file.sync_all() {
        Err(cause) if !is_unsupported(&cause) => Err(cause),
        result => Ok(result),
    }
}

/// Whether the file system lacks the operation, as a network share may.
pub fn is_unsupported(cause: &io::Error) -> bool {
    // These have no `ErrorKind`. macOS gives the first two for `fsync` on an SMB share.
    #[cfg(unix)]
    if let Some(Errno::NOTSUP | Errno::NOTTY | Errno::NOLCK) = Errno::from_io_error(cause) {
        return true;
    }
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
