//! `ninefold verify`.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use ninefold::certificate;

use crate::input;

#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `ninefold prove`, or - for stdin
    certificate: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (path, name) = (&args.certificate, input::name(&args.certificate));
    let verdict = if path.as_os_str() == "-" {
        certificate::verify(io::stdin().lock())
    } else {
        certificate::verify(BufReader::new(
            File::open(path).with_context(|| format!("cannot read {name}"))?,
        ))
    };
    let (position, solution) = verdict.with_context(|| format!("{name} is refused"))?;
    let (fen, tiebreak) = (position.to_string(), position.tiebreak());
    let text = if args.json {
        serde_json::json!({ "fen": fen, "tiebreak": tiebreak, "solution": solution }).to_string()
    } else {
        format!("proven: {fen} is a {solution} for {} under the {tiebreak} rule", position.mover())
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
