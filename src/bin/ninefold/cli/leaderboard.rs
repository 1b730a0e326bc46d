//! `ninefold leaderboard`.

use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let leaderboard = crate::play::leaderboard()?;
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&leaderboard)?)?;
    } else {
        write!(io::stdout(), "{leaderboard}")?;
    }
    Ok(ExitCode::SUCCESS)
}
