//! Hands a match's games to the workers, and records their results.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Protocol;
use super::header::Header;
use super::journal::Writer;
use super::openings::{Opening, Openings};
use super::progress::Progress;
use super::referee::GameSetup;
use super::schedule;
use super::standings::Standings;
use crate::record::Record;
use crate::shard::Shard;

pub struct Scheduler<'a> {
    header: &'a Header,
    openings: Openings,
    pub standings: Standings,
    pub journal: Option<Writer>,
    pub progress: Progress<'a>,
    shard: Shard,
    /// How many of the shard's games have been handed out or passed over.
    issued: u64,
    share: u64,
    /// The games handed out and not yet recorded, with the results that wait for earlier games.
    open: BTreeMap<u64, Option<Record>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        header: &'a Header,
        openings: Openings,
        standings: Standings,
        journal: Option<Writer>,
    ) -> Self {
        let shard = header.settings.shard.unwrap_or(Shard::WHOLE);
        let share = schedule::games_in(shard, standings.schedule.length(header.settings.games));
        let progress = Progress::new(header, &standings, share);
        Self {
            header,
            openings,
            standings,
            journal,
            progress,
            shard,
            issued: 0,
            share,
            open: BTreeMap::new(),
        }
    }

    pub fn next_game(&mut self) -> Option<GameSetup> {
        while self.issued < self.share && !self.is_decided() {
            let game = schedule::game_of(self.shard, self.issued);
            self.issued += 1;
            if self.standings.has(game) || self.is_past_verdict(game) {
                continue;
            }
            let slot = self.standings.schedule.slot(game);
            let has_bot = slot
                .seats
                .iter()
                .any(|&engine| self.header.engines[engine].proto == Protocol::CodinGame);
            let opening = if has_bot {
                Opening { start: self.header.settings.start(), moves: Vec::new() }
            } else {
                self.openings.get(slot.round)
            };
            self.open.insert(game, None);
            return Some(GameSetup { game, seats: slot.seats, opening });
        }
        None
    }

    pub fn record(&mut self, record: Record) -> Result<()> {
        if !self.stops_at_verdict() {
            self.open.remove(&record.game);
            return self.write(&record);
        }
        // An earlier game may yet bring the verdict, and the journal must hold the same games at any concurrency.
        self.open.insert(record.game, Some(record));
        while let Some(first) = self.open.first_entry().filter(|first| first.get().is_some()) {
            if let Some(record) = first.remove().filter(|record| !self.is_past_verdict(record.game))
            {
                self.write(&record)?;
            }
        }
        Ok(())
    }

    /// Whether the SPRT has ended the match.
    pub fn is_decided(&self) -> bool {
        self.stops_at_verdict() && self.standings.is_decided()
    }

    pub fn is_complete(&self) -> bool {
        self.is_decided() || (self.issued == self.share && self.open.is_empty())
    }

    /// A shard never stops itself: the verdict needs the others' games.
    fn stops_at_verdict(&self) -> bool {
        self.header.settings.sprt.is_some() && self.header.settings.shard.is_none()
    }

    fn is_past_verdict(&self, game: u64) -> bool {
        self.stops_at_verdict() && self.standings.is_past_verdict(game)
    }

    fn write(&mut self, record: &Record) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            journal.append(record)?;
        }
        self.standings.add(record);
        self.progress.game_over(record, &self.standings);
        Ok(())
    }
}
