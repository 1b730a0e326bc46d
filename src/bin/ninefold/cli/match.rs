//! `ninefold match`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};
use ninefold::game::{Tiebreak, Variant};

use super::report::print;
use super::values::choice;
use crate::shard::Shard;
use crate::stats::{Model, Sprt};
use crate::tournament::{Limit, Match, Settings, Spec, milliseconds, say};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Games for each pairing: an even number, as each opening is played from both sides
    #[arg(long, value_name = "N", value_parser = games)]
    games: u64,
    /// Which game is played
    #[arg(long, value_parser = choice::<Variant>(), ignore_case = true, default_value_t)]
    game: Variant,
    /// What decides a game with no line
    #[arg(long, value_parser = choice::<Tiebreak>(), ignore_case = true, default_value_t)]
    tiebreak: Tiebreak,
    /// Positions or move lists to start from, in place of random openings
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The source of the openings and of each pair's Seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Games at a time
    #[arg(long, value_name = "C", default_value_t = 1, value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: u16,
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The kind of Elo in --sprt [default: normalized]
    #[arg(long, value_name = "MODEL", value_parser = choice::<Model>(), ignore_case = true, requires = "sprt")]
    sprt_model: Option<Model>,
    /// Play the first engine against each other one, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Milliseconds that an engine may overrun its time
    #[arg(long, value_name = "MS", default_value_t = 100)]
    margin: u64,
    /// Seconds that a move may take under a node or depth limit
    #[arg(long, value_name = "S", value_parser = timeout, default_value = "60")]
    timeout: u64,
    /// Play only the Ith of N shares of the match, counted from 1; or its pairs from A up to B, counted from 0
    #[arg(long, value_name = "I/N|A..B")]
    shard: Option<Shard>,
    /// The journal of games; the same command carries it on
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add all traffic with the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    static STOP: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| {
        STOP.store(true, Ordering::Relaxed);
        // Only a blocked file, such as openings from a terminal, keeps the match from ending by itself.
        std::thread::sleep(Duration::from_secs(10));
        std::process::exit(1);
    })?;
    let Args { game, tiebreak, seed, games, gauntlet, shard, openings, out, log, .. } = args;
    let sprt = args.sprt.map(|sprt| Sprt { model: args.sprt_model.unwrap_or_default(), ..sprt });
    let (margin_ms, timeout_ms) = (args.margin, args.timeout);
    let settings =
        Settings { game, tiebreak, seed, games, gauntlet, shard, sprt, margin_ms, timeout_ms };
    let tournament = Match {
        engines: args.engines.0,
        settings,
        openings,
        concurrency: args.concurrency.into(),
        out,
        log,
    };
    let (summary, is_complete) = tournament.run(&STOP)?;
    print(&summary, args.json)?;
    if !is_complete {
        say(if tournament.out.is_some() {
            "interrupted: the same command carries on"
        } else {
            "interrupted"
        });
    }
    Ok(if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each `--engine` with its own words, which the derived parser would run together, and the limit that they share.
struct Engines(Vec<Spec>);

const LIMITS: [(&str, &str, &str); 4] = [
    ("nodes", "N", "Nodes for each move"),
    ("depth", "D", "Plies for each move"),
    ("movetime", "MS", "Milliseconds for each move"),
    ("tc", "TIME+INC", "A clock, in seconds, such as 10+0.1"),
];

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").required(true);
        let help = "An engine: name=NAME, cmd=PATH (default: this program), arg=WORD (repeated), proto=ugi|codingame, \
                    option.NAME=VALUE, and a limit of its own: nodes=, depth=, movetime= or tc=";
        command.arg(engine.num_args(0..).action(ArgAction::Append).help(help)).args(LIMITS.map(
            |(key, value, help)| {
                let parser =
                    move |text: &str| Limit::parse(key, text).unwrap_or(Err(String::new()));
                Arg::new(key)
                    .long(key)
                    .value_name(value)
                    .value_parser(parser)
                    .group("limit")
                    .help(help)
            },
        ))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        let engines: Vec<Vec<String>> = engines.map(|words| words.cloned().collect()).collect();
        let limit = LIMITS.iter().find_map(|(key, ..)| matches.get_one(key).copied());
        Spec::parse_all(&engines, limit)
            .map(Self)
            .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

fn games(text: &str) -> Result<u64, &'static str> {
    let games = text.parse().ok().filter(|&games: &u64| games > 0 && games.is_multiple_of(2));
    games.ok_or("write an even number from 2, as each opening is played from both sides")
}

fn timeout(text: &str) -> Result<u64, &'static str> {
    milliseconds(text).filter(|&time| time > 0).ok_or("write a number of seconds above 0")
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
    read().filter(Sprt::is_sound).ok_or_else(hint)
}
