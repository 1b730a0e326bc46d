//! `ninefold bench`.

use std::io::{self, Write};

use ninefold::bench::{self, SEARCHES, Tally};
use ninefold::engine::Control;

#[derive(clap::Args)]
pub struct Args {
    /// The most threads that a search uses; the node count does not depend on it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut total = Tally::default();
    for &(search, depth) in SEARCHES {
        let tally = bench::run(search, depth, args.threads.into(), &Control::default())?;
        writeln!(io::stdout(), "{search} to depth {depth}: {tally}")?;
        total += tally;
    }
    writeln!(io::stdout(), "{total}")?;
    Ok(())
}
