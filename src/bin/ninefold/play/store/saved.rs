//! The unfinished rounds, each in a file of its own, which one program at a time may play.

use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::ensure;
use ninefold::game::Move;
use serde::{Deserialize, Serialize};

use super::files::{self, Lock};
use super::{FORMAT, Store, StoreError, check_format};
use crate::journal::json_line;
use crate::lines::without_bom;
use crate::play::round::{Details, Round};

#[derive(Deserialize, Serialize)]
struct Record {
    format: u64,
    /// Milliseconds since 1970.
    saved_at: u64,
    #[serde(flatten)]
    details: Details,
    moves: Vec<Move>,
}

/// A round as its file held it.
#[derive(Clone, Debug)]
pub struct Saved {
    pub round: Round,
    pub path: PathBuf,
    time: u64,
}

/// An exclusive lock on a saved round.
#[derive(Debug)]
pub struct SaveLock {
    path: PathBuf,
    _lock: Lock,
}

impl SaveLock {
    /// Removes the round's file.
    pub fn discard(&self) -> Result<(), StoreError> {
        match fs::remove_file(&self.path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(files::failure("remove", &self.path)(cause));
            }
            _ => {}
        }
        // Whoever gets this lock next finds no round behind it, so it guards nothing any more.
        fs::remove_file(Lock::path(&self.path)).ok();
        Ok(())
    }
}

impl Store {
    fn saved_folder(&self) -> PathBuf {
        self.folder.join("unfinished")
    }

    /// Every saved round, the latest first. A file that cannot be used gets a notice.
    pub fn saved_rounds(&mut self) -> Vec<Saved> {
        let folder = self.saved_folder();
        let entries = fs::read_dir(&folder).map_err(|cause| {
            if cause.kind() != ErrorKind::NotFound {
                self.notices.push(files::failure("read", &folder)(cause).to_string());
            }
        });
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut rounds = Vec::new();
        for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")) {
            match self.read_unlocked(&path) {
                Ok(saved) => rounds.extend(saved),
                Err(error) => self.notices.push(error.to_string()),
            }
        }
        rounds.sort_by_key(|saved| (Reverse(saved.time), saved.path.clone()));
        rounds
    }

    /// Takes a saved round, as it is by now. `None` if another program has it, or it is gone.
    pub fn lock_saved(&mut self, path: &Path) -> Result<Option<(Round, SaveLock)>, StoreError> {
        let Some(held) = Lock::try_take(path)? else { return Ok(None) };
        let lock = SaveLock { path: path.into(), _lock: held };
        match self.read_locked(&lock)? {
            Some(saved) => Ok(Some((saved.round, lock))),
            None => lock.discard().map(|()| None),
        }
    }

    /// Writes a round to its file. The first save takes the lock.
    pub fn save(&mut self, round: &Round, lock: &mut Option<SaveLock>) -> Result<(), StoreError> {
        let lock = if let Some(lock) = lock {
            lock
        } else {
            let path = self.saved_folder().join(format!("{}.json", round.details.id));
            lock.insert(SaveLock { _lock: Lock::wait_for(&path)?, path })
        };
        // What was damaged since the last save is set aside like any other.
        self.read_locked(lock)?;
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let record = Record {
            format: FORMAT,
            saved_at: since_1970.as_millis() as u64,
            details: round.details.clone(),
            moves: round.moves().to_vec(),
        };
        files::replace(&lock.path, &json_line(&record))
    }

    /// Reads a file without its lock, unless it has to be set aside.
    fn read_unlocked(&mut self, path: &Path) -> Result<Option<Saved>, StoreError> {
        let Some(text) = files::read(path)? else { return Ok(None) };
        check_format(path, without_bom(&text))?;
        parse(path, &text).map(Some).or_else(|_| self.lock_saved(path).map(|_| None))
    }

    fn read_locked(&mut self, lock: &SaveLock) -> Result<Option<Saved>, StoreError> {
        let path = &lock.path;
        let Some(text) = files::read(path)? else { return Ok(None) };
        check_format(path, without_bom(&text))?;
        parse(path, &text).map(Some).or_else(|cause| {
            let aside = files::set_aside(path, &text)?;
            // The cause may quote the file, at any length.
            let (cause, aside) = (cause.to_string(), aside.display());
            self.notices.push(format!(
                "a saved game is damaged ({cause:.120}), and is set aside as {aside}"
            ));
            Ok(None)
        })
    }
}

/// An error says how the file is damaged.
fn parse(path: &Path, text: &[u8]) -> anyhow::Result<Saved> {
    let Record { format, saved_at, details, moves } = serde_json::from_slice(without_bom(text))?;
    ensure!(format == FORMAT, "there is no format {format}");
    // The id names the file.
    let is_plain =
        !details.id.is_empty() && details.id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    ensure!(is_plain, "its id is not letters and digits");
    ensure!(details.setup.is_valid(), "no game can have its skill or its position");
    Ok(Saved { round: Round::replay(details, &moves)?, path: path.into(), time: saved_at })
}
