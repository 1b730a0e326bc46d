//! The UGI engine under test: how it is started, asked and timed.

use std::time::Duration;

use anyhow::Result;
use ninefold::protocol::{Command, Reply};

use crate::tournament::check::finding::{
    Finding, Outcome, Problem, await_line, comes_at_exit, fail,
};
use crate::tournament::player::ugi;
use crate::tournament::process::{Entrant, Halt, Process};

/// How long to wait for an answer that is due at once or within a short limit.
pub const TIMEOUT: Duration = Duration::from_secs(3);

const READY: &str = "answer isready with readyok, and take the options that you list";
pub const ONE_ANSWER: &str =
    "answer each go with exactly one line of bestmove and a move, such as bestmove e5";

/// Gives `problem`, unless the answer that is missing comes when the engine's input ends.
pub fn unless_unflushed(process: &mut Process, answer: &str, problem: Problem) -> Problem {
    match comes_at_exit(process, |line| line.starts_with(answer)) {
        Ok(true) => Problem::unflushed(answer),
        _ => problem,
    }
}

fn is_bestmove(line: &str) -> bool {
    line.split_whitespace().next() == Some("bestmove")
}

pub struct Engine<'a> {
    pub entrant: Entrant<'a>,
    pub process: Option<Process<'a>>,
}

impl<'a> Engine<'a> {
    /// After a problem, the next check gets a new process.
    pub fn run(
        &mut self,
        name: &'static str,
        check: impl FnOnce(&mut Self) -> Outcome,
    ) -> Result<Finding> {
        let outcome = check(self);
        if outcome.is_err() {
            self.process = None;
        }
        Finding::new(name, outcome)
    }

    /// How long to wait for the move of a short search.
    pub fn patience(&self) -> Duration {
        TIMEOUT.saturating_add(self.entrant.margin())
    }

    pub fn process(&mut self) -> Result<&mut Process<'a>, Problem> {
        let process = self.process.take().map_or_else(|| self.start(), Ok)?;
        Ok(self.process.insert(process))
    }

    fn start(&self) -> Result<Process<'a>, Problem> {
        let mut process = Process::spawn(self.entrant, &self.entrant.spec().args)?;
        match ugi::handshake(&mut process) {
            Ok(_) => Ok(process),
            Err(Halt::Failed(error)) => fail(format!("{error:#}"), READY),
            Err(halt) => Err(unless_unflushed(&mut process, "readyok", Problem::of(halt, READY))),
        }
    }

    /// Sends commands, and gives the `bestmove` line if it comes within `allowed`.
    pub fn ask(&mut self, commands: &str, allowed: Duration) -> Result<Option<String>, Problem> {
        let process = self.process()?;
        process.ask(commands)?;
        await_line(process, allowed, "move", is_bestmove)
            .map_err(|halt| Problem::of(halt, ONE_ANSWER))
    }

    /// Starts a new game, and a search. With no answer in time, the search may still be running.
    pub fn go(
        &mut self,
        position: &str,
        limits: &str,
        allowed: Duration,
    ) -> Result<Option<String>, Problem> {
        let process = self.process()?;
        ugi::send(process, [Command::NewGame, Command::IsReady])?;
        let is_ready = |line: &str| matches!(line.parse(), Ok(Reply::ReadyOk));
        if await_line(process, 4 * TIMEOUT, "readyok", is_ready)?.is_none() {
            return fail("it gave no readyok after uginewgame", READY);
        }
        self.ask(&format!("{position}\ngo {limits}\n"), allowed)
    }

    /// The milliseconds that a search takes: `None` if it goes on past the timeout.
    pub fn time(&mut self, position: &str, limits: &str) -> Result<Option<u64>, Problem> {
        let answer = self.go(position, limits, self.patience())?;
        let time = self.process()?.elapsed().as_millis() as u64;
        if answer.is_none() {
            self.process = None;
        }
        Ok(answer.map(|_| time))
    }

    /// The time of a search that is due within `limit` ms. One overrun may be the machine's, so it gets a second try.
    pub fn timed(
        &mut self,
        position: &str,
        limits: &str,
        limit: u64,
    ) -> Result<Result<u64, String>, Problem> {
        let mut time = self.time(position, limits)?;
        let allowed = limit.saturating_add(self.entrant.margin().as_millis() as u64);
        if time.is_some_and(|time| time > allowed) {
            time = self.time(position, limits)?;
        }
        let fault = match time {
            Some(time) if time <= allowed => return Ok(Ok(time)),
            Some(time) => format!("it took {time} ms after"),
            None => format!("it gave no move within {} s of", TIMEOUT.as_secs()),
        };
        Ok(Err(format!("it overruns its time: {fault} 'go {limits}'")))
    }
}
