//! What a command that plays games is given, and what it gives back.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::header::Settings;
use super::spec::Spec;
use crate::input;

pub struct Run {
    pub engines: Vec<Spec>,
    pub settings: Settings,
    pub openings: Option<PathBuf>,
    /// How the openings are read.
    pub input: input::Settings,
    pub concurrency: usize,
    pub out: Option<PathBuf>,
    pub log: Option<PathBuf>,
    /// Set by Ctrl-C, and by a worker that ends the run.
    pub stop: &'static AtomicBool,
}

/// A result that is to be printed, even if the run fell short.
pub struct Finished<T> {
    pub result: T,
    pub status: Result<()>,
}

impl Run {
    /// The files that `--out` may not be.
    pub(super) fn files_besides_out(&self) -> Vec<&Path> {
        self.openings.iter().chain(&self.log).map(PathBuf::as_path).collect()
    }
}
