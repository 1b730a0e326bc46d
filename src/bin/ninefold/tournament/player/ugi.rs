//! The referee's side of UGI.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ninefold::engine::{self, Limits};
use ninefold::game::{Move, MoveError, Player, Position, Variant};
use ninefold::protocol::{self, Command, Info, OptionInfo, Reply, Setup};
use ninefold::text::{printable, quoted};

use super::option;
use super::turn::Turn;
use crate::protocol::spelling::ugi_name;
use crate::record::{Reason, Search};
use crate::tournament::limit::Limit;
use crate::tournament::process::{Entrant, Halt, Process};
use crate::tournament::spec::Spec;

/// UGI has engines do their slow work at `isready`, so a program that is silent for longer speaks something else.
pub const UGIOK_TIMEOUT: Duration = Duration::from_secs(15);

/// What an engine says of itself.
#[derive(Default)]
pub struct Handshake {
    pub id: Option<String>,
    options: Vec<OptionInfo>,
}

impl Handshake {
    pub fn option(&self, name: &str) -> Result<&OptionInfo> {
        self.find(name).or_else(|| self.find(ugi_name(name))).with_context(|| {
            let names: Vec<&str> = self.options.iter().map(|option| option.name.as_str()).collect();
            let offered =
                if names.is_empty() { "none".into() } else { printable(&names.join(", ")) };
            format!("it has no option {} (it offers {offered})", quoted(name))
        })
    }

    /// An option that the referee sets, if the engine offers it and the user has not set it.
    fn automatic(&self, name: &str, spec: &Spec) -> Option<&OptionInfo> {
        self.find(name).filter(|_| spec.option(name).is_none())
    }

    fn find(&self, name: &str) -> Option<&OptionInfo> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// ninefold takes options in any order, so it would refuse this one only at `go`, and lose every game.
    fn check_can_search(&self, entrant: Entrant) -> Result<()> {
        let is_ninefold = self.id.as_ref().is_some_and(|id| id.starts_with("ninefold "));
        let default = || self.find("Search")?.default.as_deref();
        let search = entrant.spec().option("Search").or_else(default);
        let is_policy = search.is_some_and(|search| search.parse() == Ok(engine::Search::Policy));
        let is_classic = entrant.settings.game == Variant::Classic;
        ensure!(is_classic || !(is_ninefold && is_policy), engine::Error::PolicyNeedsClassic);
        Ok(())
    }

    fn commands(&self, options: &[(String, String)]) -> Result<Vec<Command>> {
        let set = |(name, value): &(String, String)| option::set(self.option(name)?, value);
        options.iter().filter_map(|given| set(given).transpose()).collect()
    }

    /// The commands that set the match's rules, and then the user's options.
    fn configuration(&self, entrant: Entrant) -> Result<Vec<Command>> {
        let (spec, settings) = (entrant.spec(), entrant.settings);
        let rules =
            [("Game", settings.game.to_string()), ("Tiebreak", settings.tiebreak.to_string())];
        let rules = rules.into_iter().filter(|(name, _)| self.automatic(name, spec).is_some());
        let rules = rules.map(|(name, value)| (name.into(), value));
        self.commands(&rules.chain(spec.options.clone()).collect::<Vec<_>>())
    }
}

/// Shakes hands with a new process, and sets its options.
pub fn handshake(process: &mut Process) -> Result<Handshake, Halt> {
    let (mut handshake, entrant) = (Handshake::default(), process.entrant);
    send(process, [Command::Ugi])?;
    loop {
        let line = match process.line(ready_timeout(entrant).min(UGIOK_TIMEOUT), "ugiok") {
            Err(Halt::Forfeit(reason, detail)) => {
                let hint = " (for a CodinGame bot, give proto=codingame)";
                return Err(Halt::Forfeit(reason, detail + hint));
            }
            line => line?,
        };
        match line.parse() {
            Ok(Reply::UgiOk) => break,
            Ok(Reply::Name(id)) => handshake.id = Some(id.chars().take(200).collect()),
            Ok(Reply::Option(option)) => handshake.options.push(option),
            _ => {}
        }
    }
    handshake.check_can_search(entrant)?;
    match synchronise(process, handshake.configuration(entrant)?)? {
        Some(error) => Err(anyhow!("it refused an option: {error}").into()),
        None => Ok(handshake),
    }
}

/// `options` are for this game.
pub fn new_game(
    process: &mut Process,
    handshake: &Handshake,
    seed: u64,
    options: &[(String, String)],
) -> Result<(), Halt> {
    let seeding = handshake
        .automatic("Seed", process.entrant.spec())
        .and_then(|offered| option::set(offered, &option::fit(offered, seed).to_string()).ok()?);
    let commands = seeding.into_iter().chain(handshake.commands(options)?);
    match synchronise(process, commands.chain([Command::NewGame]).collect())? {
        Some(error) if !options.is_empty() => Err(anyhow!("it refused an option: {error}").into()),
        _ => Ok(()),
    }
}

