//! `ninefold report`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::game_flags::print;
use crate::tournament;

#[derive(clap::Args)]
pub struct Args {
    /// Journals of one match, such as those of its shards
    #[arg(value_name = "FILE", required = true)]
    journals: Vec<PathBuf>,
    /// Also merge the games that count into this journal
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let summary = tournament::report(&args.journals, args.out.as_deref())?;
    summary.warn_of_repeats();
    print(&summary, args.json).map(|()| ExitCode::SUCCESS)
}
