//! `ninefold rate`.

use ninefold::game::Variant;
use ninefold::protocol::codingame::TURN_MS;

use super::exit::{conclude, wrong_call};
use super::game_flags::{Common, Series, games};
use crate::tournament::{self, Limit};

#[derive(clap::Args)]
#[command(mut_arg("movetime", |arg| arg.help("Milliseconds for each move [default: 100]")))]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// Games in all: an even number, as each opening is played from both sides
    #[arg(long, value_name = "N", value_parser = games, default_value_t = 300)]
    games: u64,
    #[command(flatten)]
    series: Series,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut run = args.common.run_of_one(Some(Limit::Movetime(TURN_MS)))?;
    if run.settings.game != Variant::Ultimate {
        wrong_call("the steps of Skill are measured in Ultimate only");
    }
    args.series.apply(&mut run, args.games);
    conclude(tournament::rate(run)?, args.common.json)
}
