//! Matches between engine processes: the referee, the journal and the standings.

mod header;
mod journal;
mod limit;
mod log;
mod openings;
mod player;
mod preflight;
mod process;
mod program;
mod progress;
mod referee;
mod report;
mod schedule;
mod scheduler;
mod spec;
mod standings;
mod summary;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, ensure};

use self::header::Header;
pub use self::header::Settings;
use self::journal::Writer;
pub use self::limit::{Limit, milliseconds};
use self::log::Log;
use self::openings::Openings;
use self::player::Player;
use self::preflight::{cannot_start, check_engine};
use self::process::{Halt, Shared};
use self::program::Program;
pub use self::progress::say;
pub use self::report::report;
use self::scheduler::Scheduler;
pub use self::spec::{Protocol, Spec};
use self::standings::Standings;
pub use self::summary::Summary;
use crate::record::FORMAT;

pub struct Match {
    pub engines: Vec<Spec>,
    pub settings: Settings,
    pub openings: Option<PathBuf>,
    pub concurrency: usize,
    pub out: Option<PathBuf>,
    pub log: Option<PathBuf>,
}

impl Match {
    /// Plays until the match is over or `stop` is set. Gives the result, and whether the match is over.
    pub fn run(&self, stop: &AtomicBool) -> Result<(Summary, bool)> {
        let settings = &self.settings;
        let (openings, book) = match &self.openings {
            Some(path) => Openings::from_file(path, settings)
                .map(|(openings, book)| (openings, Some(book)))?,
            None => (Openings::from_seed(settings), None),
        };
        let outputs: Vec<_> =
            self.out.iter().chain(&self.log).filter_map(|path| path.canonicalize().ok()).collect();
        let mut programs = Vec::new();
        for spec in &self.engines {
            programs.push(
                Program::locate(spec.clone(), &programs, &outputs)
                    .with_context(|| cannot_start(spec))?,
            );
        }
        let log = self.log.as_deref().map(|path| self.open_log(path)).transpose()?;
        let shared = Shared { log: log.as_ref(), stop };
        let new_players =
            || programs.iter().map(|program| Player::new(program, settings, shared)).collect();

        let mut players: Vec<Player> = new_players();
        let engines = players
            .iter_mut()
            .zip(&programs)
            .map(|(player, program)| check_engine(player, program, settings));
        let header = Header {
            format: FORMAT,
            settings: *settings,
            openings: book,
            engines: engines.collect::<Result<_>>()?,
        };
        header.check()?;
        let mut standings = Standings::new(&header);
        let journal = self
            .out
            .as_deref()
            .map(|path| Writer::open(path, &header, &mut standings))
            .transpose()?;

        let scheduler = Mutex::new(Scheduler::new(&header, openings, standings, journal));
        let workers = [players].into_iter().chain((1..self.concurrency).map(|_| new_players()));
        let played = play_all(workers, &header, &scheduler, stop);
        let mut scheduler = scheduler.into_inner().unwrap_or_else(PoisonError::into_inner);
        scheduler.progress.finish();
        played?;
        scheduler.journal.as_mut().map(Writer::sync).transpose()?;
        Ok((Summary::new(&header, &scheduler.standings), scheduler.is_complete()))
    }

    fn open_log(&self, path: &Path) -> Result<Log> {
        let log = Log::open(path)?;
        let real = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
        for (flag, other) in [("--out", &self.out), ("--openings", &self.openings)] {
            let other = other.as_deref().and_then(real);
            ensure!(
                other.is_none() || other != real(path),
                "--log and {flag} are the same file, {}",
                path.display()
            );
        }
        Ok(log)
    }
}

/// Runs a thread for each worker, which has its own process of every engine, until no game is left.
fn play_all<'a>(
    workers: impl Iterator<Item = Vec<Player<'a>>>,
    header: &Header,
    scheduler: &Mutex<Scheduler>,
    stop: &AtomicBool,
) -> Result<()> {
    let halt = |_: &anyhow::Error| stop.store(true, Ordering::Relaxed);
    thread::scope(|scope| {
        let spawn = |players| {
            let work = move || play_games(players, header, scheduler, stop).inspect_err(halt);
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .context("cannot start a thread")
                .inspect_err(halt)
        };
        let threads: Vec<_> = workers.map(spawn).collect::<Result<_>>()?;
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

fn play_games(
    mut players: Vec<Player>,
    header: &Header,
    scheduler: &Mutex<Scheduler>,
    stop: &AtomicBool,
) -> Result<()> {
    let lock = || scheduler.lock().unwrap_or_else(PoisonError::into_inner);
    while !stop.load(Ordering::Relaxed) {
        let Some(setup) = lock().next_game() else { break };
        match referee::play(header, &mut players, &setup) {
            Ok(record) => {
                let mut scheduler = lock();
                scheduler.record(record)?;
                stop.fetch_or(scheduler.is_decided(), Ordering::Relaxed);
            }
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Stopped | Halt::Forfeit(..)) => break,
        }
    }
    players.into_iter().for_each(Player::quit);
    Ok(())
}
