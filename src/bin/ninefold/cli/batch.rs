//! What `analyze` and `review` share: limits, jobs and a progress bar.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ninefold::engine::Limits;

use super::values;
use crate::console::say;
use crate::input::{Entry, Warned};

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
) -> ProgressBar {
    let is_stdin = file == Path::new("-");
    if is_stdin && io::stdin().is_terminal() {
        say(&format!("Type {unit}, one on each line. Ctrl-D ends the input."));
        return ProgressBar::hidden();
    }
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        return bar;
    }
    let style =
        |template: String| ProgressStyle::with_template(&template).expect("the template is valid");
    bar.set_style(style(format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}}")));
    bar.enable_steady_tick(Duration::from_millis(100));
    if !is_stdin && file.is_file() {
        let (bar, style) = (
            bar.downgrade(),
            style(format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left")),
        );
        thread::spawn(move || {
            if let (Some(total), Some(bar)) = (count(), bar.upgrade()) {
                bar.set_length(total as u64);
                bar.set_style(style);
            }
        });
    }
    bar
}

/// The entries, each of which says its warnings as it is taken.
pub fn with_warnings<I: Iterator<Item = anyhow::Result<Entry>>>(
    entries: I,
    bar: &ProgressBar,
) -> impl Iterator<Item = I::Item> + use<I> {
    let (printer, mut warned) = (Printer::new(bar.clone()), Warned::default());
    entries.inspect(move |entry| {
        if let Ok(Entry { line, warnings, .. }) = entry {
            warned.warn(*line, warnings, |warning| printer.say(warning));
        }
    })
}

/// Writes to stdout at once, without tearing the bar.
pub struct Printer {
    pub bar: ProgressBar,
    shares_screen: bool,
}

impl Printer {
    pub fn new(bar: ProgressBar) -> Self {
        Self { shares_screen: !bar.is_hidden() && io::stdout().is_terminal(), bar }
    }

    pub fn print(&self, mut out: impl Write, text: &str) -> io::Result<()> {
        let mut write = || out.write_all(text.as_bytes()).and_then(|()| out.flush());
        if self.shares_screen { self.bar.suspend(write) } else { write() }
    }

    pub fn say(&self, message: &str) {
        self.bar.suspend(|| say(message));
    }
}
