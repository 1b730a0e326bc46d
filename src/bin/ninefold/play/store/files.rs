//! Reading, replacing and locking files so that a crash or a second program loses nothing.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::StoreError;
use crate::output::{follow_links, is_unsupported, replace_atomically};

/// How long to wait for a lock whose holder may have been suspended.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

pub fn failure(action: &'static str, path: &Path) -> impl Fn(io::Error) -> StoreError {
    move |cause| StoreError::Io { action, path: path.into(), cause }
}

/// A file's bytes, if there is such a file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(failure("read", path)),
    }
}

/// Gives a file new contents, all or nothing. The caller holds the file's lock, and has read the file.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), StoreError> {
    replace_atomically(path, |file| file.write_all(contents)).map_err(failure("write", path))
}

/// Copies a damaged file's contents to a name beside it that is not in use.
pub fn set_aside(path: &Path, contents: &[u8]) -> Result<PathBuf, StoreError> {
    let mut number = 1;
    loop {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".damaged-{number}"));
        // The empty file reserves the name, and passes the original's permissions on to the copy.
        let copy = File::create_new(&name).and_then(|file| {
            path.metadata().and_then(|old| file.set_permissions(old.permissions())).ok();
            drop(file);
            replace_atomically(name.as_ref(), |file| file.write_all(contents))
        });
        match copy {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            result => return result.map(|()| name.into()).map_err(failure("set aside", path)),
        }
    }
}

/// An exclusive lock on one file. The system releases it when its holder ends, even by a crash.
///
/// It is held on a file of its own, because [`replace`] puts another file in the place of the guarded one.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    pub fn path(guarded: &Path) -> PathBuf {
        // Beside the real file, which several data folders may link to.
        follow_links(guarded).with_extension("lock")
    }

    /// `None` if it is held elsewhere.
    pub fn try_take(guarded: &Path) -> Result<Option<Self>, StoreError> {
        if let Some(folder) = guarded.parent() {
            fs::create_dir_all(folder).map_err(failure("create", folder))?;
        }
        let path = Self::path(guarded);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(failure("write", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            // On a file system with no locks, saving without one is better than not saving.
            Err(TryLockError::Error(cause)) if is_unsupported(&cause) => Ok(Some(Self(file))),
            Err(TryLockError::Error(cause)) => Err(failure("lock", &path)(cause)),
        }
    }

    pub fn wait_for(guarded: &Path) -> Result<Self, StoreError> {
        let start = Instant::now();
        while start.elapsed() < LOCK_TIMEOUT {
            if let Some(lock) = Self::try_take(guarded)? {
                return Ok(lock);
            }
            thread::sleep(Duration::from_millis(5));
        }
        Err(failure("lock", guarded)(io::Error::other("another ninefold is holding it")))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held by any child process that is just starting.
        self.0.unlock().ok();
    }
}
