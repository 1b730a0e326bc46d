//! The referee's side of UGI.

use std::fmt::Write;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::anyhow;

use super::Turn;
use super::option::UgiOption;
use crate::protocol::spelling::ugi_name;
use crate::record::{Reason, Search};
use crate::tournament::header::Settings;
use crate::tournament::process::{Halt, Process};
use crate::tournament::{Limit, Spec};
use ninefold::engine::{self, Score};
use ninefold::game::{Move, MoveError, Position, Variant};
use ninefold::text::{printable, quoted};

/// What an engine says of itself.
#[derive(Default)]
pub struct Handshake {
    pub id: Option<String>,
    options: Vec<UgiOption>,
}

impl Handshake {
    pub fn option(&self, name: &str) -> Result<&UgiOption, String> {
        self.find(name).or_else(|| self.find(ugi_name(name))).ok_or_else(|| {
            let names: Vec<&str> = self.options.iter().map(|option| option.name.as_str()).collect();
            let offered =
                if names.is_empty() { "none".into() } else { printable(&names.join(", ")) };
            format!("it has no option {} (it offers {offered})", quoted(name))
        })
    }

    /// An option that the referee sets, if the engine offers it and the user has not set it.
    fn automatic(&self, name: &str, spec: &Spec) -> Option<&UgiOption> {
        self.find(name).filter(|_| spec.option(name).is_none())
    }

    fn find(&self, name: &str) -> Option<&UgiOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    fn commands(&self, options: &[(String, String)]) -> Result<String, String> {
        options.iter().map(|(name, value)| self.option(name)?.set(value)).collect()
    }

    /// ninefold takes options in any order, so it would refuse this one only at `go`, and lose every game.
    fn check_can_search(&self, spec: &Spec, settings: &Settings) -> Result<(), engine::Error> {
        let is_ninefold = self.id.as_ref().is_some_and(|id| id.starts_with("ninefold "));
        let search = spec.option("Search").or_else(|| self.find("Search")?.default.as_deref());
        let is_policy = search.is_some_and(|search| search.parse() == Ok(engine::Search::Policy));
        if is_ninefold && is_policy && settings.game != Variant::Classic {
            return Err(engine::Error::PolicyNeedsClassic);
        }
        Ok(())
    }

    /// The commands that set the match's rules, and then the user's options.
    fn configuration(&self, spec: &Spec, settings: &Settings) -> Result<String, String> {
        let rules =
            [("Game", settings.game.to_string()), ("Tiebreak", settings.tiebreak.to_string())];
        let rules =
            rules.iter().filter_map(|(name, value)| Some(self.automatic(name, spec)?.set(value)));
        rules.chain([self.commands(&spec.options)]).collect()
    }
}

/// Shakes hands with a new process, and sets its options.
pub fn handshake(
    process: &mut Process,
    spec: &Spec,
    settings: &Settings,
) -> Result<Handshake, Halt> {
    // UGI has engines do their slow work at `isready`, so a program that is silent for long speaks something else.
    let timeout = ready_timeout(settings).min(Duration::from_secs(15));
    let mut handshake = Handshake::default();
    process.ask("ugi\n")?;
    loop {
        let line = process.line(timeout, "ugiok")?;
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["ugiok", ..] => break,
            ["id", "name", id @ ..] => {
                handshake.id = Some(id.join(" ").chars().take(200).collect());
            }
            ["option", "name", option @ ..] => handshake.options.push(UgiOption::parse(option)),
            _ => {}
        }
    }
    handshake.check_can_search(spec, settings).map_err(anyhow::Error::new)?;
    let commands = handshake.configuration(spec, settings).map_err(|cause| anyhow!(cause))?;
    match synchronise(process, commands, settings)? {
        Some(error) => Err(anyhow!("it refused an option: {error}").into()),
        None => Ok(handshake),
    }
}

/// `options` are for this game.
pub fn new_game(
    process: &mut Process,
    handshake: &Handshake,
    spec: &Spec,
    settings: &Settings,
    seed: u64,
    options: &[(String, String)],
) -> Result<(), Halt> {
    let seeding = handshake
        .automatic("Seed", spec)
        .and_then(|option| option.set(&option.fit(seed).to_string()).ok());
    let commands = handshake.commands(options).map_err(|cause| anyhow!(cause))?;
    match synchronise(process, seeding.unwrap_or_default() + &commands + "uginewgame\n", settings)?
    {
        Some(error) if !options.is_empty() => Err(anyhow!("it refused an option: {error}").into()),
        _ => Ok(()),
    }
}

