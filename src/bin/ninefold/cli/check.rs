//! `ninefold check`.

use ninefold::protocol::codingame::TURN_MS;

use super::exit::conclude;
use super::game_flags::Common;
use crate::tournament::{self, Limit};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// Milliseconds that the engine may overrun its time [default: 50; 0 for a CodinGame bot]
    #[arg(long, value_name = "MS")]
    margin: Option<u64>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut run = args.common.run_of_one(Some(Limit::Movetime(TURN_MS)))?;
    let usual = if run.engines[0].is_bot() { 0 } else { 50 };
    run.settings.margin_ms = args.margin.unwrap_or(usual);
    run.settings.timeout_ms = 10_000;
    conclude(tournament::check(&run)?, args.common.json)
}
