//! `ninefold leaderboard`.

use super::exit::print;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let leaderboard = crate::play::leaderboard()?;
    print(&leaderboard, args.json)
}
