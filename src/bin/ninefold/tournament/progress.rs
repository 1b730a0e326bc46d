//! What a run says on stderr: a bar on a terminal, and otherwise a line now and then.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use ninefold::game::Outcome;
use ninefold::text::{printable, quoted};

use crate::console::say;
use crate::record::Record;

const LINE_INTERVAL: Duration = Duration::from_secs(10);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// Further forfeits are only counted.
const FORFEITS_SHOWN: u64 = 10;

pub struct Progress {
    bar: ProgressBar,
    games: u64,
    /// The games that an earlier run played.
    resumed: u64,
    began: Instant,
    shown: Instant,
    forfeits: u64,
}

impl Progress {
    pub fn new(resumed: u64, games: u64) -> Self {
        if resumed > 0 {
            say(&format!("carrying on after the {resumed} games in the journal"));
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}{prefix}\n{wide_msg}");
        let bar = ProgressBar::new(games).with_position(resumed);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.tick();
        Self { bar, games, resumed, began: Instant::now(), shown: Instant::now(), forfeits: 0 }
    }

    /// `status` is called only when it is time to show it.
    pub fn game_over(&mut self, record: &Record, status: impl FnOnce() -> String) {
        self.bar.inc(1);
        if let Some(detail) = &record.detail {
            self.forfeit(record, detail);
        }
        if self.shown.elapsed() < if self.bar.is_hidden() { LINE_INTERVAL } else { BAR_INTERVAL } {
            return;
        }
        self.shown = Instant::now();
        let (done, games) = (self.bar.position(), self.games);
        let seconds_per_game = self.began.elapsed().as_secs_f64() / (done - self.resumed) as f64;
        let left =
            Duration::try_from_secs_f64(seconds_per_game * games.saturating_sub(done) as f64);
        let left = format!(", {} left", HumanDuration(left.unwrap_or_default()));
        if self.bar.is_hidden() {
            say(&format!("{done}/{games}{left}; {}", status()));
        } else {
            self.bar.set_prefix(left);
            self.bar.set_message(printable(&status()));
        }
    }

    fn forfeit(&mut self, record: &Record, detail: &str) {
        self.forfeits += 1;
        let loser = quoted(if record.result == Outcome::XWins { &record.o } else { &record.x });
        if self.forfeits <= FORFEITS_SHOWN {
            let last_line = record.stderr.as_deref().and_then(|stderr| stderr.lines().last());
            let last_line = last_line
                .map(|line| format!("; its stderr ends {}", quoted(line)))
                .unwrap_or_default();
            let (game, reason) = (record.game, record.reason);
            let warning =
                format!("warning: {loser} lost game {game} ({reason}): it {detail}{last_line}");
            self.bar.suspend(|| say(&warning));
        } else if self.forfeits == FORFEITS_SHOWN + 1 {
            self.bar.suspend(|| say("warning: further forfeits are only counted"));
        }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
