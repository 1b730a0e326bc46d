//! The referee's side of CodinGame's turn protocol.

use std::time::Duration;

use anyhow::{Result, bail};
use ninefold::engine::{OptionSpec, Options};
use ninefold::game::{Move, MoveError, Position};
use ninefold::protocol::codingame::{FIRST_TURN_MS, read_answer, write_turn};
use ninefold::text::quoted;
use rand::seq::SliceRandom;

use super::turn::Turn;
use crate::record::Reason;
use crate::rng::{Purpose, stream};
use crate::tournament::limit::Limit;
use crate::tournament::process::{Entrant, Halt, Process};

/// The legal moves in a random order, as CodinGame lists them.
pub fn shuffled_moves(position: &Position, seed: u64) -> Vec<Move> {
    let mut moves = position.moves();
    moves.shuffle(&mut stream(seed, Purpose::Shuffle, [position.mark_count() as u64, 0]));
    moves
}

/// The protocol carries no options and no limits. This program, as a bot, takes them as flags.
pub fn arguments(entrant: Entrant, seed: u64, values: &[(String, String)]) -> Result<Vec<String>> {
    let (spec, settings) = (entrant.spec(), entrant.settings);
    if spec.cmd.is_some() {
        let Some((name, _)) = spec.options.first() else { return Ok(spec.args_with(values)) };
        bail!("it has no option {}: a CodinGame bot takes only arg=", quoted(name));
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
    let given = spec.args_with(values).into_iter().skip_while(|arg| arg == "codingame");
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

/// As on CodinGame, the answer is the next line that the bot has written, even if it is empty or came early.
pub fn choose(process: &mut Process, turn: &Turn) -> Result<Move, Halt> {
    let is_early = process.has_unread(|_| true);
    process.ask(&write_turn(turn.position, turn.offered))?;
    let line = process.line(turn.clock().allowed().saturating_add(grace(turn)), "move")?;
    read_answer(&line, turn.position).map_err(|cause| {
        let line = quoted(&line);
        let detail = match cause.move_error() {
            _ if is_early => format!("wrote more than one line for a turn: {line} came before it was asked"),
            Some(&MoveError::Taken(mv)) if Some(mv) == turn.own_last_move() => format!(
                "answered {line}, its previous move, again: it answers a turn twice, or does not keep its own moves"
            ),
            _ => format!("answered {line}: {cause}"),
        };
        Halt::Forfeit(Reason::Illegal, detail)
    })
}
