//! Plays games on several threads, for whichever command plans them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{iter, thread};

use anyhow::{Context, Result};

use super::header::{Argument, Header};
use super::log::Log;
use super::player::Player;
use super::preflight::{cannot_start, check_engine};
use super::process::{self, Entrant, Halt};
use super::program::Program;
use super::referee::{self, GameSetup};
use super::run::Run;
use crate::output::check_stdout;
use crate::record::{FORMAT, Record};

/// The longest that an idle worker goes without reading the stop flag.
const IDLE_WAIT: Duration = Duration::from_millis(50);

/// Decides which games are played, and takes their results.
pub trait Plan: Send {
    fn next_game(&mut self) -> Next;

    fn record(&mut self, record: Record) -> Result<()>;

    /// Whether the games under way are no longer needed.
    fn is_decided(&self) -> bool {
        false
    }
}

pub enum Next {
    Game(Box<GameSetup>),
    /// The next game depends on one that is under way.
    Wait,
    Done,
}

pub struct Runner<'a> {
    pub run: &'a Run,
    programs: Vec<Program>,
    log: Option<Log>,
}

impl<'a> Runner<'a> {
    /// Finds the engines' files, and opens the log.
    pub fn new(run: &'a Run) -> Result<Self> {
        check_stdout(run.out.iter().chain(&run.openings))?;
        let outputs: Vec<_> =
            run.out.iter().chain(&run.log).filter_map(|path| path.canonicalize().ok()).collect();
        let mut programs = Vec::new();
        for spec in &run.engines {
            let program = Program::locate(spec.clone(), &programs, &outputs);
            programs.push(program.with_context(|| cannot_start(spec))?);
        }
        let others: Vec<&Path> =
            run.out.iter().chain(&run.openings).map(PathBuf::as_path).collect();
        let log = run.log.as_deref().map(|path| Log::open(path, &others)).transpose()?;
        Ok(Self { run, programs, log })
    }

    pub fn entrant(&self, engine: usize) -> Entrant<'_> {
        let (program, log) = (&self.programs[engine], self.log.as_ref());
        Entrant { program, settings: &self.run.settings, log, stop: self.run.stop }
    }

    /// Starts and checks each engine. Gives the first worker's players, and the header that describes them.
    pub fn start(&self, openings: Option<Argument>) -> Result<(Vec<Player<'_>>, Header)> {
        process::reserve_files(self.run.concurrency, self.programs.len())?;
        let mut players = self.new_players();
        let engines = players.iter_mut().map(check_engine).collect::<Result<_>>()?;
        let header = Header { format: FORMAT, settings: self.run.settings, openings, engines };
        header.check()?;
        Ok((players, header))
    }

    /// Plays until the plan is done or the run is stopped. Each worker has its own process of every engine.
    pub fn play(&self, first: Vec<Player>, plan: &mut impl Plan) -> Result<()> {
        let queue = Queue { plan: Mutex::new(plan), changed: Condvar::new(), stop: self.run.stop };
        let halt = |_: &anyhow::Error| self.run.stop.store(true, Ordering::Relaxed);
        thread::scope(|scope| {
            let spawn = |players| {
                let work = || self.work(players, &queue).inspect_err(halt);
                let thread = thread::Builder::new().spawn_scoped(scope, work);
                thread.context("cannot start a thread").inspect_err(halt)
            };
            let others = (1..self.run.concurrency).map(|_| self.new_players());
            let threads: Vec<_> =
                iter::once(first).chain(others).map(spawn).collect::<Result<_>>()?;
            threads.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn new_players(&self) -> Vec<Player<'_>> {
        (0..self.programs.len()).map(|engine| Player::new(self.entrant(engine))).collect()
    }

    fn work(&self, mut players: Vec<Player>, queue: &Queue<impl Plan>) -> Result<()> {
        while let Some(setup) = queue.take() {
            match referee::play(&self.run.settings, &mut players, &setup) {
                Ok(record) => queue.record(record)?,
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Stopped | Halt::Forfeit(..)) => break,
            }
        }
        players.into_iter().for_each(Player::quit);
        Ok(())
    }
}

/// A plan that the workers share.
struct Queue<'a, P> {
    plan: Mutex<&'a mut P>,
    changed: Condvar,
    stop: &'a AtomicBool,
}

impl<P: Plan> Queue<'_, P> {
    fn take(&self) -> Option<Box<GameSetup>> {
        let mut plan = self.plan.lock().unwrap_or_else(PoisonError::into_inner);
        while !self.stop.load(Ordering::Relaxed) {
            match plan.next_game() {
                Next::Game(setup) => return Some(setup),
                Next::Done => break,
                Next::Wait => {
                    let woken = self.changed.wait_timeout(plan, IDLE_WAIT);
                    plan = woken.unwrap_or_else(PoisonError::into_inner).0;
                }
            }
        }
        None
    }

    fn record(&self, record: Record) -> Result<()> {
        let mut plan = self.plan.lock().unwrap_or_else(PoisonError::into_inner);
        plan.record(record)?;
        self.stop.fetch_or(plan.is_decided(), Ordering::Relaxed);
        self.changed.notify_all();
        Ok(())
    }
}
