//! `ninefold match`.

use super::exit::{conclude, wrong_call};
use super::game_flags::{Common, Series, games};
use super::values::choice;
use crate::shard::Shard;
use crate::stats::{Model, Sprt};
use crate::tournament::{self, Settings};

/// A pairing stops after this many repeated pairs in a row.
const REPEAT_LIMIT: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// Games for each pairing: an even number, as each opening is played from both sides
    #[arg(long, value_name = "N", value_parser = games)]
    games: u64,
    #[command(flatten)]
    series: Series,
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The kind of Elo in --sprt [default: normalized]
    #[arg(long, value_name = "MODEL", value_parser = choice::<Model>(), ignore_case = true, requires = "sprt")]
    sprt_model: Option<Model>,
    /// Play the first engine against each other one, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Play only the Ith of N shares of the match, counted from 1; or its pairs from A up to B, counted from 0
    #[arg(long, value_name = "I/N|A..B")]
    shard: Option<Shard>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { common, games, series, sprt, sprt_model, gauntlet, shard } = args;
    let mut run = common.run(None)?;
    if run.engines.len() < 2 {
        wrong_call("a match needs at least two engines: give --engine for each");
    }
    common.follow_journal(&series, &mut run);
    series.apply(&mut run, games);
    let sprt = sprt.map(|sprt| Sprt { model: sprt_model.unwrap_or_default(), ..sprt });
    run.settings =
        Settings { gauntlet, shard, sprt, repeat_limit: Some(REPEAT_LIMIT), ..run.settings };
    let finished = tournament::play_match(&run)?;
    finished.result.warn_of_repeats();
    conclude(finished, common.json)
}

fn sprt(text: &str) -> Result<Sprt, String> {
    // A short decimal comes back from the journal as the very same number.
    let elo = |text: &str| text.trim().parse().ok().map(|elo: f64| (elo * 1e6).round() / 1e6);
    let read = || {
        let (elo0, elo1) = text.split_once(',')?;
        Some(Sprt { elo0: elo(elo0)?, elo1: elo(elo1)?, model: Model::default() })
    };
    let hint =
        || format!("write two numbers within ±{}, the lower first, such as 0,5", Sprt::MAX_ELO);
    read().filter(Sprt::is_valid).ok_or_else(hint)
}
