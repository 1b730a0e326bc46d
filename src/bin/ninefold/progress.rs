//! A long job's progress on stderr: a bar on a terminal, and elsewhere a line every ten seconds.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use ninefold::text::printable;

use crate::console::say;

const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Clones share one bar, which is cleared when the last of them is dropped.
#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    shown: Arc<Mutex<Instant>>,
    /// Whether stdout is on the bar's terminal.
    shares_screen: bool,
}

impl Progress {
    /// `unit` names what is counted, in the plural. With no `total`, a spinner takes the bar's place.
    pub fn new(unit: &str, total: Option<u64>) -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        let shares_screen = !bar.is_hidden() && io::stdout().is_terminal();
        let bar = bar.with_prefix(unit.to_owned());
        match total {
            Some(total) => set_total(&bar, total),
            None => bar.set_style(style("{spinner} {human_pos} {prefix} in {elapsed}")),
        }
        if total.is_none() && !bar.is_hidden() {
            bar.enable_steady_tick(BAR_INTERVAL);
        }
        Self { bar, shown: Arc::new(Mutex::new(Instant::now())), shares_screen }
    }

    /// Works out the total on another thread, if there is a bar to show it.
    pub fn find_total(&self, count: impl FnOnce() -> Option<usize> + Send + 'static) {
        if !self.bar.is_hidden() {
            let bar = self.bar.downgrade();
            thread::spawn(move || {
                count().zip(bar.upgrade()).map(|(total, bar)| set_total(&bar, total as u64))
            });
        }
    }

    /// Counts the work of earlier runs, which says nothing about the speed of this one.
    pub fn resume_at(&self, done: u64) {
        self.bar.set_position(done);
        self.bar.tick();
        self.bar.reset_eta();
    }

    pub fn done(&self) -> u64 {
        self.bar.position()
    }

    /// Counts one more item. It moves the bar, and writes no line.
    pub fn advance(&self) {
        self.bar.inc(1);
    }

    /// Shows the count with a status, which may be empty. `status` is called only when it is time to show it.
    pub fn report(&self, status: impl FnOnce() -> String) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if shown.elapsed() < if self.bar.is_hidden() { LINE_INTERVAL } else { BAR_INTERVAL } {
            return;
        }
        *shown = Instant::now();
        if !self.bar.is_hidden() {
            return self.bar.set_message(printable(&status()));
        }
        let (done, unit, left) = (self.done(), self.bar.prefix(), HumanDuration(self.bar.eta()));
        let count = match self.bar.length() {
            Some(total) => format!("{done}/{total} {unit}, {left} left"),
            None => format!("{done} {unit}"),
        };
        say(format!("{count}; {}", status()).trim_end_matches("; "));
    }

    /// Writes a line to stderr, above the bar.
    pub fn say(&self, message: &str) {
        self.bar.suspend(|| say(message));
    }

    /// Writes to stdout at once, above the bar.
    pub fn print(&self, mut out: impl Write, text: &str) -> io::Result<()> {
        let mut write = || out.write_all(text.as_bytes()).and_then(|()| out.flush());
        if self.shares_screen { self.bar.suspend(write) } else { write() }
    }

    /// Clears the bar for good.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

fn set_total(bar: &ProgressBar, total: u64) {
    bar.set_length(total);
    bar.set_style(style("{bar:20} {human_pos}/{human_len} {prefix}, {eta} left"));
}

/// The status gets a line of its own, below the count.
fn style(count: &str) -> ProgressStyle {
    ProgressStyle::with_template(&format!("{count}\n{{wide_msg}}")).expect("the template is valid")
}
