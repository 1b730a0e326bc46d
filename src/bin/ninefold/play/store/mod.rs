//! The data folder: a file for each unfinished round, and one journal of the finished ones.
//!
//! Points are stored nowhere but in the journal's line for the game that earned them. A round ends in three steps: its
//! last move is saved, its line is added unless its id is there already, and its file is removed. After a crash
//! between any two, the next start takes the same steps again, so each game counts exactly once.

mod files;
mod journal;
mod saved;

use std::path::{Path, PathBuf};
use std::{env, io, mem};

use directories::ProjectDirs;
use thiserror::Error;

pub use self::journal::Finished;
pub use self::saved::{SaveLock, Saved};
use crate::journal::Version;
// An unfinished round's file has the version of the journal.
use crate::record::FORMAT;

#[derive(Debug, Error)]
pub enum StoreError {
    #[error("there is no data folder for this user: set NINEFOLD_HOME to one")]
    NoFolder,
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(
        "{} is from a newer ninefold (format {format}; this one reads {FORMAT}), and is left as it is",
        path.display()
    )]
    Newer { path: PathBuf, format: u64 },
}

pub struct Store {
    folder: PathBuf,
    notices: Vec<String>,
}

impl Store {
    /// The store in `NINEFOLD_HOME`, or else in the platform's data folder. Nothing is created until it is needed.
    pub fn locate() -> Result<Self, StoreError> {
        let chosen =
            env::var_os("NINEFOLD_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let usual = || Some(ProjectDirs::from("", "", "ninefold")?.data_dir().to_owned());
        chosen.or_else(usual).map(Self::at).ok_or(StoreError::NoFolder)
    }

    pub(super) fn at(folder: PathBuf) -> Self {
        Self { folder, notices: Vec::new() }
    }

    /// What the user has yet to be told, such as that a file was set aside.
    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }
}

/// Whether some JSON states this version's format. A newer one is an error.
///
/// It reads the `format` field alone, as a newer version may have changed all the others.
fn check_format(path: &Path, json: &[u8]) -> Result<bool, StoreError> {
    let format = serde_json::from_slice::<Version>(json).map_or(0, |version| version.format);
    if format > FORMAT {
        return Err(StoreError::Newer { path: path.into(), format });
    }
    Ok(format == FORMAT)
}
