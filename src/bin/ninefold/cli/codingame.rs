//! `ninefold codingame`.

use std::io;
use std::time::{Duration, Instant};

use ninefold::engine::{Engine, Limits};
use ninefold::game::Tiebreak;
use ninefold::protocol::codingame::{FIRST_TURN_MS, TURN_MS};

use super::EngineFlags;
use crate::protocol::codingame::{self, TimeControl};

#[derive(clap::Args)]
#[command(args_override_self = true)]
#[command(mut_arg("Tiebreak", |arg| arg.help("What decides a game with no line [draw, count; default: count]")))]
pub struct Args {
    /// Milliseconds within which the first turn is answered
    #[arg(long, value_name = "MS", default_value_t = FIRST_TURN_MS)]
    first_turn_time: u64,
    /// Milliseconds within which each later turn is answered
    #[arg(long, value_name = "MS", default_value_t = TURN_MS)]
    turn_time: u64,
    /// Search this many nodes, however long that takes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Search to this depth, however long that takes
    #[arg(long, value_name = "D", conflicts_with = "nodes")]
    depth: Option<u32>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    let launched = Instant::now();
    if !args.engine.given.contains(&"Tiebreak") {
        args.engine.options.tiebreak = Tiebreak::Count;
    }
    let mut engine = Engine::new(args.engine.options)?;
    engine.check_limits(&Limits::default())?;
    let time_control = match (args.nodes, args.depth) {
        (Some(nodes), _) => TimeControl::Fixed(Limits::default().nodes(nodes)),
        (_, Some(depth)) => TimeControl::Fixed(Limits::default().depth(depth)),
        (None, None) => TimeControl::Timed {
            // The first turn's clock may have been running while the engine started.
            first: Duration::from_millis(args.first_turn_time).saturating_sub(launched.elapsed()),
            later: Duration::from_millis(args.turn_time),
        },
    };
    codingame::serve(&mut engine, &time_control, io::stdin().lock(), io::stdout())?;
    Ok(())
}
