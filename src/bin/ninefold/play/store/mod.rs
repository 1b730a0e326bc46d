//! The data folder: a file for each unfinished round, and one journal of the finished ones.
//!
//! Points are stored nowhere but in the journal's line for the game that earned them. A round ends in three steps: its
//! last move is saved, its line is added unless its id is there already, and its file is removed. After a crash
//! between any two, the next start takes the same steps again, so each game counts exactly once.

mod files;
mod journal;
mod saved;

use std::path::PathBuf;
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

/// Why a file is refused.
enum ParseError {
    Newer(u64),
    Damaged(String),
}

impl ParseError {
    /// The cause may quote the file, at any length.
    fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string().chars().take(120).collect())
    }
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

/// Reads the `format` field alone, as a newer version may have changed all the others.
fn check_format(json: &[u8]) -> Result<(), ParseError> {
    match serde_json::from_slice::<Version>(json).map_err(ParseError::damaged)?.format {
        FORMAT => Ok(()),
        0 => Err(ParseError::damaged("there is no format 0")),
        newer => Err(ParseError::Newer(newer)),
    }
}