pub fn choose(process: &mut Process, turn: &Turn, search: &mut Search) -> Result<Move, Halt> {
    let is_early = process.has_unread(|line| line.starts_with(b"bestmove"));
    process.ask(&request(turn))?;
    let mut error = None;
    loop {
        let line = process.line(turn.clock().allowed(), "move")?;
        let mut words = line.split_whitespace();
        match words.next() {
            Some("info") => read_info(words, search),
            Some("bestmove") if is_early => {
                let detail = format!(
                    "sent bestmove twice for one go: {} came before it was asked",
                    quoted(&line)
                );
                return Err(Halt::Forfeit(Reason::Illegal, detail));
            }
            Some("bestmove") => {
                let mv = turn.position.parse_move(words.next().unwrap_or_default());
                return mv.map_err(|cause| illegal(&line, &cause, error, turn));
            }
            _ => {}
        }
        error = error.or_else(|| error_in(&line));
    }
}

/// `error` is what the engine reported before its answer.
fn illegal(line: &str, cause: &MoveError, error: Option<String>, turn: &Turn) -> Halt {
    let cause = match *cause {
        MoveError::Taken(mv) if Some(mv) == turn.own_last_move() => {
            "that is its previous move, so it sends bestmove twice for one go, or ignores position"
                .into()
        }
        _ => cause.to_string(),
    };
    let said = error.map(|error| format!(", after it said: {error}")).unwrap_or_default();
    Halt::Forfeit(Reason::Illegal, format!("answered {}: {cause}{said}", quoted(line)))
}

/// Keeps the figures of the best line, given the words after `info`.
fn read_info<'a>(mut words: impl Iterator<Item = &'a str>, search: &mut Search) {
    fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
        word?.parse().ok()
    }
    let (mut found, mut is_best) = (*search, true);
    while let Some(word) = words.next() {
        match word {
            "depth" => found.depth = number(words.next()).or(found.depth),
            "nodes" => found.nodes = number(words.next()).or(found.nodes),
            "cp" => found.score = number(words.next()).map(Score::Centipawns).or(found.score),
            "mate" => found.score = number(words.next()).map(Score::Mate).or(found.score),
            "multipv" => is_best = words.next() == Some("1"),
            "string" => break,
            _ => {}
        }
    }
    *search = if is_best { found } else { Search { nodes: found.nodes, ..*search } };
}

/// The `position` command, without its newline.
pub fn position_command(start: &Position, moves: &[Move]) -> String {
    // Every turn lists all the moves so far, so each is formatted only once.
    static WORDS: LazyLock<Vec<String>> =
        LazyLock::new(|| Move::all().map(|mv| format!(" {mv}")).collect());
    let mut text = String::with_capacity(400);
    if *start == Position::start(start.variant()).with_tiebreak(start.tiebreak()) {
        text += "position startpos";
    } else {
        write!(text, "position fen {start}").ok();
    }
    if !moves.is_empty() {
        text += " moves";
    }
    for mv in moves {
        text += &WORDS[mv.index()];
    }
    text
}

fn request(turn: &Turn) -> String {
    let mut text = position_command(turn.start, turn.moves);
    match turn.clock().limit {
        Limit::Nodes(nodes) => writeln!(text, "\ngo nodes {nodes}"),
        Limit::Depth(depth) => writeln!(text, "\ngo depth {depth}"),
        Limit::Movetime(time) => writeln!(text, "\ngo movetime {time}"),
        Limit::Tc { increment: own, .. } => {
            // An opponent with no clock is shown with the mover's.
            let [(p1time, p1inc), (p2time, p2inc)] = turn.clocks.map(|clock| match clock.limit {
                Limit::Tc { increment, .. } => (clock.left().as_millis(), increment),
                _ => (turn.clock().left().as_millis(), own),
            });
            writeln!(text, "\ngo p1time {p1time} p2time {p2time} p1inc {p1inc} p2inc {p2inc}")
        }
    }
    .ok();
    text
}

/// Sends commands and waits until they have been carried out. Gives the first error that the engine reported.
fn synchronise(
    process: &mut Process,
    commands: String,
    settings: &Settings,
) -> Result<Option<String>, Halt> {
    process.ask(&(commands + "isready\n"))?;
    let mut error = None;
    loop {
        let line = process.line(ready_timeout(settings), "readyok")?;
        if line == "readyok" {
            return Ok(error);
        }
        error = error.or_else(|| error_in(&line));
    }
}

fn error_in(line: &str) -> Option<String> {
    let (kind, message) = line.strip_prefix("info string ")?.split_once(':')?;
    let printable = message.trim().chars().filter(|character| !character.is_control());
    kind.eq_ignore_ascii_case("error").then(|| printable.take(400).collect())
}

/// A short `--timeout` is for searches, and must not fail an engine that is slow to load.
fn ready_timeout(settings: &Settings) -> Duration {
    Duration::from_millis(settings.timeout_ms).max(Duration::from_secs(5))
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
            "string depth 99 score cp 1",
            "depth many",
        ] {
            read_info(line.split(' '), &mut search);
        }
        let score = Some(Score::Centipawns(35));
        assert_eq!(search, Search { time: 0, score, depth: Some(4), nodes: Some(70) });
    }
}
