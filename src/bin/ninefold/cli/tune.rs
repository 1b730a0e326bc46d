//! `ninefold tune`.

use clap::value_parser;
use ninefold::text::quoted;

use super::exit::{conclude, wrong_call};
use super::game_flags::{Common, Series, games};
use crate::tournament::{self, Gains, Param};

#[derive(clap::Args)]
#[command(mut_arg("bot_openings", |arg| arg.help("How the games of a CodinGame bot begin. Here, vary always leads it through openings")))]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// An option to tune, or a {NAME} in an arg=. An option's range and start default to the engine's
    #[arg(long = "param", value_name = "NAME=MIN..MAX[:START]", required = true, num_args = 1..)]
    params: Vec<Param>,
    /// Games in all: an even number, as each opening is played from both sides
    #[arg(long, value_name = "N", value_parser = games)]
    games: u64,
    #[command(flatten)]
    series: Series,
    /// How far the two sides are from the current value at the end, as a share of each range
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = Gains::PERTURBATION)]
    perturbation: f64,
    /// How far a win moves the values at the end, as a share of each range, times the root of the number of pairs
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = Gains::STEP)]
    step: f64,
    /// How many earlier pairs may be unfinished when a pair starts; it bounds the concurrency [default: √pairs / 4]
    #[arg(long, value_name = "PAIRS", value_parser = value_parser!(u64).range(..=4096))]
    lookahead: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { common, params, games, series, perturbation, step, lookahead } = args;
    let mut run = common.run_of_one(None)?;
    for (index, Param { name, .. }) in params.iter().enumerate() {
        if params[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
            wrong_call(&format!("--param {} is given twice", quoted(name)));
        }
    }
    series.apply(&mut run, games);
    // The values overshoot by lookahead · step, and a step is proportional to 1 / √pairs.
    let lookahead = lookahead.unwrap_or(((games / 2).isqrt() / 4).max(1));
    let gains = Gains::new(perturbation, step);
    conclude(tournament::tune(run, &params, gains, lookahead)?, common.json)
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.001..=1.0).contains(share));
    share.ok_or("write a number from 0.001 to 1")
}
