//! `ninefold report`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::tournament::{self, Summary, say};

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
    print(&tournament::report(&args.journals, args.out.as_deref())?, args.json)?;
    Ok(ExitCode::SUCCESS)
}

pub fn print(summary: &Summary, json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string(summary)? + "\n" } else { summary.to_string() };
    io::stdout().write_all(text.as_bytes())?;
    if let Some(warning) = summary.warning() {
        say(&format!("warning: {warning}"));
    }
    Ok(())
}
