//! The progress of a series of games, with a warning for each of its first forfeits.

use ninefold::game::Outcome;
use ninefold::text::quoted;

use crate::console::say;
use crate::progress::Progress;
use crate::record::Record;

/// Further forfeits are only counted.
const FORFEITS_SHOWN: u64 = 10;

pub struct GameProgress {
    pub progress: Progress,
    forfeits: u64,
}

impl GameProgress {
    /// `resumed` is how many of the games an earlier run played.
    pub fn new(resumed: u64, games: u64) -> Self {
        if resumed > 0 {
            say(&format!("resuming after the {resumed} games in the journal"));
        }
        let progress = Progress::new("games", Some(games));
        progress.resume_at(resumed);
        Self { progress, forfeits: 0 }
    }

    /// `status` is called only when it is time to show it.
    pub fn game_over(&mut self, record: &Record, status: impl FnOnce() -> String) {
        self.progress.advance();
        self.progress.report(status);
        let Record { game, reason, detail: Some(detail), .. } = record else { return };
        self.forfeits += 1;
        if self.forfeits <= FORFEITS_SHOWN {
            let loser = quoted(if record.result == Outcome::XWins { &record.o } else { &record.x });
            let last_line = record.stderr.as_deref().and_then(|stderr| stderr.lines().last());
            let last_line = last_line.map(|line| format!("; its stderr ends {}", quoted(line)));
            let last_line = last_line.unwrap_or_default();
            self.progress.say(&format!(
                "warning: {loser} lost game {game} ({reason}): it {detail}{last_line}"
            ));
        } else if self.forfeits == FORFEITS_SHOWN + 1 {
            self.progress.say("warning: further forfeits are only counted");
        }
    }
}
