//! Atomic writes: the contents go to a hidden draft beside the file, and a rename puts the draft in its place.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::fsync;

const DRAFT_PREFIX: &str = ".ninefold-draft-";

/// Gives a file new contents, all or nothing. The caller has made sure that the file is its own.
pub fn replace_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let target = follow_links(path);
    let mut draft = draft_of(&target)?;
    let mut out = BufWriter::new(draft.as_file());
    fill(&mut out)?;
    out.into_inner()?;
    fsync(draft.as_file())?.ok();
    retry_while_busy(|| fs::rename(&draft, &target))?;
    draft.disable_cleanup(true);
    // This makes the rename outlast a power cut, on systems where a folder can be opened.
    File::open(folder_of(&target)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// An empty file beside the target, with the target's permissions. It is locked, and is removed when dropped.
pub(super) fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    // Opening for writing refuses a read-only file, which a rename would replace.
    let old = match File::options().write(true).open(target) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        file => Some(file?.metadata()?),
    };
    remove_stale_drafts(folder_of(target));
    let draft = loop {
        let create = |path: &Path| File::create_new(path);
        let draft =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(target), create)?;
        // Until it is locked, another run may take it for a stale one.
        if draft.as_file().lock().is_err() || draft.path().exists() {
            break draft;
        }
    };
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

/// Removes the drafts of runs that were killed. A run that is alive holds the lock on its draft.
fn remove_stale_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::options().write(true).open(entry.path())
            && draft.try_lock().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Tries for about four seconds. On Windows and its shares, a rename fails while a virus scanner has the file open.
pub(super) fn retry_while_busy(mut action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_busy = |cause: &io::Error| {
        matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
            || (cfg!(windows) && cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
    };
    for attempt in 0..12 {
        match action() {
            Err(cause) if is_busy(&cause) => thread::sleep(Duration::from_millis(1 << attempt)),
            done => return done,
        }
    }
    action()
}

/// The path at the end of a chain of links, which need not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    /// Linux's limit. Past it, opening the path reports the loop.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(MOST_LINKS).last().unwrap_or_default()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
