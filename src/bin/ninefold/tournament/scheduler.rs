//! A match: hands its games to the workers, and records their results.

use anyhow::{Result, ensure};

use super::header::{BotOpenings, Header};
use super::journal;
use super::openings::{Opening, Openings};
use super::recorder::Recorder;
use super::referee::GameSetup;
use super::run::{Finished, Run};
use super::runner::{Next, Plan, Runner};
use super::schedule;
use super::standings::Standings;
use super::summary::{Pairing, Summary};
use super::trial::{Start, Trials};
use crate::ordered::ReorderBuffer;
use crate::record::Record;
use crate::shard::Shard;

/// Plays until the match is over or stopped.
pub fn play_match(run: &Run) -> Result<Finished<Summary>> {
    let (openings, book) = Openings::new(run)?;
    let runner = Runner::new(run)?;
    let (players, header) = runner.start(book)?;
    let (mut standings, mut trials) = (Standings::new(&header), Trials::new(&header));
    let resume = |path| {
        journal::open(path, &run.files_besides_out(), &header, |record| {
            standings.add(&record);
            trials.add(&record);
        })
    };
    let journal = run.out.as_deref().map(resume).transpose()?;
    let shard = run.settings.shard.unwrap_or(Shard::WHOLE);
    let shard_games = schedule::games_in(shard, standings.schedule.length(run.settings.games));
    let recorder = Recorder::new(journal, standings.games(), shard_games);
    let (issued, pending) = (0, ReorderBuffer::new());
    let mut scheduler =
        Scheduler { openings, standings, trials, recorder, shard, issued, shard_games, pending };
    runner.play(players, &mut scheduler)?;
    Ok(Finished { status: scheduler.finish(), result: Summary::new(&scheduler.standings) })
}

struct Scheduler {
    openings: Openings,
    standings: Standings,
    trials: Trials,
    recorder: Recorder,
    shard: Shard,
    /// How many of the shard's games have been handed out or passed over.
    issued: u64,
    shard_games: u64,
    /// The games handed out and not yet recorded, with the results that wait for earlier games.
    pending: ReorderBuffer<Record>,
}

impl Scheduler {
    /// A game from the empty board.
    fn plain_setup(&self, game: u64) -> GameSetup {
        let (header, seats) = (&self.standings.header, self.standings.schedule.slot(game).seats);
        GameSetup::new(game, seats, header.names(seats), Opening::empty(&header.settings))
    }

    /// `start` is what the trial of two bots has shown.
    fn setup(&mut self, game: u64, start: Option<&Start>) -> GameSetup {
        let Header { settings, engines, .. } = &self.standings.header;
        let setup = self.plain_setup(game);
        let round = self.standings.schedule.slot(game).round;
        let opening = self.openings.get(round);
        let has_bot = setup.seats.iter().any(|&engine| engines[engine].is_bot());
        match (settings.bot_openings.filter(|_| has_bot), start) {
            (None | Some(BotOpenings::Force), _) => GameSetup { opening, ..setup },
            (_, Some(Start::Opening)) => GameSetup { opening: opening.for_bots(settings), ..setup },
            // An opening that is the empty board can be played as it is.
            (Some(BotOpenings::Vary), None) if opening != setup.opening => {
                GameSetup { variation: round, ..setup }
            }
            _ => setup,
        }
    }

    /// A shard never stops early, as a verdict needs the other shards' games.
    fn may_stop_early(&self) -> bool {
        self.standings.header.settings.shard.is_none()
    }

    fn is_needed(&self, game: u64) -> bool {
        !(self.may_stop_early() && self.standings.is_past_end(game))
    }

    fn write(&mut self, record: &Record) -> Result<()> {
        if !self.is_needed(record.game) {
            return Ok(());
        }
        self.recorder.write(record)?;
        self.standings.add(record);
        let pairing = self.standings.schedule.slot(record.game).pairing;
        self.recorder.show(record, || Pairing::new(&self.standings, pairing).line());
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let has_played_all = self.issued == self.shard_games && self.pending.is_empty();
        self.recorder.finish(has_played_all || self.is_decided())?;
        let only_repeats = self.may_stop_early() && self.standings.is_stopped_by_repeats();
        ensure!(!only_repeats, "stopped early, as the games only repeat");
        Ok(())
    }
}

impl Plan for Scheduler {
    fn next_game(&mut self) -> Next {
        while self.issued < self.shard_games && !self.is_decided() {
            let game = schedule::game_of(self.shard, self.issued);
            if self.standings.has(game) || !self.is_needed(game) {
                self.issued += 1;
                continue;
            }
            let setup = match self.trials.start(game) {
                Some(Start::Wait) => return Next::Wait,
                // A game of another shard, which is played here but not recorded.
                Some(Start::After(trial)) => self.plain_setup(trial),
                start => {
                    self.issued += 1;
                    self.pending.reserve(game);
                    self.setup(game, start.as_ref())
                }
            };
            return Next::Game(Box::new(setup));
        }
        Next::Done
    }

    fn record(&mut self, record: Record) -> Result<()> {
        self.trials.add(&record);
        if !self.shard.contains(record.game / 2) {
            return Ok(());
        }
        if self.standings.header.settings.sprt.is_none() || !self.may_stop_early() {
            self.pending.cancel(record.game);
            return self.write(&record);
        }
        // An earlier game may yet bring the verdict, and the journal must hold the same games at any concurrency.
        self.pending.fill(record.game, record);
        while let Some(record) = self.pending.pop() {
            self.write(&record)?;
        }
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.may_stop_early() && self.standings.has_ended()
    }
}
