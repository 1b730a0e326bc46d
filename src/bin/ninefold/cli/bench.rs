//! `ninefold bench`.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::bench::{self, SEARCHES, Tally};

#[derive(clap::Args)]
pub struct Args {
    /// The most threads that a search uses; the node count does not depend on it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut total = Tally::default();
    for (search, depth) in SEARCHES {
        let tally = bench::run(search, depth, args.threads.into())?;
        writeln!(io::stdout(), "{search} to depth {depth}: {tally}")?;
        total.add(tally);
    }
    writeln!(io::stdout(), "{total}")?;
    Ok(ExitCode::SUCCESS)
}
