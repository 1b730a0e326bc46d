//! Pairs of games that depend on the results of earlier pairs, in the same way at any concurrency.
//!
//! Pair k is set up from the results of exactly the first k − min(k / 4, lookahead) pairs. So `lookahead` + 1 pairs
//! can be under way, and the order in which they finish has no effect.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use serde::Serialize;

use super::player::Player;
use super::recorder::Recorder;
use super::referee::GameSetup;
use super::run::Finished;
use super::runner::{Next, Plan, Runner};
use crate::console::say;
use crate::journal::Journal;
use crate::record::Record;

/// A procedure that chooses its games by the results so far.
pub trait Adaptive: Send {
    /// What its journal keeps of a game.
    type Line: Serialize + Send;

    /// Called once for each pair, in order.
    fn next_pair(&mut self, pair: u64) -> [GameSetup; 2];

    /// Called once for each game that this run plays.
    fn line(&mut self, record: &Record) -> Self::Line;

    /// Takes the results of a pair's games. Called once for each pair, in order.
    fn update(&mut self, pair: &[Self::Line]);

    /// The state, for the progress line.
    fn status(&self) -> String;
}

/// Plays the games that are not among an earlier run's `results`, and gives the procedure back.
pub fn play<A: Adaptive>(
    runner: &Runner,
    players: Vec<Player>,
    procedure: A,
    results: HashMap<u64, A::Line>,
    journal: Option<Journal>,
    lookahead: u64,
) -> Result<Finished<A>> {
    let (games, most_at_once) = (runner.run.settings.games, 2 * (lookahead + 1));
    if runner.run.concurrency as u64 > most_at_once {
        say(&format!(
            "warning: at most {most_at_once} games can be under way, as later games depend on them"
        ));
    }
    let mut pipeline = Pipeline {
        procedure,
        recorder: Recorder::new(journal, results.len() as u64, games),
        results,
        pairs: games / 2,
        lookahead,
        issued: 0,
        pending: VecDeque::new(),
        unplayed: VecDeque::new(),
    };
    runner.play(players, &mut pipeline)?;
    let is_complete = pipeline.update_until_pending(0) && pipeline.issued == pipeline.pairs;
    Ok(Finished { status: pipeline.recorder.finish(is_complete), result: pipeline.procedure })
}

struct Pipeline<A: Adaptive> {
    procedure: A,
    recorder: Recorder,
    /// The games that have been played, and that the procedure has not been updated with.
    results: HashMap<u64, A::Line>,
    pairs: u64,
    lookahead: u64,
    issued: u64,
    /// The games of the pairs that have been set up, and that the procedure has not been updated with.
    pending: VecDeque<[u64; 2]>,
    unplayed: VecDeque<GameSetup>,
}

impl<A: Adaptive> Pipeline<A> {
    /// `false` if that needs a game that has no result yet.
    fn update_until_pending(&mut self, count: u64) -> bool {
        while self.pending.len() as u64 > count {
            let games = self.pending[0];
            if !games.iter().all(|game| self.results.contains_key(game)) {
                return false;
            }
            self.pending.pop_front();
            let pair: Vec<_> = games.iter().filter_map(|game| self.results.remove(game)).collect();
            self.procedure.update(&pair);
        }
        true
    }
}

impl<A: Adaptive> Plan for Pipeline<A> {
    fn next_game(&mut self) -> Next {
        loop {
            if let Some(setup) = self.unplayed.pop_front() {
                return Next::Game(Box::new(setup));
            } else if self.issued == self.pairs {
                return Next::Done;
            } else if !self.update_until_pending(self.lookahead.min(self.issued / 4)) {
                return Next::Wait;
            }
            let pair = self.procedure.next_pair(self.issued);
            self.issued += 1;
            self.pending.push_back(pair.each_ref().map(|setup| setup.game));
            let is_unplayed = |setup: &GameSetup| !self.results.contains_key(&setup.game);
            self.unplayed.extend(pair.into_iter().filter(is_unplayed));
        }
    }

    fn record(&mut self, record: Record) -> Result<()> {
        let line = self.procedure.line(&record);
        self.recorder.write(&line)?;
        self.results.insert(record.game, line);
        self.recorder.show(&record, || self.procedure.status());
        Ok(())
    }
}
