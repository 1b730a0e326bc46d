//! What `analyze` and `review` share: limits, jobs and a progress bar.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use ninefold::engine::Limits;

use super::values;
use crate::console::say;
use crate::progress::Progress;

#[derive(Args)]
pub struct BatchFlags {
    /// End each search after this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// End each search at this depth in plies
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// End each search after this many milliseconds; the answers then vary from run to run
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// How many searches run at once, each with its own Hash: a number, or 'auto' for one on each core
    #[arg(long, short, value_name = "J", default_value = "1", value_parser = values::jobs)]
    pub jobs: usize,
}

impl BatchFlags {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (self.nodes, self.depth);
        limits.movetime = self.movetime.map(Duration::from_millis);
        limits
    }

    /// The names of the limits that were given.
    pub fn given(&self) -> Vec<&'static str> {
        let flags = [
            ("nodes", self.nodes),
            ("depth", self.depth.map(u64::from)),
            ("movetime", self.movetime),
        ];
        flags.into_iter().filter_map(|(name, value)| value.and(Some(name))).collect()
    }
}

/// A bar on a terminal's stderr. `count` gives its length, and runs beside the work if the file can be read twice.
pub fn progress(
    file: &Path,
    unit: &str,
    count: impl FnOnce() -> Option<usize> + Send + 'static,
) -> Progress {
    let (is_stdin, progress) = (file == Path::new("-"), Progress::new(unit, None));
    if is_stdin && io::stdin().is_terminal() {
        progress.finish();
        say(&format!("Type {unit}, one on each line. Ctrl-D ends the input."));
    } else if !is_stdin && file.is_file() {
        progress.find_total(count);
    }
    progress
}
