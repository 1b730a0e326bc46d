//! The thread that owns the engine, and runs each command in its turn.

use std::io;
use std::time::Duration;

use anyhow::Result;
use ninefold::engine::{Control, Engine, Limits};
use ninefold::game::Position;
use ninefold::protocol::{Command, Info, Reply, Setup};

use super::inbox::{Inbox, Work};
use super::inquiry::{listed_moves, no_position};
use super::output::Output;
use super::request::{Kind, Request};

/// A limited search's reports from before this time go out with the next line, so a tiny search costs one write.
const FIRST_FLUSH: Duration = Duration::from_millis(1);

/// Runs commands until the input ends or the output closes.
pub fn run(engine: Engine, inbox: &Inbox) -> io::Result<()> {
    let output = &inbox.responder.output;
    let mut session = Session { engine, has_position: true, inbox, output };
    while output.flush()
        && let Some(command) = inbox.next()?
    {
        session.execute(command);
    }
    output.finish()
}

struct Session<'a> {
    engine: Engine,
    /// False after a refused `position`, so that the engine's old one is not searched by mistake.
    has_position: bool,
    inbox: &'a Inbox,
    output: &'a Output,
}

impl Session<'_> {
    fn execute(&mut self, request: Request) {
        let responder = &self.inbox.responder;
        let (kind, result) = match request {
            Request::Refused(kind, error) => (kind, Err(error)),
            Request::Valid(Command::Position(setup)) => (Kind::Position, self.set_position(&setup)),
            Request::Valid(Command::Go(limits)) => (Kind::Go, self.search(&limits)),
            Request::Valid(Command::Perft(depth)) => (Kind::Go, self.perft(depth)),
            Request::Valid(Command::SetOption { name, value }) => {
                (Kind::Other, self.set_option(&name, &value.unwrap_or_default()))
            }
            Request::Valid(Command::NewGame) => {
                self.engine.new_game();
                (Kind::Position, Ok(()))
            }
            // The rest are inquiries, or act on a search, which the inbox has already seen to.
            request @ Request::Valid(_) => {
                return responder.answer(&request, self.position(), self.engine.network());
            }
        };
        if let Kind::Position = kind {
            self.has_position = result.is_ok();
        }
        if let Err(error) = result {
            responder.refuse(kind, &error);
        }
    }

    fn position(&self) -> Option<&Position> {
        self.has_position.then(|| self.engine.position())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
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

    fn set_position(&mut self, setup: &Setup) -> Result<()> {
        let game = self.engine.options().game;
        self.engine.set_position(setup.position(game)?);
        if setup.start(game).is_composed() {
            let warning =
                "the mark counts do not fit the side to move, so play cannot reach this position";
            self.output.send(Reply::Warning(warning.into()));
        }
        Ok(())
    }

    fn new_work(&self) -> Result<Work> {
        let position = *self.position().ok_or_else(|| no_position("go"))?;
        let network = self.engine.network().clone();
        Ok(Work { control: Control::default(), position, network, unlimited: None })
    }

    fn search(&mut self, limits: &Limits) -> Result<()> {
        let mut work = self.new_work()?;
        // First, so that no later command is answered ahead of the refusal.
        self.engine.check_limits(limits)?;
        let (options, output, control) = (self.engine.options(), self.output, work.control.clone());
        let book_rule = self.engine.book().tiebreak().filter(|_| options.own_book);
        if let Some(rule) = book_rule.filter(|&rule| rule != options.tiebreak) {
            let warning = format!("BookFile is not used, as it is for Tiebreak {rule}");
            output.send(Reply::Warning(warning));
        }
        let (show_wdl, names_reply) = (options.show_wdl, options.ponder);
        let is_unlimited = options.is_unlimited(limits, &control);
        work.unlimited = is_unlimited.then(|| (options.clone(), limits.clone()));
        let report = self.inbox.during(work, || {
            self.engine.search_with(limits, &control, |report| {
                for mut info in Info::lines(report) {
                    info.wdl = info.wdl.filter(|_| show_wdl);
                    output.send(Reply::Info(info));
                }
                if (is_unlimited || report.time >= FIRST_FLUSH) && !output.flush() {
                    control.stop();
                }
            })
        })?;
        if let Some(solution) = report.solution {
            output.send(Reply::Solution(solution));
        }
        output.send(Reply::BestMove {
            best: report.best_move(),
            ponder: report.ponder_move().filter(|_| names_reply),
        });
        Ok(())
    }

    fn perft(&self, depth: u32) -> Result<()> {
        let work = self.new_work()?;
        let (position, control) = (work.position, work.control.clone());
        let moves = if depth == 0 { Vec::new() } else { listed_moves(&position) };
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
            self.output
                .send(Reply::Warning("perft was stopped: the total is of the moves listed".into()));
        }
        self.output.send(Reply::PerftTotal(total));
        Ok(())
    }
}
