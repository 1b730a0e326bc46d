//! An engine as the referee sees it, whatever protocol it speaks.

pub mod codingame;
pub mod option;
mod turn;
pub mod ugi;

use std::time::Duration;

use anyhow::Context;
use ninefold::game::Move;
use ninefold::protocol::Command;

pub use self::turn::Turn;
use super::limit::Clock;
use super::process::{Entrant, Halt, Process};
use crate::record::{Reason, Search};

/// One worker's instance of an engine. Its process starts when needed, and again after a fault.
pub struct Player<'a> {
    pub entrant: Entrant<'a>,
    process: Option<Process<'a>>,
    /// What a UGI engine said of itself.
    pub handshake: ugi::Handshake,
}

impl<'a> Player<'a> {
    pub fn new(entrant: Entrant<'a>) -> Self {
        Self { entrant, process: None, handshake: ugi::Handshake::default() }
    }

    /// Checks that the engine starts and takes its options.
    pub fn start(&mut self) -> Result<(), Halt> {
        self.restart(None, 0, &[])?;
        if self.is_bot() {
            codingame::check_stays_alive(running(&mut self.process)?)
        } else {
            Ok(())
        }
    }

    pub fn is_bot(&self) -> bool {
        self.entrant.spec().is_bot()
    }

    pub fn new_clock(&self) -> Clock {
        let timeout = Duration::from_millis(self.entrant.settings.timeout_ms);
        Clock::new(self.entrant.spec().limit, self.entrant.margin(), timeout)
    }

    /// `values` are for this game. Each fills in a placeholder of the arguments, or else sets an option.
    pub fn new_game(
        &mut self,
        game: u64,
        seed: u64,
        values: &[(String, String)],
    ) -> Result<(), Halt> {
        if self.is_bot() {
            // The protocol has one game to a process.
            return self.restart(Some(game), seed, values);
        }
        let options = values.iter().filter(|(name, _)| !self.entrant.spec().has_placeholder(name));
        let options = &options.cloned().collect::<Vec<_>>();
        // Other arguments need a new process.
        if let Some(process) = self.process.as_mut().filter(|_| options.len() == values.len()) {
            process.begin_game(game);
            match ugi::new_game(process, &self.handshake, seed, options) {
                // Which game follows another depends on the concurrency, so a fault between games is no forfeit.
                Err(Halt::Forfeit(..)) => {}
                done => return done,
            }
        }
        self.restart(Some(game), seed, values)?;
        ugi::new_game(running(&mut self.process)?, &self.handshake, seed, options)
    }

    /// The engine's legal move, and the time to take off its clock. `search` is filled in even if there is no move.
    pub fn choose(&mut self, turn: &Turn, search: &mut Search) -> Result<(Move, Duration), Halt> {
        let process = running(&mut self.process)?;
        let (answer, grace) = if self.entrant.spec().is_bot() {
            (codingame::choose(process, turn), codingame::grace(turn))
        } else {
            (ugi::choose(process, turn, search), Duration::ZERO)
        };
        let elapsed = process.elapsed();
        search.time = elapsed.as_millis() as u64;
        let (answer, used, clock) = (answer?, elapsed.saturating_sub(grace), turn.clock());
        if clock.limit.is_timed() && used > clock.allowed() {
            let (used, allowed) = (used.as_millis(), clock.allowed().as_millis());
            let detail = format!("took {used} ms for a move, with {allowed} ms allowed");
            return Err(Halt::Forfeit(Reason::Time, detail));
        }
        Ok((answer, used))
    }

    pub fn end_game(&mut self) {
        if self.is_bot() {
            self.process = None;
        }
    }

    /// Kills the process, and gives the end of its stderr.
    pub fn kill(&mut self) -> String {
        self.process.take().map(|mut process| process.stderr_tail()).unwrap_or_default()
    }

    /// Asks the engine to quit. Dropping a player kills it at once.
    pub fn quit(self) {
        if let Some(mut process) = self.process.filter(|_| !self.entrant.spec().is_bot()) {
            ugi::send(&mut process, [Command::Stop, Command::Quit]).ok();
            process.quit();
        }
    }

    /// Replaces the process with a new one, and shakes hands if the protocol has that.
    fn restart(
        &mut self,
        game: Option<u64>,
        seed: u64,
        values: &[(String, String)],
    ) -> Result<(), Halt> {
        let args = if self.is_bot() {
            codingame::arguments(self.entrant, seed, values)?
        } else {
            self.entrant.spec().args_with(values)
        };
        self.process = None;
        let process = self.process.insert(Process::spawn(self.entrant, &args)?);
        if let Some(game) = game {
            process.begin_game(game);
        }
        if !self.entrant.spec().is_bot() {
            self.handshake = ugi::handshake(process)?;
        }
        Ok(())
    }
}

fn running<'p, 'a>(process: &'p mut Option<Process<'a>>) -> Result<&'p mut Process<'a>, Halt> {
    Ok(process.as_mut().context("an engine was asked before it was started")?)
}
