//! The referee's side of UGI.

use std::fmt::Write;
use std::time::Duration;

use anyhow::anyhow;
use ninefold::game::{Move, Position};
use ninefold::text::quoted;

use super::Turn;
use super::option::UgiOption;
use crate::record::Reason;
use crate::tournament::header::Settings;
use crate::tournament::process::{Halt, Process};
use crate::tournament::{Limit, Spec};

/// What an engine says of itself.
#[derive(Default)]
pub struct Handshake {
    pub id: Option<String>,
    options: Vec<UgiOption>,
}

impl Handshake {
    pub fn option(&self, name: &str) -> Option<&UgiOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The commands that set the match's rules, where the engine offers them, and then the user's options.
    fn configuration(&self, spec: &Spec, settings: &Settings) -> Result<String, String> {
        let mut commands = String::new();
        for (name, value) in
            [("Game", settings.game.to_string()), ("Tiebreak", settings.tiebreak.to_string())]
        {
            if let Some(option) = self.option(name).filter(|_| spec.option(name).is_none()) {
                commands += &option.set(&value)?;
            }
        }
        for (name, value) in &spec.options {
            let option = self.option(name).ok_or_else(|| {
                let names: Vec<&str> =
                    self.options.iter().map(|option| option.name.as_str()).collect();
                let offered = if names.is_empty() { "none".into() } else { names.join(", ") };
                format!("it has no option {} (it offers {offered})", quoted(name))
            })?;
            commands += &option.set(value)?;
        }
        Ok(commands)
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
                handshake.id = Some(id.join(" ").chars().take(200).collect())
            }
            ["option", "name", option @ ..] => handshake.options.push(UgiOption::parse(option)),
            _ => {}
        }
    }
    let commands = handshake.configuration(spec, settings).map_err(|cause| anyhow!(cause))?;
    match synchronise(process, commands, settings)? {
        Some(error) => Err(anyhow!("it refused an option: {error}").into()),
        None => Ok(handshake),
    }
}

pub fn new_game(
    process: &mut Process,
    handshake: &Handshake,
    spec: &Spec,
    settings: &Settings,
    seed: u64,
) -> Result<(), Halt> {
    let option = handshake.option("Seed").filter(|_| spec.option("Seed").is_none());
    let seeding = option.and_then(|option| option.set(&option.fit(seed).to_string()).ok());
    synchronise(process, seeding.unwrap_or_default() + "uginewgame\n", settings).map(drop)
}

pub fn choose(process: &mut Process, turn: &Turn) -> Result<Move, Halt> {
    process.ask(&request(turn))?;
    let mut error = None;
    loop {
        let line = process.line(turn.clock().allowed(), "move")?;
        let mut words = line.split_whitespace();
        if words.next() == Some("bestmove") {
            return turn.position.parse_move(words.next().unwrap_or_default()).map_err(|cause| {
                let said = error.map(|error| format!(", after it said: {error}"));
                Halt::Forfeit(
                    Reason::Illegal,
                    format!("answered {}: {cause}{}", quoted(&line), said.unwrap_or_default()),
                )
            });
        }
        error = error.or_else(|| error_in(&line));
    }
}

fn request(turn: &Turn) -> String {
    let start = Position::start(turn.start.variant()).with_tiebreak(turn.start.tiebreak());
    let mut text = String::with_capacity(400);
    if *turn.start == start {
        text += "position startpos";
    } else {
        write!(text, "position fen {}", turn.start).ok();
    }
    if !turn.moves.is_empty() {
        text += " moves";
    }
    for mv in turn.moves {
        write!(text, " {mv}").ok();
    }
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
