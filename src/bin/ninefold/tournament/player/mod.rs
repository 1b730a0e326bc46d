//! An engine as the referee sees it, whatever protocol it speaks.

pub mod codingame;
pub mod option;
mod turn;
pub mod ugi;

use std::time::Duration;

use ninefold::game::Move;
use ninefold::protocol::Command;

pub use self::turn::Turn;
use super::header::Settings;
use super::limit::Clock;
use super::process::{Halt, Process, Shared};
use super::program::Program;
use super::spec::Protocol;
use crate::record::{Reason, Search};

/// One worker's instance of an engine. Its process starts when needed, and again after a fault.
pub struct Player<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
    shared: Shared<'a>,
    process: Option<Process<'a>>,
    /// What a UGI engine said of itself.
    pub handshake: ugi::Handshake,
}

impl<'a> Player<'a> {
    pub fn new(program: &'a Program, settings: &'a Settings, shared: Shared<'a>) -> Self {
        Self { program, settings, shared, process: None, handshake: ugi::Handshake::default() }
    }

    /// Checks that the engine starts and takes its options, and gives what it calls itself.
    pub fn start(&mut self) -> Result<Option<String>, Halt> {
        match self.program.spec.protocol {
            Protocol::Ugi => self.start_ugi(None, &[]).map(|()| self.handshake.id.clone()),
            Protocol::CodinGame => {
                let args = codingame::arguments(&self.program.spec, self.settings, 0, &[])?;
                codingame::check_stays_alive(self.spawn(&args, None)?).map(|()| None)
            }
        }
    }

    pub fn is_bot(&self) -> bool {
        self.program.spec.protocol == Protocol::CodinGame
    }

    pub fn new_clock(&self) -> Clock {
        let spec = &self.program.spec;
        let margin = Duration::from_millis(spec.margin_ms.unwrap_or(self.settings.margin_ms));
        Clock::new(spec.limit, margin, Duration::from_millis(self.settings.timeout_ms))
    }

    /// `values` are for this game. Each fills in a placeholder of the arguments, or else sets an option.
    pub fn new_game(
        &mut self,
        game: u64,
        seed: u64,
        values: &[(String, String)],
    ) -> Result<(), Halt> {
        let (spec, settings) = (&self.program.spec, self.settings);
        if spec.protocol == Protocol::CodinGame {
            // The protocol has one game to a process.
            return self
                .spawn(&codingame::arguments(spec, settings, seed, values)?, Some(game))
                .map(drop);
        }
        let options = values.iter().filter(|(name, _)| !spec.has_placeholder(name)).cloned();
        let options = &options.collect::<Vec<_>>();
        // Other arguments need a new process.
        if let Some(process) = self.process.as_mut().filter(|_| options.len() == values.len()) {
            process.begin_game(game);
            match ugi::new_game(process, &self.handshake, spec, settings, seed, options) {
                // Which game follows another depends on the concurrency, so a fault between games is no forfeit.
                Err(Halt::Forfeit(..)) => {}
                done => return done,
            }
        }
        self.start_ugi(Some(game), values)?;
        ugi::new_game(running(&mut self.process)?, &self.handshake, spec, settings, seed, options)
    }

    /// The engine's legal move, and the time to take off its clock. `search` is filled in even if there is no move.
    pub fn choose(&mut self, turn: &Turn, search: &mut Search) -> Result<(Move, Duration), Halt> {
        let process = running(&mut self.process)?;
        let (answer, grace) = match self.program.spec.protocol {
            Protocol::Ugi => (ugi::choose(process, turn, search), Duration::ZERO),
            Protocol::CodinGame => (codingame::choose(process, turn), codingame::grace(turn)),
        };
        let elapsed = process.elapsed();
        search.time = elapsed.as_millis() as u64;
        let (answer, used, clock) = (answer?, elapsed.saturating_sub(grace), turn.clock());
        if clock.limit.is_timed() && used > clock.allowed() {
            let (used, allowed) = (used.as_millis(), clock.allowed().as_millis());
            return Err(Halt::Forfeit(
                Reason::Time,
                format!("took {used} ms for a move, with {allowed} ms allowed"),
            ));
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
        if let Some(mut process) =
            self.process.filter(|_| self.program.spec.protocol == Protocol::Ugi)
        {
            ugi::send(&mut process, [Command::Stop, Command::Quit]).ok();
            process.quit();
        }
    }

    fn start_ugi(&mut self, game: Option<u64>, values: &[(String, String)]) -> Result<(), Halt> {
        let (spec, settings) = (&self.program.spec, self.settings);
        self.handshake =
            ugi::handshake(self.spawn(&spec.args_with(values), game)?, spec, settings)?;
        Ok(())
    }

    fn spawn(&mut self, args: &[String], game: Option<u64>) -> Result<&mut Process<'a>, Halt> {
        self.process = None;
        let process = self.process.insert(Process::spawn(self.program, args, self.shared)?);
        if let Some(game) = game {
            process.begin_game(game);
        }
        Ok(process)
    }
}

fn running<'p, 'a>(process: &'p mut Option<Process<'a>>) -> Result<&'p mut Process<'a>, Halt> {
    process
        .as_mut()
        .ok_or_else(|| anyhow::anyhow!("an engine was asked before it was started").into())
}
