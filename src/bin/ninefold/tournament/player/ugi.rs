//! The referee's side of UGI.

use std::fmt::Write;
use std::time::Duration;

use anyhow::anyhow;
use ninefold::game::{Move, Position};
use ninefold::text::quoted;

use super::Turn;
use super::offer::Offer;
use crate::record::Reason;
use crate::tournament::header::Settings;
use crate::tournament::process::{Halt, Process};
use crate::tournament::{Limit, Spec};

/// What an engine says of itself.
#[derive(Default)]
pub struct Profile {
    pub id: Option<String>,
    offers: Vec<Offer>,
}

impl Profile {
    pub fn offer(&self, name: &str) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.name.eq_ignore_ascii_case(name))
    }

    /// The commands that set the match's rules, where the engine offers them, and then the user's options.
    fn configuration(&self, spec: &Spec, settings: &Settings) -> Result<String, String> {
        let mut commands = String::new();
        for (name, value) in
            [("Game", settings.game.to_string()), ("Tiebreak", settings.tiebreak.to_string())]
        {
            if let Some(offer) = self.offer(name).filter(|_| spec.option(name).is_none()) {
                commands += &offer.set(&value)?;
            }
        }
        for (name, value) in &spec.options {
            let offer = self.offer(name).ok_or_else(|| {
                let names: Vec<&str> =
                    self.offers.iter().map(|offer| offer.name.as_str()).collect();
                let offered = if names.is_empty() { "none".into() } else { names.join(", ") };
                format!("it has no option {} (it offers {offered})", quoted(name))
            })?;
            commands += &offer.set(value)?;
        }
        Ok(commands)
    }
}

/// Shakes hands with a new process, and sets its options.
pub fn greet(process: &mut Process, spec: &Spec, settings: &Settings) -> Result<Profile, Halt> {
    // UGI has engines do their slow work at `isready`, so a program that is silent for long speaks something else.
    let patience = patience(settings).min(Duration::from_secs(15));
    let mut profile = Profile::default();
    process.ask("ugi\n")?;
    loop {
        let line = process.line(patience, "ugiok")?;
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["ugiok", ..] => break,
            ["id", "name", id @ ..] => profile.id = Some(id.join(" ").chars().take(200).collect()),
            ["option", "name", offer @ ..] => profile.offers.push(Offer::parse(offer)),
            _ => {}
        }
    }
    let commands = profile.configuration(spec, settings).map_err(|cause| anyhow!(cause))?;
    match synchronise(process, commands, settings)? {
        Some(complaint) => Err(anyhow!("it refused an option: {complaint}").into()),
        None => Ok(profile),
    }
}

pub fn new_game(
    process: &mut Process,
    profile: &Profile,
    spec: &Spec,
    settings: &Settings,
    seed: u64,
) -> Result<(), Halt> {
    let offer = profile.offer("Seed").filter(|_| spec.option("Seed").is_none());
    let seeding = offer.and_then(|offer| offer.set(&offer.fit(seed).to_string()).ok());
    synchronise(process, seeding.unwrap_or_default() + "uginewgame\n", settings).map(drop)
}

pub fn choose(process: &mut Process, turn: &Turn) -> Result<Move, Halt> {
    process.ask(&request(turn))?;
    let mut complaint = None;
    loop {
        let line = process.line(turn.clock().allowed(), "move")?;
        let mut words = line.split_whitespace();
        if words.next() == Some("bestmove") {
            return turn.position.parse_move(words.next().unwrap_or_default()).map_err(|cause| {
                let said = complaint.map(|complaint| format!(", after it said: {complaint}"));
                Halt::Forfeit(
                    Reason::Illegal,
                    format!("answered {}: {cause}{}", quoted(&line), said.unwrap_or_default()),
                )
            });
        }
        complaint = complaint.or_else(|| complaint_in(&line));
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
    let mut complaint = None;
    loop {
        let line = process.line(patience(settings), "readyok")?;
        if line == "readyok" {
            return Ok(complaint);
        }
        complaint = complaint.or_else(|| complaint_in(&line));
    }
}

fn complaint_in(line: &str) -> Option<String> {
    let (kind, message) = line.strip_prefix("info string ")?.split_once(':')?;
    let printable = message.trim().chars().filter(|character| !character.is_control());
    kind.eq_ignore_ascii_case("error").then(|| printable.take(400).collect())
}

/// A short `--timeout` is for searches, and must not fail an engine that is slow to load.
fn patience(settings: &Settings) -> Duration {
    Duration::from_millis(settings.timeout_ms).max(Duration::from_secs(5))
}
