//! The thread that owns the engine, and runs each command in its turn.

use std::io;
use std::time::Duration;

use ninefold::engine::{Control, Engine, Limits};
use ninefold::game::Position;

use super::command::{Command, Go, Setup};
use super::error::Error;
use super::inbox::{Inbox, Work};
use super::inquiry::Responder;
use super::output::Output;
use super::reply::{self, Reply};

/// A limited search's reports from before this time go out with the next line, so a tiny search costs one write.
const FIRST_FLUSH: Duration = Duration::from_millis(1);

pub struct Session<'a> {
    engine: Engine,
    /// False after a refused `position`, so that the engine's old one is not searched by mistake.
    has_position: bool,
    inbox: &'a Inbox,
    responder: &'a Responder,
    output: &'a Output,
}

impl<'a> Session<'a> {
    pub fn new(engine: Engine, inbox: &'a Inbox, responder: &'a Responder) -> Self {
        Self { engine, has_position: true, inbox, responder, output: &responder.output }
    }

    /// Runs commands until the input ends or the output closes.
    pub fn run(mut self) -> io::Result<()> {
        while self.output.flush()
            && let Some(command) = self.inbox.next()?
        {
            self.execute(command);
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) {
        match command {
            Command::IsReady => self.output.send(Reply::ReadyOk),
            // These act on a search, and the inbox has seen to any that there was.
            Command::Stop | Command::PonderHit | Command::Quit => {}
            Command::Inquiry(inquiry) => {
                self.responder.answer(&inquiry, self.position(), self.engine.network());
            }
            Command::NewGame => {
                self.engine.new_game();
                self.has_position = true;
            }
            Command::SetOption { name, value } => {
                if let Err(error) = self.set_option(name, &value) {
                    self.output.send(Reply::Error(&error));
                }
            }
            Command::Position(setup) => {
                let result = setup.and_then(|setup| Ok(self.set_position(&setup)?));
                self.has_position =
                    result.inspect_err(|error| self.output.send(Reply::Error(error))).is_ok();
            }
            Command::Go(go) => {
                if let Err(error) = go.and_then(|go| Ok(self.go(&go)?)) {
                    self.output.send(Reply::Error(&error));
                    self.output.send(Reply::BestMove(None, None));
                }
            }
        }
    }

    fn position(&self) -> Option<&Position> {
        self.has_position.then(|| self.engine.position())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut options = self.engine.options().clone();
        options.set(name, value)?;
        let is_new_game = options.game != self.engine.options().game;
        if name.eq_ignore_ascii_case("EvalFile") && options == *self.engine.options() {
            self.engine.reload_network()?;
        }
        if name.eq_ignore_ascii_case("BookFile") && options == *self.engine.options() {
            self.engine.reload_book()?;
        }
        self.engine.configure(options)?;
        self.has_position |= is_new_game;
        Ok(())
    }

    fn set_position(&mut self, setup: &Setup) -> Result<(), Error> {
        let expected = self.engine.options().game;
        let start = setup.start.unwrap_or_else(|| Position::start(expected));
        if start.variant() != expected {
            return Err(Error::OtherGame {
                fen: start.to_string(),
                found: start.variant(),
                expected,
            });
        }
        let mut position = start;
        for (number, text) in (1..).zip(setup.moves.split_ascii_whitespace()) {
            let played = position.parse_move(text).and_then(|mv| position.play(mv));
            played.map_err(|cause| Error::Move { number, cause })?;
        }
        if start.is_composed() {
            self.output.send(Reply::Warning(
                "the mark counts do not fit the side to move, so play cannot reach this position",
            ));
        }
        self.engine.set_position(position);
        Ok(())
    }

    fn go(&mut self, go: &Go) -> Result<(), Error> {
        let position = *self.position().ok_or(Error::NoPosition("go"))?;
        let network = self.engine.network().clone();
        let work = Work { control: Control::default(), position, network, unlimited: None };
        match *go {
            Go::Search(ref limits) => self.search(work, limits)?,
            Go::Perft(depth) => self.perft(work, depth),
        }
        Ok(())
    }

    fn search(&mut self, mut work: Work, limits: &Limits) -> Result<(), Error> {
        // First, so that no later command is answered ahead of the refusal.
        self.engine.check_limits(limits)?;
        let (options, output, control) = (self.engine.options(), self.output, work.control.clone());
        let (show_wdl, names_reply) = (options.show_wdl, options.ponder);
        let is_unlimited = options.is_unlimited(limits, &control);
        work.unlimited = is_unlimited.then(|| (options.clone(), limits.clone()));
        let report = self.inbox.during(work, || {
            self.engine.search_with(limits, &control, |report| {
                output.send(Reply::Info { report, show_wdl });
                if (is_unlimited || report.time >= FIRST_FLUSH) && !output.flush() {
                    control.stop();
                }
            })
        })?;
        if let Some(solution) = report.solution {
            output.send(Reply::Solution(solution));
        }
        output.send(Reply::BestMove(
            report.best_move(),
            report.ponder_move().filter(|_| names_reply),
        ));
        Ok(())
    }

    fn perft(&self, work: Work, depth: u32) {
        let (position, control) = (work.position, work.control.clone());
        let moves = if depth == 0 { Vec::new() } else { reply::listed_moves(&position) };
        let mut total = u64::from(depth == 0);
        let finished = self.inbox.during(work, || {
            moves.into_iter().try_for_each(|mv| {
                let mut child = position;
                child.play(mv).ok()?;
                let leaves = child.perft_while(depth - 1, &|| !control.is_stopped())?;
                total += leaves;
                self.output.send(Reply::PerftMove(mv, leaves));
                self.output.flush().then_some(())
            })
        });
        if finished.is_none() {
            self.output.send(Reply::Warning("perft was stopped: the total is of the moves listed"));
        }
        self.output.send(Reply::PerftTotal(total));
    }
}
