//! `ninefold report`.

use std::path::{Path, PathBuf};

use super::exit::{print, wrong_call};
use crate::output::{Replacement, check_stdout};
use crate::tournament::{self, prepare_pgn};

#[derive(clap::Args)]
pub struct Args {
    /// Journals of one match, such as those of its shards
    #[arg(value_name = "FILE", required = true)]
    journals: Vec<PathBuf>,
    /// Also merge the games that count into this journal
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write the games as PGN; '-' for stdout, in place of the result
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let others: Vec<&Path> = args.journals.iter().chain(&args.out).map(PathBuf::as_path).collect();
    let pgn = args.pgn.as_ref().map(|path| prepare_pgn(path, &others)).transpose()?;
    let takes_stdout = pgn.as_ref().is_some_and(Replacement::is_stdout);
    if takes_stdout && args.json {
        wrong_call("--pgn - and --json both write to stdout: give --pgn a file");
    }
    check_stdout(others.into_iter().chain(args.pgn.as_deref().filter(|_| !takes_stdout)))?;
    let summary = tournament::report(&args.journals, args.out.as_deref(), pgn.as_ref())?;
    summary.warn_of_repeats();
    if takes_stdout {
        return Ok(());
    }
    print(&summary, args.json)
}
