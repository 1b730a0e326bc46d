//! The flags of the commands that run engines: `match`, `tune`, `rate` and `check`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};
use ninefold::game::{Tiebreak, Variant};
use ninefold::protocol::codingame::TURN_MS;

use super::exit::wrong_call;
use super::input_flags::InputFlags;
use super::values::choice;
use crate::input;
use crate::tournament::{BotOpenings, Limit, Run, Settings, Spec, milliseconds, tiebreak_of};

/// The flags that all four have.
#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    engines: Engines,
    /// Which game is played
    #[arg(long, value_parser = choice::<Variant>(), ignore_case = true, default_value_t)]
    game: Variant,
    /// What decides a game with no line [default: draw; but count if an engine is a CodinGame bot]
    #[arg(long, value_parser = choice::<Tiebreak>(), ignore_case = true)]
    tiebreak: Option<Tiebreak>,
    /// Add all traffic with the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

/// The flags of those that play a series of games.
#[derive(clap::Args)]
pub struct Series {
    /// Positions or move lists to start from, in place of random openings
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    /// The source of the openings and of each pair's Seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Games at a time
    #[arg(long, value_name = "C", default_value_t = 1, value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: u16,
    /// Milliseconds that an engine may overrun its time [default: 100; but 0 for a CodinGame bot at --movetime 100]
    #[arg(long, value_name = "MS")]
    margin: Option<u64>,
    /// Seconds that a move may take under a node or depth limit
    #[arg(long, value_name = "S", value_parser = timeout, default_value = "60")]
    timeout: u64,
    /// The journal of games; the same command resumes it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How the games of a CodinGame bot begin
    #[arg(long, value_name = "HOW", value_enum, ignore_case = true, default_value = "vary")]
    bot_openings: BotOpenings,
}

impl Common {
    /// A run of these engines. `limit` is for those that are given none.
    pub fn run(&self, limit: Option<Limit>) -> anyhow::Result<Run> {
        static STOP: AtomicBool = AtomicBool::new(false);
        let engines = Spec::parse_all(&self.engines.words, self.engines.limit.or(limit));
        let engines = engines.unwrap_or_else(|cause| wrong_call(&format!("{cause:#}")));
        ctrlc::set_handler(|| {
            STOP.store(true, Ordering::Relaxed);
            // Only a blocked file, such as openings from a terminal, keeps the run from ending by itself.
            std::thread::sleep(Duration::from_secs(10));
            std::process::exit(1);
        })?;
        let counts = engines.iter().any(Spec::is_bot) && self.game == Variant::Ultimate;
        let tiebreak =
            self.tiebreak.unwrap_or(if counts { Tiebreak::Count } else { Tiebreak::Draw });
        let settings = Settings { game: self.game, tiebreak, ..Settings::default() };
        Ok(Run {
            engines,
            settings,
            openings: None,
            input: input::Settings::default(),
            concurrency: 1,
            out: None,
            log: self.log.clone(),
            stop: &STOP,
        })
    }

    /// With no `--tiebreak`, a bot's match resumes under its journal's rule, as version 0.1 had another default.
    pub fn follow_journal(&self, series: &Series, run: &mut Run) {
        if self.tiebreak.is_none() && run.settings.tiebreak == Tiebreak::Count {
            let stored = series.out.as_deref().and_then(tiebreak_of);
            run.settings.tiebreak = stored.unwrap_or(Tiebreak::Count);
        }
    }

    /// As [`Common::run`], for a command that takes one engine.
    pub fn run_of_one(&self, limit: Option<Limit>) -> anyhow::Result<Run> {
        if self.engines.words.len() > 1 {
            wrong_call("this command takes one --engine");
        }
        self.run(limit)
    }
}

impl Series {
    /// `games` is for each pairing.
    pub fn apply(self, run: &mut Run, games: u64) {
        let Self { openings, input, seed, concurrency, margin, timeout, out, bot_openings } = self;
        run.input = input.settings(run.settings.game, Some(run.settings.tiebreak));
        run.settings = Settings {
            seed,
            games,
            margin_ms: margin.unwrap_or(100),
            timeout_ms: timeout,
            bot_openings: run.engines.iter().any(Spec::is_bot).then_some(bot_openings),
            ..run.settings
        };
        // CodinGame allows no overrun of its own limit.
        for engine in run.engines.iter_mut().filter(|_| margin.is_none()) {
            if engine.is_bot() && engine.limit == Limit::Movetime(TURN_MS) {
                engine.margin_ms.get_or_insert(0);
            }
        }
        // No more workers than there can be games, as each holds files open.
        let engines = run.engines.len() as u64;
        let most_games = games.saturating_mul((engines * (engines - 1) / 2).max(1));
        (run.openings, run.out, run.concurrency) =
            (openings, out, most_games.min(concurrency.into()) as usize);
    }
}

pub fn games(text: &str) -> Result<u64, &'static str> {
    let games = text.parse().ok().filter(|&games: &u64| games > 0 && games.is_multiple_of(2));
    games.ok_or("write an even number from 2, as each opening is played from both sides")
}

fn timeout(text: &str) -> Result<u64, &'static str> {
    milliseconds(text).filter(|&time| time > 0).ok_or("write a number of seconds above 0")
}

/// Each `--engine` with its own words, which the derived parser would run together, and the limit that they share.
struct Engines {
    words: Vec<Vec<String>>,
    limit: Option<Limit>,
}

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
                    option.NAME=VALUE, margin=MS, and a limit of its own: nodes=, depth=, movetime= or tc=";
        let limits = LIMITS.map(|(key, value, help)| {
            let parser = move |text: &str| Limit::parse(key, text);
            Arg::new(key).long(key).value_name(value).value_parser(parser).group("limit").help(help)
        });
        command.arg(engine.num_args(0..).action(ArgAction::Append).help(help)).args(limits)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        let words = engines.map(|words| words.cloned().collect()).collect();
        Ok(Self { words, limit: LIMITS.iter().find_map(|(key, ..)| matches.get_one(key).copied()) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
