//! Pairs of games that depend on the results of earlier pairs, in the same way at any concurrency.
//!
//! Pair k is set up from the results of exactly the first k − min(k / 4, lookahead) pairs. So `lookahead` + 1 pairs
//! can be under way, and the order in which they finish has no effect.

use std::collections::VecDeque;

use anyhow::Result;

use super::progress::GameProgress;
use super::referee::GameSetup;
use super::runner::{Next, Plan};
use crate::console::say;
use crate::record::Record;

/// A procedure that chooses its games by the results so far.
pub trait Adaptive: Send {
    /// Called once for each pair, in order.
    fn next_pair(&mut self, pair: u64) -> [GameSetup; 2];

    /// Keeps a result until [`Adaptive::update`] takes it.
    fn store(&mut self, record: &Record) -> Result<()>;

    /// Whether a game's result is kept, from this run or an earlier one.
    fn has(&self, game: u64) -> bool;

    /// Takes the results of a pair's games. Called once for each pair, in order.
    fn update(&mut self, games: [u64; 2]);

    /// The state, for the progress line.
    fn status(&self) -> String;
}

pub struct Pipeline<A> {
    pub procedure: A,
    progress: GameProgress,
    pairs: u64,
    lookahead: u64,
    issued: u64,
    /// The games of the pairs that have been set up, and that the procedure has not been updated with.
    pending: VecDeque<[u64; 2]>,
    unplayed: VecDeque<GameSetup>,
}

impl<A: Adaptive> Pipeline<A> {
    /// `resumed` is how many games an earlier run played.
    pub fn new(procedure: A, games: u64, resumed: u64, lookahead: u64, concurrency: usize) -> Self {
        let most_at_once = 2 * (lookahead + 1);
        if concurrency as u64 > most_at_once {
            say(&format!(
                "warning: at most {most_at_once} games can be under way, as later games depend on them"
            ));
        }
        Self {
            procedure,
            progress: GameProgress::new(resumed, games),
            pairs: games / 2,
            lookahead,
            issued: 0,
            pending: VecDeque::new(),
            unplayed: VecDeque::new(),
        }
    }

    /// Updates the procedure with the last pairs, and says whether all were played.
    pub fn finish(&mut self) -> bool {
        self.progress.progress.finish();
        self.update_until_pending(0) && self.issued == self.pairs
    }

    /// `false` if that needs a game that has no result yet.
    fn update_until_pending(&mut self, count: u64) -> bool {
        while let Some(&games) = self.pending.front().filter(|_| self.pending.len() as u64 > count)
        {
            if !games.iter().all(|&game| self.procedure.has(game)) {
                return false;
            }
            self.procedure.update(games);
            self.pending.pop_front();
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
            self.unplayed.extend(pair.into_iter().filter(|setup| !self.procedure.has(setup.game)));
        }
    }

    fn record(&mut self, record: Record) -> Result<()> {
        self.procedure.store(&record)?;
        self.progress.game_over(&record, || self.procedure.status());
        Ok(())
    }
}
