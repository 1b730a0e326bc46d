//! The referee's side of CodinGame's turn protocol.

use std::time::Duration;

use anyhow::anyhow;

use super::Turn;
use crate::protocol::codingame::{FIRST_TURN_MS, read_answer, write_turn};
use crate::record::Reason;
use crate::tournament::header::Settings;
use crate::tournament::process::{Halt, Process};
use crate::tournament::{Limit, Spec};
use ninefold::engine::{OptionSpec, Options};
use ninefold::game::{Move, MoveError};
use ninefold::text::quoted;

/// The protocol carries no options and no limits. This program, as a bot, takes them as flags.
pub fn arguments(spec: &Spec, settings: &Settings, seed: u64) -> anyhow::Result<Vec<String>> {
    if spec.cmd.is_some() {
        return match spec.options.first() {
            Some((name, _)) => {
                Err(anyhow!("it has no option {}: a CodinGame bot takes only arg=", quoted(name)))
            }
            None => Ok(spec.args.clone()),
        };
    }
    let mut flags =
        vec![("game", settings.game.to_string()), ("tiebreak", settings.tiebreak.to_string())];
    flags.push(("seed", seed.to_string()));
    match spec.limit {
        Limit::Nodes(nodes) => flags.push(("nodes", nodes.to_string())),
        Limit::Depth(depth) => flags.push(("depth", depth.to_string())),
        Limit::Movetime(time) => {
            flags.extend([("first-turn-time", time.to_string()), ("turn-time", time.to_string())]);
        }
        Limit::Tc { time, increment } => {
            // An even share of the clock, for the 41 moves that a side can have at most.
            let share = (time / 41 + increment).min(time).to_string();
            flags.extend([("first-turn-time", share.clone()), ("turn-time", share)]);
        }
    }
    for (name, value) in &spec.options {
        Options::default().set(name, value)?;
        flags.extend(OptionSpec::find(name).map(|option| (option.flag, value.clone())));
    }
    // Of a flag that is given twice, the last counts.
    let flags = flags.into_iter().map(|(flag, value)| format!("--{flag}={value}"));
    let given = spec.args.iter().skip_while(|&arg| arg == "codingame").cloned();
    Ok(["codingame".into()].into_iter().chain(flags).chain(given).collect())
}

/// A bot has no handshake. One that ends before it is told anything cannot play.
pub fn check_stays_alive(process: &mut Process) -> Result<(), Halt> {
    loop {
        match process.line(Duration::from_millis(FIRST_TURN_MS), "first turn") {
            Ok(_) => {}
            Err(Halt::Forfeit(Reason::Time, _)) => return Ok(()),
            Err(halt) => return Err(halt),
        }
    }
}

/// The time that a bot's first turn has beyond its limit, to start up and to think as long as CodinGame lets it.
pub fn grace(turn: &Turn) -> Duration {
    let first_turn = Duration::from_millis(if turn.moves.len() < 2 { FIRST_TURN_MS } else { 0 });
    match turn.clock().limit {
        Limit::Movetime(time) if time < FIRST_TURN_MS => {
            first_turn.saturating_sub(Duration::from_millis(time))
        }
        _ => first_turn,
    }
}

pub fn choose(process: &mut Process, turn: &Turn) -> Result<Move, Halt> {
    let is_early = process.has_unread(|line| !line.is_empty());
    let offered = turn.forced.map_or_else(|| turn.position.moves(), |mv| vec![mv]);
    process.ask(&write_turn(turn.position, &offered))?;
    let line = loop {
        let line = process.line(turn.clock().allowed().saturating_add(grace(turn)), "move")?;
        if !line.is_empty() {
            break line;
        }
    };
    let mv = read_answer(&line, turn.position).map_err(|cause| {
        let line = quoted(&line);
        let repeats = matches!(cause.downcast_ref(), Some(&MoveError::Taken(mv)) if Some(mv) == turn.own_last_move());
        let detail = if is_early {
            format!("wrote more than one line for a turn: {line} came before it was asked")
        } else if repeats {
            format!("answered {line}, its previous move, again: it answers a turn twice, or does not keep its own moves")
        } else {
            format!("answered {line}: {cause}")
        };
        Halt::Forfeit(Reason::Illegal, detail)
    })?;
    if !offered.contains(&mv) {
        let cause = anyhow!(
            "it answered {}, which was not in the list of legal moves: --bot-openings force needs a bot that chooses from that list",
            quoted(&line)
        );
        return Err(cause.into());
    }
    Ok(mv)
}
