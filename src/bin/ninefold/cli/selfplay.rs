//! `ninefold selfplay`.

use std::path::PathBuf;

use ninefold::engine::Search;
use ninefold::game::Variant;

use super::engine_flags::EngineFlags;
use super::exit::wrong_call;
use super::values;
use crate::selfplay::{self, Plan};
use crate::shard::Shard;

#[derive(clap::Args)]
#[command(mut_arg("Tiebreak", |arg| arg.help("What decides a game with no line [draw, count; default: the seed draws one for each game]")))]
pub struct Args {
    /// How many games, over all shards
    #[arg(long, value_name = "N")]
    games: u64,
    /// The file to write, or to resume
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Nodes for each move of a close game. A decided game gets fewer
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games to play at once: a number, or 'auto' for one on each core
    #[arg(long, short, value_name = "J", default_value = "1", value_parser = values::jobs)]
    jobs: usize,
    /// Play only the Ith of N shares of the games, counted from 1; or the games from A up to B, counted from 0
    #[arg(long, value_name = "I/N|A..B", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (tiebreak, options) = (args.engine.tiebreak(), args.engine.options);
    if options.game != Variant::Ultimate {
        wrong_call("selfplay plays Ultimate only: the classic game has no network");
    }
    if options.search == Search::Policy {
        wrong_call("selfplay plays Ultimate only, and --search policy is for the classic game");
    }
    let plan = Plan { options, tiebreak, nodes: args.nodes, games: args.games, shard: args.shard };
    selfplay::run(plan, &args.out, args.jobs)?;
    Ok(())
}