pub fn choose(process: &mut Process, turn: &Turn, search: &mut Search) -> Result<Move, Halt> {
    let is_early = process.has_unread(|line| line.starts_with(b"bestmove"));
    let position = Command::Position(Setup::new(turn.start, turn.moves));
    send(process, [position, Command::Go(limits(turn))])?;
    let mut error = None;
    let (line, answer) = loop {
        let line = process.line(turn.clock().allowed(), "move")?;
        match line.parse() {
            Ok(Reply::Info(info)) => keep_figures(&info, search),
            Ok(Reply::Error(text)) => error = error.or(Some(shortened(&text))),
            reply => {
                if let Some(answer) = best_move(reply, turn.position) {
                    break (line, answer);
                }
            }
        }
    };
    let line = quoted(&line);
    let said = error.map(|error| format!(", after it said: {error}")).unwrap_or_default();
    let detail = match answer {
        _ if is_early => format!("sent bestmove twice for one go: {line} came before it was asked"),
        Ok(mv) => return Ok(mv),
        Err(MoveError::Taken(mv)) if Some(mv) == turn.own_last_move() => format!(
            "answered {line}: that is its previous move, so it sends bestmove twice for one go, or ignores position{said}"
        ),
        Err(cause) => format!("answered {line}: {cause}{said}"),
    };
    Err(Halt::Forfeit(Reason::Illegal, detail))
}

/// The legal move of a `bestmove` line, or what is wrong with it. `None` for any other line.
pub fn best_move(
    reply: Result<Reply, protocol::Error>,
    position: &Position,
) -> Option<Result<Move, MoveError>> {
    match reply {
        Ok(Reply::BestMove { best: Some(mv), .. }) => Some(position.check(mv).map(|()| mv)),
        Ok(Reply::BestMove { .. }) => Some(Err(MoveError::Unreadable("(none)".into()))),
        reply => reply.err()?.move_error().cloned().map(Err),
    }
}

/// Keeps the last figures of the best line.
fn keep_figures(info: &Info, search: &mut Search) {
    search.nodes = info.nodes.or(search.nodes);
    if matches!(info.multipv, None | Some(1)) {
        (search.depth, search.score) = (info.depth.or(search.depth), info.score.or(search.score));
    }
}

fn limits(turn: &Turn) -> Limits {
    let (limits, ms) = (Limits::default(), Duration::from_millis);
    match turn.clock().limit {
        Limit::Nodes(nodes) => limits.nodes(nodes),
        Limit::Depth(depth) => limits.depth(depth),
        Limit::Movetime(time) => limits.movetime(ms(time)),
        Limit::Tc { increment: own, .. } => {
            [Player::X, Player::O].into_iter().fold(limits, |limits, side| {
                let clock = turn.clocks[side.index()];
                let (left, increment) = match clock.limit {
                    Limit::Tc { increment, .. } => (clock.left(), increment),
                    // An opponent with no clock is shown with the mover's.
                    _ => (turn.clock().left(), own),
                };
                limits.clock(side, left).increment(side, ms(increment))
            })
        }
    }
}

pub fn send(
    process: &mut Process,
    commands: impl IntoIterator<Item = Command>,
) -> Result<(), Halt> {
    process.ask(&commands.into_iter().map(|command| command.to_string() + "\n").collect::<String>())
}

/// Sends commands and waits until they have been carried out. Gives the first error that the engine reported.
fn synchronise(process: &mut Process, commands: Vec<Command>) -> Result<Option<String>, Halt> {
    send(process, commands.into_iter().chain([Command::IsReady]))?;
    let mut error = None;
    loop {
        match process.line(ready_timeout(process.entrant), "readyok")?.parse() {
            Ok(Reply::ReadyOk) => return Ok(error),
            Ok(Reply::Error(text)) => error = error.or(Some(shortened(&text))),
            _ => {}
        }
    }
}

fn shortened(message: &str) -> String {
    message.chars().filter(|symbol| !symbol.is_control()).take(400).collect()
}

/// A short `--timeout` is for searches, and must not fail an engine that is slow to load.
fn ready_timeout(entrant: Entrant) -> Duration {
    Duration::from_millis(entrant.settings.timeout_ms).max(Duration::from_secs(5))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_figures_of_the_best_line_are_kept() {
        let mut search = Search::default();
        for line in [
            "depth 3 score mate -2 nodes 10",
            "depth 4 seldepth 9 multipv 1 score cp 35 lowerbound nodes 50 pv e5 d6",
            "depth 3 multipv 2 score cp -80 nodes 70 pv a1",
            "time 5 string depth 99 score cp 1",
            "depth many",
        ] {
            let Ok(Reply::Info(info)) = format!("info {line}").parse() else { panic!() };
            keep_figures(&info, &mut search);
        }
        let score = Some(engine::Score::Centipawns(35));
        assert_eq!(search, Search { time: 0, score, depth: Some(4), nodes: Some(70) });
    }
}
