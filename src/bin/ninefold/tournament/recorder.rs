//! Where finished games go: the journal, the progress line, and a warning for each of the first forfeits.

use anyhow::{Result, bail};
use ninefold::game::Outcome;
use ninefold::text::quoted;
use serde::Serialize;

use super::process::with_stderr;
use crate::console::say;
use crate::journal::Journal;
use crate::progress::Progress;
use crate::record::Record;

/// Further forfeits are only counted.
const FORFEITS_SHOWN: u64 = 10;

pub struct Recorder {
    journal: Option<Journal>,
    progress: Progress,
    forfeits: u64,
}

impl Recorder {
    /// `resumed` is how many of the games an earlier run played.
    pub fn new(journal: Option<Journal>, resumed: u64, games: u64) -> Self {
        if resumed > 0 {
            say(&format!("resuming after the {resumed} games in the journal"));
        }
        let progress = Progress::new("games", Some(games));
        progress.resume_at(resumed);
        Self { journal, progress, forfeits: 0 }
    }

    /// Adds a game's line to the journal.
    pub fn write(&mut self, line: &impl Serialize) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.append_json(line))
    }

    /// Ends a run that did or did not play all its games, and gives its status.
    pub fn finish(&mut self, is_complete: bool) -> Result<()> {
        self.progress.finish();
        self.journal.as_mut().map(Journal::sync).transpose()?;
        match (is_complete, &self.journal) {
            (true, _) => Ok(()),
            (false, Some(_)) => bail!("interrupted: the same command resumes"),
            (false, None) => bail!("interrupted"),
        }
    }

    /// Counts a game. `status` is called only when it is time to show it.
    pub fn show(&mut self, record: &Record, status: impl FnOnce() -> String) {
        self.progress.advance();
        self.progress.report(status);
        let Record { game, reason, detail: Some(detail), .. } = record else { return };
        self.forfeits += 1;
        if self.forfeits <= FORFEITS_SHOWN {
            let loser = quoted(if record.result == Outcome::XWins { &record.o } else { &record.x });
            let detail = with_stderr(detail, record.stderr.as_deref().unwrap_or_default());
            self.progress
                .say(&format!("warning: {loser} lost game {game} ({reason}): it {detail}"));
        } else if self.forfeits == FORFEITS_SHOWN + 1 {
            self.progress.say("warning: further forfeits are only counted");
        }
    }
}
