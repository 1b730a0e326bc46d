//! Files that are written whole.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ninefold::text::printable;
use same_file::Handle;
use tempfile::NamedTempFile;

use super::{Kind, Target, cannot_write, check, fsync, identity};

/// A file to be written whole at the end of some work, or stdout for `-`.
pub struct Replacement {
    path: PathBuf,
    kind: Kind,
}

impl Replacement {
    /// Refuses before the work what could not be written after it. It changes nothing.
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

/// Gives a file new contents, all or nothing. The caller has made sure that the file is its own.
pub fn replace_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let target = follow_links(path);
    let mut draft = draft_of(&target)?;
    fill(draft.as_file_mut())?;
    fsync(draft.as_file())?.ok();
    draft.persist(&target)?;
    // This makes the rename outlast a power cut, on systems where a folder can be opened.
    File::open(folder_of(&target)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// An empty file beside the target, with the target's permissions. It is removed when dropped.
fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    // Opening for writing refuses a read-only file, which a rename would replace.
    let old = match File::options().write(true).open(target) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        file => Some(file?.metadata()?),
    };
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".ninefold-").make_in(folder_of(target), create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but any member may set its group.
            fchown(draft.as_file(), None, Some(old.gid())).ok();
            fchown(draft.as_file(), Some(old.uid()), None).ok();
        }
        if draft.as_file().metadata()?.permissions() != old.permissions() {
            draft.as_file().set_permissions(old.permissions())?;
        }
    }
    Ok(draft)
}

/// The path at the end of a chain of links, which need not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    /// Linux's limit. Past it, opening the path reports the loop.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
