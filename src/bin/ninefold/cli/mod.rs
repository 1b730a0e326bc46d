//! The command line: arguments, wiring and exit status.

mod analyze;
mod batch;
mod bench;
mod book;
mod check;
mod codingame;
mod engine_flags;
mod exit;
mod game_flags;
mod input_flags;
#[cfg(feature = "play")]
mod leaderboard;
mod r#match;
#[cfg(feature = "play")]
mod play;
mod prove;
mod rate;
mod report;
mod review;
mod selfplay;
mod tune;
mod ugi;
mod values;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::engine_flags::EngineFlags;
use crate::console::say;

/// An engine for Ultimate Tic-Tac-Toe and the classic game.
///
/// With no subcommand, it speaks the UGI line protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "ninefold", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Search each position of a file, and answer in the same order
    Analyze(analyze::Args),
    /// Go through games move by move: what each move cost, and why
    Review(review::Args),
    /// Show, build or export an opening book
    #[command(subcommand)]
    Book(book::Command),
    /// Play as a CodinGame bot, on stdin and stdout
    Codingame(codingame::Args),
    /// Referee games between engines, and measure the difference in strength
    Match(r#match::Args),
    /// Print the standings from the journals of a match
    Report(report::Args),
    /// Try an engine for a few seconds, and say what is wrong with it
    Check(check::Args),
    /// Say how strong an engine is, on the ladder of Skill steps
    Rate(rate::Args),
    /// Tune the numeric options of an engine by SPSA
    Tune(tune::Args),
    /// Play games against itself, as training data for the network
    Selfplay(selfplay::Args),
    /// Prove a position's value, on many cores and over many runs, and write a certificate
    Prove(prove::Args),
    /// Check a certificate
    Verify(verify::Args),
    /// Play in the terminal, against the engine or a friend
    #[cfg(feature = "play")]
    Play(play::Args),
    /// Show the points and best results of the profiles that have played here
    #[cfg(feature = "play")]
    Leaderboard(leaderboard::Args),
    /// Run a fixed set of searches; the node count is the version's signature
    Bench(bench::Args),
}

/// Runs the program. The status is 0, 1 when some work failed, or 2 for a wrong call.
pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(status) => status,
        Err(error) if is_closed_stdout(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // A cause may hold a path or another program's words.
            format!("error: {error:#}").split('\n').for_each(say);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Analyze(args)) => analyze::run(args),
        // It may fail for some games, which it has already reported.
        Some(Command::Review(args)) => return review::run(args),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Selfplay(args)) => selfplay::run(args),
        None => ugi::run(cli.engine.options),
        Some(Command::Codingame(args)) => codingame::run(args),
        Some(Command::Match(args)) => r#match::run(args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Rate(args)) => rate::run(args),
        Some(Command::Tune(args)) => tune::run(args),
        Some(Command::Prove(args)) => prove::run(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        #[cfg(feature = "play")]
        Some(Command::Play(args)) => play::run(args),
        #[cfg(feature = "play")]
        Some(Command::Leaderboard(args)) => leaderboard::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// A reader that has seen enough, such as `head`, is no failure. An error with added context came from elsewhere.
fn is_closed_stdout(error: &anyhow::Error) -> bool {
    error.chain().count() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
