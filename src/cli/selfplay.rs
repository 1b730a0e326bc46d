//! `ninefold selfplay`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;
use indicatif::ProgressBar;

use super::engine_flags::EngineFlags;
use crate::selfplay::{self, Plan};

#[derive(clap::Args)]
pub struct Args {
    /// How many games, over all shards
    #[arg(long, value_name = "N")]
    games: u64,
    /// The file to write, or to carry on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Nodes for each move
    #[arg(long, value_name = "N", default_value_t = 1000)]
    nodes: u64,
    /// Games to play at once
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    jobs: u16,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let EngineFlags { options, given } = args.engine;
    let tiebreak = given.contains(&"Tiebreak").then_some(options.tiebreak);
    let plan = Plan { options, tiebreak, nodes: args.nodes, games: args.games, shard: (1, 1) };
    let bar = ProgressBar::new(plan.own_games());
    selfplay::run(&plan, &args.out, args.jobs.into(), |games| bar.set_position(games))?;
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}
