//! Whether two CodinGame bots need openings.
//!
//! Their first rounds are a trial, played from the empty board as on CodinGame. If a game of the trial repeats, the
//! later rounds start from the match's openings. This depends on the trial's games alone, so it is the same at any
//! concurrency and in every shard.

use std::collections::{HashMap, HashSet};

use ninefold::game::Move;

use super::header::{BotOpenings, Header};
use super::schedule::{Schedule, Slot};
use crate::record::Record;

const ROUNDS: u64 = 3;

pub struct Trials {
    schedule: Schedule,
    /// For each engine, whether it is a bot whose games may be varied.
    is_varied: Vec<bool>,
    /// The moves of each game of a trial: `None` while it is under way.
    games: HashMap<u64, Option<Vec<Move>>>,
}

/// How a game of two bots starts.
pub enum Start {
    Empty,
    Opening,
    /// That is not known until this game of the trial has been played.
    After(u64),
    /// That is not known until the games under way have ended.
    Wait,
}

impl Trials {
    pub fn new(header: &Header) -> Self {
        let varies = header.settings.bot_openings == Some(BotOpenings::Vary);
        let is_varied = header.engines.iter().map(|engine| varies && engine.is_bot()).collect();
        Self { schedule: header.schedule(), is_varied, games: HashMap::new() }
    }

    pub fn add(&mut self, record: &Record) {
        if self.slot(record.game).is_some_and(|slot| slot.round < ROUNDS) {
            self.games.insert(record.game, Some(record.moves.clone()));
        }
    }

    /// `None` unless both sides are bots. A game of the trial counts as under way once its start is asked for.
    pub fn start(&mut self, game: u64) -> Option<Start> {
        let Slot { round, pairing, .. } = self.slot(game)?;
        if round < ROUNDS {
            self.games.entry(game).or_default();
            return Some(Start::Empty);
        }
        let firsts = (0..ROUNDS).map(|round| self.schedule.first_game(round, pairing));
        let trial: Vec<u64> = firsts.flat_map(|first| [first, first + 1]).collect();
        if let Some(&missing) = trial.iter().find(|game| !self.games.contains_key(game)) {
            self.games.insert(missing, None);
            return Some(Start::After(missing));
        }
        let played: Option<HashSet<_>> =
            trial.iter().map(|game| Some((game % 2, self.games[game].as_ref()?))).collect();
        Some(match played {
            None => Start::Wait,
            Some(distinct) if distinct.len() < trial.len() => Start::Opening,
            Some(_) => Start::Empty,
        })
    }

    fn slot(&self, game: u64) -> Option<Slot> {
        Some(self.schedule.slot(game))
            .filter(|slot| slot.seats.iter().all(|&seat| self.is_varied[seat]))
    }
}
